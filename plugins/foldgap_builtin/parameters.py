"""Parameters and declarations that components of several families share."""

import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

Penalty = Annotated[float, Field(gt=0, description="Penalty for errors; a smaller one regularises more.")]
Depth = Annotated[int | None, Field(ge=1, description="Greatest depth of a tree; unlimited if not given.")]
LeafSize = Annotated[int, Field(ge=1, description="Fewest rows in a leaf.")]
ClassWeight = Annotated[Literal["balanced"] | None, Field(description='"balanced" weights classes by their rarity.')]
Iterations = Annotated[int, Field(ge=1, description="Most iterations of the solver.")]
Replace = Annotated[bool, Field(description="Whether the new columns replace the old ones, or join them.")]

ON_ANY_COLUMNS = {"nominal": True, "missing": True, "changes_rows": False, "uses_labels": False}
# Weka's results depend on the order of the rows, and it gives a tie to the first class.
AS_IN_WEKA = {"nominal": True, "missing": True, "keeps_order": True}
WEKA_LEARNER = {**AS_IN_WEKA, "predicts_likeliest": True, "settles_ties": True}


def settings_in(scope: Mapping[str, Any]) -> dict[str, Any]:
    """A factory's parameters, to pass on under the same names. Give it `locals()` before any other name is bound."""
    return {name: value for name, value in scope.items() if name != "context"}


def takes_parameters_of(source: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Declares that a factory's `**keywords` are the keyword-only parameters of `source`, to which it passes them."""

    def declare(factory: Any) -> Any:
        own = [each for each in inspect.signature(factory).parameters.values() if each.kind != each.VAR_KEYWORD]
        shared = [each for each in inspect.signature(source).parameters.values() if each.kind == each.KEYWORD_ONLY]
        factory.__signature__ = inspect.Signature([*own, *shared])
        return factory

    return declare
