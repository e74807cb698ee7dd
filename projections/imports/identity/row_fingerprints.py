"""What an imported entry keeps of its row, so that the row is known again however it is saved or spelled."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from msgspec.structs import asdict, replace

from ledger.dice import normalised
from ledger.errors import BadInput
from ledger.name_matching import caseless, names_matching
from projections import requests
from projections.command_fields import Field, fields_of, spellings
from projections.engine.damage_types import damage_types
from projections.engine.name_lookup import PARTY, PARTY_WORDS, Who
from projections.import_origins import RowOrigin, row_digest
from projections.imports.log_rows import TimedRow


def origins_of(rows: list[TimedRow], keys: Mapping[str, str]) -> Iterator[RowOrigin]:
    """The origin of each row, in game order. `keys` are the characters' by caseless name; rows may bring more."""
    keys = dict(keys)
    digests: dict[int, tuple[str, str]] = {}
    for row in rows:
        request = row.request
        if (known := digests.get(id(request))) is None:
            named = _keys_of(getattr(request, "who", PARTY), keys)
            known = digests[id(request)] = row_digest(" ".join([request.command, *named])), _figures(request, keys)
            if isinstance(request, requests.Join | requests.Sheet) and request.name:
                keys.setdefault(caseless(request.name), named[0] if named else request.name)
        yield RowOrigin(row.minute, *known, row_digest(row.whole_note), request.secret, row.key and row_digest(row.key))


def names_nobody(request: requests.Request) -> bool:
    return not _keys_of(getattr(request, "who", PARTY), {})


def format_1_origins(row: TimedRow, origin: RowOrigin) -> Iterator[RowOrigin]:
    """What format 1 may have kept of a row. It went by spelling, and took the names in a camp for its kind."""
    request = row.request
    note = row_digest(row.note or (request.text if isinstance(request, requests.Note) else ""))
    yield RowOrigin(row.minute, origin.deed, _format_1_figures(request), note)
    if isinstance(request, requests.Camp) and not request.kind and isinstance(request.who, str):
        yield RowOrigin(
            row.minute, row_digest(request.command), _format_1_figures(replace(request, kind=request.who)), note
        )


def _format_1_figures(request: requests.Request) -> str:
    given = {name: value for name, value in asdict(replace(request, note="", secret=False, by="")).items() if value}
    for name, field in fields_of(type(request)).items():
        if field.kind in ("characters", "list") and isinstance(given.get(name), tuple):
            given[name] = ",".join(given[name])
    return row_digest(" ".join(f"{name}={given[name]}" for name in sorted(given) if name != "who"))


def _keys_of(who: Who, keys: Mapping[str, str]) -> list[str]:
    """The sorted keys of those named. A name that fits nobody stays as it is, for recording to refuse."""
    listed = [who] if isinstance(who, str) else who
    names = [name for each in listed for name in ([each] if caseless(each) in keys else each.split(","))]
    named = (name for name in names if name.strip() and caseless(name) not in PARTY_WORDS)
    return sorted({next(iter(names_matching(name, keys)), name) for name in named})


def _figures(request: requests.Request, keys: Mapping[str, str]) -> str:
    # Only what is given, so that a field added in a later release changes no digest.
    given = [
        f"{name}={_meaning(field, value, keys)}"
        for name, field in sorted(fields_of(type(request)).items())
        if not field.shared and name != "who" and (value := getattr(request, name)) != field.default
    ]
    return row_digest(" ".join([request.command, *given]))


def _meaning(field: Field, value: Any, keys: Mapping[str, str]) -> str:
    """One spelling for all that mean the same."""
    if field.kind == "characters":
        return ",".join(_keys_of(value, keys))
    if isinstance(value, tuple):
        return ",".join(_meaning(field, each, keys) for each in value)
    if field.among == "types":
        with suppress(BadInput):
            return ",".join(damage_types(value))
    if field.kind in ("amount", "pools"):
        return normalised(str(value))
    if field.kind == "quantity":
        return re.sub(r"\.0*$", "", str(value).replace(",", "."))
    return spellings(field.choices).get(caseless(str(value)), str(value))
