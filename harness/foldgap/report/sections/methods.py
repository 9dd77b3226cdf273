"""A methods text made from what ran, with credits and versions."""

from collections import Counter
from collections.abc import Iterator

from foldgap.analysis.model import Analysis
from foldgap.component.definition import KINDS
from foldgap.component.spec import Spec
from foldgap.plan.model import Loaded
from foldgap.report.document import Block, Bullets, Folded, Paragraph, Section, Strong, Text, TextTable, bounded
from foldgap.report.phrases import counted, listed, portable, sentence
from foldgap.report.sections.statistics import statistics_paragraphs
from foldgap.report.settings import described

_MAIN_SOFTWARE = ("foldgap", "python", "numpy", "scipy", "scikit-learn", "imbalanced-learn")


def methods_section(analysis: Analysis) -> Section:
    blocks: list[Block] = []
    if analysis.boards:
        blocks += map(Paragraph, [" ".join(_design(analysis)), *statistics_paragraphs(analysis)])
    if added := dict.fromkeys(part.method for part in analysis.parts if part.method):
        blocks.append(Paragraph(" ".join(added)))
    blocks.append(Paragraph(f"The suite's seed is {analysis.plan.suite.seed}. {_software(analysis)}"))
    credited: dict[str, list[str]] = {}
    for each in analysis.plan.datasets:
        if each.data.credit:
            credited.setdefault(each.data.credit, []).append(each.label)
    if credited:
        credits_due: list[Text] = [[Strong(listed(labels)), f": {credit}"] for credit, labels in credited.items()]
        blocks += [Paragraph("Sources of the data:"), Bullets(credits_due)]
    return Section("Methods", [*blocks, Folded("Every component, with its settings", bounded(_components(analysis)))])


def _software(analysis: Analysis) -> str:
    """The manifest also has libraries that only the plugins' other components import."""
    specs, versions = list(analysis.plan.suite.specs()), analysis.versions
    plugins = [name for spec in specs for name in (spec.source, f"{spec.source} (source)", *spec.traits.requires)]
    named = [name for name in dict.fromkeys([*_MAIN_SOFTWARE, *plugins]) if name in versions]
    return f"Software: {', '.join(f'{portable(name)} {versions[name]}' for name in named)}; manifest.json has the rest."


def _design(analysis: Analysis) -> Iterator[str]:
    plan, suite = analysis.plan, analysis.plan.suite
    datasets = listed(f"{each.label} ({_size(each)})" for each in plan.datasets)
    families = Counter(spec.family or spec.label for spec in suite.learners)
    learners = listed((name + f" (in {size:,} settings)" * (size > 1) for name, size in families.items()), 12)
    yield f"We compared {learners} with the majority class on {datasets}."
    scored = {cell.learner for cell, _ in analysis.predictions}
    if lost := dict.fromkeys(each.cell.learner.label for each in analysis.failures if each.cell.learner not in scored):
        yield f"{listed(lost)} failed in every cell, and got no score."
    chains = {
        chain.family or chain.label: ", ".join(step.name for step in chain.steps) or "no steps"
        for chain in suite.chains
    }
    if any(chain.steps for chain in suite.chains):
        named = listed((f"{label} ({steps})" for label, steps in chains.items()), 8)
        yield f"Preprocessing was by {counted(len(suite.chains), 'chain')}: {named}."
    for spec in suite.validators:
        yield sentence(f"Validation was by {described(spec, defaults=True)}: {spec.component.summary or spec.label}")
    yield "The models of a leaderboard shared the same splits, and their every step was fitted on training rows only."
    fitted = (each for spec in (*suite.steps, *suite.learners) for each in spec.walk())
    yield from dict.fromkeys(filter(None, map(_inner_splits, fitted)))
    if grouped := [each.label for each in plan.datasets if each.data.id_column or each.data.table.repeats_patients]:
        yield f"In {listed(grouped)}, the rows of one patient stayed on one side of every honest split."
        if by_column := [spec.label for spec in suite.validators if spec.traits.needs]:
            yield f"Under {listed(by_column)}, that meant leaving a tested patient's other rows out of training."
    added = {(step, cell) for (cell, _), made in analysis.predictions.items() for step in made.added}
    for step in sorted({step for step, _ in added}):
        needing = dict.fromkeys(
            cell.learner.family or cell.learner.label for cell in plan.cells if (step, cell) in added
        )
        yield f"Where a step or learner needed it, {step} was added inside the folds ({listed(needing)})."


def _size(dataset: Loaded) -> str:
    table = dataset.data.table
    external = int(table.external.sum())
    return counted(len(table) - external, "row") + f", and {external:,} more in a test file" * bool(external)


def _inner_splits(spec: Spec) -> str:
    """What a component that splits its training rows, such as a tuner, did with them."""
    inside = {kind: [each for each in spec.nested() if each.component.kind == kind] for kind in KINDS}
    if not inside["validator"]:
        return ""
    text = f"{spec.family or spec.label} split each training set again, by "
    text += listed(described(each, defaults=True) for each in inside["validator"])
    if spec.refits_chain:
        text += ", refitting the chain in each inner split"
    if inside["metric"]:
        metrics = listed(map(described, inside["metric"]))
        text += f", and judged {listed((each.label for each in inside['learner']), 8)} by {metrics}"
    return f"{text}."


def _components(analysis: Analysis) -> TextTable:
    suite = analysis.plan.suite

    def row(kind: str, label: str, spec: Spec) -> list[Text]:
        return [kind, label, described(spec, defaults=True), sentence(spec.component.summary or spec.name)]

    rows = [row("validator", spec.label, spec) for spec in suite.validators]
    for chain in suite.chains:
        rows += [row(f"preprocessor, step {at}", chain.label, step) for at, step in enumerate(chain.steps, 1)]
    rows += [row("learner", spec.label, spec) for spec in suite.learners]
    rows += [row("metric", spec.label, spec) for spec in suite.metrics]
    rows += [row("shortcut", spec.label, spec) for spec in analysis.shortcuts]
    return TextTable(["Kind", "Label", "Settings", "What it is"], rows)
