"""What a game's last saved sheet holds beside HP and hit dice: classes, slots, uses, effects, ailments and death."""

from dataclasses import replace as with_fields

from msgspec.structs import replace

from ledger.name_matching import caseless, name_from
from projections import requests
from projections.import_origins import message_digest
from projections.imports.identity.imported_messages import ImportedMessages
from projections.imports.known_sheets import KnownSheet
from projections.imports.messages import translated
from projections.imports.sheet_import import conditions_lacking, death_requests, sheet_change
from projections.imports.sheet_requests import fitted_to_rules, uses_left, without_bonuses_in_effects
from projections.imports.sheets import SheetReading
from projections.imports.vtt.entry_writer import EntryWriter


class LastSheet:
    """Brings one of the party in line with their sheet, by the requests that a sheet alone would come to.

    A part is recorded only if it has changed since the last import, so that the GM's own changes stand. Make it before
    the import writes anything, since changed values are stored with the next entry. `key` is their id in the game.
    """

    def __init__(
        self, writer: EntryWriter, imported: ImportedMessages, who: str, key: str, sheet: SheetReading
    ) -> None:
        self._writer, self._imported, self._who, self._key = writer, imported, who, key
        self._sheet = sheet = fitted_to_rules(sheet, writer.rules)
        self._was_away = bool((current := writer.values(who)) and current.is_away)
        self._was_drained = imported.last_value("drain", key) not in (None, message_digest(0))
        traits = [sheet.trance, sheet.needs_no, sheet.resist, sheet.immune, sheet.vulnerable]
        counts = [sheet.slots.total, sheet.slots.pact, [(each.name, each.uses) for each in sheet.abilities]]
        parts = {
            "features": [sheet.classes, sheet.hp_per_level, sheet.hp_per_class_level, traits, counts],
            "drain": sheet.drain,
            # Most effects cannot begin at 0 HP, and get their turn later.
            "conditions": [[each.name for each in sheet.effects], sheet.afflictions, bool(sheet.hp)],
            "uses": uses_left(sheet),
            "life": [sheet.death_successes, sheet.death_failures, sheet.stable, sheet.dead],
        }
        self.changed_parts = {part for part, value in parts.items() if imported.update_value(value, part, key)}

    def record(self, *, has_played: bool) -> None:
        """Records the parts of the sheet that have changed.

        With `has_played`, they have just been given the sheet's HP, and the log's rests may have restored uses.
        """
        if "features" in self.changed_parts:
            self._record_features()
        before = self._writer.joined_values(self._who)
        if before.life == "dead":
            return
        # Nothing can begin for someone who is away, so it waits for their return.
        due = {"drain", "conditions"} if self._was_away and has_played else self.changed_parts
        due = set() if before.is_away else due
        if "drain" in due and (self._sheet.drain or self._was_drained):
            self._record_drain()
        if "conditions" in due:
            self._record_conditions()
        values = self._other_uses() if has_played or "uses" in self.changed_parts else {}
        after, hp = self._writer.joined_values(self._who), self._sheet.hp + self._sheet.hp_over
        # The sheet's HP already hold what an effect has just added.
        if has_played and after.max_hp != before.max_hp and hp != after.hp and "hp" not in self._sheet.assumed:
            values["hp"] = hp
        if values:
            self._write(requests.Set(self._writer.names[self._who], dict(values)))
        if not before.is_away and (has_played or "life" in self.changed_parts):
            self._record_death_saves()

    def _record_features(self) -> None:
        known = self._known()
        # These three follow the log.
        sized = with_fields(self._sheet, dice=known.dice, con=known.con, max_hp=known.max_hp, assumed=frozenset())
        # The ledger's maximum is without the effects' bonuses already.
        sized = with_fields(without_bonuses_in_effects(sized, known, self._writer.rules), max_hp=known.max_hp)
        if change := sheet_change(known, sized, self._writer.rules):
            self._write(change)

    def _record_drain(self) -> None:
        known = self._known()
        if (more := self._sheet.drain - known.drain) > 0:
            self._write(requests.Afflict(known.name, "drain", more, lasting=True))
        elif more:
            self._write(requests.Cure(known.name, "drain", -more))

    def _record_conditions(self) -> None:
        """Ends those that have left the sheet, if an earlier import found them there, and begins the new."""
        known = self._known()
        listed = {("effect", caseless(name_from(each.name))) for each in self._sheet.effects}
        listed |= {("affliction", kind) for kind, _what in self._sheet.afflictions}
        endings: dict[tuple[str, str], requests.Request] = {}
        endings |= {("effect", caseless(name)): requests.End(known.name, name) for name in sorted(known.effects)}
        endings |= {("affliction", kind): requests.Cure(known.name, kind) for kind in sorted(known.ailments)}
        for condition, ending in endings.items():
            if condition not in listed and self._imported.last_value(*condition, self._key) == message_digest(True):
                self._imported.update_value(False, *condition, self._key)
                self._write(ending)
        for condition in sorted(listed):
            self._imported.update_value(True, *condition, self._key)
        for request in conditions_lacking(known, self._sheet):
            self._write(request)

    def _other_uses(self) -> dict[str, int]:
        held = self._known().left
        return {name: left for name, left in uses_left(self._sheet).items() if held.get(caseless(name), left) != left}

    def _record_death_saves(self) -> None:
        if self._writer.joined_values(self._who).life != "dying":
            return
        sheet, known = self._sheet, self._known()
        if sheet.dead or sheet.stable or (sheet.death_successes, sheet.death_failures) != known.death_saves:
            for request in death_requests(known.name, sheet):
                self._write(request)

    def _known(self) -> KnownSheet:
        known = self._writer.sheet(self._who)
        assert known, "A sheet is recorded only for someone who has joined."
        return known

    def _write(self, request: requests.Request) -> None:
        self._writer.write(replace(request, note=request.note or translated("by the sheet as last saved")))
