"""The statistical part of the methods text: what this run did, and where that departs from the published methods."""

from collections.abc import Iterable, Iterator
from math import comb, inf

from foldgap.analysis import dependence, multiplicity, risk
from foldgap.analysis.model import Analysis, Board
from foldgap.analysis.rows import ALPHA, Comparison
from foldgap.analysis.spread import FEWEST_RARER_PATIENTS, Estimator, Method
from foldgap.component.spec import Spec
from foldgap.plan.model import PRE_SPLIT
from foldgap.report.phrases import Scale, counted, listed, number_range, ranking_labels, sentence
from foldgap.report.settings import described

_CORRECTED = "times 1/J + test rows / training rows"
_ESTIMATORS: dict[Estimator, str] = {
    "corrected_t": f"Nadeau and Bengio's: the variance over the J fits, {_CORRECTED}",
    "bootstrap": "{bootstrap}",
    "bootstrap_and_repeats": "{bootstrap}, plus the variance between the R repeats times 1 - 1/R",
    "bootstrap_or_splits": f"the larger of {{bootstrap}}, and the variance over the J repeats {_CORRECTED}",
}


def statistics_paragraphs(analysis: Analysis) -> list[str]:
    return [text for part in (_scores, _tests, _verdicts, _leakage) if (text := " ".join(part(analysis)))]


def _scores(analysis: Analysis) -> Iterator[str]:
    for per_fold, how in [(False, "pooled over the folds of a repeat"), (True, "averaged over folds")]:
        if metrics := [metric for metric in analysis.metrics if metric.traits.per_fold == per_fold]:
            yield f"Scores for {_labels(metrics)} were {how}."
    if any(board.validator.repeats > 1 for board in analysis.boards):
        yield "Repeats were then averaged."
    if any(board.dataset.data.table.positive is None for board in analysis.boards):
        macro = (each for each in analysis.metrics if each.traits.uses_positive and not each.parameters.get("of"))
        if labels := _labels(macro):
            yield f"With more than two classes, {labels} took the mean over the classes, each against the rest."
    used = [(board, metric, method) for board in analysis.boards for metric, method in _methods(analysis, board)]
    if not used:
        return
    alike: dict[tuple[Spec, Estimator, bool], list[tuple[Spec, Method]]] = {}
    for board, metric, method in used:
        has_folds = board.extent is not None and len(board.extent.trained) > board.validator.repeats
        by_folds = metric.traits.per_fold and has_folds and method.estimator != "corrected_t"
        alike.setdefault((board.validator, method.estimator, by_folds), []).append((metric, method))
    for (validator, estimator, by_folds), members in alike.items():
        under = f" under {validator.label}" * (len(analysis.plan.suite.validators) > 1)
        variance = _variance(estimator, [method for _, method in members])
        floor = ", and at least the squared standard error of the folds' scores" * by_folds
        df = number_range(method.df for _, method in members)
        metrics_named = _labels(metric for metric, _ in members)
        yield f"The variance of {metrics_named}{under} was {variance}{floor} ({df} degrees of freedom)."
    if any(method.draws for _, _, method in used):
        yield (
            "A bootstrap had one degree of freedom less than the fewest of its draws, the tested patients, and those "
            f"outside the commonest class, counted as at least {FEWEST_RARER_PATIENTS}."
        )
    drawn = (metric for _, metric, method in used if method.draws and metric.traits.needs != "labels")
    if plain := [metric for metric in drawn if not metric.traits.batched]:
        yield f"The bootstrap of {_labels(plain)} scored all folds and repeats together."
    widenings = {(board.validator, method.widening) for board, _, method in used}
    yield (
        f"For the 95% intervals, that variance was multiplied by {_by_validator(analysis, widenings)}. The factor is "
        "foldgap's own, and no part of the published methods: it allows for the fitted models depending on the data, "
        "and was set by simulation."
    )
    yield from _shapes(analysis, list(dict.fromkeys(metric for _, metric, _ in used)))


def _methods(analysis: Analysis, board: Board) -> list[tuple[Spec, Method]]:
    scores = ((metric, row.scores[metric.label]) for metric in analysis.metrics for row in board.rows)
    return list(dict.fromkeys((metric, score.spread.method) for metric, score in scores if score.spread))


