"""Breast cancer survivability from SEER's case files."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

import foldgap
from foldgap_builtin.datasets.files import options
from foldgap_builtin.datasets.files.options import Roles, Survival, Value, Values

Place = Annotated[list[Annotated[int, Field(ge=1, le=100_000)]], Field(min_length=2, max_length=2)]


@foldgap.dataset
def seer(
    *,
    path: Annotated[Path, Field(description="A SEER*Stat export or its .dic, or a fixed-width research file.")],
    survival: Annotated[
        Survival | None, Field(description="The rule and horizon, and any names or values that differ from SEER's.")
    ] = None,
    clean: Annotated[bool, Field(description="Drop records from before 1988, and incomplete ones.")] = True,
    unknown: Annotated[
        dict[str, Values] | None, Field(description="A column's codes for unknown, in place of the usual ones.")
    ] = None,
    layout: Annotated[
        dict[str, Place] | None, Field(description="Fixed-width fields to move or add, as NAME = [start, width].")
    ] = None,
    surgery_codes: Annotated[
        dict[str, Value] | None, Field(description="For each SURGPRIF code, the SS_SURG code that means the same.")
    ] = None,
    missing: options.Missing = None,
    id: options.Id = None,
    own_ids: options.OwnIds = False,
    drop: options.Drop = None,
    keep: options.Keep = None,
    nominal: options.Nominal = None,
    numeric: options.Numeric = None,
    site: options.Site = None,
    time: options.Time = None,
    encoding: options.Encoding = None,
    accept: options.Accept = None,
) -> foldgap.Dataset:
    """Whether a patient in your SEER file survived five years, under Zand's rule or Delen's.

    SEER releases its records under a signed agreement, so this reader is tested only on files written from the
    published layout. Compare the report's row counts with SEER*Stat's.
    """
    from foldgap_builtin.datasets.seer.records import load_seer

    roles = Roles.among(locals())
    return load_seer(
        path,
        roles,
        unknown=unknown or {},
        clean=clean,
        layout=layout or {},
        surgery_codes=surgery_codes or {},
        encoding=encoding,
    )
