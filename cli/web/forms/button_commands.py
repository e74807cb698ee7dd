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
from projections.command_fields import DECLARED, DeclaredCommand

# Only what this server has packed is unpacked, so the shape of the data needs no checking.
_KEY = bytearray(secrets.token_bytes(32))


def sign_with(key: bytes) -> None:
    """Sets the key that packed commands are signed with. A key that lasts lets a tab's buttons outlive a restart."""
    _KEY[:] = key


def pack_commands(commands: Sequence[Command]) -> str:
    """The commands as signed text, for a button's value."""
    data = json.dumps(_to_json(commands), separators=(",", ":"))
    return f"{_signature(data)}.{data}"


def unpack_commands(value: str) -> list[Command]:
    """The commands that `pack_commands` wrote. Any other text raises BadInput."""
    signature, _dot, data = value.partition(".")
    if not hmac.compare_digest(signature.encode(), _signature(data).encode()):
        raise not_from_the_page()
    try:
        return list(_from_json(json.loads(data)))
    except (KeyError, TypeError):
        # Another release packed it.
        raise not_from_the_page() from None


def not_from_the_page() -> BadInput:
    return BadInput("no_token", "That form did not come from this page. Reload the page, and try again.")


def _signature(data: str) -> str:
    return hmac.digest(_KEY, data.encode(), "sha256")[:16].hex()


_fields_of = cache(fields)


def _to_json(value: Any) -> Any:
    match value:
        case DeclaredCommand():
            given = (each.name for each in _fields_of(type(value)) if getattr(value, each.name) != each.default)
            return {"command": value.command, "fields": {name: _to_json(getattr(value, name)) for name in given}}
        case Help():
            return {"help": value.topic and value.topic.command}
        case range():
            return {"range": [value.start, value.stop]}
        case Mapping():
            return {"mapping": _to_json(list(value.items()))}
        case tuple() | list():
            return list(map(_to_json, value))
    return value


def _from_json(data: Any) -> Any:
    match data:
        case {"command": command, "fields": given}:
            return DECLARED[command](**{name: _from_json(value) for name, value in given.items()})
        case {"help": topic}:
            return Help(topic and DECLARED[topic])
        case {"range": [start, stop]}:
            return range(start, stop)
        case {"mapping": items}:
            return dict(_from_json(items))
        case list():
            return tuple(map(_from_json, data))
    return data
