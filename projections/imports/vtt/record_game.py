"""A game's record into a campaign: what is new in it, and an entry for each gap between the ledger and the log."""

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from cli.language import _
from ledger.errors import BadInput
from projections import requests
from projections.engine.damage_types import STANDARD_TYPES
from projections.imports.vtt.earlier_imports import PREFIX, Memory, is_by_first_reader
from projections.imports.vtt.entry_writer import Scribe
from projections.imports.vtt.game_files import cut_short
from projections.imports.vtt.game_record import (
    DeathRoll,
    GameRecord,
    Happening,
    Healing,
    Hit,
    HitDie,
    Rested,
    TempGrant,
    UnreadRest,
)
from projections.imports.vtt.game_time import Clock, has_running_clock
from projections.imports.vtt.level_inference import hp_before, is_the_rise
from projections.imports.vtt.party_detection import party_in
from projections.imports.vtt.party_sheets import Members
from projections.imports.vtt.sessions_and_rests import (
    DICE_SECONDS,
    Evening,
    PartyRest,
    Step,
    copy_for,
    happenings_of,
    play_of,
)
from projections.queries.audit_fixes import AS_PLAYED
from projections.recording.importer_lookups import Marked, Standing
from projections.recording.transaction import Transaction


class Following(NamedTuple):
    """For a game that is running. Every pass but the first `continues`."""

    continues: bool = False


class ImportedGame(Struct):
    """`added` and `known` count happenings. `waiting` are hit dice whose rest has yet to be written.

    `passed_over` are hits and rests that an older release could not read, and whose place has been imported since.
    """

    record: GameRecord
    party: dict[str, str]
    has_clock: bool
    added: list[Happening] = []
    known: int = 0
    unread_rests: list[UnreadRest] = []
    waiting: int = 0
    passed_over: int = 0
    sessions: int = 0
    joined: list[str] = []
    guessed: list[str] = []
    # Of the long rests with figures: how many were compared, and how many restore what the log says.
    nights: int = 0
    nights_agreeing_on_hp: int = 0
    nights_agreeing_on_dice: int = 0


def record_game(
    transaction: Transaction,
    record: GameRecord,
    party: Sequence[str],
    by: str,
    following: Following | None,
    done: Callable[[int], object],
) -> ImportedGame:
    if record.cut_short and not following:
        raise cut_short(record.cut_short)
    memory = Memory(transaction.marked(PREFIX), is_live=bool(following and following.continues))
    known = {name: sheet.name for name, sheet in transaction.sheets().items()}
    names = party_in(record, party, known, memory)
    rests_the_campaign = known and any(not each.who for each in record.happenings)
    if not (names or rests_the_campaign or following):
        raise BadInput(
            "no_party_found",
            "No player character does anything in the chat of {path}. If some do, name them with {field.party}.",
            path=record.path,
        )
    return _Import(transaction, record, names, memory, by, following).run(done)


def _is_for_all(happening: Happening) -> bool:
    return isinstance(happening, Rested) and happening.for_all


def _is_gone(standing: Standing) -> bool:
    return standing.is_away or standing.life == "dead"


