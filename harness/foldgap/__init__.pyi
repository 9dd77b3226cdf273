from .api.description import describe as describe
from .api.dry_run import check as check
from .api.results import Results as Results
from .api.runner import run as run
from .component.dataset import (
    Dataset as Dataset,
    Frame as Frame,
    Identifier as Identifier,
    PositiveUnknown as PositiveUnknown,
)
from .component.definition import (
    Component as Component,
    components_in as components_in,
    dataset as dataset,
    hookimpl as hookimpl,
    learner as learner,
    metric as metric,
    preprocessor as preprocessor,
    shortcut as shortcut,
    validator as validator,
)
from .component.errors import (
    FoldgapError as FoldgapError,
    NotApplicable as NotApplicable,
    Problem as Problem,
    suggest as suggest,
)
from .component.finding import Finding as Finding
from .component.locate import find_in_data_folder as find_in_data_folder
from .component.metric import Metric as Metric
from .component.preparation import Imputer as Imputer, one_hot as one_hot
from .component.protocols import (
    Candidates as Candidates,
    Context as Context,
    Learner as Learner,
    Model as Model,
    Parameters as Parameters,
    Prediction as Prediction,
    Split as Split,
    TableLearner as TableLearner,
    TableStep as TableStep,
    Upcoming as Upcoming,
    Validator as Validator,
)
from .component.seeds import derive_seed as derive_seed
from .component.shortcut import Procedure as Procedure, Shortcut as Shortcut
from .component.spec import Spec as Spec
from .component.table import Column as Column, Floats as Floats, Ints as Ints, Table as Table
from .component.text import text_encoding as text_encoding
from .component.toml import toml_value as toml_value
from .plan.segments import lies_between as lies_between, most_opposite as most_opposite, nearest_rows as nearest_rows

__version__: str
