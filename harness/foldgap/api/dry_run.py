"""Everything that a run does before its first fit."""

from collections.abc import Mapping
from dataclasses import dataclass

from foldgap.api.arguments import check_arguments
from foldgap.api.listener import Listener
from foldgap.api.plugins import PluginPaths, open_registry
from foldgap.component.errors import FoldgapError
from foldgap.plan.grid import make_plan, read_suite
from foldgap.plan.model import Plan
from foldgap.plan.preflight import preflight
from foldgap.suite.parser import SuiteSource
from foldgap.suite.values import plain_document


@dataclass(frozen=True)
class Checked:
    plan: Plan
    fits: Mapping[str, int]
    """By arm. The fits inside an ensemble or a search count as one."""


def check(suite: SuiteSource, *, plugins: PluginPaths = (), listener: Listener | None = None) -> Checked:
    """Validates a suite, loads and audits its data, and goes through its folds. Fits nothing.

    Raises:
        FoldgapError: With every problem found.
    """
    check_arguments(suite=suite, listener=listener)
    registry = open_registry(plugins, listener or Listener())
    plan, problems = make_plan(read_suite(plain_document(suite), registry), registry)
    found = preflight(plan)
    if problems or found.problems:
        raise FoldgapError(*problems, *found.problems)
    return Checked(plan, found.fits(plan.cells))
