import errno
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import foldgap
from foldgap import FoldgapError
from foldgap.report.folder import ensure_writable, write_folder

pytestmark = pytest.mark.filterwarnings("error")
HEADER = "dataset,preprocessor,learner,validator,"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "reports" / "suite"


def visible(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if not path.name.endswith(".json")}


def test_own_stale_files_go_and_the_users_stay(out):
    write_folder(out, {"a.md": "old", "old.svg": "old", "edited.svg": "old", "predictions.csv": iter(["1", "2"])})
    (out / "mine.svg").write_text("mine")
    (out / "edited.svg").write_text("mine")
    write_folder(out, {"a.md": "new"})
    assert visible(out) == {"a.md": "new", "mine.svg": "mine", "edited.svg": "mine"}


def test_a_users_file_of_the_same_name_is_refused_and_kept(out):
    out.mkdir(parents=True)
    (out / "scores.csv").write_text("mine")
    for attempt in (lambda: ensure_writable(out), lambda: write_folder(out, {"a.md": "", "scores.csv": ""})):
        with pytest.raises(FoldgapError, match=r"scores\.csv: foldgap did not write this"):
            attempt()
    assert visible(out) == {"scores.csv": "mine"}


def test_two_owners_share_a_folder(out):
    write_folder(out, {"describe.md": "1"}, owner="describe")
    write_folder(out, {"leaderboard.md": "2"})
    assert visible(out) == {"describe.md": "1", "leaderboard.md": "2"}


def test_a_full_disk_leaves_the_old_report_whole(out):
    def fills_the_disk():
        yield "half"
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    write_folder(out, {"a.md": "old", "b.csv": "old", "c.svg": "old"})
    with pytest.raises(FoldgapError, match="No space left on device"):
        write_folder(out, {"a.md": "new", "b.csv": fills_the_disk()})
    assert visible(out) == dict.fromkeys(["a.md", "b.csv", "c.svg"], "old")


def test_a_write_that_stopped_between_two_files_is_mended_by_the_next(out, monkeypatch):
    replace = type(out).replace

    def stops_at_b(path, target):
        if path.name == "b.md":
            raise KeyboardInterrupt
        replace(path, target)

    write_folder(out, {"a.md": "0", "b.md": "0", "stale.svg": "0"})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(type(out), "replace", stops_at_b)
        write_folder(out, {"a.md": "1", "b.md": "1"})
    (out / ".foldgap-staging").mkdir()
    (out / ".foldgap-staging" / "b.md").write_text("left by a killed run")
    write_folder(out, {"a.md": "2", "b.md": "2"})
    assert visible(out) == {"a.md": "2", "b.md": "2"}


def test_a_ledger_cannot_name_files_elsewhere(out):
    write_folder(out, {"old.svg": "same"})
    (out.parent / "old.svg").write_text("same")
    ledger = out / ".foldgap-report.json"
    ledger.write_text(ledger.read_text().replace("old.svg", "../old.svg"))
    write_folder(out, {"a.md": ""})
    assert (out.parent / "old.svg").exists()


@pytest.mark.skipif(os.name != "posix", reason="runs take turns only where folders can be locked")
def test_runs_that_write_at_once_leave_one_whole_report(out):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda run: write_folder(out, dict.fromkeys("abc", str(run))), range(20)))
    assert len(set(visible(out).values())) == 1


def test_a_file_in_the_folders_way_is_named(tmp_path):
    (tmp_path / "taken").touch()
    for folder in (tmp_path / "taken", tmp_path / "taken" / "below"):
        for attempt in (ensure_writable, lambda folder: write_folder(folder, {"a.md": ""})):
            with pytest.raises(FoldgapError, match=r"taken.*cannot write to this folder"):
                attempt(folder)


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="permissions do not bind this user")
def test_a_read_only_folder_is_found_before_the_run(tmp_path):
    (tmp_path / "locked").mkdir(mode=0o500)
    with pytest.raises(FoldgapError, match="Permission denied"):
        ensure_writable(tmp_path / "locked" / "out")


def test_checking_creates_nothing(out, tmp_path):
    ensure_writable(out)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["leaderboard.md", "scores.csv", "scores-1.svg"])
def test_every_edited_version_is_kept(out, name):
    write_folder(out, {name: "0", "other.md": "0"})
    stem, suffix = name.split(".")
    for number in "12":
        (out / name).write_text(f"edit {number}")
        with pytest.warns(UserWarning, match=f"{name} may hold your own work; kept as {stem}.kept-{number}.{suffix}$"):
            write_folder(out, {name: number, "other.md": number})
    kept = {f"{stem}.kept-{number}.{suffix}": f"edit {number}" for number in "12"}
    write_folder(out, {name: "3"})
    assert visible(out) == {name: "3", **kept}


def test_a_users_table_with_our_first_columns_is_kept(out):
    out.mkdir(parents=True)
    (out / "scores.csv").write_text(f"{HEADER}my notes")
    with pytest.warns(UserWarning, match="kept as scores.kept-1.csv"):
        write_folder(out, {"scores.csv": f"{HEADER}arm"})
    assert visible(out) == {"scores.csv": f"{HEADER}arm", "scores.kept-1.csv": f"{HEADER}my notes"}


def to_windows(folder):
    for path in folder.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))


def test_windows_line_ends_are_no_edit(out):
    write_folder(out, {"a.md": "old\n" * 600_000, "stale.svg": "old\n"})
    to_windows(out)
    write_folder(out, {"a.md": "new\n"})
    assert visible(out) == {"a.md": "new\n"}


@pytest.mark.parametrize("ledger", [None, "<<<<<<< HEAD", "[1]"])
def test_without_a_ledger_only_what_differs_is_kept(out, ledger):
    write_folder(out, {"same.csv": f"{HEADER}\n", "scores.csv": f"{HEADER}old\n"})
    to_windows(out)
    (out / ".foldgap-report.json").unlink()
    if ledger:
        (out / ".foldgap-report.json").write_text(ledger)
    with pytest.warns(UserWarning, match="kept as scores.kept-1.csv$"):
        write_folder(out, {"same.csv": f"{HEADER}\n", "scores.csv": f"{HEADER}new\n"})
    assert set(visible(out)) == {"same.csv", "scores.csv", "scores.kept-1.csv"}
    assert visible(out)["scores.kept-1.csv"] == f"{HEADER}old\n"


@pytest.mark.filterwarnings("default")
def test_a_description_without_its_ledger_can_be_written_again(out):
    foldgap.describe("wbc", out=out, figures=False)
    (out / ".foldgap-describe.json").unlink()
    before = visible(out)
    foldgap.describe("wbc", out=out, figures=False)
    assert visible(out) == before
