"""Records a game's rests and the hit dice spent in them, and compares what they restore with the log's figures."""

from collections.abc import Collection
from typing import Any

from ledger.events import AS_PLAYED
from projections import requests
from projections.imports.messages import translated
from projections.imports.vtt.entry_writer import EntryWriter
from projections.imports.vtt.game_import_result import ImportedGame
from projections.imports.vtt.game_record import (
    Happening,
    HitDie,
    Rested,
    is_rest_for_all,
)
from projections.imports.vtt.happening_recorder import HappeningRecorder
from projections.imports.vtt.ledger_values import LedgerValues
from projections.imports.vtt.party_sheets import PartySheets
from projections.imports.vtt.sessions_and_rests import (
    PartyRest,
    copy_for,
)


class RestRecorder:
    """Records one rest at a time. `earlier_members` are the names that the campaign had before this import."""

    def __init__(
        self, writer: EntryWriter, sheets: PartySheets, result: ImportedGame, earlier_members: Collection[str]
    ) -> None:
        self._writer, self._sheets, self._result = writer, sheets, result
        self._earlier_members, self._rules = earlier_members, writer.rules
        self._happenings = HappeningRecorder(writer, sheets, result)

    def length_of(self, rest: PartyRest) -> int:
        """The minutes that such a rest takes under the campaign's rules."""
        return self._rules.rests[self._kind(rest)].minutes

    def record(self, rest: PartyRest, length: int) -> None:
        """Writes the rest for those whose part in it is new, and then their hit dice."""
        writer, start = self._writer, self._writer.minute
        new = {who: fresh for who, own in rest.own.items() if (fresh := list(filter(self._writer.is_new, own)))}
        resting: dict[str, LedgerValues] = {}
        for who, own in new.items():
            is_new = all(self._writer.is_new(each) for each in rest.own[who] if isinstance(each, Rested))
            if is_new and any(isinstance(each, Rested) for each in own) and not self._misses(who, own):
                writer.move_to(start, own[0], is_estimate=True)
                resting[who] = self._happenings.agree_before(own[0], self._sheets.prepare_for(own[-1]))
                self._sheets.give_dice(who, own)
            self._result.added += own if who in resting else [each for each in own if isinstance(each, HitDie)]
        takers = [(writer.names[who], each, new[who]) for who, each in resting.items()]
        takers += self._unnamed_takers(rest)
        # Both tools let someone rest at 0 HP, as the rules may not.
        needs_hp = self._rules.rests[self._kind(rest)].needs_hp
        for_all = rest.for_all
        for force in (None, AS_PLAYED):
            if group := [(name, own) for name, each, own in takers if bool(force) == (needs_hp and not each.hp)]:
                messages = [each for _name, own in group for each in own if isinstance(each, Rested)]
                named = tuple(dict.fromkeys(name for name, _own in group))
                request = requests.Rest(self._kind(rest), named, length, force=force)
                writer.move_to(start, messages[0], is_estimate=True)
                writer.write_for(request, *messages, *for_all, note=self._figures(messages))
                # A message belongs to one entry, or restoring either would seem to count it twice.
                for_all = []
        for who, own in new.items():
            writer.move_to(start + length, own[0], is_estimate=True)
            if dice := [each for each in own if isinstance(each, HitDie)]:
                self._spend(who, dice)
            if who in resting and isinstance(own[0], Rested) and rest.start.long:
                self._compare(own[0], resting[who])
            if who in resting or dice:
                self._happenings.agree_after(
                    dice[-1] if dice and (dice[-1].after is not None or not own[-1].full) else own[-1]
                )

    def _kind(self, rest: PartyRest) -> str:
        named = "long" if rest.start.long else "short"
        by_length = sorted(self._rules.rests, key=lambda name: self._rules.rests[name].minutes)
        return named if named in by_length else self._rules.downtime if rest.start.long else by_length[0]

    def _misses(self, who: str, own: list[Happening]) -> bool:
        """Whether someone stays out of this rest.

        The party's rest alone is no sign that someone who died or left is back.
        """
        current = self._writer.values(who)
        return bool(current and _is_gone(current)) and all(is_rest_for_all(each) and not each.was_up for each in own)

    def _unnamed_takers(self, rest: PartyRest) -> list[tuple[str, LedgerValues, list[Happening]]]:
        """Those of the campaign's party whom a rest for all includes, though the chat does not have them there."""
        named = {self._writer.names[who] for who in rest.own}
        takers: list[tuple[str, LedgerValues, list[Happening]]] = []
        for name in self._earlier_members if rest.for_all else ():
            current = self._writer.values_by_name(name)
            if name not in named and current and not _is_gone(current):
                copy = copy_for(name, rest.for_all[0])
                takers.append((name, current, [copy]))
                self._result.added.append(copy)
        return takers

    def _spend(self, who: str, dice: list[HitDie]) -> None:
        con = (self._writer.joined_values(who).con - 10) // 2
        bonus = sum(die.modifier - con for die in dice)
        rolls: Any = tuple((die.faces, die.roll) for die in dice)
        self._writer.write_for(requests.Spend(self._writer.names[who], rolls, bonus=bonus or None), *dice)

    def _figures(self, messages: list[Rested]) -> str:
        text = translated("{name}: {hp} HP, {dice} hit dice")
        stated = [each for each in messages if each.hp or each.dice]
        parts = [
            text.format(name=self._writer.names[each.who], hp=each.hp or 0, dice=each.dice or 0) for each in stated
        ]
        return translated("By the log, {figures}").format(figures="; ".join(parts[:20])) if parts else ""

    def _compare(self, rested: Rested, before: LedgerValues) -> None:
        if rested.hp is not None and rested.dice is not None:
            after, result = self._writer.joined_values(rested.who), self._result
            result.nights += 1
            result.nights_agreeing_on_hp += after.hp - before.hp == rested.hp
            result.nights_agreeing_on_dice += sum(after.held.values()) - sum(before.held.values()) == rested.dice


def _is_gone(current: LedgerValues) -> bool:
    return current.is_away or current.life == "dead"
