"""The format of a campaign on a server, which has no header but the row of entry 1.

Every release looks at the format in that row's event before it reads on. So the row gives the latest format there, and
the entry's own as `begun_in`. The entry itself, and its hash, are as they were recorded.
"""

from contextlib import suppress

import msgspec

from ledger.entry import canonical_json, is_of_later_format, parse_entry

_OWN_FORMAT = "begun_in"


def with_header(first: bytes, latest_format: int) -> bytes:
    """The row for entry 1 in a campaign whose latest format is the given one."""
    entry = parse_entry(first)
    if entry.recorded_in >= latest_format:
        return first
    entry.event |= {"format": latest_format, _OWN_FORMAT: entry.recorded_in}
    return canonical_json(entry)


def without_header(row: bytes) -> bytes:
    """Entry 1 as it was recorded, from its row.

    One that is damaged, or of a later format, stays as it is, for its reader to refuse.
    """
    with suppress(msgspec.MsgspecError, UnicodeDecodeError):
        entry = parse_entry(row)
        if _OWN_FORMAT in entry.event and not is_of_later_format(row):
            entry.event["format"] = entry.event.pop(_OWN_FORMAT)
            return canonical_json(entry)
    return row
