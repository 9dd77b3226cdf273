"""What the components that take a scikit-learn or imbalanced-learn class by its name have in common."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Annotated, Any

from pydantic import Field

import foldgap

Name = Annotated[str, Field(description="The name of the class, without its module.")]
Params = Annotated[dict[str, Any] | None, Field(description="Arguments of the class; its own defaults otherwise.")]

_LIBRARIES = f"{__name__}.libraries"


def library_named(name: str) -> Any:
    return getattr(import_module(_LIBRARIES), name)


def fact(library: str, question: str) -> Callable[[foldgap.Parameters], bool]:
    return lambda parameters: library_named(library).tells(question, parameters["name"], parameters["params"] or {})


def declarations(library: str) -> dict[str, Any]:
    def check(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
        return library_named(library).problems(parameters["name"], parameters["params"] or {}, upcoming.classes)

    return {"check": check, "preload": ("imblearn", _LIBRARIES), "missing": fact(library, "missing")}
