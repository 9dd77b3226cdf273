"""The import path that plugins use for the `file` dataset."""

from foldgap_builtin.datasets.files import file

__all__ = ["file"]
