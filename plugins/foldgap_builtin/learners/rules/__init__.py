"""Association rules that end in a class."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import foldgap
from foldgap import Column, Ints, Prediction, Table
from foldgap_builtin.learners.rules.miner import Algorithm, Miner, Rule, most_gained
from foldgap_builtin.parameters import takes_parameters_of

_RULES_DESCRIBED = 10
ON_RAW_DATA = {"nominal": True, "missing": True, "preload": ("pandas", "mlxtend", f"{__name__}.itemsets")}


@foldgap.learner(**ON_RAW_DATA)
@takes_parameters_of(Miner)
def rules(context: foldgap.Context, *, algorithm: Algorithm = "apriori", **mining: Any) -> Any:
    """A list of association rules, most confident first. The first rule that a row meets decides.

    Each class is mined by itself, so that a rare class gets rules too.
    """
    return RuleClassifier(Miner(algorithm, **mining))


@foldgap.learner(**ON_RAW_DATA)
@takes_parameters_of(Miner)
def apriori(context: foldgap.Context, **mining: Any) -> Any:
    """`rules`, mined by Apriori."""
    return rules(context, algorithm="apriori", **mining)


@foldgap.learner(**ON_RAW_DATA)
@takes_parameters_of(Miner)
def fp_growth(context: foldgap.Context, **mining: Any) -> Any:
    """`rules`, mined by FP-growth."""
    return rules(context, algorithm="fp_growth", **mining)


class RuleClassifier:
    """The first rule that a row meets decides. Other rows go by the training rows that met no rule."""

    def __init__(self, miner: Miner) -> None:
        self._miner = miner

    def fit_table(self, table: Table) -> None:
        self.rules_ = self._miner.rules(table)
        self._class_counts = table.class_counts
        left_over = np.bincount(table.y[self._first_met(table) == len(self.rules_)], minlength=len(table.classes))
        # One extra row, shared out by the prior, ranks a large pure rule above a small one.
        counts = np.array([*(rule.counts for rule in self.rules_), left_over]) + table.class_counts / len(table)
        self._shares = counts / counts.sum(axis=1, keepdims=True)

    def predict_table(self, table: Table) -> Prediction:
        return Prediction.from_probabilities(self._shares[self._first_met(table)])

    def describe(self, columns: Sequence[Column], classes: Sequence[str]) -> str:
        """The rules that account for most training rows, one to a line, in the order in which they apply."""
        if not self.rules_:
            return "No rule has the least support, confidence and lift."
        shown = most_gained(self.rules_, _RULES_DESCRIBED)
        lines = [self._line(rule, columns, classes) for rule in shown]
        if more := len(self.rules_) - len(shown):
            lines.append(f"... and {more} more")
        return "\n".join(lines)

    def _line(self, rule: Rule, columns: Sequence[Column], classes: Sequence[str]) -> str:
        hits, rows, in_class = rule.counts[rule.label], rule.counts.sum(), self._class_counts[rule.label]
        lift = hits / rows / (in_class / self._class_counts.sum())
        return (
            f"{rule.text(columns)} => {classes[rule.label]} "
            f"({hits} of {rows} rows; support {hits / in_class:.2f} of the class, "
            f"confidence {hits / rows:.2f}, lift {lift:.2f})"
        )

    def _first_met(self, table: Table) -> Ints:
        by_column = np.asfortranarray(table.X)
        first = np.full(len(table), len(self.rules_))
        for place in reversed(range(len(self.rules_))):
            first[self.rules_[place].covers(by_column)] = place
        return first
