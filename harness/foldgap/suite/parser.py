"""From a suite file or dict to a Suite, or to an error that lists everything wrong with it."""

import os
from collections.abc import Mapping, Sequence
from math import prod
from pathlib import Path
from typing import Any, TypeAlias

from foldgap.component.definition import Kind
from foldgap.component.errors import FoldgapError, Problem, suggest
from foldgap.component.spec import Spec
from foldgap.registry import Registry, installed
from foldgap.suite import cells
from foldgap.suite.components import ComponentParser
from foldgap.suite.model import DEFAULT_SHORTCUT, HONEST, SHUFFLED, Chain, Suite
from foldgap.suite.parameters import SETTINGS, shown
from foldgap.suite.sweeps import combinations, swept_label
from foldgap.suite.toml_file import read_document

SuiteSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]

MOST_CELLS = 100_000
LISTS: dict[str, Kind] = {"datasets": "dataset", "learners": "learner", "validators": "validator", "metrics": "metric"}
_KEYS = [*(each.name for each in SETTINGS), *LISTS, "preprocessors", "shortcuts", "skip", "claims"]


class InvalidSuite(FoldgapError):
    """It keeps the dataset entries that are sound, so that the problems of their data can be listed too."""

    def __init__(self, *problems: str, name: str = "", datasets: Sequence[Spec] = ()) -> None:
        super().__init__(*problems)
        self.name, self.datasets = name, datasets


def load_suite(source: SuiteSource, registry: Registry | None = None) -> Suite:
    """Paths in a file are relative to that file; in a dict, to the working directory."""
    if isinstance(source, Mapping):
        return _parse(source, "suite", "Leaderboard", ComponentParser(registry or installed(), Path()))
    path = Path(source)
    return _parse(read_document(path), path.name, path.stem, ComponentParser(registry or installed(), path.parent))


def parse_component(kind: Kind, entry: Any, registry: Registry | None = None) -> Spec:
    """One component, written as in a suite."""
    parser = ComponentParser(registry or installed(), Path())
    parser.metrics = _metrics({}, parser)
    specs = parser.specs(kind, entry, kind)
    if parser.problems:
        raise FoldgapError(*parser.problems)
    return specs[0]


def _parse(document: Mapping[str, Any], name: str, title: str, parser: ComponentParser) -> Suite:
    for key in document:
        if key not in _KEYS:
            parser.complain(str(key), f"a suite has no such key; {suggest(str(key), _KEYS)}")
    settings: dict[str, Any] = {}
    for each in SETTINGS:
        with parser.at(each.name):
            settings[each.name] = each.validated(document[each.name]) if each.name in document else each.default
    before = len(parser.problems)
    parser.metrics = _metrics(document, parser)
    lists: dict[str, Any] = {key: _listed(parser, key, document) for key in LISTS}
    chains = _chains(parser, document.get("preprocessors", {}))
    shortcuts = _shortcuts(parser, document.get("shortcuts", []))
    axes: cells.Axes = {
        "dataset": lists["datasets"],
        "preprocessor": chains,
        "learner": lists["learners"],
        "validator": lists["validators"],
    }
    if (size := prod(map(len, axes.values()))) > MOST_CELLS:
        parser.complain("learners", f"the grid has {size:,} cells; the limit is {MOST_CELLS:,}")
    # `skip` and `claims` use labels, so after a component has failed to parse they would only repeat its problem.
    if len(parser.problems) == before:
        skipped = cells.skipped_cells(parser, document.get("skip", []), axes)
        if len(skipped) == size and len(parser.problems) == before:
            parser.complain("skip", "this leaves no cell to run")
        claims = cells.claims(parser, document.get("claims", []), axes, lists["metrics"], shortcuts, skipped)
        baseline = _baseline(parser)
    if parser.problems:
        sound = [each for each in lists["datasets"] if not any(text.startswith(each.place) for text in parser.problems)]
        raise InvalidSuite(*(f"{name}: {problem}" for problem in parser.problems), name=name, datasets=sound)
    settings["title"] = settings["title"] or title
    return Suite(
        name=name,
        chains=chains,
        shortcuts=shortcuts,
        baseline=baseline[0],
        claims=claims,
        skipped=skipped,
        document=document,
        **lists,
        **settings,
    )


def _baseline(parser: ComponentParser) -> list[Spec]:
    if written := parser.registry.defaults.get("baseline"):
        return parser.specs("learner", written, "baseline")
    remedy = 'in a plugin that has one, write: def foldgap_defaults(): return {"baseline": "name"}'
    parser.complain("baseline", f"no plugin names a learner that predicts the majority class; {remedy}")
    return []


