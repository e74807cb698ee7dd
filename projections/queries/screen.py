"""The screen between the queries and whoever asks: every answer of a `Reading` passes through it.

It walks the whole answer, whatever its type, so a new query or field is covered without a word here. For the players
it takes out what is secret; for the GM it only marks that. It cannot know a text that a query has copied out of
an event, so such a query must copy from `History.shown`.
"""

from collections.abc import Callable
from copy import copy
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.entry import Entry
from ledger.timeline import event_of
from projections.engine.damage_types import DEFENCES, EVERY_TYPE
from projections.engine.rules.model import RuleSet
from projections.engine.trace import PUBLIC_KEYS, Finding, Step
from projections.info import CampaignInfo
from projections.queries.chronicle import Row, Vitals
from projections.queries.curves import Curves
from projections.queries.differences import Difference
from projections.queries.status import CharacterStatus, Status
from projections.snapshots.history import History
from projections.snapshots.secrecy import HIDDEN, without_text

T = TypeVar("T")

# These hold nothing that needs a look. A text is judged by the field that it is in.
_PLAIN = frozenset({str, bytes, int, float, bool, type(None), Vitals, Curves})
# Where a record says which entry its events are versions of.
_ENTRY_FIELDS = ("entry", "number", "row", "finding")
# Beside its numbers, what the players need of a secret rule set in order to rest under it.
_PUBLIC_RULES = ("downtime", "edition", "sleep", "sustenance")


