"""A campaign as seen on both clocks: up to a game time, and as the ledger stood after some entry."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, filterfalse
from typing import TYPE_CHECKING

import msgspec

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.entry import Entry
from ledger.errors import BadInput
from ledger.game_order import BEGINNING, CLOSING, END, Position
from ledger.replay import replayed_facts
from ledger.store.entries import damaged_entry
from ledger.store.read_model import ReadModel
from projections.campaign_info import CampaignInfo
from projections.engine.fold import Fold
from projections.engine.name_lookup import distinct_names
from projections.engine.rules.model import RuleSet, rule_set_of
from projections.engine.state import State
from projections.engine.steps_and_findings import Finding
from projections.snapshots.checkpoint_folds import CheckpointFolds
from projections.snapshots.checkpoints import Head, decoded
from projections.snapshots.secret_entries import HIDDEN, Secrets, marked_secret
from projections.snapshots.time_lookup import TimeLookup

if TYPE_CHECKING:
    from ledger.calendars.calendar import Calendar
    from projections.snapshots.outline import Outline


class History(CheckpointFolds, TimeLookup):
    """One snapshot of a campaign, which the queries work on. It holds the secrets too: `Reading` redacts their answers.

    With `players`, `latest`, `present`, `findings` and `shown` give only what the players know.
    """

    def __init__(
        self,
        model: ReadModel,
        at: str | int | Position | None = None,
        known_at: int | None = None,
        *,
        players: bool = False,
    ) -> None:
        self.model = model
        self.entries = model.entries
        self.players = players
        self.at, self.known_at = at, known_at
        if known_at is not None and not 1 <= known_at <= self.entries.head:
            raise no_such_entry(known_at, self.entries.head)
        super().__init__(model, known_at)

    def seen_at(self, minute: int) -> "History":
        return History(self.model, (minute, CLOSING), self.known_at, players=self.players)

    def entry(self, number: int) -> Entry:
        """An entry as it was recorded, secrets and all."""
        self.corrected(number)
        return next(self.entries.chained(number, number))

    @property
    def head_hash(self) -> str:
        return self.entries.head_hash if self.known_at is None else self.entry(self.known_at).hash

    def corrected(self, number: int) -> CorrectedEntry:
        item = self.timeline.corrected(number)
        if item is None:
            raise no_such_entry(number, self.timeline.last)
        return item

    def shown(self, item: CorrectedEntry) -> CorrectedEntry:
        """An entry as whoever asks may see it. A secret one is marked, and for the players it is a blank note."""
        if self.players and (item.event.secret or self.secrets.exist):
            return item._replace(event=self.secrets.shown(item.number, item.event))
        return item._replace(event=marked_secret(item.event)) if self.is_secret(item) else item

    def hides(self, number: int) -> bool:
        """Whether this entry is kept from whoever asks."""
        return self.players and self.secrets.hides_entry(number)

    def as_known(self, fold: Fold, until: Position) -> Fold:
        """The fold at that position, from which it takes whatever is kept from whoever asks."""
        if self.players and self.secrets.exist:
            from projections.snapshots.player_visible_state import remove_secrets

            remove_secrets(self, self.outline, self.secrets, fold, until)
        return fold

    def is_secret(self, item: CorrectedEntry) -> bool:
        return item.event.secret or self.secrets.hides(item.number, item.event)

    @cached_property
    def secrets(self) -> Secrets:
        return Secrets(self.timeline)

    @cached_property
    def beginning(self) -> events.New:
        event = self.corrected(1).event
        assert isinstance(event, events.New)
        return event

    @cached_property
    def calendar(self) -> "Calendar | None":
        return calendar_of(self.beginning)

    @cached_property
    def latest(self) -> Fold:
        """The state at the latest end of any entry."""
        if self.divergences and self.divergences[-1].end == END:
            fold = self.divergences[-1].fold
        else:
            fold = self._fold_of(decoded(self.checkpoints.at(END), Head).state)
        return self.as_known(fold, END)

    @cached_property
    def now(self) -> int:
        return self.latest.state.now if self.at is None else self.until[0]

    @cached_property
    def until(self) -> Position:
        if self.at is None:
            return END
        return self.at if isinstance(self.at, tuple) else self.reach(self.at)[1]

    @cached_property
    def present(self) -> Fold:
        """The state at `now`."""
        return self.latest if self.at is None else self.as_known(self.fold_to(self.until), self.until)

    @cached_property
    def info(self) -> CampaignInfo:
        return info_of(
            self.beginning, None if self.hides(1) else self.calendar, self.latest.state, self.present, self.now
        )

    @property
    def outline(self) -> "Outline":
        from projections.snapshots.outline import Outline

        return Outline(self.timeline, self.shown if self.players else None)

    def _names_and_calendar(self) -> CampaignInfo:
        """Enough to describe the episodes in an error. An error is not screened, so this holds no secret."""
        outline = self.outline
        sheets = (event for _, event in outline.visible(topics=events.topics_of(events.Sheet)))
        names = {key: each.name for each in sheets if isinstance(each, events.Sheet) and each.name for key in each.who}
        calendar = None if self.hides(1) else self.calendar
        return CampaignInfo(self.beginning.name, names, RuleSet(HIDDEN, {}, ""), calendar, outline.now)

    def findings(self, *codes: str) -> Iterator[Finding]:
        """The findings up to `until`: all of them, or only those with these codes."""
        for after, until, fresh in self._stretches:
            rows = self.checkpoints.findings(after, until)
            if codes:
                # Most are then passed over without being decoded.
                rows = filter(re.compile("|".join(codes).encode()).search, rows)
            found = chain((decoded(row, Finding) for row in rows), fresh)
            wanted = (finding for finding in found if not codes or finding.code in codes)
            yield from filterfalse(self.secrets.hides_finding, wanted) if self.players else wanted

    def problems(self) -> Iterator[Finding]:
        """The findings that are problems."""
        for after, until, fresh in self._stretches:
            stored = (decoded(row, Finding) for row in self.checkpoints.findings(after, until, only_problems=True))
            found = chain(stored, (finding for finding in fresh if finding.problem))
            yield from filterfalse(self.secrets.hides_finding, found) if self.players else found

    def problem_count(self) -> int:
        if self.players and self.secrets.exist:
            return len({finding.entry for finding in self.problems()})
        entries: set[int] = set()
        for after, until, fresh in self._stretches:
            entries |= self.checkpoints.entries_with_problems(after, until)
            entries.update(finding.entry for finding in fresh if finding.problem)
        return len(entries)

    @cached_property
    def _stretches(self) -> list[tuple[Position, Position, list[Finding]]]:
        """The stretches whose findings are stored, each with the findings of the divergence that follows it."""
        stretches, after = [], BEGINNING
        for start, end, fold in self.divergences:
            if start >= self.until:
                break
            is_cut = end > self.until
            stretches.append((after, start, (self.present if is_cut else fold).findings))
            after = end
        return [*stretches, (after, self.until, [])]

    def replayed(self) -> Fold:
        """The state at `now`, from the entries alone."""
        fold = Fold(State(), rule_set_of(self.beginning.rules))
        facts = replayed_facts(self.entries, self.timeline.last)
        if self.at is None:
            fold.apply(facts)
            fold.settle()
        else:
            until = self.until
            fold.apply(fact for fact in facts if fact[1].position <= until)
            fold.advance(self.now)
        if self.players:
            fold.findings = list(filterfalse(self.secrets.hides_finding, fold.findings))
        return self.as_known(fold, self.until)


def calendar_of(beginning: events.New) -> "Calendar | None":
    if beginning.calendar is None:
        return None
    from ledger.calendars.calendar import Calendar

    try:
        return msgspec.convert(beginning.calendar, Calendar)
    except msgspec.MsgspecError as error:
        raise damaged_entry(1) from error


def info_of(beginning: events.New, calendar: "Calendar | None", latest: State, present: Fold, now: int) -> CampaignInfo:
    names = distinct_names(latest)
    members = {
        key: each.died_at if each.left_at is None else each.left_at
        for key, each in latest.characters.items()
        if not each.companion
    }
    return CampaignInfo(beginning.name, names, present.rules, calendar, now, members, beginning.at)


def no_such_entry(number: int, last: int) -> BadInput:
    return BadInput(
        "no_such_entry",
        "There is no entry {number}: the entries go from 1 to {last}.",
        number=number,
        last=last,
    )
