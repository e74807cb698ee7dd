"""Commands as the data that a button carries to the browser and back."""

import hmac
import json
import secrets
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from msgspec.structs import fields

from cli.lines import Command
from cli.parsing.invocation import Help
from ledger.errors import BadInput
from projections.command_fields import DECLARED, Declared

# Only what this server has packed is unpacked, so the shape of the data needs no checking.
_KEY = bytearray(secrets.token_bytes(32))


def sign_with(key: bytes) -> None:
    """A key that lasts lets a tab's buttons outlive a restart."""
    _KEY[:] = key


def packed(commands: Sequence[Command]) -> str:
    data = json.dumps(_plain(commands), separators=(",", ":"))
    return f"{_signature(data)}.{data}"


def unpacked(value: str) -> list[Command]:
    signature, _dot, data = value.partition(".")
    if not hmac.compare_digest(signature.encode(), _signature(data).encode()):
        raise not_from_the_page()
    try:
        return list(_typed(json.loads(data)))
    except (KeyError, TypeError):
        # Another release packed it.
        raise not_from_the_page() from None


def not_from_the_page() -> BadInput:
    return BadInput("no_token", "That form did not come from this page. Reload the page, and try again.")


def _signature(data: str) -> str:
    return hmac.digest(_KEY, data.encode(), "sha256")[:16].hex()


_fields_of = cache(fields)


def _plain(value: Any) -> Any:
    match value:
        case Declared():
            given = (each.name for each in _fields_of(type(value)) if getattr(value, each.name) != each.default)
            return {"command": value.command, "fields": {name: _plain(getattr(value, name)) for name in given}}
        case Help():
            return {"help": value.topic and value.topic.command}
        case range():
            return {"range": [value.start, value.stop]}
        case Mapping():
            return {"mapping": _plain(list(value.items()))}
        case tuple() | list():
            return list(map(_plain, value))
    return value


def _typed(data: Any) -> Any:
    match data:
        case {"command": command, "fields": given}:
            return DECLARED[command](**{name: _typed(value) for name, value in given.items()})
        case {"help": topic}:
            return Help(topic and DECLARED[topic])
        case {"range": [start, stop]}:
            return range(start, stop)
        case {"mapping": items}:
            return dict(_typed(items))
        case list():
            return tuple(map(_typed, data))
    return data
