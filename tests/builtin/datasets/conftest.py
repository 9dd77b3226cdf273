import csv
import io

import numpy as np
import pytest

from foldgap import Problem
from foldgap_builtin.components.file import file


class Clinic:
    """A clean table as rows of texts, with ways to save it and to compare what is read."""

    def __init__(self, folder, count=60):
        random = np.random.default_rng(0)
        self.folder = folder
        self.header = ["age", "size", "platelets", "grade", "therapy", "outcome"]
        self.rows = [
            [
                str(random.integers(30, 80)),
                "" if place == 3 else f"{random.normal(5, 6):.2f}",
                str(random.integers(900, 2_500_000)),
                str(random.choice(["low", "high", "très haut"])),
                str(random.choice(["None", "NA", "chemo, radio"])),
                str(random.choice(["relapse", "well"])),
            ]
            for place in range(count)
        ]

    def text(self, rows=None, separator=",", **options):
        out = io.StringIO()
        writer = csv.writer(out, delimiter=separator, lineterminator="\n", **options)
        writer.writerows([self.header, *self.rows] if rows is None else rows)
        return out.getvalue()

    def mapped(self, **changes):
        """The header and rows, with a function applied to each named column."""
        functions = [changes.get(name, str) for name in self.header]
        return [self.header] + [
            [change(cell) for change, cell in zip(functions, row, strict=True)] for row in self.rows
        ]

    def save(self, content, name="clinic.csv"):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def load(self, source=None, **parameters):
        source = self.text() if source is None else source
        source = self.text(source) if isinstance(source, list) else source
        path = self.save(source) if isinstance(source, str | bytes) else source
        return file(path=path, **{"target": "outcome", "positive": "relapse"} | parameters)

    def refusal(self, source=None, **parameters):
        with pytest.raises(Problem) as caught:
            self.load(source, **parameters)
        return caught.value

    def assert_same(self, dataset):
        """Against the rows themselves, so that a fault common to every format shows too."""
        values = (["high", "low", "très haut"], ["chemo, radio", "NA", "None"])
        expected = [
            [*(float(cell or "nan") for cell in row[:3]), values[0].index(row[3]), values[1].index(row[4])]
            for row in self.rows
        ]
        np.testing.assert_array_equal(dataset.table.X, expected)
        assert dataset.table.y.tolist() == [row[5] == "relapse" for row in self.rows]
        assert dataset.table.value_counts == (0, 0, 0, 3, 3)
        assert dataset.table.positive == 1


@pytest.fixture
def clinic(tmp_path):
    return Clinic(tmp_path)


@pytest.fixture
def one_column(clinic):
    """Loads a file with these cells in a column "x", beside a plain feature."""

    def load(cells, separator=",", **parameters):
        rows = [[cell, row % 3, ("relapse", "well")[row % 2]] for row, cell in enumerate(cells)]
        return clinic.load(clinic.text([["x", "plain", "outcome"], *rows], separator), **parameters)

    return load
