"""The mistakes that a plugin's report hook can make, and what they may cost."""

import re
import textwrap
from pathlib import Path

import numpy as np
import pytest

import foldgap
from support import noise_suite, write

HOOK = """
import os
import numpy as np

def foldgap_report_parts(analysis):
    from matplotlib.figure import Figure as Canvas
    from foldgap.figures import draw
    from foldgap.sections import Paragraph, ReportPart, Section, TextTable

    def titled(title):
        return lambda name: draw(name, title, lambda canvas: canvas.suptitle(title), height=1)

    board = analysis.boards[0]
    row = board.rows[0]
"""


def run(body):
    file = write("mine.py", HOOK + textwrap.indent(body, "    "))
    return foldgap.run(noise_suite(), plugins=[file], out="out", jobs=1)


@pytest.mark.parametrize(
    "body",
    [
        "yield ReportPart(figure=lambda name: Canvas())",
        "yield ReportPart(figure=titled(None))",
        "yield ReportPart(method=['One.', 'Two.'])",
        "yield ReportPart(board='data', blocks=[Paragraph('Lost.')])",
        "yield ReportPart(blocks=(Paragraph(each) for each in 'ab'))",
        "yield ReportPart(blocks=[TextTable(['a', 'b'], zip('ab', 'cd'))])",
        "yield ReportPart(blocks=[Section('a', ['text'])])",
        "row.predictions.scores[:] *= 100",
        "row.scores.clear()",
        "analysis.scores.clear()",
        "board.dataset.data.table.X[:] = 0",
    ],
)
def test_a_mistake_costs_one_warning_and_changes_no_result(body):
    sound = foldgap.run(noise_suite(), jobs=1)
    with pytest.warns(UserWarning, match="plugin mine failed") as caught:
        results = run(body)
    assert len(caught) == 1
    assert results.markdown == sound.markdown
    assert results.predictions.equals(sound.predictions)
    assert Path("out/leaderboard.md").is_file()


def test_figures_of_one_name_each_get_a_file():
    names = {"FIRST": "scores", "SECOND": "scores", "THIRD": "a/b"}
    run("\n".join(f"yield ReportPart(board=board, figure=titled({k!r}), figure_name={v!r})" for k, v in names.items()))
    files = dict(re.findall(r"!\[(.*?)\]\((.*?)\)", Path("out/leaderboard.md").read_text(encoding="utf-8")))
    assert len(set(files.values())) == len(files) > len(names)
    assert all(title in Path("out", files[title]).read_text(encoding="utf-8") for title in names)


def test_a_hooks_settings_are_undone():
    before = Path.cwd(), np.geterr()
    run("os.mkdir('plots'); os.chdir('plots'); np.seterr(all='raise')")
    assert (Path.cwd(), np.geterr()) == before
    assert Path("out/leaderboard.md").is_file()


@pytest.mark.parametrize(
    "written", ["def foldgap_audit_check(): ...", "def foldgap_audit_checks(dataset): ...", "foldgap_audit_checks = []"]
)
def test_a_mistyped_hook_is_refused_with_the_line_to_write(written):
    with pytest.raises(foldgap.FoldgapError, match=r"write: def foldgap_audit_checks\(\)"):
        foldgap.check(noise_suite(), plugins=[write("mine.py", written)])


def test_a_function_that_only_starts_like_a_hook_is_left_alone():
    file = write("mine.py", "def foldgap_version(): ...\ndef foldgap_audit_checks(): return []")
    assert foldgap.check(noise_suite(), plugins=[file]).fits