def _variance(estimator: Estimator, methods: list[Method]) -> str:
    drawn = "the patients"
    if blocks := [method.blocks for method in methods if method.blocks]:
        drawn += f" (dealt into {number_range(blocks)} blocks{', where there are more' * (len(blocks) < len(methods))})"
    draws = number_range(method.draws for method in methods)
    return _ESTIMATORS[estimator].format(bootstrap=f"that of {draws} bootstrap draws of {drawn}")


def _shapes(analysis: Analysis, metrics: list[Spec]) -> Iterator[str]:
    by_shape: dict[str, list[Spec]] = {}
    for metric in metrics:
        least, most = metric.traits.bounds or (-inf, inf)
        bounded = "Agresti and Coull's, at the sample size that the standard error implies"
        shape = "symmetric" if least == -inf else "symmetric on a logarithmic scale" if most == inf else bounded
        by_shape.setdefault(shape, []).append(metric)
    for shape, members in by_shape.items():
        yield f"Intervals of {_labels(members)} are {shape}, with Student's t."
    if of_labels := [metric for metric in metrics if metric.traits.needs == "labels"]:
        yield (
            f"The standard error of {_labels(of_labels)} was at least what one more test row could change, unless the "
            "model is constant."
        )
    if with_chance := [metric for metric in metrics if metric.traits.chance is not None]:
        yield (
            f"Where {_labels(with_chance)} over several fits was worse than chance, its interval was extended towards "
            "chance by the shortfall, to at most twice its reach."
        )


def _tests(analysis: Analysis) -> Iterator[str]:
    boards = [board for board in analysis.boards if any(_comparisons(board))]
    if not boards:
        return
    yield (
        f"Models were compared on {ranking_labels(boards)} by two-sided paired t-tests at the {ALPHA} level, with the "
        "same estimate of the variance applied to their differences."
    )
    factors = {
        (board.validator, method.test_widening)
        for board in boards
        for metric, method in _methods(analysis, board)
        if metric is board.ranking
    }
    if fixed := {(validator, factor) for validator, factor in factors if factor is not None}:
        yield f"Unlike in the published tests, that variance was multiplied by {_by_validator(analysis, fixed)}."
    if measured := [board for board in boards if (board.validator, None) in factors]:
        under = f" under {_labels(board.validator for board in measured)}" * bool(fixed)
        yield (
            f"Unlike in the published tests, that variance was multiplied{under} by a factor that is measured for each "
            f"pair: the smaller of {dependence.INTERCEPT:g} + {dependence.SLOPE:g} k s and "
            f"{dependence.AT_MOST:g} (1 - s), with k the number of folds and s the variance between repeats as a share "
            "of the estimated variance, but at least 1 and at least the median of its family of tests."
        )
    yield (
        "These constants too are foldgap's own, set by simulation. With n tested patients outside the commonest class, "
        "a test had at most n - 1 degrees of freedom, and no p-value below a sign test's on n. Against a constant "
        "score, its standard error was at least what the model's own interval implies on that side. The Bayesian "
        "probabilities take the test's t distribution as the posterior (Corani and Benavoli)."
    )
    yield (
        "On each leaderboard, p-values were adjusted by Westfall and Young's step-down max-T method, from "
        f"{multiplicity.FEWEST_DRAWS:,} to {multiplicity.MOST_DRAWS:,} normal draws with the scores' estimated "
        "correlation, and were kept at or below Holm's. The family was all pairs of rows for the tests against the "
        "best, and the models for those against the baseline."
    )
    if any(comb(len(board.rows), 2) > multiplicity.MOST_SIMULATED_TESTS for board in boards):
        yield f"A family of more than {multiplicity.MOST_SIMULATED_TESTS:,} tests was adjusted by Holm's method alone."
    yield (
        "A model's baseline was the majority class, or its own answers dealt out at random among the test rows if that "
        "scored better."
    )


def _comparisons(board: Board) -> list[Comparison]:
    return [test for row in board.rows for test in (row.against_best, row.against_baseline) if test]


