"""Derives a target from follow-up: whether the patient survived to a horizon."""

import numpy as np

from foldgap import Problem, suggest
from foldgap_builtin.datasets.files.categories import categories
from foldgap_builtin.datasets.files.cell_text import NO_LABEL, quoted, spell
from foldgap_builtin.datasets.files.cells import Cells, Mask
from foldgap_builtin.datasets.files.features import Typing
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.options import Roles, Survival, listed
from foldgap_builtin.datasets.files.problems import Problems
from foldgap_builtin.datasets.files.remarks import Remarks

CLASSES = ("survived", "not survived")
_PER_MONTH = {"months": 1.0, "days": 365.25 / 12, "years": 1 / 12}
_HORIZON = 60.0


def check_survival(survival: Survival) -> None:
    """Finds the mistakes in `survival` that show without reading the file."""
    problems = Problems()
    if "months" not in survival:
        problems.add('name the column of survival time, as in months = "Survival Months"', "survival")
    if "status" not in survival and (survival.get("rule") != "delen" or "dead" in survival or "alive" in survival):
        problems.add('name the column of vital status, as in status = "Status"', "survival")
    elif survival.get("rule") != "delen" and "dead" not in survival and "alive" not in survival:
        problems.add('give the status of those who died, as in dead = "Dead"', "survival")
    if ("cause" in survival) != ("of" in survival):
        problems.add('cause and of go together, as in cause = "Cause of death", of = "Breast"', "survival")
    problems.raise_any()


def check_values(grid: Grid, survival: Survival) -> None:
    """A mistyped value would match no row, and so silently change the classes."""
    problems = Problems()
    for values, column in (("dead", "status"), ("alive", "status"), ("of", "cause")):
        if values in survival:
            name = survival[column]  # type: ignore[literal-required]
            cells = grid.columns[name]
            for value in listed(survival[values]):  # type: ignore[literal-required]
                if not cells.holds([value]).any():
                    advice = suggest(spell(value), categories(cells).values)
                    problem = f"column {quoted(name)} has no value {quoted(spell(value))}; {advice}"
                    problems.add(problem, f"survival.{values}")
    problems.raise_any()


def target_name(survival: Survival) -> str:
    return f"survival to {survival.get('horizon', _HORIZON):g} months"


def describe_rule(survival: Survival) -> str:
    horizon = f"{survival.get('horizon', _HORIZON):g} months"
    if survival.get("rule") == "delen":
        return f"Delen's rule: survived means followed for at least {horizon}; everyone else has not survived."
    cause = "the disease" if "cause" in survival else "any cause"
    return f"Zand's rule: survived means alive after at least {horizon}; not survived means dead of {cause} before."


def derive(grid: Grid, roles: Roles, survival: Survival, remarks: Remarks) -> tuple[Cells, dict[str, Mask]]:
    """Each row's class, and the rows that the rule gives none, by reason."""
    times = Typing(grid, roles, remarks).amounts(survival["months"])
    if (times < 0).any():
        raise Problem(
            f"{grid.point_at(survival['months'], times < 0)} is not a survival time; correct it, or list it in missing"
        )
    horizon = survival.get("horizon", _HORIZON)
    unit = survival.get("unit", "months")
    limit = horizon * _PER_MONTH[unit]
    # Follow-up is counted in whole days, and five years can be 1,826 of them.
    early = times < (np.floor(limit) if unit == "days" else np.round(limit, 9))
    classes = Cells.of_categories(CLASSES, early.astype(np.int32))
    unclassed = {"no survival time": np.isnan(times)}
    if survival.get("rule") == "delen":
        return classes, unclassed
    dead, alive = _vital_status(grid, survival)
    unclassed["vital status unknown"] = ~dead & ~alive
    unclassed[f"alive, but followed for under {horizon:g} months"] = alive & early
    unclassed[f"died after {horizon:g} months or more"] = dead & ~early
    if "cause" in survival:
        cause = grid.columns[survival["cause"]].blanking(NO_LABEL)
        unclassed["cause of death unknown"] = dead & cause.empty
        unclassed["died of another cause"] = dead & ~cause.holds(listed(survival["of"]))
    return classes, unclassed


def _vital_status(grid: Grid, survival: Survival) -> tuple[Mask, Mask]:
    name = survival["status"]
    status = grid.columns[name].blanking(NO_LABEL)
    dead, alive = status.holds(listed(survival.get("dead", []))), status.holds(listed(survival.get("alive", [])))
    if (dead & alive).any():
        raise Problem(f"{grid.point_at(name, dead & alive)} is listed as both dead and alive", parameter="survival")
    if "dead" in survival and "alive" in survival:
        return dead, alive
    rest = ~(status.empty | dead | alive)
    others = status.take(np.flatnonzero(rest))
    values, codes, *_ = categories(others)
    if len(used := np.unique(codes)) > 1:
        raise Problem(
            f"column {quoted(name)} also has {', '.join(quoted(values[code]) for code in used[:8])}; "
            "give both dead and alive, and rows with any other value are dropped",
            parameter="survival",
        )
    return (dead, rest) if "dead" in survival else (rest, alive)
