"""Imports a game from an online table: finds what is new in it, and lays that out in game time."""

import time
from collections.abc import Callable, Sequence

from ledger.errors import BadInput
from projections import requests
from projections.imports.identity.imported_messages import ImportedMessages, MessageEntry
from projections.imports.known_sheets import sheets_by_name
from projections.imports.vtt.entry_writer import EntryWriter
from projections.imports.vtt.game_files import cut_short
from projections.imports.vtt.game_import_result import FollowMode, ImportedGame
from projections.imports.vtt.game_record import (
    GameRecord,
    Happening,
    HitDie,
    Rested,
    UnreadRest,
    is_rest_for_all,
)
from projections.imports.vtt.game_time import GameClock, has_running_clock
from projections.imports.vtt.happening_recorder import HappeningRecorder
from projections.imports.vtt.party_detection import party_in
from projections.imports.vtt.party_sheets import PartySheets
from projections.imports.vtt.rest_recorder import RestRecorder
from projections.imports.vtt.sessions_and_rests import (
    DICE_SECONDS,
    GameStep,
    PartyRest,
    PlaySession,
    happenings_of,
    steps_of,
)
from projections.recording.transaction import Transaction


def record_game(
    transaction: Transaction,
    record: GameRecord,
    party: Sequence[str],
    by: str,
    following: FollowMode | None,
    done: Callable[[int], object],
) -> ImportedGame:
    """Records what is new in a game, for its player characters or for the `party` that is named."""
    if record.cut_short and not following:
        raise cut_short(record.cut_short)
    imported = ImportedMessages(transaction.writer, is_live=bool(following and following.continues))
    known = {name: sheet.name for name, sheet in sheets_by_name(transaction.history()).items()}
    names = party_in(record, party, known, imported)
    rests_the_campaign = known and any(not each.who for each in record.happenings)
    if not (names or rests_the_campaign or following):
        raise BadInput(
            "no_party_found",
            "No player character does anything in the chat of {path}. If some do, name them with {field.party}.",
            path=record.path,
        )
    return _GameImport(transaction, record, names, imported, by, following).run(done)


