"""A Foundry VTT world: its stores of messages and actors, in JSON lines or LevelDB, into a game's record."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

from ledger.errors import BadInput
from projections.imports.sheets import SheetReading, read_actor
from projections.imports.vtt.foundry_messages import UnappliedDamage, Unreadable, at, happenings_in, is_card, listed
from projections.imports.vtt.game_files import Folder, cut_short
from projections.imports.vtt.game_record import (
    ROLLS_OF_A_PLAYER,
    Actor,
    DeathRoll,
    GameRecord,
    Happening,
    Healing,
    Hit,
    HitDie,
    Presence,
    Rested,
    TempGrant,
    UnreadRest,
    plain_name,
)
from projections.imports.vtt.leveldb import Database

MANIFEST = "world.json"
CHAT_FILES = ("messages.db", "chat.db")
MAX_DOCUMENT_MEGABYTES = 20
_TWIN_SECONDS = 10
_LAST_MILLISECOND = 10**13

_Documents = dict[str, dict[str, Any]]


class _Store:
    """Documents by key, parsed when asked for: most of a world's actors are monsters, whose items are not needed."""

    def __init__(self, folder: Folder, name: str, files: tuple[str, ...]) -> None:
        self.torn = ""
        self._stored: dict[bytes, bytes] = {}
        self._parsed: _Documents = {}
        self._name, self._label = name, folder.named(f"data/{name}")
        # A world that has been migrated may keep its old file beside the folder.
        if any(folder.names_in(f"data/{name}")):
            database = Database(folder, f"data/{name}")
            self._stored, self.torn = database.values, database.torn
        elif file := next((file for file in files if folder.has(f"data/{file}")), None):
            self._label = folder.named(f"data/{file}")
            self._read_lines(folder.read(f"data/{file}"))

    def documents(self) -> _Documents:
        prefix = f"!{self._name}!".encode()
        found = (self._parse(value) for key, value in self._stored.items() if key.startswith(prefix))
        return self._parsed | {each["_id"]: each for each in found if isinstance(each.get("_id"), str)}

    def whole(self, document: dict[str, Any], kind: str = "", key: str = "") -> dict[str, Any]:
        """With its items and effects, of which LevelDB keeps only the ids in their owner."""
        kind, key, whole = kind or self._name, key or document["_id"], dict(document)
        for part in ("items", "effects"):
            if ids := [each for each in listed(document.get(part)) if isinstance(each, str)]:
                keys = ((each, f"!{kind}.{part}!{key}.{each}".encode(errors="replace")) for each in dict.fromkeys(ids))
                whole[part] = [
                    self.whole(self._parse(self._stored[stored]), f"{kind}.{part}", f"{key}.{each}")
                    for each, stored in keys
                    if stored in self._stored
                ]
        return whole

    def _read_lines(self, content: bytes) -> None:
        for line in filter(bytes.strip, BytesIO(content)):
            try:
                document = self._parse(line)
            except BadInput:
                if line.endswith(b"\n"):
                    raise
                self.torn = self._label
                return
            if isinstance(key := document.get("_id"), str):
                self._parsed[key] = document
                if document.get("$$deleted"):
                    del self._parsed[key]

    def _parse(self, content: bytes) -> dict[str, Any]:
        return _object_in(content, self._label)


def read_world(folder: Folder) -> GameRecord:
    world = _object_in(folder.read(MANIFEST), folder.named(MANIFEST)) if folder.has(MANIFEST) else {}
    if (system := plain_name(world.get("system")) or "dnd5e") != "dnd5e":
        raise BadInput(
            "other_system",
            "{path} is a game of {system}, and only fifth edition (dnd5e) is read. Add the characters by hand.",
            path=folder.label,
            system=system,
        )
    chat, cast = _Store(folder, "messages", CHAT_FILES), _Store(folder, "actors", ("actors.db",))
    messages = sorted(filter(_is_dated, chat.documents().values()), key=lambda each: (each["timestamp"], each["_id"]))
    documents = cast.documents()
    names = {plain_name(at(each, "speaker", "actor")): plain_name(at(each, "speaker", "alias")) for each in messages}
    names |= {key: plain_name(document.get("name")) for key, document in documents.items()}
    title = plain_name(world.get("title"))
    record = GameRecord(folder.label, "Foundry VTT", title, len(messages), [], {}, _rules(folder, world))
    record.cut_short = chat.torn or cast.torn

    told = [each for message in messages for each in happenings_in(message) if names.get(each.who)]
    kinds: defaultdict[str, Counter[type]] = defaultdict(Counter)
    latest = {each.who: index for index, each in enumerate(told)}
    for happening in _once_each(told):
        kinds[happening.who][type(happening)] += 1
        if isinstance(happening, Hit | Healing):
            happening.source = names.get(happening.source, "")
        if isinstance(happening, Hit) and happening.before and _is_form(documents.get(happening.who)):
            # What is left over goes to the character's own shape.
            happening.amount = min(happening.amount, happening.before + (happening.temp_before or 0))
        happening.who = names[happening.who]
        if isinstance(happening, UnappliedDamage):
            record.proposals[happening.who] += 1
        elif isinstance(happening, Unreadable):
            record.unreadable[happening.who] += 1
        elif isinstance(happening, UnreadRest):
            record.unread_rests.append(happening)
        else:
            record.happenings.append(happening)
    # A sheet that is imported into Foundry afresh is a new actor of the same name, and the last to play counts.
    for key in sorted(kinds, key=latest.__getitem__):
        actor, document = record.actors.setdefault(names[key], Actor([])), documents.get(key)
        actor.ids.append(key)
        actor.is_player |= _played(document, kinds[key], has_store=bool(documents))
        if document and (document.get("type") == "character" or not actor.is_player):
            actor.form, actor.read_sheet = _is_form(document), _SheetReader(cast, document, folder.label)
    return record


