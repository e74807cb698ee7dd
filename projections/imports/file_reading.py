"""Reads files into what can be imported, each with the importer that recognises it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from importlib import import_module
from io import BytesIO
from operator import attrgetter
from pathlib import Path
from pkgutil import iter_modules
from typing import BinaryIO

from ledger.files import opened
from projections.imports import importers
from projections.imports.importer import Importable, Importer, SourceFile
from projections.imports.messages import Translate, translating


def read_source(source: SourceFile, translate: Translate = str) -> list[Importable]:
    """Everything that one file holds. `translate` words the names that are made up for it."""
    modules = (import_module(f"{importers.__name__}.{module.name}") for module in iter_modules(importers.__path__))
    every: list[Importer] = sorted((module.IMPORTER for module in modules), key=attrgetter("rank"))
    with translating(translate):
        return list(next(importer for importer in every if importer.identify(source)).extract(source))


@contextmanager
def read_paths(
    paths: Iterable[str | Path],
    encoding: str = "",
    translate: Translate = str,
    open_file: Callable[[str], AbstractContextManager[BinaryIO]] = opened,
) -> Iterator[list[Importable]]:
    """Everything that these files and folders hold. The files stay open for the block, as an export is read later."""
    contents: list[Importable] = []
    with ExitStack() as files:
        for name in dict.fromkeys(map(str, paths)):
            file = BytesIO() if Path(name).is_dir() else files.enter_context(open_file(name))
            if not file.seekable():
                file = BytesIO(file.read())
            contents += read_source(SourceFile(Path(name), file, encoding, is_on_disk=name != "-"), translate)
        yield contents
