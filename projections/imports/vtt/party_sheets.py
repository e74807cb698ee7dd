"""The party's sheets as a game's record goes by: joining, growing, leaving, and how the last sheet finds them."""

from collections import Counter
from functools import cache
from typing import Any

from cli.language import _
from ledger.name_matching import caseless
from projections import requests
from projections.imports.sheets import SheetReading
from projections.imports.vtt.earlier_imports import Memory
from projections.imports.vtt.entry_writer import Scribe
from projections.imports.vtt.game_record import GameRecord, Happening, HitDie
from projections.imports.vtt.last_sheet import LastSheet
from projections.imports.vtt.level_inference import Size, sizes_of
from projections.recording.importer_lookups import Standing

_TRAITS = ("trance", "needs_no", "resist", "immune", "vulnerable")


class Members:
    """`guessed` are those of the `joined` who have no sheet."""

    def __init__(self, scribe: Scribe, memory: Memory, record: GameRecord, lives: dict[str, list[Happening]]) -> None:
        self._scribe, self._memory, self._record, self._lives = scribe, memory, record, lives
        self.joined: list[str] = []
        self.guessed: list[str] = []
        self._newcomer = ""
        self._last_sheets: dict[str, LastSheet] = {}
        self._have_played: set[str] = set()
        self._sheet = cache(lambda who: record.actors[who].read_sheet())
        self._sizes = cache(self._sizes_of)
        # The GM's own sheet for someone, where the record has none, is as good a last state.
        self._typed = {
            who: Size(standing.sheet_max_hp, standing.dice, standing.con)
            for who in scribe.names
            if not self._was_imported(who) and (standing := scribe.standing(who))
        }

    def ready(self, happening: Happening) -> Standing:
        """Has them in the party, with the sheet that they had then."""
        who, scribe = happening.who, self._scribe
        joined_before = len(self.joined)
        standing = self._resize(who, self._sizes(who)[happening.id], _("worked out from the log"))
        self._newcomer = who if len(self.joined) > joined_before else ""
        if standing.is_away:
            scribe.write(requests.Join(scribe.names[who]))
        # The log's own figure outweighs any maximum.
        if (lacking := max(happening.before or 0, happening.after or 0) - standing.max_hp) > 0:
            raised = standing.sheet_max_hp + lacking
            scribe.write(requests.Sheet(scribe.names[who], hp=raised, note=_("worked out from the log")))
        return scribe.present(who) if standing.is_away or lacking > 0 else standing

    def has_just_joined(self, who: str) -> bool:
        """If so, their full HP are only our assumption, and a log that says otherwise has no gap."""
        return who == self._newcomer

    def give_dice(self, who: str, happenings: list[Happening]) -> None:
        """A die that the log spends is one that they had, though the rest that gave it back may be missing."""
        standing, name = self._scribe.present(who), self._scribe.names[who]
        needed = Counter(each.faces for each in happenings if isinstance(each, HitDie))
        if any(count > standing.dice.get(faces, 0) for faces, count in needed.items()):
            pools = dict(needed | Counter(standing.dice))
            self._scribe.write(requests.Sheet(name, hd=pools, note=_("worked out from the log")))
            standing = self._scribe.present(who)
        if lacking := {f"d{faces}": count for faces, count in needed.items() if count > standing.held[faces]}:
            note = _("The log spends hit dice that no rest in it gave back.")
            self._scribe.write(requests.Set(name, dict(lacking), note=note))

    def dismiss(self, who: str) -> None:
        if self._was_imported(who) and (standing := self._scribe.standing(who)) and not standing.is_away:
            self._scribe.write(requests.Leave(self._scribe.names[who]))

    def to_close(self, active: set[str], waiting: set[str]) -> list[str]:
        """Those whose sheets are to be heard: with nothing new in log or sheet, the GM's corrections stand."""
        closing = []
        for who in self._scribe.names:
            if self._record.actors[who].form:
                closing += [who] * (who in active)
            elif who not in waiting and (sheet := self._sheet(who)):
                values = [
                    sheet.max_hp,
                    sheet.hp,
                    sheet.temp_hp,
                    sheet.exhaustion,
                    sheet.con,
                    sheet.dice,
                    sheet.dice_left,
                ]
                if self._memory.believe(values, "sheet", self._key(who)) or who in active:
                    self._have_played.add(who)
                last = self._last_sheets[who] = LastSheet(self._scribe, self._memory, who, self._key(who), sheet)
                closing += [who] * (who in self._have_played or bool(last.changed_parts))
        return closing

    def close(self, who: str) -> None:
        sheet = self._sheet(who)
        if sheet is None or self._record.actors[who].form:
            self.dismiss(who)
            return
        if who in self._have_played:
            self._take_values(who, sheet)
        if self._scribe.standing(who):
            self._last_sheets[who].record(has_played=who in self._have_played)

    def _take_values(self, who: str, sheet: SheetReading) -> None:
        scribe, note = self._scribe, _("by the sheet as last saved")
        is_new = scribe.standing(who) is None
        standing = self._resize(who, Size(sheet.max_hp, sheet.dice, sheet.con), note)
        if standing.is_away:
            return
        values: dict[str, Any] = {"hp": min(sheet.hp + sheet.hp_over, standing.max_hp), "temp_hp": sheet.temp_hp}
        values = {key: value for key, value in values.items() if value != getattr(standing, key)}
        if values and not is_new and "hp" not in sheet.assumed:
            scribe.observe(who, values, note)
        others = {
            f"d{faces}": left for faces, left in sheet.dice_left.items() if standing.held.get(faces, left) != left
        }
        if sheet.exhaustion != standing.exhaustion and "exhaustion" not in sheet.assumed:
            others["exhaustion"] = sheet.exhaustion
        if (others := others | (values if is_new else {})) and scribe.present(who).life != "dead":
            scribe.write(requests.Set(scribe.names[who], dict(others), note=note))

    def _key(self, who: str) -> str:
        return self._record.actors[who].ids[-1]

    def _was_imported(self, who: str) -> bool:
        return any(self._memory.belief("name", key) for key in self._record.actors[who].ids)

    def _sizes_of(self, who: str) -> dict[str, Size]:
        sheet = self._sheet(who)
        return sizes_of(self._lives[who], Size(sheet.max_hp, sheet.dice, sheet.con) if sheet else self._typed.get(who))

    def _resize(self, who: str, size: Size, note: str) -> Standing:
        scribe, memory, name, key = self._scribe, self._memory, self._scribe.names[who], self._key(who)
        standing, sheet = scribe.standing(who), self._sheet(who)
        wanted: dict[str, Any] = {"hp": size.max_hp, "hd": dict(sorted(size.dice.items())), "con": size.con}
        news = {field: value for field, value in wanted.items() if memory.believe(value, field, key)}
        if standing is None:
            memory.believe(caseless(name), "name", key)
            traits: dict[str, Any] = {trait: getattr(sheet, trait, None) or None for trait in _TRAITS}
            scribe.write(requests.Join(name, **wanted, **traits, note=note))
            self.joined.append(name)
            self.guessed += [name] * (sheet is None and not self._record.actors[who].form)
            return scribe.present(who)
        held = {"hp": standing.sheet_max_hp, "hd": standing.dice, "con": standing.con}
        if not (changes := {field: value for field, value in news.items() if value != held[field]}):
            return standing
        # A new Constitution alone would move the maximum.
        changes.setdefault("hp", standing.sheet_max_hp)
        scribe.write(requests.Sheet(name, **changes, note=note))
        return scribe.present(who)
