"""A suite's settings as plain values that hold nothing of the machine, or of single patients."""

import math
from collections.abc import Mapping
from datetime import date
from pathlib import PurePath, PureWindowsPath
from typing import Any

import numpy as np

from foldgap.component.spec import Spec
from foldgap.component.toml import toml_value
from foldgap.suite.values import plain_value

_PROSE = {"title", "description", "label", "source", "note"}


def as_data(value: Any) -> Any:
    """What JSON can hold. Of an absolute path, only the file's name is kept."""
    match value:
        case Spec():
            return {"use": value.name, **as_data(value.parameters), **as_data(value.options)}
        case Mapping():
            return {str(name): _setting(name, each) for name, each in value.items()}
        case list() | tuple() | range():
            return [as_data(each) for each in value]
        case np.generic():
            return as_data(plain_value(value))
        case PurePath():
            return value.name if value.is_absolute() else value.as_posix()
        case str():
            # Windows paths take both kinds of separator, so this reads the paths of either system.
            path = PureWindowsPath(value)
            return path.name if path.root and (path.suffix or len(path.parts) > 2) else value
        case float():
            return value if math.isfinite(value) else str(value)
        case None | int():
            return value
        case date():
            return value.isoformat()
    return f"a {type(value).__name__}"


def _setting(name: Any, value: Any) -> Any:
    if name in _PROSE and isinstance(value, str):
        return value
    # Only a sweep's arrays are written out. Any other array may be a column of patients' data.
    return as_data(plain_value(value) if name == "sweep" else value)


def as_written(value: Any) -> str:
    """A setting for a report: components as `described` gives them, and anything else as TOML."""
    if isinstance(value, Spec):
        return described(value)
    if isinstance(value, list) and any(isinstance(each, Spec) for each in value):
        return f"[{', '.join(map(as_written, value))}]"
    return toml_value(as_data(value))


def described(spec: Spec, *, defaults: bool = False) -> str:
    """`svm(C = 10)`: the component with what the suite sets, and with its defaults too if asked."""
    settings = ", ".join(
        f"{name} = {as_written(value)}"
        for name, value in {**spec.parameters, **spec.options}.items()
        if name in spec.written or name in spec.swept or (defaults and value is not None)
    )
    return f"{spec.name}({settings})" if settings else spec.name
