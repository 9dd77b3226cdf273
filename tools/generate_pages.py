"""Writes the pages that come from the code and from the committed reports. A test fails if one is stale."""

import csv
import inspect
from collections.abc import Iterable, Iterator
from pathlib import Path

import typer
from tabulate import tabulate

import foldgap
from foldgap.api.reference import default_in_words, traits_in_words, type_in_words
from foldgap.cli.application import app
from foldgap.component.definition import KINDS
from foldgap.registry import installed
from foldgap.report.sections.claims import FLAG_WORDS
from foldgap.suite.components import requirement
from foldgap.suite.parameters import OPTIONS, Parameter, parameters_of

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "<!-- Written by `make docs`. Do not edit. -->"


def pages() -> dict[Path, str]:
    blocks = {"docs/components.md": _components(), "docs/commands.md": _commands(), "reports/README.md": _claims()}
    return {ROOT / name: "\n\n".join([NOTICE, *filter(None, each)]) + "\n" for name, each in blocks.items()}


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    cells = [[cell.replace("|", "\\|").replace("<", "\\<") for cell in row] for row in rows]
    padded = tabulate(cells, header, tablefmt="github", disable_numparse=True) if cells else ""
    return "\n".join(
        " ".join(line.split()) if at != 1 else "|---" * len(header) + "|" for at, line in enumerate(padded.splitlines())
    )


def _parameters(parameters: Iterable[Parameter]) -> str:
    rows = (
        [f"`{each.name}`", type_in_words(each), default_in_words(each).removeprefix("default "), each.description]
        for each in parameters
    )
    return _table(["Parameter", "Takes", "Default", "Meaning"], rows)


def _components() -> Iterator[str]:
    yield "# Components"
    yield "Everything that ships with foldgap. `foldgap list` and `foldgap show NAME` also cover installed plugins."
    for kind in KINDS:
        components = [entry.component for entry in installed().of_kind(kind) if entry.source == "foldgap"]
        yield f"## {kind.capitalize()}s"
        if OPTIONS[kind]:
            yield from (f"Every {kind} takes:", _parameters(OPTIONS[kind]))
        for component in components:
            yield from (f"### `{component.name}` ({kind})", component.doc, traits_in_words(component))
            yield from (f"Needs `pip install {requirement(extra)}`." for extra in component.traits.requires.values())
            yield _parameters(each for each in parameters_of(component).values() if not each.is_option)


def _commands() -> Iterator[str]:
    yield "# Commands"
    yield "`python -m foldgap` is the same as `foldgap`. `foldgap --install-completion` sets up shell completion."
    statuses = [
        ["0", "Done"],
        ["1", "Some cells failed; the rest are reported"],
        [
            "2",
            "A problem with the suite, its data, a folder or the cluster. "
            "Also, in place of 0, if standard output is a full disk or a closed pipe; files are still written",
        ],
        ["3", "A cell is inflated, under `--fail-on-inflated`"],
        ["130", "Interrupted by Ctrl-C or SIGTERM; finished fits are stored"],
    ]
    yield _table(["Exit status", "Meaning"], statuses)
    for name, command in typer.main.get_command(app).commands.items():  # type: ignore[attr-defined]
        yield from (f"## `foldgap {name}`", command.help)
        rows = []
        for each in command.params:
            is_option = each.param_type_name == "option"
            value = "" if getattr(each, "is_flag", False) else each.metavar or each.name.upper()
            rows.append([f"`{' '.join([*each.opts[:is_option], value]).strip()}`", each.help])
        yield _table(["Argument", "Meaning"], rows)
    yield "## In Python"
    for name in ("run", "check", "describe"):
        yield from (f"### `foldgap.{name}`", f"```text\n{inspect.getdoc(getattr(foldgap, name))}\n```")
    yield "### `foldgap.Results`"
    yield f"{inspect.getdoc(foldgap.Results)} In a notebook, it shows as a table."
    members = {name: each for name, each in vars(foldgap.Results).items() if not name.startswith("_")}
    yield _table(
        ["Attribute", "Meaning"], ([f"`{name}`", inspect.getdoc(each) or ""] for name, each in members.items())
    )


def _claims() -> Iterator[str]:
    yield "# The five papers"
    yield (
        "The headline claims of the suites in [`suites/`](../suites). Replayed is the mean under the source's own "
        "protocol; honest is the mean with every step fitted inside the folds. "
        "[The leakage check](../docs/leakage.md) gives the rule behind each verdict."
    )
    rows = []
    for path in sorted(ROOT.glob("reports/*/claims.csv")):
        with path.open(encoding="utf-8-sig", newline="") as file:
            for claim in csv.DictReader(file):
                if claim["headline"].lower() == "true":
                    scores = [claim[name] for name in ("claimed", "replayed", "honest", "majority")]
                    rows.append(
                        [
                            f"[{claim['source']}]({path.parent.name}/leaderboard.md)",
                            ", ".join(claim[name] for name in ("dataset", "preprocessor", "learner")),
                            claim["metric"],
                            *(f"{float(each):.3f}" if each else "n/a" for each in scores),
                            "; ".join(FLAG_WORDS[flag] for flag in claim["flags"].split()),  # type: ignore[index]
                        ]
                    )
    yield _table(["Source", "Cell", "Metric", "Claimed", "Replayed", "Honest", "Majority class", "Verdict"], rows)
    yield "The nine cells of Cruz and Bernardino's Table 2 are in [their own report](cruz-full/leaderboard.md)."


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
