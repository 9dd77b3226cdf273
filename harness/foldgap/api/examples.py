"""The suites that ship in the wheel."""

from importlib.resources import files
from pathlib import Path

from foldgap.api.new_file import create_file
from foldgap.component.errors import FoldgapError, suggest


def copy_example(name: str, out: Path | None) -> Path:
    shipped = {
        each.name.removesuffix(".toml"): each for each in files("foldgap_resources").joinpath("suites").iterdir()
    }
    if (wanted := name.removesuffix(".toml")) not in shipped:
        raise FoldgapError(f'there is no example "{name}"; {suggest(wanted, sorted(shipped))}')
    out = out or Path(f"{wanted}.toml")
    create_file(out, shipped[wanted].read_text(encoding="utf-8"), parents=True)
    return out
