"""What a reader must know to read any of a board's scores."""

import numpy as np

from foldgap.analysis.model import Board, Extent
from foldgap.component.dataset import Dataset
from foldgap.component.table import Ints
from foldgap.report.phrases import listed, number_range


def preamble(board: Board) -> str:
    data, validator, ranking = board.dataset.data, board.validator, board.ranking
    repeats = f", mean of {validator.repeats} repeats" * (validator.repeats > 1)
    order = "" if ranking.traits.higher_is_better else ", lowest first"
    sentences = [f"Honest scores under {validator.label}{repeats}, ranked by {ranking.label}{order}."]
    if data.audit and not data.is_audited:
        sentences.append("That holds for the splits only, as the file was not audited.")
    elif data.accepted:
        sentences.append(f"That holds for the splits only, as the suite overrules the audit ({listed(data.accepted)}).")
    if data.table.positive is None:
        sentences.append(f"There are {len(data.table.classes)} classes.")
    else:
        sentences.append(f'The positive class is "{data.table.classes[data.table.positive]}".')
    if board.extent:
        sentences += _extent(board.extent, data)
    return " ".join([*sentences, *board.notes])


def _extent(extent: Extent, data: Dataset) -> list[str]:
    def rows(counts: Ints) -> str:
        """`counts` is fits by classes."""
        positives = "" if data.table.positive is None else f" ({number_range(counts[:, data.table.positive])} positive)"
        return f"{number_range(counts.sum(axis=1))} rows{positives}"

    def moment(time: float) -> str:
        return str(np.datetime64(int(time // 1), "D")) if data.time_is_date else f"{time:.12g}"

    training = "Each training set" if len(extent.trained) > 1 else "The training set"
    sentences = [f"{training} had {rows(extent.trained)}, and {rows(extent.tested[None])} were tested."]
    if extent.withheld.any():
        each = " in each fold" * (len(extent.withheld) > 1)
        sentences.append(f"Rows of tested patients were left out of training: {number_range(extent.withheld)}{each}.")
    if periods := [" to ".join(dict.fromkeys(map(moment, ends))) for ends in extent.periods]:
        sentences.append(f"The tested period{'s are' if len(periods) > 1 else ' is'} {listed(periods, 10)}.")
    return sentences
