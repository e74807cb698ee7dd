"""Records a game's hits, heals and rolls, with an entry for each gap between the ledger's HP and the log's."""

from projections import requests
from projections.engine.damage_types import STANDARD_TYPES
from projections.imports.messages import translated
from projections.imports.vtt.entry_writer import EntryWriter
from projections.imports.vtt.game_import_result import ImportedGame
from projections.imports.vtt.game_record import (
    DeathRoll,
    Happening,
    Healing,
    Hit,
    HitDie,
    Rested,
    TempGrant,
)
from projections.imports.vtt.ledger_values import LedgerValues
from projections.imports.vtt.level_inference import hp_before, is_the_rise
from projections.imports.vtt.party_sheets import PartySheets


class HappeningRecorder:
    """Records one happening at a time at the writer's current minute, and counts it in `result`."""

    def __init__(self, writer: EntryWriter, sheets: PartySheets, result: ImportedGame) -> None:
        self._writer, self._sheets, self._result = writer, sheets, result

    def record(self, happening: Happening) -> None:
        """Writes the entry for a happening, between those that bring the ledger to the log's figures."""
        writer, name = self._writer, self._writer.names[happening.who]
        earlier = writer.values(happening.who)
        current = self._sheets.prepare_for(happening)
        self._result.added.append(happening)
        if earlier and earlier.hp == happening.before and is_the_rise(happening, current.hp):
            writer.write_for(requests.Note(translated("{name} has a new maximum of HP.").format(name=name)), happening)
            return
        current = self.agree_before(happening, current)
        if isinstance(happening, Hit):
            if happening.past_temp and current.temp_hp:
                writer.write(requests.Temp(name, 0, replace=True, note=translated("used up or gone by the next hit")))
            # The log does not say how much of a mixed hit was of each type.
            types = happening.types
            kind = types[0] if len(types) == 1 and types[0] in STANDARD_TYPES else ""
            hit = requests.Damage(
                name, happening.amount, type=kind, source=happening.source or None, crit=happening.crit, final=True
            )
            writer.write_for(hit, happening, note="" if kind else ", ".join(types))
        elif isinstance(happening, Healing) and current.life == "dead":
            writer.write_for(requests.Revive(name, happening.amount), happening, note=happening.source)
        elif isinstance(happening, Healing):
            writer.write_for(requests.Heal(name, happening.amount, source=happening.source or None), happening)
        elif isinstance(happening, TempGrant):
            writer.write_for(requests.Temp(name, happening.amount, replace=happening.temp_after is not None), happening)
        elif isinstance(happening, DeathRoll):
            writer.write_for(requests.DeathSave(name, happening.roll, bonus=happening.bonus or None), happening)
        elif isinstance(happening, HitDie):
            self._sheets.give_dice(happening.who, [happening])
            dice = ((happening.faces, happening.roll),)
            writer.write_for(requests.Spend(name, dice, no_rest=True, bonus=happening.modifier or None), happening)
        if isinstance(happening, Hit | Healing) and (happening.temp_after or 0) > (happening.temp_before or 0):
            writer.write(requests.Temp(name, happening.temp_after or 0, replace=True))
        self.agree_after(happening)
        if self._result.record.actors[happening.who].form and happening.after == 0:
            self._sheets.dismiss(happening.who)

    def agree_before(self, happening: Happening, current: LedgerValues) -> LedgerValues:
        """Gives the character the HP that the log says they had before this. Returns their values then."""
        who, is_down = happening.who, current.life != "up"
        is_save = isinstance(happening, DeathRoll)
        hp, note = hp_before(happening, current.hp, current.max_hp), ""
        if happening.before is None and not (is_save or happening.full_before) and hp != current.hp:
            note = translated("The log does not give the figure; the next hit needs at least this.")
        elif is_down and isinstance(happening, Rested) and happening.long and happening.hp is not None:
            hp = hp or max(current.max_hp - happening.hp, 0)
        has_got_up = happening.was_up and (current.life != "dying" or current.has_death_saves or not is_save)
        plays_on = current.life == "dead" and isinstance(happening, Rested | HitDie | TempGrant)
        if (
            is_down
            and not hp
            and happening.before is None
            and not isinstance(happening, Healing)
            and (has_got_up or plays_on)
        ):
            self._writer.observe(
                who, {"hp": 1}, translated("The log shows them up again, and does not say with how many HP.")
            )
            if not is_save:
                return self._writer.joined_values(who)
            current = self._writer.joined_values(who)
        values = {"hp": hp} if hp != current.hp else {}
        if happening.temp_before is not None and happening.temp_before != current.temp_hp:
            values["temp_hp"] = happening.temp_before
        if not values:
            return current
        if self._result.record.actors[who].form and current.life != "dead":
            self._writer.write(
                requests.Set(self._writer.names[who], dict(values), note=translated("takes this form anew"))
            )
        elif self._sheets.has_just_joined(who):
            self._writer.write(
                requests.Set(self._writer.names[who], dict(values), note=translated("as the log first shows them"))
            )
        else:
            self._writer.observe(who, values, note)
        return self._writer.joined_values(who)

    def agree_after(self, happening: Happening) -> None:
        """Gives the character the HP that the log says this left them with."""
        if happening.after is not None or happening.full:
            current = self._writer.joined_values(happening.who)
            hp = current.max_hp if happening.after is None else happening.after
            if hp != current.hp:
                self._writer.observe(happening.who, {"hp": hp})
