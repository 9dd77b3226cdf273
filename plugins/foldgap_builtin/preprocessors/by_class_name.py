"""Any scikit-learn transformer or imbalanced-learn sampler, by the name of its class."""

from typing import Any

import foldgap
from foldgap_builtin.by_class_name import Name, Params, declarations, fact, library_named

_SAMPLERS_OF_NOMINAL_COLUMNS = ("RandomOverSampler", "RandomUnderSampler", "SMOTEN", "SMOTENC")


@foldgap.preprocessor(
    name="sklearn", changes_rows=False, uses_labels=fact("TRANSFORMERS", "labels"), **declarations("TRANSFORMERS")
)
def sklearn_transformer(context: foldgap.Context, *, name: Name, params: Params = None) -> Any:
    """A scikit-learn transformer by its class name, such as "RobustScaler"."""
    return library_named("TRANSFORMERS").build(name, params or {}, context)


def _takes_nominal(parameters: foldgap.Parameters) -> bool:
    # With shrinkage, RandomOverSampler adds noise to every column.
    return parameters["name"] in _SAMPLERS_OF_NOMINAL_COLUMNS and "shrinkage" not in (parameters["params"] or {})


@foldgap.preprocessor(nominal=_takes_nominal, changes_rows=True, uses_labels=True, **declarations("SAMPLERS"))
def imblearn(context: foldgap.Context, *, name: Name, params: Params = None) -> Any:
    """An imbalanced-learn sampler by its class name, such as "NearMiss"."""
    return library_named("SAMPLERS").build(name, params or {}, context)
