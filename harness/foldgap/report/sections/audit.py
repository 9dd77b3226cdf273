"""What a reader must know about the data before trusting a score: the audit's remarks, and what was left out."""

from collections.abc import Iterator

from foldgap.analysis.model import Analysis
from foldgap.plan.model import Loaded
from foldgap.report.document import Strong, Text
from foldgap.report.phrases import counted, listed, portable, sentence

_MOST_FINDINGS = 30
_MOST_COLUMNS = 30


def data_findings(analysis: Analysis) -> list[Text]:
    """Datasets that share a sentence are named together."""
    labels_by_text: dict[tuple[int, str], list[str]] = {}
    for each in analysis.plan.datasets:
        for weight, texts in enumerate((doubts(each), remarks(each), account(each))):
            for text in texts:
                labels_by_text.setdefault((weight, text), []).append(each.label)
    found: list[Text] = [
        [Strong(listed(labels), "bad") if weight == 0 else Strong(listed(labels)), ": ", text]
        for (weight, text), labels in sorted(labels_by_text.items(), key=lambda item: item[0][0])
    ]
    if len(found) > _MOST_FINDINGS + 1:
        rest = counted(len(found) - _MOST_FINDINGS, "more remark")
        found[_MOST_FINDINGS:] = [f"There are {rest} on the data; the report has them under Data."]
    return found


def remarks(loaded: Loaded) -> list[str]:
    """The audit's end in a line to copy, so they get no full stop."""
    return [*map(portable, loaded.remarks), *(sentence(portable(each)) for each in loaded.data.remarks)]


def doubts(loaded: Loaded) -> Iterator[str]:
    if loaded.data.audit_gaps:
        yield f"the audit is incomplete: {'; '.join(loaded.data.audit_gaps)}."
    if loaded.data.audit and not loaded.data.is_audited:
        yield "the suite switches the audit off, so copies, ids and leaks in the file were not looked for."


def account(loaded: Loaded) -> Iterator[str]:
    """The columns and rows that were left out, and the columns that the suite vouches for."""
    data = loaded.data
    by_reason: dict[str, list[str]] = {}
    for name, reason in data.left_out.items():
        by_reason.setdefault(reason, []).append(f'"{name}"')
    if by_reason:
        groups = (f"{listed(names, _MOST_COLUMNS)} ({reason})" for reason, names in by_reason.items())
        yield f"not used as features: {'; '.join(groups)}."
    if kept := [f'"{name}"' for name in data.kept]:
        yield f"kept as features by the suite, whatever the audit finds: {listed(kept, _MOST_COLUMNS)}."
    if data.dropped:
        yield "dropped " + "; ".join(f"{counted(rows, 'row')} ({why})" for why, rows in data.dropped.items()) + "."
