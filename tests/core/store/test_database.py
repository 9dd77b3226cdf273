import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

import foldgap
from foldgap.store.assembly import assemble
from foldgap.store.database import Damaged, Store
from foldgap.store.fits import StoredFit
from support import cli, noise_suite, write

PATH = Path(".foldgap/results.sqlite")


def sql(script):
    PATH.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(PATH)) as db:
        db.executescript(script)


def test_a_store_of_format_1_opens_whole():
    sql((Path(__file__).parent / "format-1.sql").read_text())
    key = "0123456789abcdef0123456789abcdef"
    with Store() as store:
        assert store.inventory([key]) == {key: {0: (2, {0, 1})}}
        found = assemble(store.load(key, repeats=1), repeats=1, classes=2, labels={})
    assert found.size.tolist() == [2, 1]
    assert (found.origin.tolist(), found.anchor.tolist()) == ([0, -1, 2], [0, 1, 2])
    assert (found.actual.tolist(), found.predicted.tolist()) == ([0, 1, 1], [0, 1, 0])
    assert found.scores.tolist() == [[0.75, 0.25], [0.1, 0.9], [1.0, 0.0]]
    assert found.contact.tolist() == [0, 6, 1]
    assert (found.train_counts.tolist(), found.fitted_counts.tolist()) == ([[4, 2], [5, 1]], [[4, 4], [5, 5]])
    assert (found.added, found.warnings, found.details) == (
        {"imputation"},
        {("", "UserWarning: hm"): 1},
        ({"chosen": "a"},),
    )


@pytest.mark.parametrize(
    "damage",
    [
        lambda: PATH.write_bytes(b"not a database" * 500),
        lambda: PATH.write_bytes(PATH.read_bytes()[:9000]),
        lambda: sql("UPDATE fits SET rows = zeroblob(length(rows)) WHERE fold = 1"),
        lambda: sql("DROP TABLE fits"),
        lambda: PATH.write_bytes(PATH.read_bytes().replace(b"TABLE fits", b"TABLE \xff\xfe(s")),
        lambda: sql("PRAGMA user_version = 65537"),
        lambda: PATH.write_bytes(PATH.read_bytes()[:18] + b"\x09" + PATH.read_bytes()[19:]),
    ],
    ids=["overwritten", "cut short", "altered", "table lost", "schema", "format number", "write version"],
)
def test_a_damaged_store_is_set_aside_and_the_run_goes_on(damage):
    expected = foldgap.run(noise_suite()).scores
    damage()
    with pytest.warns(UserWarning, match=r"damaged.*results\.damaged-1\.sqlite"):
        assert foldgap.run(noise_suite()).scores.equals(expected)
    assert PATH.with_name("results.damaged-1.sqlite").stat().st_size > 5000


def test_no_flipped_bit_in_the_header_or_the_schema_stops_a_run_or_changes_a_result():
    fits = [StoredFit(0, fold, 40, 0.5, "{}", bytes([fold]) * 300) for fold in range(40)]

    def use():
        with Store() as store:
            store.inventory(["key", "other"])
            store.save([("other", fits[0])])
            if (found := store.load("key")) != fits:
                store.require_sound()
            return found

    with Store() as store:
        store.save(("key", fit) for fit in fits)
    sound = PATH.read_bytes()
    in_schema = [*range(100, 120), *range(sound.index(b"CREATE") - 80, 4096)]
    places = [(at, bit) for at in range(100) for bit in range(8)] + [(at, at % 8) for at in in_schema]
    set_aside = set()
    for at, bit in places:
        for file in PATH.parent.glob("results.*"):
            file.unlink()
        PATH.write_bytes(sound[:at] + bytes([sound[at] ^ 1 << bit]) + sound[at + 1 :])
        try:
            assert use() == fits, (at, bit)
        except Damaged:
            set_aside.add((at, bit))
    assert {(at, bit) for at in range(60, 64) for bit in range(8)} <= set_aside


def test_a_newer_format_with_the_same_tables_is_refused():
    with Store():
        sql("PRAGMA user_version = 2")
    with pytest.raises(foldgap.FoldgapError, match="newer foldgap"):
        foldgap.run(noise_suite())


def test_a_store_from_a_newer_release_is_refused_and_left_untouched():
    sql("CREATE TABLE future (x); PRAGMA user_version = 2")
    before = PATH.read_bytes()
    for arguments in (["run", write("s.toml", 'datasets = ["wbc"]\nlearners = ["one_r"]')], ["store", "--prune"]):
        done = cli(*arguments)
        assert (done.returncode, "newer foldgap" in done.stderr) == (2, True)
    assert PATH.read_bytes() == before


def test_a_store_folder_that_cannot_be_made_gives_a_message():
    write(".foldgap", "a file")
    with pytest.raises(foldgap.FoldgapError, match=r"cannot store results in \.foldgap"):
        foldgap.run(noise_suite())


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
def test_a_disk_that_fills_up_gives_a_message_and_keeps_the_store_sound():
    import resource

    write("s.toml", 'datasets = ["wbc"]\nlearners = ["one_r"]\nvalidators = [{ use = "kfold", repeats = 20 }]')
    full = cli("run", "s.toml", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)))
    assert (full.returncode, "cannot store results" in full.stderr) == (2, True)
    again = cli("run", "s.toml", "--no-figures")
    assert (again.returncode, again.stderr) == (0, "")
