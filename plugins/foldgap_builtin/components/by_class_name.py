"""Any scikit-learn classifier or transformer, or imbalanced-learn sampler, by the name of its class."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Annotated, Any

from pydantic import Field

import foldgap

Name = Annotated[str, Field(description="The name of the class, without its module.")]
Params = Annotated[dict[str, Any] | None, Field(description="Arguments of the class; its own defaults otherwise.")]

_LISTS = "foldgap_builtin.by_class_name"
_SAMPLERS_OF_NOMINAL_COLUMNS = ("RandomOverSampler", "RandomUnderSampler", "SMOTEN", "SMOTENC")


def _library(name: str) -> Any:
    return getattr(import_module(_LISTS), name)


def _fact(library: str, question: str) -> Callable[[foldgap.Parameters], bool]:
    return lambda parameters: _library(library).tells(question, parameters["name"], parameters["params"] or {})


def _declarations(library: str) -> dict[str, Any]:
    def check(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
        return _library(library).problems(parameters["name"], parameters["params"] or {}, upcoming.classes)

    return {"check": check, "preload": ("imblearn", _LISTS), "missing": _fact(library, "missing")}


@foldgap.learner(name="sklearn", probabilities=_fact("CLASSIFIERS", "probabilities"), **_declarations("CLASSIFIERS"))
def sklearn_classifier(context: foldgap.Context, *, name: Name, params: Params = None) -> Any:
    """A scikit-learn classifier by its class name, such as "ExtraTreesClassifier"."""
    return _library("CLASSIFIERS").build(name, params or {}, context)


@foldgap.preprocessor(
    name="sklearn", changes_rows=False, uses_labels=_fact("TRANSFORMERS", "labels"), **_declarations("TRANSFORMERS")
)
def sklearn_transformer(context: foldgap.Context, *, name: Name, params: Params = None) -> Any:
    """A scikit-learn transformer by its class name, such as "RobustScaler"."""
    return _library("TRANSFORMERS").build(name, params or {}, context)


def _takes_nominal(parameters: foldgap.Parameters) -> bool:
    # With shrinkage, RandomOverSampler adds noise to every column.
    return parameters["name"] in _SAMPLERS_OF_NOMINAL_COLUMNS and "shrinkage" not in (parameters["params"] or {})


@foldgap.preprocessor(nominal=_takes_nominal, changes_rows=True, uses_labels=True, **_declarations("SAMPLERS"))
def imblearn(context: foldgap.Context, *, name: Name, params: Params = None) -> Any:
    """An imbalanced-learn sampler by its class name, such as "NearMiss"."""
    return _library("SAMPLERS").build(name, params or {}, context)
