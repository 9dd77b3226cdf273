"""Compare classifiers from one TOML file, and measure how much leakage inflates each score."""

from importlib import import_module

TYPE_CHECKING = False  # Importing it from typing would take longer than all the rest of this file.
if TYPE_CHECKING:
    from foldgap.api.description import describe
    from foldgap.api.dry_run import check
    from foldgap.api.results import Results
    from foldgap.api.runner import run
    from foldgap.component.dataset import Dataset, Frame, Identifier, PositiveUnknown
    from foldgap.component.definition import (
        Component,
        components_in,
        dataset,
        hookimpl,
        learner,
        metric,
        preprocessor,
        validator,
    )
    from foldgap.component.encoding import Imputer, one_hot
    from foldgap.component.errors import FoldgapError, NotApplicable, Problem, suggest
    from foldgap.component.finding import Finding
    from foldgap.component.locate import find_in_data_folder
    from foldgap.component.metric import Metric
    from foldgap.component.protocols import (
        Candidates,
        Context,
        Learner,
        Model,
        Parameters,
        Prediction,
        Split,
        TableLearner,
        TableStep,
        Upcoming,
        Validator,
    )
    from foldgap.component.seeds import derive_seed
    from foldgap.component.spec import Spec
    from foldgap.component.table import Column, Floats, Ints, Table
    from foldgap.component.text import text_encoding
    from foldgap.component.toml import toml_value
    from foldgap.plan.segments import lies_between, most_opposite, nearest_rows

__version__ = "0.1.0"

__all__ = [
    "Candidates",
    "Column",
    "Component",
    "Context",
    "Dataset",
    "Finding",
    "Floats",
    "FoldgapError",
    "Frame",
    "Identifier",
    "Imputer",
    "Ints",
    "Learner",
    "Metric",
    "Model",
    "NotApplicable",
    "Parameters",
    "PositiveUnknown",
    "Prediction",
    "Problem",
    "Results",
    "Spec",
    "Split",
    "Table",
    "TableLearner",
    "TableStep",
    "Upcoming",
    "Validator",
    "check",
    "components_in",
    "dataset",
    "derive_seed",
    "describe",
    "find_in_data_folder",
    "hookimpl",
    "learner",
    "lies_between",
    "metric",
    "most_opposite",
    "nearest_rows",
    "one_hot",
    "preprocessor",
    "run",
    "suggest",
    "text_encoding",
    "toml_value",
    "validator",
]

# Names are imported on first use. The command line can then handle Ctrl-C before numpy loads, and plugins and workers
# do not pay for the runner and the reports.
_HOMES = {"run": "api.runner", "check": "api.dry_run", "describe": "api.description", "Results": "api.results"}
_HOMES |= dict.fromkeys(("lies_between", "most_opposite", "nearest_rows"), "plan.segments")
_OF_COMPONENTS = (
    *("errors", "table", "dataset", "definition", "encoding", "finding", "locate"),
    *("metric", "protocols", "seeds", "spec", "text", "toml"),
)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


if not TYPE_CHECKING:  # A type checker that saw this would accept any mistyped name.

    def __getattr__(name):
        homes = [_HOMES[name]] if name in _HOMES else [f"component.{each}" for each in _OF_COMPONENTS]
        for home in homes if name in __all__ else ():
            if hasattr(module := import_module(f"foldgap.{home}"), name):
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module 'foldgap' has no attribute {name!r}")