class _GameImport:
    """Goes through the steps of one game, finds a game time for each, and records those that are new."""

    def __init__(
        self,
        transaction: Transaction,
        record: GameRecord,
        names: dict[str, str],
        imported: ImportedMessages,
        by: str,
        following: FollowMode | None,
    ) -> None:
        self._transaction, self._imported, self._following = transaction, imported, following
        play = steps_of(record.happenings, names)
        self._steps = play.steps
        self._result = ImportedGame(record, names, has_running_clock(play.steps))
        self._writer = EntryWriter(transaction, imported, names, by)
        self._sheets = PartySheets(self._writer, imported, record, play.lives)
        self._earlier_members = dict.fromkeys(sheet.name for sheet in sheets_by_name(transaction.history()).values())
        self._happenings = HappeningRecorder(self._writer, self._sheets, self._result)
        self._rests = RestRecorder(self._writer, self._sheets, self._result, self._earlier_members)

    def run(self, done: Callable[[int], object]) -> ImportedGame:
        result, writer, now = self._result, self._writer, self._transaction.info.now
        waiting = self._take_waiting_dice()
        self._drop_passed_over()
        entries = [self._entry_of(step) for step in self._steps]
        known = {index: entry.minute for index, entry in enumerate(entries) if entry}
        last_known = max(known, default=-1)
        for index, step in enumerate(self._steps):
            if isinstance(step, PartyRest) and step.for_all:
                self._settle_rest_for_all(step, is_past=index < last_known)
        old = [each for step in self._steps for each in happenings_of(step) if not self._writer.is_new(each)]
        result.known, result.unread_rests = len(old), self._unread_rests(old)
        active = {each.who for step in self._steps for each in happenings_of(step) if self._writer.is_new(each)}
        has_sheets = not (self._following and result.record.sheets_lag)
        closing = self._sheets.with_sheets_to_apply(active, waiting) if has_sheets else []

        clock = GameClock(next(iter(known.values()), now), runs=result.has_clock)
        for index, (step, entry) in enumerate(zip(self._steps, entries, strict=True)):
            if index == last_known + 1:
                # The GM may have played on since, or undone or shortened a rest.
                clock.now = self._transaction.seen().now() if result.added else now
            reached = clock.now
            length = self._rests.length_of(step) if isinstance(step, PartyRest) else 0
            start = step if isinstance(step, Happening) else step.start
            planned = clock.rest(step, length) if isinstance(step, PartyRest) else clock.reach(start)
            if entry is None and index < last_known:
                # There is no room to lay anything out among what has been imported already.
                planned = clock.now = reached
            elif entry:
                planned, clock.now, length = entry.minute, entry.minute + entry.length, entry.length or length
            writer.move_to(planned, start, is_estimate=clock.is_estimate)
            if isinstance(step, PartyRest):
                self._rests.record(step, length)
            elif isinstance(step, PlaySession):
                if entry is None and index > last_known:
                    self._start_session(step)
            elif entry is None:
                self._happenings.record(step)
            done(result.record.messages * index // len(self._steps))
        writer.move_to(self._transaction.info.now, None, is_estimate=True)
        for who in closing:
            self._sheets.apply_last_sheet(who)
        result.joined, result.guessed = self._sheets.joined, self._sheets.guessed
        return result

    def _take_waiting_dice(self) -> set[str]:
        """Holds back the hit dice that have only just been rolled.

        Foundry writes a short rest after its dice, so those just rolled may still get one. Returns who rolled.
        """
        fresh = time.time() - DICE_SECONDS if self._following and not self._result.record.sheets_lag else None
        moved_on: set[str] = set()
        waiting: list[Happening] = []
        for step in reversed(self._steps) if fresh else ():
            if (
                isinstance(step, HitDie)
                and step.who not in moved_on
                and step.tick > (fresh or 0)
                and self._writer.is_new(step)
            ):
                waiting.append(step)
            else:
                moved_on.update(each.who for each in happenings_of(step))
        held = set(map(id, waiting))
        self._steps = [step for step in self._steps if id(step) not in held]
        self._result.waiting = len(waiting)
        return {die.who for die in waiting}

    def _drop_passed_over(self) -> None:
        """Drops the steps that an older release could not read.

        What an older release missed is in the ledger as a gap already, and adding it would count it twice.
        """
        entries = [self._entry_of(step) for step in self._steps]
        old = [index for index, entry in enumerate(entries) if entry and entry.origin.is_by_first_reader]
        members = {who for who, name in self._writer.names.items() if name in self._earlier_members}
        members &= {each.who for index in old for each in happenings_of(self._steps[index])}
        for index in reversed(range(max(old, default=0))):
            step = self._steps[index]
            own = [each for each in happenings_of(step) if not (isinstance(each, HitDie) or is_rest_for_all(each))]
            is_missing = entries[index] is None and not self._imported.was_taken_back(each.id for each in own)
            if is_missing and own and all(each.who in members for each in own):
                del self._steps[index]
                self._result.passed_over += len(own)

    def _settle_rest_for_all(self, rest: PartyRest, *, is_past: bool) -> None:
        """Decides who still has to take a rest of the whole party.

        One that an earlier import has dealt with is added only for newcomers, and for nobody if it was undone.
        """
        copies = [each for each in happenings_of(rest) if is_rest_for_all(each)]
        entry = self._imported.entry_of(each.id for each in [*rest.for_all, *copies])
        if not (entry or is_past):
            return
        rest.for_all = []
        for who, own in rest.own.items():
            if (entry and entry.undone) or self._writer.names[who] in self._earlier_members:
                own[:] = [each for each in own if not (is_rest_for_all(each) and self._writer.is_new(each))]

    def _unread_rests(self, known: list[Happening]) -> list[UnreadRest]:
        """The party's unreadable rests. While a game is followed, those before what is known are not reported again."""
        continues = self._following and self._following.continues
        since = max((each.tick for each in known), default=0) if continues else 0
        unread = self._result.record.unread_rests
        return [each for each in unread if each.tick > since and (not each.who or each.who in self._writer.names)]

    def _entry_of(self, step: GameStep) -> MessageEntry | None:
        if isinstance(step, PlaySession):
            return self._imported.entry_of([step.id])
        own = [each for each in happenings_of(step) if isinstance(each, Rested) or not isinstance(step, PartyRest)]
        own += step.for_all if isinstance(step, PartyRest) else []
        return self._imported.entry_of(key for each in own for key in [each.id, *each.other_ids])

    def _start_session(self, evening: PlaySession) -> None:
        real = evening.start.real
        self._writer.write(
            requests.Session(time.strftime("%Y-%m-%d", time.localtime(real)) if real else ""), evening.id
        )
        self._result.sessions += 1
        for who in evening.leaving:
            self._sheets.dismiss(who)
