"""Tables as LaTeX floats."""

from collections.abc import Iterable, Sequence
from unicodedata import normalize

from foldgap.report.document import Strong, Text, TextTable, plain, printable, spans
from foldgap.report.render.latex_characters import definitions_for, with_substitutes

_PREAMBLE = "% Written by foldgap. Needs \\usepackage{booktabs,graphicx}.\n"
_ROWS_ON_A_PAGE = 40
_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        **{character: f"{{{character}}}" for character in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "≈": r"$\approx$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
    }
)
_FLOAT = r"""
\begin{table}[htbp]
\centering
\caption{%s}
\smallskip
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\begin{tabular}{%s}
\toprule
%s
\midrule
%s
\bottomrule
\end{tabular}}
\end{table}
"""


def to_latex(captioned: Iterable[tuple[str, TextTable]]) -> str:
    floats = []
    for caption, table in captioned:
        alignment = "".join("r" if numeric else "l" for numeric in table.numeric)
        for start in range(0, len(table.rows), _ROWS_ON_A_PAGE):
            rows = "\n".join(map(_row, table.rows[start : start + _ROWS_ON_A_PAGE]))
            title = _escaped(caption + " Continued." * bool(start))
            floats.append(_FLOAT % (title, alignment, _row(table.header), rows))
    body = "".join(floats)
    return _PREAMBLE + definitions_for(body) + body


def _row(cells: Sequence[Text]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(text: Text) -> str:
    return "".join(
        rf"\textbf{{{_escaped(span.text)}}}" if isinstance(span, Strong) else _escaped(plain(span))
        for span in spans(text)
    )


def _escaped(text: str) -> str:
    # Two hyphens would join into a dash.
    return with_substitutes(printable(normalize("NFC", text)).translate(_ESCAPES).replace("--", "-{}-{}"))
