from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import foldgap
from support import noise_frame

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def section(markdown, title):
    return markdown.split(f"## {title}")[1].split("\n## ")[0]


def test_a_built_in_dataset():
    described = foldgap.describe("wbc")
    assert described.folder == Path("reports/wbc-description")
    assert (described.folder / "description.md").read_text(encoding="utf-8") == described.markdown
    assert {path.name for path in described.folder.glob("*.svg")} == {
        f"describe-1-{name}.svg" for name in ("boxes", "correlations", "pairs")
    }
    assert all(count in section(described.markdown, "Rows and classes") for count in ("458", "241", "34.48%"))
    assert "16 cells" in section(described.markdown, "Missing cells")
    assert "Number of Leaves" in section(described.markdown, "A C4.5 tree (descriptive)")
    assert "=> malignant" in section(described.markdown, "Top rules (descriptive)")


def test_a_suite_describes_each_dataset_and_names_the_absent():
    absent = {"use": "file", "label": "ours", "path": "absent.csv", "target": "y", "optional": True}
    described = foldgap.describe(
        {"datasets": ["ljubljana", "wpbc", absent], "learners": ["j48"]}, figures=False, out="d"
    )
    assert all(text in described.markdown for text in ("## ljubljana", "## wpbc", "ours is not described"))
    assert not list(Path("d").glob("*.svg"))


def test_findings_are_shown_and_their_columns_are_not_ranked():
    frame = noise_frame(signal=2)
    frame.assign(copy=frame["outcome"]).to_csv("clinic.csv", index=False)
    markdown = foldgap.describe("clinic.csv", target="outcome", figures=False).markdown
    assert '"copy" alone predicts' in section(markdown, "Audit")
    assert "copy" not in markdown.split("## Information gain")[1]
    assert "x0" in section(markdown, "A C4.5 tree")


def test_users_text_stays_text():
    frame = noise_frame(columns=3, signal=3)
    labels = frame["outcome"].map({"no": "$x^$", "yes": "<script>1</script>"})
    frame = frame.assign(outcome=labels, v=np.where(frame["x1"] > 0, "a|b", "[red]"))
    described = foldgap.describe(frame.rename(columns={"x0": "<script>2", "x1": "$\\frac$"}), target="outcome")
    page = (described.folder / "description.html").read_text(encoding="utf-8")
    assert "<script>1" not in page
    assert "<script>2" not in page
    assert r"a\|b" in described.markdown
    boxes = set(ElementTree.parse(described.folder / "describe-1-boxes.svg").getroot().itertext())
    assert {"<script>2", "$\\frac$", "$x^$"} <= boxes


AWKWARD = {
    "four rows": pd.DataFrame({"a": [1, 2, 3, 5], "outcome": [0, 1, 1, 0]}),
    "constant": noise_frame(columns=1).assign(x0=1.0),
    "known in one class": noise_frame(columns=2).assign(x0=lambda each: each["x0"].where(each["outcome"] == "no")),
    "only an id": noise_frame(columns=1).assign(x0=range(200)),
    "many classes": noise_frame(400, 2).assign(outcome=np.random.default_rng(0).integers(40, size=400)),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables(name):
    markdown = foldgap.describe(AWKWARD[name], target="outcome").markdown
    assert f"{len(AWKWARD[name])} rows" in markdown
    assert "nan" not in markdown.split()


def test_a_wide_table_stays_short():
    markdown = foldgap.describe(noise_frame(40, 2000), target="outcome", figures=False).markdown
    assert "first 300 of 2,000 columns" in markdown
    assert markdown.count("\n") < 800


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("clinic.csv", {}, "--target"),
        ("wbcd", {}, "did you mean"),
        ("suite.toml", {"target": "y"}, "leave out --target"),
        ("absent.csv", {"target": "y"}, "absent.csv"),
    ],
)
def test_mistakes_are_explained(source, options, message):
    with pytest.raises(foldgap.FoldgapError, match=message):
        foldgap.describe(source, **options)
    assert not Path("reports").exists()
