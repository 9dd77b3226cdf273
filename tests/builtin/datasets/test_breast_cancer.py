import hashlib
import subprocess
import sys
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from foldgap import Problem
from foldgap_builtin.components.file import file
from foldgap_builtin.datasets import breast_cancer, download
from support import SHARED, needs_shared

SMALL_COIMBRA = b"Age,BMI,Classification\r\n48,23.5,1\r\n83,20.5,2\r\n"


@pytest.fixture(autouse=True)
def served(tmp_path, monkeypatch):
    """Points Coimbra's download at a folder on a local server, and its cache at an empty one."""
    (tmp_path / "served").mkdir()
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served"))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    url = f"http://127.0.0.1:{server.server_port}/dataR2.csv"
    monkeypatch.setattr(breast_cancer, "COIMBRA", replace(breast_cancer.COIMBRA, url=url))
    monkeypatch.setattr(download, "user_cache_path", lambda name: tmp_path / "cache" / name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield tmp_path / "served" / "dataR2.csv"
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    ("name", "shape", "counts", "positive", "missing"),
    [
        ("wbc", (699, 9), [458, 241], "malignant", 16),
        ("wdbc", (569, 30), [357, 212], "malignant", 0),
        ("wpbc", (198, 32), [151, 47], "recurrence", 4),
        ("ljubljana", (286, 9), [201, 85], "recurrence-events", 9),
    ],
)
def test_published_counts(name, shape, counts, positive, missing):
    dataset = getattr(breast_cancer, name)()
    table = dataset.table
    assert (table.X.shape, table.class_counts.tolist(), np.isnan(table.X).sum()) == (shape, counts, missing)
    assert table.classes[table.positive] == positive
    assert "CC BY 4.0" in dataset.credit and not dataset.audit


@needs_shared
@pytest.mark.parametrize(
    ("name", "reference", "positive"),
    [
        ("wbc", "data/wbc/breast-w.arff", "malignant"),
        ("wdbc", "reference/weka/arff/wdbc.arff", "M"),
        ("wpbc", "reference/weka/arff/wpbc.arff", "R"),
        ("ljubljana", "data/ljubljana/breast-cancer.arff", "recurrence-events"),
        ("coimbra", "reference/weka/arff/coimbra.arff", 2),
    ],
)
def test_equal_to_the_reference_arff(monkeypatch, name, reference, positive):
    monkeypatch.setenv("FOLDGAP_DATA", str(SHARED / "data"))
    dataset = getattr(breast_cancer, name)()
    expected = file(path=SHARED / reference, target=dataset.target, positive=positive).table
    np.testing.assert_array_equal(dataset.table.X, expected.X)
    np.testing.assert_array_equal(dataset.table.y, expected.y)
    assert (dataset.table.columns, dataset.table.positive) == (expected.columns, expected.positive)


@needs_shared
def test_wpbc_with_time_equals_the_original_file():
    original = np.genfromtxt(SHARED / "data/wpbc/wpbc.data", delimiter=",")
    np.testing.assert_array_equal(breast_cancer.wpbc(time=True).table.X, original[:, 2:])


def test_loading_imports_neither_pandas_nor_scikit_learn():
    script = (
        "import sys; from foldgap_builtin.datasets import breast_cancer as d, files, seer;"
        "d.wbc(), d.wdbc(), d.wpbc(), d.ljubljana(); print({'pandas', 'sklearn', 'scipy', 'pooch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_coimbra_is_downloaded_once(served, monkeypatch):
    monkeypatch.setattr(
        breast_cancer, "COIMBRA", replace(breast_cancer.COIMBRA, sha256=hashlib.sha256(SMALL_COIMBRA).hexdigest())
    )
    served.write_bytes(SMALL_COIMBRA)
    assert breast_cancer.coimbra().table.y.tolist() == [0, 1]
    served.unlink()
    assert breast_cancer.coimbra().table.X.tolist() == [[48, 23.5], [83, 20.5]]


def test_a_failed_download_says_where_to_put_the_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="FOLDGAP_DATA") as caught:
        breast_cancer.coimbra()
    assert str(tmp_path / "cache" / "foldgap" / "dataR2.csv") in str(caught.value)


def test_other_bytes_are_refused_wherever_they_come_from(served, monkeypatch):
    served.write_bytes(SMALL_COIMBRA)
    with pytest.raises(FileNotFoundError, match="wrong sha256"):
        breast_cancer.coimbra()
    monkeypatch.setenv("FOLDGAP_DATA", str(served.parent))
    with pytest.raises(Problem, match="not the published file"):
        breast_cancer.coimbra()
