"""A game's files, in a folder or a zip. They are read into memory: nothing is written, locked or unpacked."""

import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import BinaryIO

from ledger.errors import BadInput
from ledger.files import opened

MAX_MEGABYTES = 500
MAX_ZIP_FILES = 200_000
# A zip of Foundry's whole data folder holds Data/worlds/NAME/world.json, perhaps under a folder of its own.
_DEEPEST_GAME = 4
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class Folder:
    """Files by their names from the game's root, with a limit on all that is read of them together."""

    def __init__(self, label: str, size_of: Callable[[str], int | None], content_of: Callable[[str], bytes]) -> None:
        self.label = label
        self._size_of, self._content_of = size_of, content_of
        self._bytes_left = MAX_MEGABYTES * 2**20
        self.names_in: Callable[[str], Iterable[str]] = lambda folder: ()

    @classmethod
    def on_disk(cls, root: Path) -> "Folder":
        def size_of(name: str) -> int | None:
            # A running game may remove a file between the two looks at it.
            with suppress(FileNotFoundError):
                return (root / name).stat().st_size if (root / name).is_file() else None
            return None

        def content_of(name: str) -> bytes:
            with opened(root / name) as file:
                return file.read()

        folder = cls(str(root), size_of, content_of)
        folder.names_in = lambda inner: (path.name for path in (root / inner).glob("*"))
        return folder

    @classmethod
    def of_one(cls, label: str, name: str, content: bytes) -> "Folder":
        return cls(label, {name: len(content)}.get, lambda _name: content)

    @classmethod
    def in_zip(cls, file: BinaryIO, label: str, marks: Iterable[str]) -> "Folder | None":
        """The folder in it that holds one of the files named in `marks`, if there is one."""
        try:
            archive = zipfile.ZipFile(file)
        except _ZIP_FAULTS:
            raise cut_short(label) from None
        members = dict(_sheets(archive, label))
        roots = {path.parent for path in members if path.name in marks and len(path.parts) <= _DEEPEST_GAME + 1}
        if not roots:
            return None
        root = only_game({str(each) for each in roots if not roots & set(each.parents)}, label)
        inside = {str(path.relative_to(root)): info for path, info in members.items() if path.is_relative_to(root)}
        sizes = {name: info.file_size for name, info in inside.items()}
        folder = cls(label, sizes.get, partial(_unzipped, archive, inside, label))
        folder.names_in = lambda inner: (name.rpartition("/")[2] for name in inside if name.rpartition("/")[0] == inner)
        return folder

    def has(self, name: str) -> bool:
        return self._size_of(name) is not None

    def read(self, name: str) -> bytes:
        if (size := self._size_of(name)) is None:
            raise cut_short(self.named(name))
        self.count(size)
        return self._content_of(name)

    def count(self, size: int) -> None:
        """Call before unpacking so many bytes."""
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise BadInput(
                "game_too_large",
                "The chat and sheets in {path} unpack to more than {limit} MB. Import a copy with less chat in it.",
                path=self.label,
                limit=MAX_MEGABYTES,
            )

    def named(self, name: str) -> str:
        return self.label if self.label.endswith(name) else f"{self.label}/{name}"


def only_game(roots: set[str], label: str) -> str:
    if len(roots) > 1:
        raise BadInput(
            "several_games",
            "{path} contains several games: {names}. Import the folder of one of them.",
            path=label,
            names=", ".join(sorted(roots)[:10]),
        )
    return next(iter(roots))


def cut_short(path: str) -> BadInput:
    return BadInput(
        "game_cut_short",
        "{path} is missing, cut short or damaged. Close the game, copy it again, and import that copy.",
        path=path,
    )


def _sheets(archive: zipfile.ZipFile, label: str) -> Iterator[tuple[PurePosixPath, zipfile.ZipInfo]]:
    if len(archive.filelist) > MAX_ZIP_FILES:
        raise BadInput(
            "zip_too_many",
            "{path} contains more than {limit} files. Unpack it, and import the game's folder.",
            path=label,
            limit=MAX_ZIP_FILES,
        )
    for info in archive.filelist:
        # Either kind of slash divides a name: some Windows tools write their own.
        path = PureWindowsPath(info.filename)
        if path.anchor or ".." in path.parts:
            raise BadInput(
                "zip_escapes",
                "{path} names files outside its own folder, as no game's zip does. Zip the game's folder again.",
                path=label,
            )
        if not info.filename.endswith(("/", "\\")):
            yield PurePosixPath(*path.parts), info


def _unzipped(archive: zipfile.ZipFile, inside: dict[str, zipfile.ZipInfo], label: str, name: str) -> bytes:
    info = inside[name]
    # Only these two are unpacked piece by piece, so that a false size cannot fill the memory.
    if info.flag_bits & 1 or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadInput(
            "zip_unsupported",
            "{path} has a password or an unusual compression. Unpack it, and import the game's folder.",
            path=label,
        )
    try:
        with archive.open(info) as file:
            return file.read(info.file_size)
    except _ZIP_FAULTS:
        raise cut_short(label) from None
