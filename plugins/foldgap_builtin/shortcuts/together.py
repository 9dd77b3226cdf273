"""Several shortcuts at once."""

from typing import Annotated

from pydantic import Field

import foldgap
from foldgap import NotApplicable, Procedure, Shortcut


@foldgap.shortcut(doing="Taking several shortcuts at once")
def together(
    *, shortcuts: Annotated[list[Shortcut], Field(min_length=1, description="Those to take, such as pre_split.")]
) -> Shortcut:
    """Takes all of its shortcuts at once, as real papers do. The gap is split among those that apply, in order."""

    def take_all(procedure: Procedure) -> Procedure:
        reasons: list[NotApplicable] = []
        for each in shortcuts:
            try:
                procedure = each.procedure(procedure) if each.procedure else procedure
            except NotApplicable as reason:
                reasons.append(reason)
        if len(reasons) == len(shortcuts):
            raise NotApplicable(*(text for reason in reasons for text in reason.problems))
        return procedure

    return Shortcut(procedure=take_all)
