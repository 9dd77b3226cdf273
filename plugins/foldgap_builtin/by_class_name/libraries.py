"""scikit-learn's and imbalanced-learn's classes by name. A suite's text is only ever a key into these lists."""

import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from imblearn import combine, over_sampling, under_sampling
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.utils import all_estimators, get_tags

from foldgap import Context, Floats, Ints, Problem, suggest

_NOT_FOR_SUITES = {
    "memory": "it writes files",
    "n_jobs": "each fit has one core; use --jobs",
    "verbose": "fits run in workers, which do not print",
    "copy": "the rows are shared between fits",
    "copy_X": "the rows are shared between fits",
    "random_state": "write seed beside name",
    "categorical_features": "it is set from the columns' types",
}
_KEYED_BY_CLASS = ("class_weight", "sampling_strategy")
_NOT_FOR_FEATURES = ("KernelCenterer", "SelfTrainingClassifier", "TSNE")
"""Unusable although their tags allow a table: they need a kernel or unlabelled rows, or cannot transform new rows."""


@dataclass(frozen=True)
class Library:
    """The classes of one kind."""

    kind: str
    classes: Mapping[str, Any]

    def problems(self, name: str, params: Mapping[str, Any], labels: Sequence[str]) -> Iterator[str]:
        if name not in self.classes:
            yield f'there is no {self.kind} "{name}"; {suggest(name, self.classes)}'
        elif problems := list(self._mistyped(name, params, labels)):
            yield from problems
        else:
            yield from self._unusable(name, params, labels)

    def build(self, name: str, params: Mapping[str, Any], context: Context) -> Any:
        if problems := list(self.problems(name, params, context.table.classes)):
            raise Problem(*problems)
        estimator = self._made(name, params, context.table.classes)
        if "categorical_features" in vars(estimator):
            nominal = context.table.nominal.nonzero()[0].tolist()
            if name == "SMOTENC" and not 0 < len(nominal) < len(context.table.columns):
                raise Problem('SMOTENC needs nominal and numeric columns; "smote" picks the variant that fits')
            estimator.set_params(categorical_features=nominal or None)
        return _FeatureScores(estimator) if "cross_decomposition" in type(estimator).__module__ else estimator

    def tells(self, fact: str, name: str, params: Mapping[str, Any]) -> bool:
        """One of `_FACTS` about the class. True where it cannot be made, so that only `problems` complains."""
        plain = {key: value for key, value in params.items() if key not in _KEYED_BY_CLASS}
        return any(self.problems(name, plain, ())) or _FACTS[fact](self._example(name, plain, ()))

    def _mistyped(self, name: str, params: Mapping[str, Any], labels: Sequence[str]) -> Iterator[str]:
        accepted = inspect.signature(self.classes[name]).parameters
        for key, value in params.items():
            if key not in accepted:
                yield f"params.{key}: {name} has no such parameter; {suggest(key, accepted)}"
            elif key in _NOT_FOR_SUITES:
                yield f"params.{key}: leave this out, as {_NOT_FOR_SUITES[key]}"
            elif key in _KEYED_BY_CLASS and isinstance(value, dict):
                unknown = [label for label in value if label not in labels]
                yield from (f'params.{key}: there is no class "{each}"; {suggest(each, labels)}' for each in unknown)
        for key, parameter in accepted.items():
            if parameter.default is parameter.empty and key not in _NOT_FOR_SUITES:
                yield f"{name} needs a Python object as {key}; use foldgap's own ensembles, or write a plugin"

    def _unusable(self, name: str, params: Mapping[str, Any], labels: Sequence[str]) -> list[str]:
        estimator = self._example(name, params, labels)
        try:
            with warnings.catch_warnings(action="ignore"):
                if params:  # `fit` checks them before the data. Workers switch that check off, for speed.
                    estimator.fit(None, None)
        except Exception as error:
            if type(error).__name__ == "InvalidParameterError":
                return [f"params: {error}"]
        is_usable = name not in _NOT_FOR_FEATURES and get_tags(estimator).input_tags.two_d_array
        return [] if is_usable else [f"{name} does not work on a table of features; choose another class"]

    def _example(self, name: str, params: Mapping[str, Any], labels: Sequence[str]) -> Any:
        # A deprecated class warns again when it is built for a fit, where the report counts it.
        with warnings.catch_warnings(action="ignore"):
            return self._made(name, params, labels)

    def _made(self, name: str, params: Mapping[str, Any], labels: Sequence[str]) -> Any:
        accepted = inspect.signature(self.classes[name]).parameters
        arguments = dict(params)
        for key, value in params.items():
            if key in _KEYED_BY_CLASS and isinstance(value, dict):
                arguments[key] = {labels.index(label): each for label, each in value.items()}
            elif isinstance(value, list) and isinstance(accepted[key].default, tuple):
                arguments[key] = tuple(value)
        if name == "SMOTENC":
            arguments["categorical_features"] = "auto"
        return self.classes[name](**arguments)


class _FeatureScores:
    """Hides the `fit_transform` of PLS and CCA, which returns the labels' scores beside the features'."""

    def __init__(self, model: Any) -> None:
        self._model = model

    def fit(self, X: Floats, y: Ints) -> None:
        # An indicator for each class, as their codes have no order.
        self._model.fit(X, np.eye(y.max() + 1)[y])

    def transform(self, X: Floats) -> Floats:
        return self._model.transform(X)


def _uses_labels(transformer: Any) -> bool:
    """The tags are not enough: by them, SelectKBest and similar selectors need no labels."""
    labels = inspect.signature(transformer.fit).parameters.get("y")
    is_required = labels is not None and labels.default is labels.empty
    relates_two_tables = "cross_decomposition" in type(transformer).__module__
    is_supervised = get_tags(transformer).target_tags.required or hasattr(transformer, "score_func")
    return is_required or relates_two_tables or is_supervised


_FACTS: dict[str, Callable[[Any], bool]] = {
    "missing": lambda estimator: get_tags(estimator).input_tags.allow_nan,
    "probabilities": lambda estimator: hasattr(estimator, "predict_proba"),
    "labels": _uses_labels,
}

CLASSIFIERS = Library("scikit-learn classifier", dict(all_estimators("classifier")))
TRANSFORMERS = Library("scikit-learn transformer", dict(all_estimators("transformer")))
SAMPLERS = Library(
    "imbalanced-learn sampler",
    {name: getattr(module, name) for module in (over_sampling, under_sampling, combine) for name in module.__all__},
)
