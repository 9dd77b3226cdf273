"""The description of one or more datasets, as a document of the plugins' sections."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from foldgap.component.dataset import Dataset
from foldgap.component.finding import Finding
from foldgap.component.table import Table
from foldgap.plan.audit import audit
from foldgap.plan.privacy import Privacy, with_identifiers
from foldgap.registry import Registry
from foldgap.report.document import Block, Document, Paragraph, Section, Strong
from foldgap.report.parts import require_showable
from foldgap.report.phrases import portable, sentence
from foldgap.report.redaction import Redactor

_CAUTION = (
    "Everything here is computed from all rows. None of it says how well a model would predict, and choosing "
    "columns by it before a run is itself a leak: use a select step for that."
)


@dataclass(frozen=True, eq=False)
class Described:
    """A dataset without its external test set, as whatever is learnt from that would find its way into the suite."""

    data: Dataset
    """With its private values pooled, so that nothing made from its table can name them."""
    unpooled: Table
    """To compute from, and never to show."""
    findings: list[Finding]
    ids: frozenset[str]
    """The features that are ids, and must not be summarised."""
    figure_prefix: str | None
    """The start of the names to give to `foldgap.figures.draw`. None if no figures are wanted."""


def description(
    title: str, datasets: Mapping[str, Dataset], absent: Mapping[str, str], registry: Registry, *, figures: bool
) -> Document:
    blocks: list[Block] = [Paragraph([Strong("Descriptive only."), " ", _CAUTION])]
    blocks += [Paragraph(sentence(f"{label} is not described: {portable(why)}")) for label, why in absent.items()]
    for number, (label, data) in enumerate(datasets.items(), start=1):
        subject = described(data, registry, f"describe-{number}" if figures else None)
        sections: list[Block] = []
        for source, reply in registry.replies("foldgap_description_sections", subject=subject):
            with registry.guard(source, "the hook foldgap_description_sections"):
                require_showable(reply or [])
                sections += reply or []
        blocks += [Section(label, sections)] if len(datasets) > 1 else sections
    return Document(f"Description of {title}", blocks)


def described(data: Dataset, registry: Registry, figure_prefix: str | None) -> Described:
    data, findings = audit(with_identifiers(data, registry), registry)
    internal = with_identifiers(data.internal, registry) if data.table.external.any() else data
    privacy, redactor = Privacy(internal), Redactor([data])
    redact = redactor.message
    findings = [replace(each, consequence=redact(each.consequence), remedy=redact(each.remedy)) for each in findings]
    pooled = replace(internal, table=privacy.pooled())
    return redactor.throughout(Described(pooled, internal.table, findings, privacy.ids, figure_prefix))
