"""Neural networks. Put `scale` first, unless the columns share a unit."""

from typing import Annotated, Any

from pydantic import Field

import foldgap
from foldgap_builtin.parameters import Iterations, Penalty


@foldgap.learner(keeps_order=True, predicts_likeliest=True, preload=("sklearn.neural_network",))
def mlp(
    *,
    hidden_layer_sizes: Annotated[
        list[Annotated[int, Field(ge=1)]] | None, Field(description="Units in each hidden layer; [100] if not given.")
    ] = None,
    alpha: Annotated[float, Field(ge=0, description="L2 penalty.")] = 1e-4,
    learning_rate_init: Annotated[float, Field(gt=0, description="Initial step size.")] = 1e-3,
    max_iter: Iterations = 200,
) -> Any:
    """A neural network trained by back-propagation."""
    from sklearn.neural_network import MLPClassifier

    return MLPClassifier(
        hidden_layer_sizes=(100,) if hidden_layer_sizes is None else tuple(hidden_layer_sizes),
        alpha=alpha,
        learning_rate_init=learning_rate_init,
        max_iter=max_iter,
    )


@foldgap.learner(predicts_likeliest=True, preload=(f"{__name__}.radial",))
def rbf_network(
    *,
    units: Annotated[int, Field(ge=1, le=1000, description="Gaussian units for each class.")] = 5,
    width: Annotated[
        float, Field(gt=0, description="A unit's deviation, over the rows' root-mean-square distance from their mean.")
    ] = 1.0,
    C: Penalty = 100.0,
) -> Any:
    """Radial basis function network: Gaussian units on k-means centres of each class, under a logistic regression."""
    from foldgap_builtin.learners.networks.radial import RBFNetwork

    return RBFNetwork(units, width, C)


@foldgap.learner(predicts_likeliest=True, preload=(f"{__name__}.radial",))
def pnn(
    *,
    sigma: Annotated[
        float | None, Field(gt=0, description="The kernel's deviation; Scott's rule if not given.")
    ] = None,
) -> Any:
    """Probabilistic neural network: a Gaussian kernel on every training row, summed by class."""
    from foldgap_builtin.learners.networks.radial import ProbabilisticNetwork

    return ProbabilisticNetwork(sigma)