class _Import:
    def __init__(
        self,
        transaction: Transaction,
        record: GameRecord,
        names: dict[str, str],
        memory: Memory,
        by: str,
        following: Following | None,
    ) -> None:
        self._transaction, self._memory, self._following = transaction, memory, following
        play = play_of(record.happenings, names)
        self._steps = play.steps
        self._result = ImportedGame(record, names, has_running_clock(play.steps))
        self._scribe = Scribe(transaction, memory, names, by)
        self._members = Members(self._scribe, memory, record, play.lives)
        self._rules = transaction.info.rules
        self._earlier_members = dict.fromkeys(sheet.name for sheet in transaction.sheets().values())

    def run(self, done: Callable[[int], object]) -> ImportedGame:
        result, scribe, now = self._result, self._scribe, self._transaction.info.now
        waiting = self._take_waiting_dice()
        self._drop_passed_over()
        entries = [self._entry_of(step) for step in self._steps]
        known = {index: entry.minute for index, entry in enumerate(entries) if entry}
        last_known = max(known, default=-1)
        for index, step in enumerate(self._steps):
            if isinstance(step, PartyRest) and step.for_all:
                self._settle_rest_for_all(step, is_past=index < last_known)
        old = [each for step in self._steps for each in happenings_of(step) if not self._is_new(each)]
        result.known, result.unread_rests = len(old), self._unread_rests(old)
        active = {each.who for step in self._steps for each in happenings_of(step) if self._is_new(each)}
        has_sheets = not (self._following and result.record.sheets_lag)
        closing = self._members.to_close(active, waiting) if has_sheets else []

        clock = Clock(next(iter(known.values()), now), runs=result.has_clock)
        for index, (step, entry) in enumerate(zip(self._steps, entries, strict=True)):
            if index == last_known + 1:
                # The GM may have played on since, or undone or shortened a rest.
                clock.now = self._transaction.seen().now() if result.added else now
            reached = clock.now
            length = self._length(step) if isinstance(step, PartyRest) else 0
            start = step if isinstance(step, Happening) else step.start
            planned = clock.rest(step, length) if isinstance(step, PartyRest) else clock.reach(start)
            if entry is None and index < last_known:
                # There is no room to lay anything out among what has been imported already.
                planned = clock.now = reached
            elif entry:
                planned, clock.now, length = entry.minute, entry.minute + entry.length, entry.length or length
            scribe.move_to(planned, start, is_estimate=clock.is_estimate)
            if isinstance(step, PartyRest):
                self._rest(step, length)
            elif isinstance(step, Evening):
                if entry is None and index > last_known:
                    self._evening(step)
            elif entry is None:
                self._happening(step)
            done(result.record.messages * index // len(self._steps))
        scribe.move_to(self._transaction.info.now, None, is_estimate=True)
        for who in closing:
            self._members.close(who)
        result.joined, result.guessed = self._members.joined, self._members.guessed
        return result

    def _take_waiting_dice(self) -> set[str]:
        """Foundry writes a short rest after its dice, so those just rolled may still get one. Returns who rolled."""
        fresh = time.time() - DICE_SECONDS if self._following and not self._result.record.sheets_lag else None
        moved_on: set[str] = set()
        waiting: list[Happening] = []
        for step in reversed(self._steps) if fresh else ():
            if (
                isinstance(step, HitDie)
                and step.who not in moved_on
                and step.tick > (fresh or 0)
                and self._is_new(step)
            ):
                waiting.append(step)
            else:
                moved_on.update(each.who for each in happenings_of(step))
        held = set(map(id, waiting))
        self._steps = [step for step in self._steps if id(step) not in held]
        self._result.waiting = len(waiting)
        return {die.who for die in waiting}

    def _drop_passed_over(self) -> None:
        """What an older release missed is in the ledger as a gap already, and adding it would count it twice."""
        entries = [self._entry_of(step) for step in self._steps]
        old = [index for index, entry in enumerate(entries) if entry and is_by_first_reader(entry)]
        members = {who for who, name in self._scribe.names.items() if name in self._earlier_members}
        members &= {each.who for index in old for each in happenings_of(self._steps[index])}
        for index in reversed(range(max(old, default=0))):
            step = self._steps[index]
            own = [each for each in happenings_of(step) if not (isinstance(each, HitDie) or _is_for_all(each))]
            is_missing = entries[index] is None and not self._memory.was_taken_back(each.id for each in own)
            if is_missing and own and all(each.who in members for each in own):
                del self._steps[index]
                self._result.passed_over += len(own)

    def _settle_rest_for_all(self, rest: PartyRest, *, is_past: bool) -> None:
        """One that an earlier import has dealt with is added only for newcomers, and for nobody if it was undone."""
        copies = [each for each in happenings_of(rest) if _is_for_all(each)]
        entry = self._memory.entry_of(each.id for each in [*rest.for_all, *copies])
        if not (entry or is_past):
            return
        rest.for_all = []
        for who, own in rest.own.items():
            if (entry and entry.undone) or self._scribe.names[who] in self._earlier_members:
                own[:] = [each for each in own if not (_is_for_all(each) and self._is_new(each))]

    def _unread_rests(self, known: list[Happening]) -> list[UnreadRest]:
        """The party's. While a game is followed, those before what is known have been reported already."""
        continues = self._following and self._following.continues
        since = max((each.tick for each in known), default=0) if continues else 0
        unread = self._result.record.unread_rests
        return [each for each in unread if each.tick > since and (not each.who or each.who in self._scribe.names)]

    def _is_new(self, happening: Happening) -> bool:
        return self._memory.entry_of([happening.id, *happening.other_ids]) is None

    def _entry_of(self, step: Step) -> Marked | None:
        if isinstance(step, Evening):
            return self._memory.entry_of([step.id])
        own = [each for each in happenings_of(step) if isinstance(each, Rested) or not isinstance(step, PartyRest)]
        own += step.for_all if isinstance(step, PartyRest) else []
        return self._memory.entry_of(key for each in own for key in [each.id, *each.other_ids])

    def _kind(self, rest: PartyRest) -> str:
        named = "long" if rest.start.long else "short"
        by_length = sorted(self._rules.rests, key=lambda name: self._rules.rests[name].minutes)
        return named if named in by_length else self._rules.downtime if rest.start.long else by_length[0]

    def _length(self, rest: PartyRest) -> int:
        return self._rules.rests[self._kind(rest)].minutes

    def _evening(self, evening: Evening) -> None:
        real = evening.start.real
        self._scribe.write(
            requests.Session(time.strftime("%Y-%m-%d", time.localtime(real)) if real else ""), evening.id
        )
        self._result.sessions += 1
        for who in evening.leaving:
            self._members.dismiss(who)

    def _happening(self, happening: Happening) -> None:
        scribe, name = self._scribe, self._scribe.names[happening.who]
        earlier = scribe.standing(happening.who)
        standing = self._members.ready(happening)
        self._result.added.append(happening)
        if earlier and earlier.hp == happening.before and is_the_rise(happening, standing.hp):
            scribe.tell(requests.Note(_("{name} has a new maximum of HP.").format(name=name)), happening)
            return
        standing = self._agree_before(happening, standing)
        if isinstance(happening, Hit):
            if happening.past_temp and standing.temp_hp:
                scribe.write(requests.Temp(name, 0, replace=True, note=_("used up or gone by the next hit")))
            # The log does not say how much of a mixed hit was of each type.
            types = happening.types
            kind = types[0] if len(types) == 1 and types[0] in STANDARD_TYPES else ""
            hit = requests.Damage(
                name, happening.amount, type=kind, source=happening.source or None, crit=happening.crit, final=True
            )
            scribe.tell(hit, happening, note="" if kind else ", ".join(types))
        elif isinstance(happening, Healing) and standing.life == "dead":
            scribe.tell(requests.Revive(name, happening.amount), happening, note=happening.source)
        elif isinstance(happening, Healing):
            scribe.tell(requests.Heal(name, happening.amount, source=happening.source or None), happening)
        elif isinstance(happening, TempGrant):
            scribe.tell(requests.Temp(name, happening.amount, replace=happening.temp_after is not None), happening)
        elif isinstance(happening, DeathRoll):
            scribe.tell(requests.DeathSave(name, happening.roll, bonus=happening.bonus or None), happening)
        elif isinstance(happening, HitDie):
            self._members.give_dice(happening.who, [happening])
            dice = ((happening.faces, happening.roll),)
            scribe.tell(requests.Spend(name, dice, no_rest=True, bonus=happening.modifier or None), happening)
        if isinstance(happening, Hit | Healing) and (happening.temp_after or 0) > (happening.temp_before or 0):
            scribe.write(requests.Temp(name, happening.temp_after or 0, replace=True))
        self._agree_after(happening)
        if self._result.record.actors[happening.who].form and happening.after == 0:
            self._members.dismiss(happening.who)

    def _agree_before(self, happening: Happening, standing: Standing) -> Standing:
        who, is_down = happening.who, standing.life != "up"
        is_save = isinstance(happening, DeathRoll)
        hp, note = hp_before(happening, standing.hp, standing.max_hp), ""
        if happening.before is None and not (is_save or happening.full_before) and hp != standing.hp:
            note = _("The log does not give the figure; the next hit needs at least this.")
        elif is_down and isinstance(happening, Rested) and happening.long and happening.hp is not None:
            hp = hp or max(standing.max_hp - happening.hp, 0)
        has_got_up = happening.was_up and (standing.life != "dying" or standing.has_death_saves or not is_save)
        plays_on = standing.life == "dead" and isinstance(happening, Rested | HitDie | TempGrant)
        if (
            is_down
            and not hp
            and happening.before is None
            and not isinstance(happening, Healing)
            and (has_got_up or plays_on)
        ):
            self._scribe.observe(who, {"hp": 1}, _("The log shows them up again, and does not say with how many HP."))
            if not is_save:
                return self._scribe.present(who)
            standing = self._scribe.present(who)
        values = {"hp": hp} if hp != standing.hp else {}
        if happening.temp_before is not None and happening.temp_before != standing.temp_hp:
            values["temp_hp"] = happening.temp_before
        if not values:
            return standing
        if self._result.record.actors[who].form and standing.life != "dead":
            self._scribe.write(requests.Set(self._scribe.names[who], dict(values), note=_("takes this form anew")))
        elif self._members.has_just_joined(who):
            self._scribe.write(
                requests.Set(self._scribe.names[who], dict(values), note=_("as the log first shows them"))
            )
        else:
            self._scribe.observe(who, values, note)
        return self._scribe.present(who)

    def _agree_after(self, happening: Happening) -> None:
        if happening.after is not None or happening.full:
            standing = self._scribe.present(happening.who)
            hp = standing.max_hp if happening.after is None else happening.after
            if hp != standing.hp:
                self._scribe.observe(happening.who, {"hp": hp})

    def _rest(self, rest: PartyRest, length: int) -> None:
        scribe, start = self._scribe, self._scribe.minute
        new = {who: fresh for who, own in rest.own.items() if (fresh := list(filter(self._is_new, own)))}
        resting: dict[str, Standing] = {}
        for who, own in new.items():
            is_new = all(self._is_new(each) for each in rest.own[who] if isinstance(each, Rested))
            if is_new and any(isinstance(each, Rested) for each in own) and not self._misses(who, own):
                scribe.move_to(start, own[0], is_estimate=True)
                resting[who] = self._agree_before(own[0], self._members.ready(own[-1]))
                self._members.give_dice(who, own)
            self._result.added += own if who in resting else [each for each in own if isinstance(each, HitDie)]
        takers = [(scribe.names[who], each, new[who]) for who, each in resting.items()]
        takers += self._unnamed_takers(rest)
        # Both tools let someone rest at 0 HP, as the rules may not.
        needs_hp = self._rules.rests[self._kind(rest)].needs_hp
        for_all = rest.for_all
        for force in (None, AS_PLAYED):
            if group := [(name, own) for name, each, own in takers if bool(force) == (needs_hp and not each.hp)]:
                messages = [each for _name, own in group for each in own if isinstance(each, Rested)]
                named = tuple(dict.fromkeys(name for name, _own in group))
                request = requests.Rest(self._kind(rest), named, length, force=force)
                scribe.move_to(start, messages[0], is_estimate=True)
                scribe.tell(request, *messages, *for_all, note=self._figures(messages))
                # A message belongs to one entry, or restoring either would seem to count it twice.
                for_all = []
        for who, own in new.items():
            scribe.move_to(start + length, own[0], is_estimate=True)
            if dice := [each for each in own if isinstance(each, HitDie)]:
                self._spend(who, dice)
            if who in resting and isinstance(own[0], Rested) and rest.start.long:
                self._compare(own[0], resting[who])
            if who in resting or dice:
                self._agree_after(dice[-1] if dice and (dice[-1].after is not None or not own[-1].full) else own[-1])

    def _misses(self, who: str, own: list[Happening]) -> bool:
        """The party's rest alone is no sign that someone who died or left is back."""
        standing = self._scribe.standing(who)
        return bool(standing and _is_gone(standing)) and all(_is_for_all(each) and not each.was_up for each in own)

    def _unnamed_takers(self, rest: PartyRest) -> list[tuple[str, Standing, list[Happening]]]:
        """Those of the campaign's party whom a rest for all includes, though the chat does not have them there."""
        named = {self._scribe.names[who] for who in rest.own}
        takers: list[tuple[str, Standing, list[Happening]]] = []
        for name in self._earlier_members if rest.for_all else ():
            standing = self._transaction.standing(name, self._scribe.minute)
            if name not in named and standing and not _is_gone(standing):
                copy = copy_for(name, rest.for_all[0])
                takers.append((name, standing, [copy]))
                self._result.added.append(copy)
        return takers

    def _spend(self, who: str, dice: list[HitDie]) -> None:
        con = (self._scribe.present(who).con - 10) // 2
        bonus = sum(die.modifier - con for die in dice)
        rolls: Any = tuple((die.faces, die.roll) for die in dice)
        self._scribe.tell(requests.Spend(self._scribe.names[who], rolls, bonus=bonus or None), *dice)

    def _figures(self, messages: list[Rested]) -> str:
        text = _("{name}: {hp} HP, {dice} hit dice")
        stated = [each for each in messages if each.hp or each.dice]
        parts = [
            text.format(name=self._scribe.names[each.who], hp=each.hp or 0, dice=each.dice or 0) for each in stated
        ]
        return _("By the log, {figures}").format(figures="; ".join(parts[:20])) if parts else ""

    def _compare(self, rested: Rested, before: Standing) -> None:
        if rested.hp is not None and rested.dice is not None:
            after, result = self._scribe.present(rested.who), self._result
            result.nights += 1
            result.nights_agreeing_on_hp += after.hp - before.hp == rested.hp
            result.nights_agreeing_on_dice += sum(after.held.values()) - sum(before.held.values()) == rested.dice
