"""The party's sheets as a game's record goes by: joining, growing, leaving, and how the last sheet finds them."""

from collections import Counter
from dataclasses import replace
from functools import cache
from typing import Any

from ledger.name_matching import caseless
from projections import requests
from projections.imports.identity.imported_messages import ImportedMessages
from projections.imports.messages import translated
from projections.imports.sheet_requests import without_bonuses_in_effects
from projections.imports.sheets import SheetReading
from projections.imports.vtt.entry_writer import EntryWriter
from projections.imports.vtt.game_record import GameRecord, Happening, HitDie
from projections.imports.vtt.last_sheet import LastSheet
from projections.imports.vtt.ledger_values import LedgerValues
from projections.imports.vtt.level_inference import SheetStats, stats_of

_TRAITS = ("trance", "needs_no", "resist", "immune", "vulnerable")


class PartySheets:
    """Keeps the party's sheets in the ledger in step with the log.

    `guessed` are those of the `joined` who have no sheet.
    """

    def __init__(
        self, writer: EntryWriter, imported: ImportedMessages, record: GameRecord, lives: dict[str, list[Happening]]
    ) -> None:
        self._writer, self._imported, self._record, self._lives = writer, imported, record, lives
        self.joined: list[str] = []
        self.guessed: list[str] = []
        self._newcomer = ""
        self._last_sheets: dict[str, LastSheet] = {}
        self._have_played: set[str] = set()
        self._sheet = cache(lambda who: record.actors[who].read_sheet())
        self._stats = cache(self._stats_of)
        # The GM's own sheet for someone, where the record has none, is as good a last state.
        self._typed = {
            who: SheetStats(current.sheet_max_hp, current.dice, current.con)
            for who in writer.names
            if not self._was_imported(who) and (current := writer.values(who))
        }

    def prepare_for(self, happening: Happening) -> LedgerValues:
        """Makes sure that a happening's character is in the party, with the sheet that they had then."""
        who, writer = happening.who, self._writer
        joined_before = len(self.joined)
        current = self._set_stats(who, self._stats(who)[happening.id], translated("worked out from the log"))
        self._newcomer = who if len(self.joined) > joined_before else ""
        if current.is_away:
            writer.write(requests.Join(writer.names[who]))
        # The log's own figure outweighs any maximum.
        if (lacking := max(happening.before or 0, happening.after or 0) - current.max_hp) > 0:
            raised = current.sheet_max_hp + lacking
            writer.write(requests.Sheet(writer.names[who], hp=raised, note=translated("worked out from the log")))
        return writer.joined_values(who) if current.is_away or lacking > 0 else current

    def has_just_joined(self, who: str) -> bool:
        """Whether they joined for this very happening.

        If so, their full HP are only our assumption, and a log that says otherwise has no gap.
        """
        return who == self._newcomer

    def give_dice(self, who: str, happenings: list[Happening]) -> None:
        """Gives them the hit dice that these happenings spend.

        A die that the log spends is one that they had, though the rest that gave it back may be missing.
        """
        current, name = self._writer.joined_values(who), self._writer.names[who]
        needed = Counter(each.faces for each in happenings if isinstance(each, HitDie))
        if any(count > current.dice.get(faces, 0) for faces, count in needed.items()):
            pools = dict(needed | Counter(current.dice))
            self._writer.write(requests.Sheet(name, hd=pools, note=translated("worked out from the log")))
            current = self._writer.joined_values(who)
        if lacking := {f"d{faces}": count for faces, count in needed.items() if count > current.held[faces]}:
            note = translated("The log spends hit dice that no rest in it gave back.")
            self._writer.write(requests.Set(name, dict(lacking), note=note))

    def dismiss(self, who: str) -> None:
        if self._was_imported(who) and (current := self._writer.values(who)) and not current.is_away:
            self._writer.write(requests.Leave(self._writer.names[who]))

    def with_sheets_to_apply(self, active: set[str], waiting: set[str]) -> list[str]:
        """Those whose last sheets are to be applied. With nothing new in log or sheet, the GM's corrections stand."""
        closing = []
        for who in self._writer.names:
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
                if self._imported.update_value(values, "sheet", self._key(who)) or who in active:
                    self._have_played.add(who)
                last = self._last_sheets[who] = LastSheet(self._writer, self._imported, who, self._key(who), sheet)
                closing += [who] * (who in self._have_played or bool(last.changed_parts))
        return closing

    def apply_last_sheet(self, who: str) -> None:
        sheet = self._sheet(who)
        if sheet is None or self._record.actors[who].form:
            self.dismiss(who)
            return
        if who in self._have_played:
            self._take_values(who, sheet)
        if self._writer.values(who):
            self._last_sheets[who].record(has_played=who in self._have_played)

    def _take_values(self, who: str, sheet: SheetReading) -> None:
        writer, note = self._writer, translated("by the sheet as last saved")
        is_new = writer.values(who) is None
        current = self._set_stats(who, SheetStats(sheet.max_hp, sheet.dice, sheet.con), note)
        if current.is_away:
            return
        values: dict[str, Any] = {"hp": min(sheet.hp + sheet.hp_over, current.max_hp), "temp_hp": sheet.temp_hp}
        values = {key: value for key, value in values.items() if value != getattr(current, key)}
        if values and not is_new and "hp" not in sheet.assumed:
            writer.observe(who, values, note)
        others = {f"d{faces}": left for faces, left in sheet.dice_left.items() if current.held.get(faces, left) != left}
        if sheet.exhaustion != current.exhaustion and "exhaustion" not in sheet.assumed:
            others["exhaustion"] = sheet.exhaustion
        if (others := others | (values if is_new else {})) and writer.joined_values(who).life != "dead":
            writer.write(requests.Set(writer.names[who], dict(others), note=note))

    def _key(self, who: str) -> str:
        return self._record.actors[who].ids[-1]

    def _was_imported(self, who: str) -> bool:
        return any(self._imported.last_value("name", key) for key in self._record.actors[who].ids)

    def _stats_of(self, who: str) -> dict[str, SheetStats]:
        sheet = self._sheet(who)
        return stats_of(
            self._lives[who], SheetStats(sheet.max_hp, sheet.dice, sheet.con) if sheet else self._typed.get(who)
        )

    def _set_stats(self, who: str, size: SheetStats, note: str) -> LedgerValues:
        writer, imported, name, key = self._writer, self._imported, self._writer.names[who], self._key(who)
        current, sheet = writer.values(who), self._sheet(who)
        wanted: dict[str, Any] = {"hp": size.max_hp, "hd": dict(sorted(size.dice.items())), "con": size.con}
        news = {field: value for field, value in wanted.items() if imported.update_value(value, field, key)}
        if current is None:
            imported.update_value(caseless(name), "name", key)
            traits: dict[str, Any] = {trait: getattr(sheet, trait, None) or None for trait in _TRAITS}
            writer.write(requests.Join(name, **wanted, **traits, note=note))
            self.joined.append(name)
            self.guessed += [name] * (sheet is None and not self._record.actors[who].form)
            return writer.joined_values(who)
        if "hp" in news and sheet and (known := writer.sheet(who)):
            at_this_level = replace(sheet, dice=size.dice, max_hp=size.max_hp)
            news["hp"] = without_bonuses_in_effects(at_this_level, known, self._writer.rules).max_hp
        held = {"hp": current.sheet_max_hp, "hd": current.dice, "con": current.con}
        if not (changes := {field: value for field, value in news.items() if value != held[field]}):
            return current
        # A new Constitution alone would move the maximum.
        changes.setdefault("hp", current.sheet_max_hp)
        writer.write(requests.Sheet(name, **changes, note=note))
        return writer.joined_values(who)
