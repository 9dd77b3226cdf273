import os

import pytest

from foldgap import FoldgapError
from foldgap.report.markers import END, START, check_markers, update_readme


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_only_what_stands_between_the_markers_changes(basker, tmp_path, line_end):
    before = b"\xef\xbb\xbf# Caf\xe9  " + line_end + START.encode()
    after = END.encode() + line_end + b"no line end"
    readme = tmp_path / "README.md"
    readme.write_bytes(before + b"stale" + after)
    update_readme(readme, basker)
    once = readme.read_bytes()
    assert once.startswith(before) and once.endswith(after)
    assert b"75.52%" in once and b"stale" not in once
    assert once.count(b"\n") == once.count(line_end)
    update_readme(readme, basker)
    assert readme.read_bytes() == once
    assert list(tmp_path.iterdir()) == [readme]


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_a_link_and_the_mode_survive(basker, tmp_path):
    page, link = tmp_path / "index.md", tmp_path / "README.md"
    page.write_text(START + END)
    page.chmod(0o640)
    link.symlink_to(page)
    update_readme(link, basker)
    assert link.is_symlink() and "75.52%" in page.read_text(encoding="utf-8")
    assert page.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (END, "foldgap:start --> is missing"),
        (START, "foldgap:end --> is missing"),
        (START + START + END, "2 times; keep one"),
        (END + START, "swap them"),
        (None, "cannot be read"),
    ],
)
def test_bad_markers_are_named(tmp_path, text, message):
    readme = tmp_path / "README.md"
    if text:
        readme.write_text(text)
    with pytest.raises(FoldgapError, match=message):
        check_markers(readme)


def test_a_full_disk_leaves_the_page_as_it_was(basker, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    readme = tmp_path / "README.md"
    readme.write_text(START + END)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FoldgapError, match="No space left"):
        update_readme(readme, basker)
    assert readme.read_text() == START + END


QUOTATIONS = {
    "backticks": f"Put `{START}` above, KEEP THIS, and `{END}` below.",
    "double backticks": f"Put `` `{START}` `` above, KEEP THIS, and ``{END}`` below.",
    "a fence": f"```markdown\n{START}\nKEEP THIS\n{END}\n```",
    "a fence in a fence": f"~~~~\n```\n{START}\n```\nKEEP THIS\n{END}\n~~~~",
    "an indented block": f"Like so:\n\n    {START}\n    KEEP THIS\n\t{END}",
    "a fence in a quoted list": f"> 1. Write\n>    ```\n>    {START} KEEP THIS {END}\n>    ```",
    "a table": f"| a | b |\n|---|---|\n| ` | `{START}` |\n| KEEP THIS | `{END}` |",
    "raw HTML": f"<details>\nPut `{START}`, KEEP THIS, and `{END}`.\n</details>",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", QUOTATIONS)
def test_quoted_markers_are_text(basker, tmp_path, name, line_end):
    quotation = QUOTATIONS[name].replace("\n", line_end)
    readme = tmp_path / "README.md"
    readme.write_bytes(quotation.encode("utf-8-sig"))
    with pytest.raises(FoldgapError, match="only quoted as code"):
        update_readme(readme, basker)
    assert readme.read_bytes() == quotation.encode("utf-8-sig")

    before, after = f"{quotation}{line_end * 2}é {START}".encode("cp1252"), f"{END}{line_end * 2}{quotation}".encode()
    readme.write_bytes(before + b"stale" + after)
    for _ in range(2):
        update_readme(readme, basker)
        page = readme.read_bytes()
        assert page.startswith(before) and page.endswith(after) and b"stale" not in page


@pytest.mark.parametrize(
    "page",
    [
        f"- Results\n\n    {START}\n    stale\n    {END}\n",
        f"<div>\n    {START}\n    stale\n    {END}\n</div>\n",
        f"A lone ` and {START} stale {END}.\n\nAnother `.",
        f"> {START}\n> stale\n> {END}\n",
        f"{START}\n```\nstale\n```\n{END}\n",
    ],
)
def test_markers_outside_code_work_wherever_they_stand(basker, tmp_path, page):
    readme = tmp_path / "README.md"
    readme.write_text(page)
    for _ in range(2):
        update_readme(readme, basker)
        text = readme.read_text(encoding="utf-8")
        assert text.startswith(page.partition(START)[0] + START) and text.endswith(END + page.partition(END)[2])
        assert "75.52%" in text and "stale" not in text