class _SheetReader:
    def __init__(self, store: _Store, document: dict[str, Any], label: str) -> None:
        self._store, self._document, self._label = store, document, label

    def __call__(self) -> SheetReading | None:
        with suppress(BadInput):
            return read_actor(self._store.whole(self._document), Path(self._label))
        return None


def _object_in(content: bytes, label: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if len(content) <= MAX_DOCUMENT_MEGABYTES * 2**20 and isinstance(document := json.loads(content), dict):
            return document
    raise cut_short(label)


def _is_dated(message: dict[str, Any]) -> bool:
    return isinstance(stamp := message.get("timestamp"), int | float) and 0 <= stamp < _LAST_MILLISECOND


def _is_form(document: object) -> bool:
    """Whether an actor is a shape that a character took for a while.

    When a player changes back, dnd5e cannot delete the shape, and only clears its `isPolymorphed`.
    """
    flags = at(document, "flags", "dnd5e")
    return bool(at(flags, "isPolymorphed")) or at(flags, "originalActor") not in (None, "", at(document, "_id"))


def _played(document: dict[str, Any] | None, kinds: Counter[type], *, has_store: bool) -> bool:
    if document is None:
        return bool(kinds[HitDie] or (not has_store and kinds[Rested] + kinds[DeathRoll]))
    has_facts = kinds.total() > kinds[Presence] + kinds[UnappliedDamage]
    return document.get("type") == "character" and (has_facts or kinds[Presence] >= ROLLS_OF_A_PLAYER)


def _rules(folder: Folder, world: dict[str, Any]) -> str:
    """The rule set that a world is played by.

    dnd5e 4 brought the setting, and it stands at the newer rules unless the GM chose otherwise.
    """
    major = plain_name(world.get("systemVersion")).partition(".")[0]
    if not major.isdecimal() or int(major) < 4:
        return "5e-2014"
    settings = _Store(folder, "settings", ("settings.db",)).documents().values()
    chosen = [str(each.get("value")) for each in settings if each.get("key") == "dnd5e.rulesVersion"]
    return "5e-2014" if "legacy" in "".join(chosen) else "5e-2024"


def _once_each(happenings: list[Happening]) -> Iterator[Happening]:
    """Drops the happenings that only repeat another.

    One change can be told by the GM's card, the players' card, Damage Log, and dnd5e's own message.
    """
    recent: defaultdict[str, list[Happening]] = defaultdict(list)
    dropped: set[int] = set()
    for new in happenings:
        if isinstance(new, Presence):
            continue
        near = recent[new.who] = [old for old in recent[new.who][-20:] if new.tick - old.tick <= _TWIN_SECONDS]
        pairs = (pair for old in near for pair in [(old, new), (new, old)])
        kept, twin = next(((kept, twin) for kept, twin in pairs if _absorbs(kept, twin)), (new, None))
        if twin:
            dropped.add(id(twin))
            # The entry is known by either id, in case the first was imported before its twin was written.
            kept.other_ids += (twin.id, *twin.other_ids)
        if twin is not new:
            recent[new.who] = [*(old for old in near if old is not twin), new]
    return (each for each in happenings if id(each) not in dropped)


def _absorbs(kept: Happening, twin: Happening) -> bool:
    """Whether `twin` only tells again what `kept` does. If so, `kept` takes what it lacks."""
    if not isinstance(twin, Hit | Healing | TempGrant | UnappliedDamage):
        return False
    if isinstance(kept, Rested | HitDie | DeathRoll):
        if not (not is_card(twin) and kept.after is None and _is_own_change(kept, twin)):
            return False
        kept.before, kept.after = twin.before, twin.after
        return True
    if not (is_card(kept) or is_card(twin)):
        return False
    # Damage Log leaves out a value that did not change.
    values = [(getattr(kept, name), getattr(twin, name)) for name in ("before", "after", "temp_before", "temp_after")]
    stated = [pair for pair in values if None not in pair]
    if not stated or any(own != other for own, other in stated):
        return False
    if isinstance(kept, UnappliedDamage) and not isinstance(twin, UnappliedDamage):
        return False
    if isinstance(kept, Hit | Healing) and isinstance(twin, Hit | Healing | UnappliedDamage):
        kept.source = kept.source or twin.source
    if isinstance(kept, Hit) and isinstance(twin, Hit) and not is_card(kept):
        kept.amount, kept.types, kept.crit = twin.amount, twin.types, twin.crit
    kept.secret = kept.secret or twin.secret
    return True


def _is_own_change(event: Rested | HitDie | DeathRoll, change: Happening) -> bool:
    if isinstance(event, Rested):
        only_ends_temp = change.temp_after == 0 and change.before is None
        return event.long and (only_ends_temp or (isinstance(change, Healing) and event.hp in (None, change.amount)))
    if not isinstance(change, Healing):
        return False
    if isinstance(event, DeathRoll):
        return event.roll == 20 and change.after == 1
    return change.tick >= event.tick - 1 and change.amount <= max(event.roll + event.modifier, 1)
