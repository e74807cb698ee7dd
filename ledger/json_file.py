"""Reads JSON that another tool wrote, within bounds that keep every refusal quick."""

import json
from pathlib import Path

from ledger.errors import BadInput
from ledger.files import opened

MAX_MEGABYTES = 20
MAX_BRACKETS = 300_000

_MAX_BYTES = MAX_MEGABYTES * 2**20


def read_json(path: Path) -> object:
    with opened(path) as file:
        return parse_json(file.read(_MAX_BYTES + 1), path)


def parse_json(content: bytes, path: Path) -> object:
    if len(content) > _MAX_BYTES:
        raise BadInput(
            "json_too_large",
            "{path} is larger than {limit} MB. Export one character or calendar, not a whole world.",
            path=str(path),
            limit=MAX_MEGABYTES,
        )
    # Time and memory follow the number of containers more closely than the number of bytes.
    if content.count(b"{") + content.count(b"[") > MAX_BRACKETS:
        raise BadInput(
            "json_too_large",
            "{path} has more than {limit} objects and lists. Export one character or calendar.",
            path=str(path),
            limit=MAX_BRACKETS,
        )
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        raise BadInput(
            "json_malformed",
            "{path} is cut short or is not JSON (line {line}, column {column}). Export it again as JSON.",
            path=str(path),
            line=error.lineno,
            column=error.colno,
        ) from error
    except UnicodeDecodeError as error:
        raise BadInput(
            "json_not_text",
            "{path} is cut short or is not UTF-8 text. Export it again as JSON, or save it as UTF-8.",
            path=str(path),
        ) from error
    except (RecursionError, ValueError) as error:
        raise BadInput(
            "json_too_deep",
            "{path} does not look like an export: it has too many levels, or a number that is too long. "
            "Export it again.",
            path=str(path),
        ) from error
