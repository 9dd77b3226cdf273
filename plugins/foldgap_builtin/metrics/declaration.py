"""Turns a function that scores into a metric."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any

from pydantic import Field

import foldgap
from foldgap import Floats

Of = Annotated[
    str | None,
    Field(description="The class to score. By default the positive one, or the macro average of more than two."),
]


def batched_metric(*, of_a_class: bool = False, **traits: Any) -> Callable[[Callable[..., Floats]], foldgap.Component]:
    """The metric has the function's name and docstring. One that is `of_a_class` takes the parameter `of`."""

    def declare(score: Callable[..., Floats]) -> foldgap.Component:
        def of_all_classes() -> Any:
            return score

        def of_one_class(context: foldgap.Context, *, of: Of = None) -> Any:
            if of is None:
                return score
            chosen = context.table.classes.index(of)
            # The last argument is the positive class.
            return lambda *arguments: score(*arguments[:-1], chosen)

        factory: Callable[..., Any] = of_one_class if of_a_class else of_all_classes
        factory.__doc__ = score.__doc__
        for_a_class = {"uses_positive": True, "check": _class_exists} if of_a_class else {}
        return foldgap.metric(name=score.__name__, batched=True, **for_a_class, **traits)(factory)

    return declare


def _class_exists(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    if (name := parameters["of"]) is not None and name not in upcoming.classes:
        yield f'of = "{name}" is not a class; {foldgap.suggest(name, upcoming.classes)}'
