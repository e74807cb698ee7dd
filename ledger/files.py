"""Opening the files that a user names, and writing new ones whole."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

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
    with drafted(path, overwrite=True, copy_of=copy_of) as draft, draft.open("wb") as file:
        yield file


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
    if os.path.lexists(path) and not overwrite:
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
        raise StorageError(
            "unwritable_file",
            "{path} cannot be written: {reason}. Check the folder and the free space.",
            path=path,
            reason=error.strerror,
        ) from error
    finally:
        for suffix in ["", *companions]:
            with suppress(OSError):
                Path(f"{draft}{suffix}").unlink()


def _create(draft: Path, mode: int, originals: Sequence[Path]) -> None:
    if sys.platform == "win32":
        from ledger.access_lists import is_set_apart, keep_to_owner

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


def taken(place: object) -> BadInput:
    return BadInput("campaign_exists", "{path} already exists. Choose another name.", path=place)
