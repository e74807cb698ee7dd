"""The ledger as JSON Lines: one entry a line, as stored. The first line also says how the file ends."""

from collections.abc import Iterator
from typing import BinaryIO

import msgspec

from ledger import limits
from ledger.entry import Entry, canonical_json, is_of_later_format
from ledger.errors import BadInput
from ledger.events import Event
from ledger.name_matching import shortened
from ledger.store.entries import Entries


class Manifest(msgspec.Struct, omit_defaults=True):
    """The number and hash of the last entry, so that a file cut short at a line's end is noticed.

    Any other field is ignored, since exports of format 2 have one more.
    """

    entries: int
    head: str
    # A copy for the players lacks the secret text, so its entries no longer match their hashes.
    players: bool = False
    # Only the entries that a filter chose.
    extract: bool = False


class Line(Entry, omit_defaults=True, forbid_unknown_fields=True):
    """An entry in an export. Only the first has `export`, which is no part of its hash."""

    export: Manifest | None = None


class _FirstLine(msgspec.Struct):
    """What the first line says of the whole file."""

    export: dict[str, object] = {}


_parse_line = msgspec.json.Decoder(Line).decode


def archive_lines(entries: Entries, last: int) -> Iterator[bytes]:
    """The lines of an export. The chain is checked, so that what import would refuse cannot pass for a backup."""
    chain, head = entries.chained(1, last), next(entries.chained(last, last))
    manifest = Manifest(last, head.hash)
    yield canonical_json(Line(**msgspec.structs.asdict(next(chain)), export=manifest)) + b"\n"
    for entry in chain:
        yield canonical_json(entry) + b"\n"


def read_archive(file: BinaryIO) -> Iterator[tuple[Entry, Event]]:
    """The entries of an export, each checked against its schema, its number and the chain."""
    previous = Entry(0, "", {}, "")
    manifest = None
    lines = iter(lambda: file.readline(limits.ARCHIVE_LINE_BYTES), b"")
    for line_number, line in enumerate(lines, 1):
        try:
            text = line.decode("utf-8-sig")
            if text.isspace():
                continue
            if is_of_later_format(text):
                raise BadInput("newer_archive", "This export is from a newer restledger. Upgrade to import it.")
            if not previous.number:
                _check_importable(msgspec.json.decode(text, type=_FirstLine))
            entry = _parse_line(text)
            manifest, entry.export = manifest or entry.export, None
            event = entry.checked()
        except (msgspec.MsgspecError, ValueError, RecursionError) as error:
            raise BadInput(
                "bad_archive_line",
                "Line {line} is not a restledger entry ({reason}). Import a whole JSONL export, in UTF-8.",
                line=line_number,
                reason=shortened(" ".join(str(error).split())),
            ) from error
        if entry.number != previous.number + 1:
            raise BadInput(
                "archive_gap",
                "Line {line} has entry {found}, where entry {expected} should be. Export the campaign again.",
                line=line_number,
                found=entry.number,
                expected=previous.number + 1,
            )
        if entry.hash != entry.hash_after(previous.hash):
            raise BadInput(
                "archive_altered",
                "Entry {number} was changed after it was exported. Import the original, then amend that entry.",
                number=entry.number,
            )
        previous = entry
        yield entry, event
    if not previous.number:
        raise BadInput("empty_archive", "The file has no entries. Import a JSONL export of a campaign.")
    if manifest and (manifest.entries, manifest.head) != (previous.number, previous.hash):
        raise BadInput(
            "archive_cut_short",
            "The export should end with entry {expected}, but ends with {found}. Copy or export it again.",
            expected=manifest.entries,
            found=previous.number,
        )


def campaign_name(file: BinaryIO) -> str:
    file.seek(0)
    return str(next(read_archive(file))[0].event["name"])


def _check_importable(first_line: _FirstLine) -> None:
    if first_line.export.get("players"):
        raise BadInput(
            "players_archive",
            "This is the players' copy: it lacks the secret text, so no campaign can be restored from it."
            " Import an export made for the GM.",
        )
    if first_line.export.get("extract"):
        raise BadInput(
            "extract_archive",
            "This export has only some of the entries, so no campaign can be restored from it. Import an "
            "export of the whole campaign.",
        )
