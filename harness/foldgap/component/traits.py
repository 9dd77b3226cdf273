"""What a component declares about itself: the keyword arguments of the decorators."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from foldgap.component.protocols import Parameters, Upcoming

Flag: TypeAlias = bool | Callable[[Parameters], bool]
"""A fact about a component, or a function that tells it from the parameters. Read it with `Spec.has`."""


@dataclass(frozen=True, kw_only=True)
class Traits:
    name: str | None = None
    """The name in suites, where it differs from the function's."""
    check: Callable[[Parameters, Upcoming], Iterable[str]] | None = None
    """Yields the problems that can be seen before any fit, each with its remedy."""
    preload: tuple[str, ...] | Callable[[Parameters], tuple[str, ...]] = ()
    """Modules that are slow to import or compile. Workers load them once, outside fit times and timeouts."""
    requires: Mapping[str, str] = field(default_factory=dict)
    """Optional modules that it cannot work without, each with the extra that installs it."""
    may_use: tuple[str, ...] = ()
    """Optional modules that only some of its settings use. Those settings name them in `preload`."""
    from_suite: Callable[[Parameters, Sequence[Any]], Mapping[str, Any]] | None = None
    """Given the parameters and the Specs of the suite's metrics, returns defaults: Specs, or values as in a suite."""


@dataclass(frozen=True, kw_only=True)
class FittedTraits(Traits):
    nominal: Flag = False
    """It takes nominal columns as codes. Otherwise they are one-hot encoded for it, inside the fold."""
    missing: Flag = False
    """It takes missing values. Otherwise they are imputed for it, inside the fold."""
    keeps_order: Flag = False
    """It needs the training rows in their order, or cannot be misled by it. Otherwise they are shuffled for it."""


@dataclass(frozen=True, kw_only=True)
class PreprocessorTraits(FittedTraits):
    numeric_only: Flag = False
    """It sees only the numeric columns; nominal ones pass by unchanged."""
    changes_rows: Flag | None = None
    """It adds or removes rows. None: true if the factory returns a sampler."""
    uses_labels: Flag | None = None
    """It looks at the labels. None: true, unless it is one of scikit-learn's unsupervised transformers."""
    same_columns: Flag = False
    """Its output has the columns of its input."""
    in_folds: Mapping[str, Any] = field(default_factory=dict)
    """The parameters that count only before the split, each with the value that it has inside the folds."""


@dataclass(frozen=True, kw_only=True)
class LearnerTraits(FittedTraits):
    probabilities: Flag = True
    """False lets `check` refuse what needs probabilities. A run always goes by what the model really has."""
    predicts_likeliest: Flag = False
    """Its label is always the class with the highest score, so `predict` need not be called as well."""
    settles_ties: Flag = False
    """Its label stands where classes score the same. Otherwise the one that is commoner in training wins."""
    inner_splits: Flag = False
    """It splits its training rows. It then gets them unprocessed, and its nested learners refit the chain."""


@dataclass(frozen=True, kw_only=True)
class ValidatorTraits(Traits):
    needs: Literal["site", "time", "external"] | None = None
    """The side column that it splits by. It then gets every row; other validators get one row for each patient."""


@dataclass(frozen=True, kw_only=True)
class MetricTraits(Traits):
    needs: Literal["labels", "scores", "probabilities"] = "labels"
    higher_is_better: bool = True
    per_fold: bool = False
    """A mean over folds, each of which needs every class. Otherwise the folds of a repeat are pooled."""
    uses_positive: bool = False
    """It needs a positive class, and is a macro average with more than two classes."""
    bounds: tuple[float, float] | None = None
    """Its least and greatest value, which shape its intervals. The greatest may be infinite."""
    chance: float | None = None
    """What guessing scores, where that is the same on any data. Otherwise it is worked out for each model."""
    percent: bool = False
    """Reports show it as a percentage, and its differences as points."""
    batched: bool = False
    """The factory returns a function of many weightings at once; see `Metric`."""


@dataclass(frozen=True, kw_only=True)
class ShortcutTraits(Traits):
    doing: str | Callable[[Parameters], str] = ""
    """What it is, as the subject of a finding: "Testing on the training rows"."""
    control: Flag = True
    """It can flatter a model of any labels, so it is also run on shuffled ones."""