def _metrics(document: Mapping[str, Any], parser: ComponentParser) -> tuple[Spec, ...]:
    """The metrics, early, as other components take defaults from them. Their problems are reported later."""
    return _listed(ComponentParser(parser.registry, parser.base), "metrics", document)


def _listed(parser: ComponentParser, key: str, document: Mapping[str, Any]) -> tuple[Spec, ...]:
    kind = LISTS[key]
    written = document.get(key, parser.registry.defaults.get(key))
    if not isinstance(written, list | tuple) or not written:
        wanted = f'list at least one {kind}, as in {key} = ["name"]; `foldgap list {key}` shows them'
        parser.complain(key, f"should be a list; write {key} = [{shown(written)}]" if written else wanted)
        return ()
    specs = [spec for at, each in enumerate(written) for spec in parser.specs(kind, each, f"{key}[{at}]")]
    # One of a glob's files can have settings of its own.
    written_out = {spec.label for spec in specs if not spec.is_from_glob}
    specs = [spec for spec in specs if not (spec.is_from_glob and spec.label in written_out)]
    _require_distinct_labels(parser, [(spec.label, spec.place) for spec in specs])
    return tuple(specs)


def _shortcuts(parser: ComponentParser, written: Any) -> tuple[Spec, ...]:
    """A suite may also name one that is on by default."""
    if not isinstance(written, list | tuple):
        parser.complain("shortcuts", f"should be a list; write shortcuts = [{shown(written)}]")
        return ()
    own = [spec for at, each in enumerate(written) for spec in parser.specs("shortcut", each, f"shortcuts[{at}]")]
    defaults = parser.registry.defaults.get("shortcuts", ())
    given = (spec for each in defaults for spec in parser.specs("shortcut", each, DEFAULT_SHORTCUT))
    specs = (*(each for each in given if all(each.component is not spec.component for spec in own)), *own)
    for spec in own:
        if spec.label == HONEST or spec.label.endswith(SHUFFLED):
            parser.complain(f"{spec.place}.label", f'"{spec.label}" is kept for an honest or shuffled arm; rename it')
    _require_distinct_labels(parser, [(spec.label, spec.place) for spec in specs])
    return specs


def _chains(parser: ComponentParser, written: Any) -> tuple[Chain, ...]:
    if not isinstance(written, Mapping):
        example = shown(written if isinstance(written, list) else [written])
        parser.complain("preprocessors", f"should be a table of named chains; write preprocessors.plain = {example}")
        return ()
    chains: list[tuple[Chain, str]] = []
    for name, steps in (written or {"none": []}).items():
        place = f"preprocessors.{name}"
        with parser.at(place):
            _require_chain(str(name), steps)
            choices = [parser.specs("preprocessor", step, f"{place}[{at}]") for at, step in enumerate(steps)]
            for chosen in combinations(choices):
                swept = _swept_in(chosen)
                chains.append((Chain(swept_label(str(name), swept), chosen, swept, str(name)), place))
    _require_distinct_labels(parser, [(chain.label, place) for chain, place in chains])
    return tuple(chain for chain, _ in chains)


def _require_chain(name: str, steps: Any) -> None:
    if name in _KEYS:
        raise Problem(f"TOML puts every key below [preprocessors] into that table; move `{name}` above that line")
    if isinstance(steps, Mapping) and steps and "use" not in steps:
        whole = f"{name}.{next(iter(steps))}"
        raise Problem(f'TOML reads the dot in {whole} as a nested table; put the name in quotes: "{whole}" = [...]')
    if not isinstance(steps, list | tuple):
        raise Problem(f"a chain is a list of steps; write {name} = [{shown(steps)}]")
    if not name.strip():
        raise Problem("a chain needs a name")


def _swept_in(steps: Sequence[Spec]) -> dict[str, Any]:
    """The swept values of a chain. A name that two steps sweep gets the step's number."""
    names = [name for step in steps for name in step.swept]
    return {
        name if names.count(name) == 1 else f"{step.family}[{at}].{name}": value
        for at, step in enumerate(steps)
        for name, value in step.swept.items()
    }


def _require_distinct_labels(parser: ComponentParser, labelled: list[tuple[str, str]]) -> None:
    first: dict[str, str] = {}
    for label, place in labelled:
        if first.get(label) == place:
            parser.complain(place, f'its sweep gives "{label}" twice; remove the repeated value')
        elif label in first:
            parser.complain(place, f'{first[label]} is also labelled "{label}"; tell them apart with label = "..."')
        first.setdefault(label, place)
