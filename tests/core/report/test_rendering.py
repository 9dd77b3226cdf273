"""Each renderer, read back by an independent parser."""

import csv
import io
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import example, given, strategies as st
from markdown_it import MarkdownIt
from rich.console import Console

from foldgap.figures import draw, label
from foldgap.report.document import (
    Bullets,
    Document,
    Folded,
    Listing,
    Number,
    Paragraph,
    Section,
    Strong,
    TextTable,
    printable,
    top_rows,
)
from foldgap.report.render.console import print_blocks
from foldgap.report.render.csv import stream_csv, to_csv
from foldgap.report.render.html import blocks_to_html
from foldgap.report.render.latex import to_latex
from foldgap.report.render.markdown import blocks_to_markdown, to_markdown

AWKWARD = [
    *(
        "a|b",
        "<script>alert(1)</script>",
        "[red]x[/red]",
        "$x$",
        "=1+1",
        "007",
        "1e5",
        "True",
        "two\nlines",
        "\x1b[31m",
    ),
    *("*a*", "_a_", "`a`", "a\\", "a\\|b", "&amp;", "[a](b)", "![a](b)", "# a #", "- a", "1. a", "---", "> a", "~~a~~"),
    *("50%", "a^b", "{a}", '"a"', ":smile:", "\u202eabc", "\x00", "é", "</details>", "<!-- foldgap:end -->", "a--b"),
]
labels = st.sampled_from(AWKWARD) | st.text("ab1 .)_*`\\|<>&;#[]()!-+=~$\n\t", min_size=1) | st.text(min_size=1)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, text):
        if text.strip():
            self.texts.append(text.strip())


def from_markdown(blocks):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(blocks_to_markdown(blocks))


def everywhere(text):
    table = TextTable([text, "n"], [[text, Number("1", 1)], [Strong(text), Number("2", 2)]])
    return [Section(text, [Paragraph(text), Bullets([text]), Folded(text, [table]), Listing(text)])]


@pytest.mark.parametrize("render", [from_markdown, blocks_to_html])
@given(text=labels.filter(lambda text: printable(text).strip()))
def test_any_label_stays_text(render, text):
    page, harmless = Page(render(everywhere(text))), Page(render(everywhere("word")))
    assert page.tags == harmless.tags
    expected = [printable(text).strip() if each == "word" else each for each in harmless.texts]
    assert page.texts[: len(expected) - 1] == expected[:-1]


def test_markdown_hides_mathematics_and_leaves_plain_names_alone():
    assert to_markdown(Document("$x$", [Paragraph("naive_bayes & co")])) == "# \\$x\\$\n\nnaive_bayes & co\n"


def test_control_characters_are_spelled_out_but_other_scripts_are_not():
    assert printable("a\nb\x1b\u202e") == "a\\nb\\x1b\\u202e"
    assert printable("再発\u00a0می\u200cشود") == "再発\u00a0می\u200cشود"


def test_long_tables_fold_and_say_what_is_cut():
    table = TextTable(["n"], [[str(number)] for number in range(100)])
    top, folded = top_rows(table, 10, most=50)
    assert (len(top.rows), folded.summary, len(folded.blocks[0].rows)) == (10, "The other 90 rows", 50)
    assert "40 more rows" in folded.blocks[1].text
    assert top_rows(table, 98) == [table]


@pytest.mark.parametrize("text", AWKWARD)
def test_the_terminal_shows_labels_as_they_are(text):
    console = Console(file=io.StringIO(), width=200)
    print_blocks([Section(text, [Paragraph(text), Bullets([text]), TextTable([text], [[text]])])], console)
    assert console.file.getvalue().count(printable(text)) >= 5


def test_a_terminal_without_unicode_does_not_fail():
    output = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    print_blocks([TextTable(["é"], [["再"]])], Console(file=output))
    assert b"\\u518d" in output.buffer.getvalue()


def read_csv(text):
    return list(csv.reader(io.StringIO(text, newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+a", "-1+2", "@SUM(A1)", "\t=1", "\r=1", " =1"])
def test_csv_disarms_formulas(text):
    assert read_csv(to_csv({text: [text]})) == [[f"'{text}"]] * 2


@given(
    st.lists(st.sampled_from(["007", "-1", "+1", "-0.5", "-", "a,b", 'a"b', "a\nb", "a\rb", "é", "ER+"]), min_size=1)
)
def test_csv_keeps_other_text(texts):
    assert read_csv(to_csv({"a": texts, "b": texts}))[1:] == [[text, text] for text in texts]


@given(st.lists(st.floats(allow_infinity=False), min_size=1))
@example([-0.25, float("nan"), float("nan"), 1e300])
def test_csv_numbers_read_back_exactly(values):
    streamed = "".join(stream_csv(["name", "value"], [{"name": "=a", "value": np.array(values)}]))
    for text in (streamed, to_csv({"name": ["=a"] * len(values), "value": values})):
        rows = read_csv(text)[1:]
        assert {name for name, _ in rows} == {"'=a"}
        np.testing.assert_array_equal([float(value or "nan") for _, value in rows], values)
        assert "nan" not in text


def test_a_part_longer_than_one_piece_is_written_whole():
    pieces = list(stream_csv([*"abcdefghij"], [dict.fromkeys("abcdefghi", "x") | {"j": np.arange(60_000)}]))
    assert len(pieces) > 2
    assert [row[-1] for row in read_csv("".join(pieces))[1:]] == [str(number) for number in range(60_000)]


def test_latex_escapes_its_special_characters():
    latex = to_latex([("50%", TextTable(["a_b"], [[Strong("\\input{x} & $y$")], ["[1]"]]))])
    assert r"\caption{50\%}" in latex
    assert r"\textbf{\textbackslash{}input\{x\} \& \$y\$} \\" in latex
    assert "\n{[}1{]}" in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_latex_compiles(tmp_path):
    table = TextTable(["label", "n"], [[text, Number("1", 1)] for text in AWKWARD * 3])
    page = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}%s\end{document}"
    (tmp_path / "page.tex").write_text(page % to_latex([(" ".join(AWKWARD), table)]), encoding="utf-8")
    done = subprocess.run(["pdflatex", "-halt-on-error", "-draftmode", "page.tex"], capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout[-1000:]


def awkward_figure():
    def paint(canvas):
        axes = canvas.add_subplot()
        for text in [*AWKWARD, "再発"]:
            axes.plot([0, 1], label=label(text))
        axes.legend()

    return draw("lines", "Lines.", paint, height=9)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("letter", "aW再")
def test_a_long_label_leaves_room_for_the_plot_and_keeps_both_ends(letter):
    text = label(f"1{letter * 200}2", 58)
    assert (text[0], text[-1]) == ("1", "2")
    assert text in draw("a", "", lambda canvas: canvas.add_subplot().set_yticks([0], [text]), height=2).svg


@pytest.mark.filterwarnings("error")
def test_figures_keep_labels_as_text_and_ignore_the_users_settings():
    import matplotlib

    figure = awkward_figure()
    shown = {each.text.strip() for each in ElementTree.fromstring(figure.svg).findall(".//{*}text")}
    assert shown >= {printable(text) for text in [*AWKWARD, "再発"]}
    with matplotlib.rc_context({"lines.linewidth": 7, "text.usetex": True}):
        assert awkward_figure() == figure
        assert matplotlib.rcParams["lines.linewidth"] == 7
