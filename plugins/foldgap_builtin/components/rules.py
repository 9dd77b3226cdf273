"""Association rules that end in a class."""

from typing import Annotated, Any, Literal

from pydantic import Field

import foldgap
from foldgap_builtin.components.features import Replace
from foldgap_builtin.shared_parameters import takes_parameters_of

Algorithm = Annotated[
    Literal["apriori", "fp_growth"], Field(description="How itemsets are mined. Both find the same ones.")
]

_ON_RAW_DATA = {"nominal": True, "missing": True, "preload": ("pandas", "mlxtend", "foldgap_builtin.rules.uses")}


def _mining(
    *,
    support: Annotated[
        float, Field(gt=0, le=1, description="Least share of its class's rows that a rule covers; at least two rows.")
    ] = 0.1,
    confidence: Annotated[
        float,
        Field(ge=0, le=1, description="Least share of a rule's rows in its class, which must also be their commonest."),
    ] = 0.0,
    lift: Annotated[float, Field(ge=0, description="Least confidence, over the class's share of all rows.")] = 1.0,
    max_length: Annotated[int, Field(ge=1, le=20, description="Most conditions in a rule.")] = 3,
    bins: Annotated[int, Field(ge=2, le=100, description="Equal-frequency ranges of a numeric column.")] = 3,
    max_columns: Annotated[int, Field(ge=1, description="Most columns used: those most tied to the class.")] = 12,
    max_itemsets: Annotated[
        int, Field(ge=1, le=5_000_000, description="The fit is refused if a class could need more itemsets.")
    ] = 100_000,
) -> None:
    """The parameters that every component here takes."""


@foldgap.learner(**_ON_RAW_DATA)
@takes_parameters_of(_mining)
def rules(context: foldgap.Context, *, algorithm: Algorithm = "apriori", **mining: Any) -> Any:
    """A list of association rules, most confident first. The first rule that a row meets decides.

    Each class is mined by itself, so that a rare class gets rules too.
    """
    from foldgap_builtin.rules.mining import Miner
    from foldgap_builtin.rules.uses import RuleClassifier

    return RuleClassifier(Miner(algorithm=algorithm, **mining))


@foldgap.learner(**_ON_RAW_DATA)
@takes_parameters_of(_mining)
def apriori(context: foldgap.Context, **mining: Any) -> Any:
    """`rules`, mined by Apriori."""
    return rules(context, algorithm="apriori", **mining)


@foldgap.learner(**_ON_RAW_DATA)
@takes_parameters_of(_mining)
def fp_growth(context: foldgap.Context, **mining: Any) -> Any:
    """`rules`, mined by FP-growth."""
    return rules(context, algorithm="fp_growth", **mining)


@foldgap.preprocessor(**_ON_RAW_DATA, changes_rows=False, uses_labels=True)
@takes_parameters_of(_mining)
def patterns(
    *,
    algorithm: Algorithm = "apriori",
    count: Annotated[int, Field(ge=1, le=5000, description="Most patterns: those that account for most rows.")] = 20,
    replace: Replace = False,
    **mining: Any,
) -> Any:
    """Adds a yes-or-no column for each frequent pattern that points to a class: the conditions of `rules`."""
    from foldgap_builtin.rules.mining import Miner
    from foldgap_builtin.rules.uses import PatternFeatures

    return PatternFeatures(Miner(algorithm=algorithm, **mining), count, replace)
