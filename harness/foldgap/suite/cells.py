"""The parts of a suite that point at cells by their labels: `skip` and `claims`."""

from collections.abc import Mapping, Sequence
from inspect import signature
from itertools import product
from typing import Any

from foldgap.component.errors import Problem, suggest
from foldgap.component.spec import Spec
from foldgap.suite.components import ComponentParser
from foldgap.suite.model import HONEST, Chain, Claim
from foldgap.suite.parameters import REQUIRED, Parameter, shown

Axes = Mapping[str, Sequence[Spec | Chain]]
"""The members of the grid under "dataset", "preprocessor", "learner" and "validator", in that order."""

CLAIM_PARAMETERS = [
    Parameter(name, each.annotation, each.default)
    for name, each in signature(Claim).parameters.items()
    if each.annotation is not str
]


def skipped_cells(parser: ComponentParser, written: Any, axes: Axes) -> frozenset[tuple[str, str, str, str]]:
    skipped: set[Any] = set()
    for place, table in _tables(parser, "skip", written, list(axes)):
        labels = []
        for axis, members in axes.items():
            names = table.get(axis, [member.label for member in members])
            with parser.at(f"{place}.{axis}"):
                chosen = [_named(axis, each, members) for each in (names if isinstance(names, list) else [names])]
                labels.append([label for group in chosen for label in group])
        skipped.update(product(*labels))
    return frozenset(skipped)


def claims(
    parser: ComponentParser,
    written: Any,
    axes: Axes,
    metrics: Sequence[Spec],
    shortcuts: Sequence[Spec],
    skipped: frozenset[tuple[str, ...]],
) -> tuple[Claim, ...]:
    found = []
    keys = [*(each.name for each in CLAIM_PARAMETERS), *axes, "metric"]
    for place, table in _tables(parser, "claims", written, keys):
        values = {}
        for each in CLAIM_PARAMETERS:
            with parser.at(f"{place}.{each.name}"):
                if each.name not in table and each.default is REQUIRED:
                    raise Problem(f"a claim needs this. {each.description}")
                values[each.name] = each.validated(table.get(each.name, each.default))
        for axis, members in {**axes, "metric": metrics if "metric" in table else metrics[:1]}.items():
            with parser.at(f"{place}.{axis}"):
                values[axis] = _one_label(axis, table.get(axis), [member.label for member in members])
        if values.get("arm") is not None:
            with parser.at(f"{place}.arm"):
                _one_label("shortcut", values["arm"], [HONEST, *(each.label for each in shortcuts)])
        if len(values) < len(keys):
            continue
        metric = next(each for each in metrics if each.label == values["metric"])
        is_fraction = metric.traits.bounds[1] == 1 if metric.traits.bounds else metric.traits.percent
        if is_fraction and metric.traits.higher_is_better and 1 < values["value"] <= 100:
            parser.complain(f"{place}.value", f"scores are fractions; write {values['value'] / 100:.6g}")
        if tuple(values[axis] for axis in axes) in skipped:
            parser.complain(place, "`skip` takes this claim's cell out of the grid")
        found.append(Claim(**values))
    return tuple(found)


def _tables(parser: ComponentParser, key: str, written: Any, known: list[str]) -> list[tuple[str, Mapping[str, Any]]]:
    if not isinstance(written, list) or not all(isinstance(each, Mapping) for each in written):
        parser.complain(key, f"should be a list of tables, each under [[{key}]], not {shown(written)}")
        return []
    tables = [(f"{key}[{at}]", table) for at, table in enumerate(written)]
    for place, table in tables:
        for name in table:
            if name not in known:
                parser.complain(f"{place}.{name}", f"there is no such key; {suggest(str(name), known)}")
    return tables


def _named(axis: str, name: Any, members: Sequence[Spec | Chain]) -> list[str]:
    """A label, or every label that a sweep made from it."""
    if labels := [member.label for member in members if name in (member.label, member.family)]:
        return labels
    return [_one_label(axis, name, [member.label for member in members])]


def _one_label(axis: str, name: Any, labels: list[str]) -> str:
    if name is None and len(labels) > 1:
        raise Problem(f"the suite has several, so say which; {suggest('', labels)}")
    if name is not None and name not in labels:
        raise Problem(f"the suite has no {axis} labelled {shown(name)}; {suggest(str(name), labels)}")
    return labels[0] if name is None else name