def _verdicts(analysis: Analysis) -> Iterator[str]:
    if winners := [board.winner for board in analysis.boards if board.winner]:
        stretch = number_range((winner.stretch - 1 for winner in winners), ".0%")
        yield (
            "The best score was corrected for having been picked by BBC-CV (Tsamardinos et al.), with "
            f"{number_range(winner.draws for winner in winners)} draws. Unlike in the published method, each draw's "
            f"deviation was stretched by {stretch}, the correction never improved a score, and its interval, made from "
            "the stretched draws' standard deviation, reaches at least as far as the uncorrected one on the worse side."
        )
    if any(_comparisons(board) for board in analysis.boards):
        yield (
            "Of the models that could not be told from the best, beat their baseline and had no risks that were off, "
            "the one with the fewest steps that change rows, then the fewest steps, and then the best score was "
            "recommended. Risks were off where the mean probability of a class differed from its share by more than "
            f"the 95% margin over patients, and by more than the smaller of {risk.NEGLIGIBLE_RISK:g} and "
            f"{risk.NEGLIGIBLE_SHARE_OF_A_RISK:.0%} of the rarer outcome's share."
        )
    if analysis.ranks:
        yield "Mean ranks over datasets, without the baseline, were compared by Friedman's and Nemenyi's tests."
    limits = []
    for metric in analysis.metrics:
        ends = sorted(board.negligible[metric.label] for board in analysis.boards)
        limits.append((metric, " to ".join(dict.fromkeys(map(Scale.of(metric).limit, (ends[0], ends[-1]))))))
    phrases = (f"{limit} in {_labels(m for m, own in limits if own == limit)}" for _, limit in limits)
    yield f"A difference counted as negligible up to {'; '.join(dict.fromkeys(phrases))}."


def _leakage(analysis: Analysis) -> Iterator[str]:
    if not (gaps := [gap for board in analysis.boards for leak in board.leaks for gap in leak.gaps.values()]):
        return
    leaks = [leak for board in analysis.boards for leak in board.leaks]
    for spec in analysis.shortcuts:
        if spec.label == PRE_SPLIT.label and not any(
            step.options.get("before_split") for step in analysis.plan.suite.steps
        ):
            yield "To measure leakage, each chain that changes rows or uses labels was also applied before the split."
        else:
            yield sentence(f"A leaky arm took the shortcut {described(spec)}: {spec.component.summary or spec.label}")
    if any(len(leak.parts) > 1 for leak in leaks):
        yield "A gap with several steps was split by taking them one at a time, in order."
    by_method: dict[str, list[Spec]] = {}
    for leak in leaks:
        for method in filter(None, (gap.method for gap in leak.gaps.values())):
            by_method.setdefault(method, []).append(leak.cell.validator)
    if by_method:
        several = len(analysis.plan.suite.validators) > 1
        phrases = (method + f" under {_labels(each)}" * several for method, each in by_method.items())
        yield f"The gap's 95% interval came from the {'; or from the '.join(phrases)}."
        yield (
            "A score was called inflated where the gap is more than negligible and its interval lies above 0, and not "
            "inflated where the interval lies below a negligible gap. Verdicts were not adjusted for their number."
        )
    if any(gap.pre_split_shuffled for gap in gaps):
        repeats = (len(gap.pre_split_shuffled.repeats) for gap in gaps if gap.pre_split_shuffled)
        if most := max(repeats):
            yield f"As a control, both protocols also ran on shuffled labels ({counted(most, 'repeat')})."


def _labels(specs: Iterable[Spec]) -> str:
    labels = list(dict.fromkeys(spec.label for spec in specs))
    return listed(labels, len(labels))


def _by_validator(analysis: Analysis, factors: set[tuple[Spec, float]]) -> str:
    """`1.4`, or `1.4 under kfold and 1.08 under holdout`."""
    validators = analysis.plan.suite.validators
    phrases = []
    for factor in sorted({factor for _, factor in factors}, reverse=True):
        under = [each for each in validators if (each, factor) in factors]
        phrases.append(f"{factor:g}" + f" under {_labels(under)}" * (len(under) < len(validators)))
    return listed(phrases)
