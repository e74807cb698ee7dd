"""Recording an edited part of the story as undos, moves, amendments and new entries, judged by where they end."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.errors import BadInput
from projections import requests
from projections.engine.name_lookup import one_character
from projections.outcome import Outcome, death_refusal
from projections.queries.editable_story import StoryPart, story_part
from projections.recording.acceptance_checks import check_not_stale
from projections.recording.drafts import DraftRecorder, DraftResult
from projections.recording.editing.amendments import (
    as_amendment,
    changes_nothing,
    loses_details,
    needs_new_night,
)
from projections.recording.editing.anchor_choice import ends_the_story
from projections.recording.editing.concurrent_changes import check_no_conflict
from projections.recording.editing.hit_dice import rest_above
from projections.recording.editing.line_neighbours import LineNeighbours
from projections.recording.editing.lines import EditedLine, checked_lines, naming_line
from projections.recording.editing.moves import moved_blocks, moved_entries
from projections.recording.editing.nights import camp_and_wake, is_camp_or_wake, night_request
from projections.recording.transaction import Transaction
from projections.requests import Request
from projections.snapshots.history import History

MOST_CHANGES = 1_000

Remark = Literal["stays_secret", "details_lost"]


class Change(Struct):
    """An entry as it read `before` the edit, and reads `after` it. A new one has no before, and an undone no after."""

    entry: int
    before: events.Event | None
    after: events.Event | None
    moved: bool = False
    amended: bool = False


class EditResult(Struct):
    """What an edit did, or would do. `since` are the entries that were recorded after its text was made.

    `remarks` tell, by entry, where a changed line does not do just what it seems to. `rolls` are by line.
    """

    changes: list[Change]
    draft: DraftResult
    since: range
    remarks: dict[int, Remark]
    rolls: dict[int, Outcome]
    recorded: bool = False


def record_edit(
    transaction: Transaction,
    part: StoryPart,
    lines: Sequence[EditedLine],
    by: str,
    yes: bool,
    previewed: EditResult | None,
) -> EditResult:
    """Applies an edit, unless its preview is stale or it kills someone without consent."""
    if previewed:
        check_not_stale(previewed.draft.previous_hash, transaction.head_hash)
    result = apply_edit(transaction, part, lines, by, previewed)
    if result.draft.deaths and not (yes or previewed):
        raise death_refusal(map(result.draft.info.name, result.draft.deaths))
    return result


def apply_edit(
    transaction: Transaction, part: StoryPart, lines: Sequence[EditedLine], by: str, rolled_as: EditResult | None
) -> EditResult:
    """Records an edit. It is refused only if its text is wrong, or the rules forbid a new or changed line."""
    rolls = rolled_as.rolls if rolled_as else {}
    return _Editor(DraftRecorder(transaction), part, checked_lines(part, lines), by, rolls).run()


class _Editor:
    """Deletes, then moves, then goes down the lines, so that each new or changed one meets its final past."""

    def __init__(
        self, recorder: DraftRecorder, part: StoryPart, lines: list[EditedLine], by: str, rolls: dict[int, Outcome]
    ) -> None:
        self._recorder, self._part, self._lines, self._by, self._earlier_rolls = recorder, part, lines, by, rolls
        history = recorder.history()
        self._neighbours = LineNeighbours(history, part, lines)
        self._since = range(part.known_at + 1, history.timeline.last + 1)
        self._was = {line.entry: line for line in part.lines}
        self._kept = [line.entry for line in lines if line.entry]
        # A camp and its wake cannot part, so lines move past them, and not they past the lines.
        self._fixed = {1, *(line.entry for line in part.lines if is_camp_or_wake(line.event))}
        self._moved = moved_entries(*self._orders(self._was, self._kept), self._fixed)
        check_no_conflict(history, part, lines, self._moved)
        self._standing = {item.number: item for item in self._neighbours.standing(self._was)}
        self._retyped: dict[int, tuple[EditedLine, Request, Outcome]] = {}
        self._relocated: set[int] = set()
        self._remarks: dict[int, Remark] = {}

    @property
    def _history(self) -> History:
        return self._neighbours.history

    def run(self) -> EditResult:
        changed = sum(line.request is not None for line in self._lines)
        if changed + len(self._moved) > MOST_CHANGES:
            raise BadInput(
                "too_many_changes", "Up to {most} lines can be changed at once. Do it in parts.", most=MOST_CHANGES
            )
        self._delete()
        self._move()
        for index, line in enumerate(self._lines):
            with naming_line(line):
                self._write(index, line)
        draft = self._recorder.result()
        for line, request, outcome in self._retyped.values():
            with naming_line(line):
                self._recorder.check(request, outcome, draft)
        self._recorder.check_names()
        rolls = {line.line: outcome for line, _, outcome in self._retyped.values()}
        return EditResult(self._changes(draft), draft, self._since, self._remarks, rolls)

    def _orders(self, old: Iterable[int], among: Iterable[int]) -> tuple[list[int], list[int]]:
        """Those `among` the kept entries that can be moved, in the `old` order and in the edited one."""
        movable = {number for number in among if not isinstance(self._was[number].event, events.Spend)}
        return [n for n in old if n in movable], [n for n in self._kept if n in movable]

    def _delete(self) -> None:
        kept = set(self._kept)
        gone = [number for number in self._standing if number not in kept]
        for line in self._lines:
            if line.entry and line.request and needs_new_night(line.request, self._was[line.entry].request):
                gone += camp_and_wake(self._history, line.entry, self._was) or ()
        gone += [night[1] for number in gone if (night := camp_and_wake(self._history, number, self._was))]
        if gone:
            self._enter(requests.Undo(tuple(dict.fromkeys(gone))))

    def _move(self) -> None:
        standing = [item.number for item in self._neighbours.standing(self._kept)]
        order = list(self._was)
        if self._reorder_nights(standing):
            order = [line.entry for line in story_part(self._history, standing).lines]
        old, new = self._orders(order, standing)
        waiting = moved_entries(old, new, self._fixed) - self._fixed
        index_of = {line.entry: index for index, line in enumerate(self._lines)}
        for block in moved_blocks(old, new, waiting):
            first = index_of[block[0]]
            below = (line.entry for line in self._lines[first:] if line.entry not in waiting)
            with naming_line(self._lines[first]):
                place = self._neighbours.placement(self._was[block[0]].request, first, below)
                self._enter(requests.Move(tuple(block) if len(block) > 1 else block[0], **place))  # type: ignore[arg-type]
            waiting.difference_update(block)
            self._relocated.update(block)

    def _reorder_nights(self, standing: list[int]) -> bool:
        """Puts the nights in camp in their edited order, each with all that is in it. Returns whether any moved."""
        old, new = self._orders(self._was, (n for n in standing if isinstance(self._was[n].event, events.Camp)))
        moved = moved_entries(old, new)
        for above, camp in zip([None, *new], new, strict=False):
            if camp in moved:
                after = above and (camp_and_wake(self._history, above, self._was) or [above])[-1]
                self._enter(requests.Move(camp, after=after, before=None if above else old[0]))
                self._relocated.add(camp)
        return bool(moved)

    def _write(self, index: int, line: EditedLine) -> None:
        if line.entry is None:
            assert line.request is not None
            self._add(index, line, line.request)
        elif line.entry in self._standing:
            was = self._was[line.entry]
            request = line.request or was.request
            if isinstance(was.event, events.Spend) and isinstance(request, requests.Spend) and not request.no_rest:
                request = replace(request, rest=request.rest or self._new_rest_of(index, line.entry, request))
            if not self._history.corrected(line.entry).undone:
                if request != was.request or line.reveal:
                    self._amend(index, line, line.entry, request)
            elif request != was.request or is_camp_or_wake(was.event):
                # It went with its rest or its camp, and now belongs to another.
                author = self._history.entry(line.entry).by
                secret = request.secret or (was.request.secret and not line.reveal)
                self._add(index, line, replace(request, by=request.by or author, secret=secret))

    def _add(self, index: int, line: EditedLine, request: Request) -> None:
        above = self._neighbours.above(index)
        if isinstance(request, requests.Spend) and not request.no_rest:
            request = replace(request, rest=request.rest or self._rest_of(index, request))
        elif request.at is not None and not isinstance(request, requests.Wake):
            request = replace(request, at=self._neighbours.time(request.at, above))
        elif not ends_the_story(
            self._history, above, any(self._neighbours.standing(each.entry for each in self._lines[index + 1 :]))
        ):
            request = replace(request, meanwhile=False, **self._neighbours.placement(request, index))
        line.entry = self._retype(line, request).entry

    def _amend(self, index: int, line: EditedLine, number: int, request: Request) -> None:
        was = self._was[number].request
        if night := camp_and_wake(self._history, number, self._was):
            number = night[1]
            if number in self._retyped:
                return
            old = {entry: self._was[entry].request for entry in night}
            edited = {each.entry: each.request for each in self._lines if each.entry and each.request}
            request, was = night_request(self._history, night, old | edited), night_request(self._history, night, old)
        retyped = as_amendment(request, was, self._history.corrected(number).event)
        if retyped.at is not None:
            retyped = replace(retyped, at=self._neighbours.time(retyped.at, self._neighbours.above(index)))
        elif was.at is not None and request.at is None:
            retyped = replace(retyped, **self._neighbours.placement(request, index))
        if was.secret and not request.secret and not line.reveal:
            self._remarks[number] = "stays_secret"
        amendment = requests.Amend(number, retyped, reveal=line.reveal, by=request.by, typed=request.typed)
        if not changes_nothing(self._history, amendment, was):
            if loses_details(self._history, number, was):
                self._remarks[number] = "details_lost"
            self._retype(line, amendment)

    def _rest_of(self, index: int, spend: requests.Spend) -> int:
        """The rest above a new line of hit dice."""
        character = one_character(spend.who, self._history.latest.state)
        rest = rest_above(character.key, self._neighbours.upwards(index)).entry
        if rest is None:
            raise BadInput(
                "spend_without_rest",
                "Hit dice are spent after a rest, and {name} has none above this line. Move it under one.",
                name=character.name,
            )
        return rest

    def _new_rest_of(self, index: int, number: int, spend: requests.Spend) -> int | None:
        """The other rest that a line of hit dice now stands under. None if the dice stay with their own."""
        event = self._was[number].event
        assert isinstance(event, events.Spend)
        old, kept = list(self._was), self._kept
        earlier = (self._was[n] for n in reversed(old[: old.index(number)]))
        before = rest_above(event.who[0], (CorrectedEntry(line.entry, line.event) for line in earlier))
        now = rest_above(event.who[0], self._neighbours.upwards(index))
        if now.entry in (event.rest, before.entry) or now.entry is None:
            return None
        has_left_its_rest = event.rest in kept and event.rest not in self._moved
        return now.entry if now.is_direct or has_left_its_rest else None

    def _retype(self, line: EditedLine, request: Request) -> Outcome:
        outcome = self._enter(request, self._earlier_rolls.get(line.line))
        number = int(request.entry) if isinstance(request, requests.Amend) else outcome.entry
        self._retyped[number] = line, request, outcome
        return outcome

    def _enter(self, request: Request, rolled_as: Outcome | None = None) -> Outcome:
        outcome = self._recorder.enter(replace(request, by=request.by or self._by), rolled_as)
        self._neighbours.history = self._recorder.history()
        return outcome

    def _changes(self, draft: DraftResult) -> list[Change]:
        """The undone entries, and then the others in their new order."""
        now = {item.number: item.event for item in self._neighbours.standing(line.entry for line in self._lines)}
        changes = [Change(number, item.event, None) for number, item in self._standing.items() if number not in now]
        for number, event in now.items():
            if number in draft.entries:
                changes.append(Change(number, None, event))
            elif number in self._relocated or number in self._retyped:
                before = self._standing[number].event
                changes.append(Change(number, before, event, number in self._relocated, number in self._retyped))
        return changes
