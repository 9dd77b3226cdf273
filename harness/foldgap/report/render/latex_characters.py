"""Characters outside ASCII, written so that one file compiles under every LaTeX engine.

What can be set depends on the engine and on the packages of the user's document, so the choice is left to TeX.
"""

import re
from unicodedata import normalize

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# These macros only expand. That leaves none of them in the list of tables, which is read before they are defined, and
# does not part the letters of a joined script.
_MACROS = r"""% XeLaTeX and LuaLaTeX get each character as it is. pdfLaTeX gets a substitute where it needs one.
\ifdefined\Umathcode
\providecommand\foldgapchar[1]{#1}%
\else
\providecommand\foldgapchar[1]{\csname foldgap:\detokenize{#1}\endcsname}%
\fi
\def\foldgapsubstitute#1#2#3{\expandafter\def\csname foldgap:\detokenize{#1}\endcsname{%
\ifcsname u8:\detokenize{#1}\endcsname#2\else#3\fi}}%
"""
_ONLY_IN_T1 = re.compile("[ÐðÞþĐđŊŋĦħ«»‹›„‚˛\N{COMBINING OGONEK}]")  # noqa: RUF001
"""LaTeX knows these, but stops at them in its default font encoding."""
_SYMBOL = re.compile(r"\\ensuremath\{((?:\\[A-Za-z]+|[\w^+=(){}-])+)\}|([A-Za-z])")
_UNRELIABLE = re.compile(r"\\(mho|Join|Box|Diamond|leadsto|sqsu[bp]set|(un)?[lr]hd)\b|\\math(bb|cal|scr)\{[^A-Z]")
"""latexsym's commands, which without it are defined as errors; and what is not a capital, in fonts of capitals."""


def with_substitutes(latex: str) -> str:
    return _NOT_ASCII.sub(r"\\foldgapchar{\g<0>}", latex)


def definitions_for(latex: str) -> str:
    """What must precede text that has been through `with_substitutes`."""
    characters = sorted(set(_NOT_ASCII.findall(latex)))
    lines = [rf"\foldgapsubstitute{{{each}}}{{{_if_known(each)}}}{{{_if_unknown(each)}}}%" for each in characters]
    return _MACROS + "\n".join(lines) + "\n" if lines else ""


def _if_known(character: str) -> str:
    if _ONLY_IN_T1.search(normalize("NFD", character)):
        return rf"{{\fontencoding{{T1}}\selectfont {character}}}"
    return character


def _if_unknown(character: str) -> str:
    """A mathematical symbol, if the document has the commands for it, and otherwise the character's number."""
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    number = f"{{[U+{ord(character):04X}]}}"
    found = _SYMBOL.fullmatch(get_builtin_uni2latex_dict().get(ord(character), ""))
    if not found or _UNRELIABLE.search(found[0]):
        return number
    # A Greek letter that looks like a Latin one is told from it by being slanted, like the other Greek letters.
    symbol = found[1] or found[2]
    undefined = "".join(rf"\ifdefined{command}\else1\fi" for command in re.findall(r"\\[A-Za-z]+", symbol))
    return rf"\ifnum0{undefined}=0 \ensuremath{{{symbol}}}\else{number}\fi"
