"""Weka's methods, written from a description of their behaviour. The names here are scikit-learn estimators."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from foldgap_builtin.weka.estimators import J48, SMO, DecisionStump, NaiveBayes, OneR

__all__ = ["J48", "SMO", "DecisionStump", "NaiveBayes", "OneR"]


def __getattr__(name: str) -> Any:
    # Suites need only the kernels, and should not pay for importing scikit-learn.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.estimators"), name)
