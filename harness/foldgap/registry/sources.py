"""The source that a module of foldgap or of the built-ins rests on, found by reading its imports, not running them."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from importlib.util import resolve_name
from pathlib import Path

from foldgap.isolation.stamps import digest_of


class PackageSource:
    """One instance reads each file once, so make one for each run."""

    def __init__(self, folder: Path, left_out: Collection[str] = ()) -> None:
        """The package's own `__init__` is left out too, as it only gathers the rest."""
        self._folder, self._left_out = folder, {folder.name, *left_out}
        self._read: dict[str, tuple[bytes, list[str]] | None] = {}

    def reached_from(self, modules: Iterable[str]) -> dict[str, bytes]:
        """These modules and all that they import from the package, at any depth, each with its code."""
        found, waiting = {}, list(modules)
        while waiting:
            module = waiting.pop()
            if module not in self._read:
                self._read[module] = self._load(module)
            if module not in found and (read := self._read[module]):
                found[module], imported = read
                waiting += [*imported, module.rpartition(".")[0]]
        return found

    def digest(self, modules: Iterable[str]) -> str:
        return digest_of(name.encode() + code for name, code in sorted(self.reached_from(modules).items()))

    def _load(self, module: str) -> tuple[bytes, list[str]] | None:
        top, *inner = module.split(".")
        if top == self._folder.name and module not in self._left_out:
            path = self._folder.joinpath(*inner)
            for file, package in ((path / "__init__.py", module), (path.with_suffix(".py"), module.rpartition(".")[0])):
                if file.is_file():
                    return _code_and_imports(file.read_bytes(), package)
        return None


@lru_cache(maxsize=512)
def _code_and_imports(text: bytes, package: str) -> tuple[bytes, list[str]]:
    """The code lacks docstrings and the messages of errors, which reach no stored fit."""
    imports: list[str] = []
    wording: list[ast.expr] = []
    for node in _statements(ast.parse(text)):
        match node:
            case ast.Import():
                imports += [each.name for each in node.names]
            case ast.ImportFrom():
                module = resolve_name("." * node.level + (node.module or ""), package)
                imports += [module, *(f"{module}.{each.name}" for each in node.names)]
            case ast.Expr(value=ast.Constant(value=str())):
                wording.append(node.value)
            case ast.Raise(exc=ast.Call(args=[ast.Constant() | ast.JoinedStr() as message, *_])):
                wording.append(message)
    lines = text.splitlines()
    for each in reversed(wording):
        first, last = each.lineno - 1, each.end_lineno or each.lineno
        lines[first:last] = [lines[first][: each.col_offset] + lines[last - 1][each.end_col_offset :]]
    return b"\n".join(line for line in lines if line.strip()), imports


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """In the file's order, at any depth, but for those that only a type checker sees."""
    is_for_types = isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING"
    for block in ("orelse",) if is_for_types else ("body", "cases", "handlers", "orelse", "finalbody"):
        for child in getattr(node, block, ()):
            yield child
            yield from _statements(child)
