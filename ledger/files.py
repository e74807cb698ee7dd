"""Opening the files that a user names, and writing new ones whole."""

import io
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from ledger.errors import BadInput, StorageError

OWNER_ONLY = 0o600
ANYONE = 0o666


@contextmanager
def opened(path: str | Path) -> Iterator[BinaryIO]:
    try:
        file = Path(path).open("rb")  # noqa: SIM115 - the caller's own errors are not this file's.
    except OSError as error:
        raise BadInput(
            "unreadable_file", "{path} cannot be read: {reason}. Check the name.", path=str(path), reason=error.strerror
        ) from error
    with file:
        yield file


@contextmanager
def written_whole(path: Path, *, copy_of: Path | None = None) -> Iterator[BinaryIO]:
    """A file that replaces `path` once all of it is on the disk. `copy_of` is as for `drafted`."""
    if _is_special(path):
        from shutil import copyfileobj

        with scratch_file() as whole:
            yield whole
            whole.seek(0)
            with writing(path), path.open("wb") as device:
                copyfileobj(whole, device)
        return
    with (
        drafted(path, overwrite=True, copy_of=copy_of) as draft,
        io.BufferedWriter(_OutputFile(draft, "w", path)) as file,
    ):
        yield file


def scratch_file() -> BinaryIO:
    """A temporary file, which goes when it is closed. A failure to write it names the temporary folder."""
    import tempfile

    with writing(tempfile.tempdir or "TMPDIR"):
        folder = tempfile.gettempdir()
    with writing(folder), tempfile.TemporaryFile(buffering=0) as file:
        return io.BufferedRandom(_OutputFile(os.dup(file.fileno()), "r+", folder))


@contextmanager
def writing(place: object) -> Iterator[None]:
    """Turns the system's refusal into an error that names this file or folder."""
    try:
        yield
    except OSError as error:
        raise unwritable(place, error.strerror) from error


class _OutputFile(io.FileIO):
    """A file being written, whose errors name it. Otherwise the open campaign would be blamed for them."""

    def __init__(self, file: Path | int, mode: str, shown_as: object) -> None:
        super().__init__(file, mode)
        self._shown_as = shown_as

    def write(self, data: Any, /) -> int:
        with writing(self._shown_as):
            return super().write(data)


def _is_special(path: Path) -> bool:
    """Whether it is a device, a pipe or a folder, which no file may replace."""
    return os.path.exists(path) and not path.is_file()  # noqa: PTH110 - Path.exists raises for a name that is too long.


@contextmanager
def drafted(
    path: Path,
    *,
    overwrite: bool = False,
    copy_of: Path | None = None,
    mode: int = ANYONE,
    companions: Sequence[str] = (),
) -> Iterator[Path]:
    """An empty file beside `path`, which takes that name at the end, unless the caller fails or removes it.

    It is never more readable than `copy_of`, nor than a file that it replaces. `companions` are the suffixes of files
    that belong to one of this kind, and that must not outlive it.
    """
    if (os.path.lexists(path) and not overwrite) or _is_special(path):
        raise taken(path)
    draft = path.parent / f".restledger-{os.urandom(6).hex()}.part"
    try:
        _create(draft, mode, [each for each in (copy_of, path) if each and each.exists()])
        yield draft
        if draft.exists():
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            if not overwrite:
                path.touch(exist_ok=False)
            for suffix in companions:
                Path(f"{path}{suffix}").unlink(missing_ok=True)
            draft.replace(path)
    except FileExistsError:
        raise taken(path) from None
    except OSError as error:
        raise unwritable(path, error.strerror) from error
    finally:
        for suffix in ["", *companions]:
            with suppress(OSError):
                Path(f"{draft}{suffix}").unlink()


def _create(draft: Path, mode: int, originals: Sequence[Path]) -> None:
    if sys.platform == "win32":
        from ledger.windows_permissions import is_set_apart, keep_to_owner

        draft.touch(exist_ok=False)
        if mode == OWNER_ONLY or any(map(is_set_apart, originals)):
            keep_to_owner(draft)
    else:
        stats = [each.stat() for each in originals]
        for original in stats:
            mode &= original.st_mode | OWNER_ONLY
        draft.touch(mode, exist_ok=False)
        for original in stats:
            keep_as_private(draft, original)


def keep_as_private(copy: Path, original: os.stat_result) -> None:
    """Takes from a copy every permission that its original does not give, except the owner's."""
    found = copy.stat()
    allowed = original.st_mode | stat.S_IRWXU
    if found.st_gid != original.st_gid:
        # Any member of either group may be a stranger to the other, so both get only what both had.
        shared = allowed & allowed >> 3 & stat.S_IRWXO
        allowed = stat.S_IRWXU | shared << 3 | shared
    if stat.S_IMODE(found.st_mode) & ~allowed:
        # A memory stick has no permissions to take.
        with suppress(PermissionError):
            copy.chmod(found.st_mode & allowed)


def unwritable(place: object, reason: object) -> StorageError:
    return StorageError(
        "unwritable_file",
        "{path} cannot be written: {reason}. Check the folder and the free space.",
        path=place,
        reason=reason,
    )


def taken(place: object) -> BadInput:
    return BadInput("campaign_exists", "{path} already exists. Choose another name.", path=place)
