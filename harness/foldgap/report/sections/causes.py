"""Why a leaky score is too high, from the evidence."""

from foldgap.analysis.model import Contamination, Gap, Leak, Part
from foldgap.component.spec import Spec
from foldgap.report.phrases import Scale, listed, part_name, share

_SAME_PATIENT = "have another row of their patient in training"


def causes(leak: Leak, scale: Scale) -> list[str]:
    gap = leak.gaps[scale.label]
    sizes = {part: part.gaps[scale.label].value for part in leak.parts}
    largest = max(leak.parts, key=lambda part: sizes[part] or 0, default=None)
    sentences = []
    if len(sizes) > 1 and None not in sizes.values():
        shares = (
            f"{part_name(part)} {'adds' if (size or 0) >= 0 else 'takes off'} {scale.amount(abs(size or 0))}"
            for part, size in sizes.items()
        )
        sentences.append(f"In turn, {listed(shares, 8)}.")
    if largest and (reason := _reason(leak, largest)):
        sentences.append(f"Why{f' {largest.name} adds most' * bool(sentences)}: {reason}")
    if gap.class_ratio is not None and gap.value and gap.class_ratio > max(gap.negligible, gap.value / 10):
        sentences.append(f"The changed class ratio alone is worth {scale.amount(gap.class_ratio)}.")
    leaky, honest = controls(gap)
    if leaky is not None and honest is not None and abs(leaky - honest) > gap.negligible:
        shuffles = len(gap.pre_split_shuffled.repeats) if gap.pre_split_shuffled else 0
        once = " One shuffle is a rough guide." * (shuffles == 1)
        sentences.append(
            f"On shuffled labels, where there is nothing to learn, the leaky protocol scores {scale.text(leaky)} "
            f"and the honest one {scale.text(honest)}.{once}"
        )
    return sentences


def members_taken(leak: Leak, shortcut: Spec) -> str:
    """Which of the shortcuts inside it apply, if not all."""
    inside = [each for each in shortcut.walk() if each.component.kind == "shortcut" and not any(each.nested())]
    if len(taken := leak.procedure.taken) >= len(inside):
        return ""
    return f"Of its shortcuts, that model has only {listed(each.label for each in taken)}."


def controls(gap: Gap) -> list[float | None]:
    return [each.value if each else None for each in (gap.pre_split_shuffled, gap.post_split_shuffled)]


def _reason(leak: Leak, part: Part) -> str:
    """From what this part changes. Empty where the evidence may belong to another."""
    earlier, later, found = part.earlier, part.later, part.contamination
    keys, is_all = {step.key for step in part.steps}, len(leak.parts) == 1
    if keys and later.row_changers.isdisjoint(keys):
        seen = "test rows" if later.label_users.isdisjoint(keys) else "test rows' labels"
        return f"{part.name} has seen the {seen}, which leaks without any test row in training."
    if later.learners != earlier.learners and leak.chosen:
        picked = f"{leak.chosen} among" if part is leak.parts[-1] else "one of"
        return f"the test rows picked {picked} {len(later.learners):,} candidates, and then scored it."
    if found is None or earlier.on_splits:
        return ""
    if later.on_splits and found.copy == 1:
        return "every test row is a training row."
    if later.data.table.groups is not earlier.data.table.groups and found.patient:
        return f"of the leaky protocol's test rows, {share(found.patient)} {_SAME_PATIENT}."
    if not (keys or later.on_splits or later.on_rows != earlier.on_rows):
        return ""
    if contact := _contact(found, with_patients=later.data.table.groups is leak.cell.dataset.data.table.groups):
        return contact
    if is_all and 0 < sum(leak.counts_after) < sum(leak.counts_before):
        kept = f"{sum(leak.counts_after):,.0f} of {sum(leak.counts_before):,.0f}"
        return f"no test row is in training, but only the {kept} rows that {part.name} kept are tested."
    return f"{part.name} has chosen among the test rows too." * bool(keys)


def _contact(found: Contamination, *, with_patients: bool) -> str:
    ways = [
        f"{share(value)} {what}"
        for value, what in [
            (found.copy, "have a copy in training"),
            (found.synthetic, "are synthetic"),
            (found.child, "have a synthetic row made from them in training"),
            (found.patient * with_patients, _SAME_PATIENT),
            (found.unknown, "cannot be traced"),
        ]
        if value
    ]
    if found.copy and not found.synthetic:
        rows = f"; those {found.test_rows:,.0f} rows are copies of about {found.distinct_rows:,.0f}"
        rows *= found.distinct_rows < found.test_rows
        return f"the leaky protocol tests on rows that it trained on. Of its test rows, {listed(ways)}{rows}."
    return f"of the leaky protocol's test rows, {listed(ways)}." * bool(ways)
