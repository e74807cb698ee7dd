"""Tells one build of the program from another, so that none trusts a read model that another has filled."""

import os
import sys
from collections.abc import Iterator
from functools import cache
from importlib.machinery import all_suffixes
from pathlib import Path
from zlib import crc32

import ledger
import projections

# The read model is not filled by the code in these folders. The cache of bytecode grows as modules are first used.
_LEFT_OUT = {"__pycache__", "command_syntax", "imports", "queries", "requests", "story"}


@cache
def code_stamp() -> str:
    """A stamp that changes with any module that the read model comes from."""
    stamp = 0
    for package in (ledger, projections):
        folder = Path(package.__path__[0])
        for content in [*_modules(folder)] or [_bundle(folder)]:
            stamp = crc32(content, stamp)
    return f"{stamp:08x}"


def _modules(folder: Path) -> Iterator[bytes]:
    suffixes = tuple(all_suffixes())
    for parent, children, names in os.walk(folder):
        children[:] = sorted(name for name in children if name not in _LEFT_OUT)
        for name in sorted(names):
            # Hidden files are an editor's.
            if name.endswith(suffixes) and not name.startswith("."):
                with open(f"{parent}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 - a Path costs more than the read.
                    yield file.read()


def _bundle(folder: Path) -> bytes:
    """Stands for modules that are inside a zip or a frozen program, which is too large to read for each command."""
    found = next((parent for parent in folder.parents if parent.is_file()), Path(sys.executable)).stat()
    return f"{found.st_size} {found.st_mtime_ns}".encode()
