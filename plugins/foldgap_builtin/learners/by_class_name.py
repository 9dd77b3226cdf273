"""Any scikit-learn classifier, by the name of its class."""

from typing import Any

import foldgap
from foldgap_builtin.by_class_name import Name, Params, declarations, fact, library_named


@foldgap.learner(name="sklearn", probabilities=fact("CLASSIFIERS", "probabilities"), **declarations("CLASSIFIERS"))
def sklearn_classifier(context: foldgap.Context, *, name: Name, params: Params = None) -> Any:
    """A scikit-learn classifier by its class name, such as "ExtraTreesClassifier"."""
    return library_named("CLASSIFIERS").build(name, params or {}, context)