class Screen:
    def __init__(self, history: History) -> None:
        self._history, self._secrets = history, history.secrets
        self._corrections: dict[int, Entry] = {}
        self._special: dict[type, Callable[[Any], Any]] = {
            CampaignInfo: self._info,
            RuleSet: self._rules,
            CharacterStatus: self._character,
            Difference: self._difference,
            Entry: self._entry,
            Step: self._report,
            Finding: self._report,
        }
        if history.players:
            self._special[Status] = self._status
        else:
            self._special = dict.fromkeys(self._special, lambda whole: whole)
            self._special |= {CharacterStatus: self._marked_character, Row: self._marked_row}

    def __call__(self, answer: T) -> T:
        shown: T = self._walk(answer, None, "")
        return shown

    def _walk(self, value: Any, entry: int | None, owner: str) -> Any:
        """`entry` and `owner` are the entry and the character that the enclosing record is about."""
        kind = type(value)
        if kind in _PLAIN:
            return value
        if special := self._special.get(kind):
            return special(value)
        if kind is list:
            return [self._walk(each, entry, owner) for each in value]
        if isinstance(value, dict):
            return self._mapping(value, entry, owner)
        if isinstance(value, events.Event):
            return self._event(value, entry)
        if isinstance(value, Struct):
            return self._record(value, _entry_of(value) or entry, owner)
        if isinstance(value, tuple):
            is_fact = len(value) > 1 and type(value[0]) is int and isinstance(value[1], events.Event)
            entry = value[0] if is_fact else _entry_of(value) or entry
            return getattr(kind, "_make", kind)([self._walk(each, entry, owner) for each in value])
        return value

    def _mapping(self, mapping: dict[Any, Any], entry: int | None, owner: str) -> dict[Any, Any]:
        """A character's things that are listed by name are left out if the name is secret."""
        shown = copy(mapping)
        for key, each in mapping.items():
            if owner and isinstance(key, str) and self._secrets.hides_name(owner, key):
                del shown[key]
            elif type(each) not in _PLAIN:
                shown[key] = self._walk(each, key if type(key) is int else entry, owner)
        return shown

    def _record(self, record: Struct, entry: int | None, owner: str) -> Any:
        changes = {
            field: self._walk(value, entry, owner)
            for field in record.__struct_fields__
            if type(value := getattr(record, field)) not in _PLAIN
        }
        name = getattr(record, "name", None)
        if self._history.players and isinstance(name, str) and self._secrets.hides_name(owner, name):
            changes["name"] = HIDDEN
        return replace(record, **changes)

    def _event(self, event: events.Event, entry: int | None) -> events.Event:
        if entry is not None:
            return self._history.shown(CorrectedEntry(entry, event)).event
        # Nothing says whose version it is, so nothing says that it is public.
        return without_text(event) if self._history.players else event

    def _entry(self, entry: Entry) -> Entry:
        """What was typed may hold a secret, and a hash would let a short one be guessed."""
        if entry.number in self._corrections:
            return self._corrections[entry.number]
        event = self._event(event_of(entry), entry.number)
        shown = Entry(entry.number, entry.type, events.stored_form(event), entry.recorded, entry.by)
        shown.batch, shown.format, shown.shifts = entry.batch, entry.format, entry.shifts
        # One undo can name a whole import, and so come up under every row.
        if isinstance(event, events.Correction):
            self._corrections[entry.number] = shown
        return shown

    def _info(self, info: CampaignInfo) -> CampaignInfo:
        calendar = None if self._history.beginning.secret else info.calendar
        return replace(info, rules=self._rules(info.rules), calendar=calendar)

    def _rules(self, rules: RuleSet) -> RuleSet:
        if not self._secrets.hides_rules(rules):
            return rules
        kept = {
            field: value
            for field in rules.__struct_fields__
            if isinstance(value := getattr(rules, field), int | float) or field in _PUBLIC_RULES
        }
        rests = {name: replace(kind, aliases=()) for name, kind in rules.rests.items()}
        return RuleSet(HIDDEN, rests, **kept)

    def _status(self, status: Status) -> Status:
        """A table's own types of damage may come from secret entries, and only the GM types them."""
        shown: Status = self._record(status, None, "")
        return replace(shown, own_types=[])

    def _character(self, status: CharacterStatus) -> CharacterStatus:
        shown: CharacterStatus = self._record(status, None, status.key)
        return replace(shown, name=self._secrets.public_name(status.key, status.name), rests=status.rests)

    def _marked_character(self, status: CharacterStatus) -> CharacterStatus:
        names = [status.name, *(each.name for each in status.afflictions), *status.abilities, *status.effects]
        return replace(status, secret_names=[name for name in names if self._secrets.hides_name(status.key, name)])

    def _marked_row(self, row: Row) -> Row:
        """What the walk would give, without a look at every step of a long export."""
        return replace(row, event=self._event(row.event, row.entry))

    def _difference(self, difference: Difference) -> Difference:
        """Only of the rules: characters are screened before they are compared."""
        if difference.value != "rules":
            return difference
        names = difference.before, difference.after
        before, after = (HIDDEN if self._secrets.hides_rules_called(name) else name for name in names)
        return replace(difference, before=before, after=after)

    def _report(self, report: Step | Finding) -> Step | Finding:
        if not self._secrets.exist:
            return report
        data = self._data(report.data, report)
        if (data.get("factors") or data.get("parts")) and self._met_secret_defence(report):
            parts = [(rolled, _without_defences(factors), taken) for rolled, factors, taken in data["parts"] or ()]
            data |= {"factors": _without_defences(data["factors"]), "parts": parts, "effects": []}
        return replace(report, data=data)

    def _data(self, value: Any, report: Step | Finding) -> Any:
        """A text under a key that is not declared public shows only if its entry is public and it is no secret name."""
        if isinstance(value, dict):
            return {key: each if key in PUBLIC_KEYS else self._data(each, report) for key, each in value.items()}
        if type(value) in (list, tuple):
            return type(value)(self._data(each, report) for each in value)
        if value and isinstance(value, str):
            is_secret = self._secrets.hides_name(report.who, value) or self._secrets.hides_entry(report.entry)
            return HIDDEN if is_secret else value
        return value

    def _met_secret_defence(self, report: Step | Finding) -> bool:
        hit = self._history.corrected(report.entry).event
        types = [getattr(part, "type", "") for part in getattr(hit, "parts", ()) or [hit]]
        return any(self._secrets.hides_name(report.who, name) for name in (*types, EVERY_TYPE))


def _without_defences(factors: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(factor for factor in factors if factor not in DEFENCES)


def _entry_of(record: object) -> int | None:
    for field in _ENTRY_FIELDS:
        if (found := getattr(record, field, None)) is not None:
            return found if isinstance(found, int) else _entry_of(found)
    return None
