"""Labels in any script, under real LaTeX engines."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from pylatexenc.latexencode import get_builtin_uni2latex_dict

from foldgap.report.document import Strong, TextTable
from foldgap.report.render.latex import to_latex

needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
ALPHA, BETA = "\N{GREEK SMALL LETTER ALPHA}", "\N{GREEK SMALL LETTER BETA}"


def compiled(tables, preamble="", engine="pdflatex"):
    """The log of the second pass, which also sets the list of tables."""
    Path("tables.tex").write_text(to_latex(tables), encoding="utf-8")
    page = r"\documentclass{article}\usepackage{booktabs,graphicx}%s\begin{document}\listoftables\input{tables}"
    Path("page.tex").write_text(page % preamble + r"\end{document}", encoding="utf-8")
    for _ in range(2):
        done = subprocess.run([engine, "-halt-on-error", "-draftmode", "page.tex"], capture_output=True, input=b"")
        assert done.returncode == 0, done.stdout[-1500:].decode(errors="replace")
    return Path("page.log").read_text(encoding="utf-8", errors="replace")


def glyphs(labels, preamble="", engine="pdflatex"):
    """For each label, what TeX put on the page."""
    table = TextTable(["label"], [[f"@{label}@"] for label in labels])
    log = compiled([("Labels.", table)], rf"\showoutput{preamble}", engine)
    characters = re.findall(r"^\.+\\(?:OT1|T1|TS1|OML|OMS|TU)/\S+ ([^ \n]+)", log, re.MULTILINE)
    return "".join(characters).split("@")[1::2]


@needs_pdflatex
@pytest.mark.parametrize("preamble", ["", r"\usepackage[T1]{fontenc}\usepackage{amsmath,amssymb}"])
def test_any_character_compiles_in_cells_and_captions(preamble):
    points = {*range(0x80, 0x530), *range(0x1E00, 0x2800), *range(0xFB00, 0xFB07), *get_builtin_uni2latex_dict()}
    text = "".join(map(chr, sorted(points))) + "再発 재발 عود पुनः ฿〈〉🙂\ud800\ufeff\U0010ffff"
    labels = [text[start : start + 150] for start in range(0, len(text), 150)]
    tables = [(label, TextTable(["label"], [[Strong(label[:50])], [label[50:100]], [label[100:]]])) for label in labels]
    # Each table gets a page, as LaTeX holds back only so many floats.
    assert "Missing character" not in compiled(tables, preamble + r"\AddToHook{env/table/after}{\clearpage}")


@needs_pdflatex
def test_labels_stay_apart_under_pdflatex():
    labels = ["ER", f"ER{ALPHA}", f"ER{BETA}", "再発", "再生", "A", "\N{GREEK CAPITAL LETTER ALPHA}", "a", "ą", "á"]
    shown = dict(zip(labels, glyphs(labels), strict=True))
    assert shown["再発"] == "[U+518D][U+767A]"
    assert not any("U+" in shown[label] for label in (f"ER{ALPHA}", "ą", "á"))
    # The Greek capital differs from the Latin one by its font alone.
    assert len(set(shown.values())) == len(labels) - 1
    assert re.search(r"OML/\S+ A$", Path("page.log").read_text(errors="replace"), re.MULTILINE)


@needs_pdflatex
def test_a_character_that_the_document_declares_is_left_to_it():
    assert glyphs(["再発"], r"\DeclareUnicodeCharacter{518D}{again}") == ["again[U+767A]"]


@pytest.mark.skipif(not shutil.which("lualatex"), reason="lualatex is not on PATH")
def test_a_unicode_engine_gets_the_characters_themselves():
    compiled([(f"ER{ALPHA} 再発", TextTable(["label"], [["再発"]]))], engine="lualatex")
    assert f"ER{ALPHA} 再発" in Path("page.lot").read_text(encoding="utf-8")
