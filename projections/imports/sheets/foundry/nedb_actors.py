"""The actors of a Foundry world up to version 10: `actors.db`, a NeDB file of one JSON document a line."""

import io
from pathlib import Path

from ledger.errors import BadInput
from ledger.json_file import parse_json

MAX_MEGABYTES = 100
MAX_LINES = 50_000


def is_store(content: bytes, path: Path) -> bool:
    lines = io.BytesIO(content)
    first = lines.readline().removeprefix(b"\xef\xbb\xbf").strip()
    is_document = first.startswith(b"{") and (b'"_id"' in first or b'"$$index' in first)
    return is_document and (path.suffix.lower() == ".db" or (first.endswith(b"}") and lines.read(1) == b"{"))


def documents_in(content: bytes, path: Path) -> dict[str, object]:
    """By their ids. The file is a journal: a later line replaces or deletes an earlier one."""
    if len(content) > MAX_MEGABYTES * 2**20 or content.count(b"\n") > MAX_LINES:
        raise BadInput(
            "store_too_large",
            "{path} has more than {megabytes} MB or {lines} lines. Export the party's characters one by one.",
            path=str(path),
            megabytes=MAX_MEGABYTES,
            lines=MAX_LINES,
        )
    documents: dict[str, object] = {}
    for number, line in enumerate(io.BytesIO(content), 1):
        try:
            document = parse_json(line, path) if line.strip() else None
        except BadInput as error:
            if "line" in error.data:
                error.data["line"] = number
            raise
        match document:
            case {"_id": str(key), "$$deleted": True}:
                documents.pop(key, None)
            case {"_id": str(key)}:
                documents[key] = document
    return documents
