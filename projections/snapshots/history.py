"""A campaign as seen on both clocks: up to a game time, and as the ledger stood after some entry."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, filterfalse
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from ledger import events
from ledger.clock import DAY, minutes_ago, parse_time
from ledger.corrections import CorrectedEntry
from ledger.entry import Entry
from ledger.errors import BadInput
from ledger.game_order import BEGINNING, CLOSING, END, Position, as_recorded
from ledger.name_matching import shortened
from ledger.number_parsing import entry_number
from ledger.replay import replayed_facts
from ledger.store.checkpoint_rows import CheckpointRows
from ledger.store.entries import damaged_entry
from ledger.store.read_model import ReadModel
from ledger.timeline import Timeline, position_of
from projections.campaign_info import CampaignInfo
from projections.engine.fold import Fold
from projections.engine.name_lookup import distinct_names
from projections.engine.rules.model import RuleSet, rule_set_of
from projections.engine.state import State
from projections.engine.steps_and_findings import Finding
from projections.snapshots.checkpoints import Head, decoded, rules_adopted_by
from projections.snapshots.past_divergence import Divergence, divergences
from projections.snapshots.secret_entries import HIDDEN, Secrets, marked

if TYPE_CHECKING:
    from ledger.calendars.calendar import Calendar
    from projections.episodes import Episode
    from projections.snapshots.outline import Outline

Reference = str | int
"""An entry's number, a range such as `5..9`, or words that name a session, scene, fight, rest or day."""


class Anchor(NamedTuple):
    """The place right before an entry, or right after it."""

    entry: int
    is_before: bool


def is_in_words(reference: object) -> bool:
    return isinstance(reference, str) and not re.fullmatch(r"[-+−#№.\d\s]*", reference)


class History:
    """What the queries work on. It holds the secrets too: `Reading` screens their answers.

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
        self.checkpoints = CheckpointRows(model)
        self.players = players
        self.at, self.known_at = at, known_at
        if known_at is not None and not 1 <= known_at <= self.entries.head:
            raise no_such_entry(known_at, self.entries.head)
        self.timeline = Timeline(model, known_at)
        # One command asks for the same reference several times.
        self._named: tuple[tuple[Reference, int], Episode] | None = None

    def seen_at(self, minute: int) -> "History":
        return History(self.model, (minute, CLOSING), self.known_at, players=self.players)

    def entry(self, number: int) -> Entry:
        """As it was recorded, secrets and all."""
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
        """A secret entry is marked as such, and for the players it is a blank note."""
        if self.players and (item.event.secret or self.secrets.exist):
            return item._replace(event=self.secrets.shown(item.number, item.event))
        return item._replace(event=marked(item.event)) if self.is_secret(item) else item

    def hides(self, number: int) -> bool:
        """Whether this entry is kept from whoever asks."""
        return self.players and self.secrets.hides_entry(number)

    def as_known(self, fold: Fold, until: Position) -> Fold:
        """The fold at that position, from which it takes whatever is kept from whoever asks."""
        if self.players and self.secrets.exist:
            from projections.snapshots.player_visible_state import remove_secrets

            remove_secrets(self, fold, until)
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

    def time(self, typed: str | int) -> int:
        return self.reach(typed)[1][0]

    def reach(self, typed: str | int) -> tuple[Position, Position]:
        """Just before and just after a time, or a reference that is given in place of one."""
        if self.stands_for_time(typed):
            return self.limits(typed)
        minute = self.by_the_clock(typed, self.latest.state.now)
        return (minute - 1, CLOSING), (minute, CLOSING)

    def by_the_clock(self, typed: str | int, now: int, *, ahead: bool = False) -> int:
        """The minute of a time that stands for no reference."""
        try:
            return parse_time(typed, now, self.calendar, ahead=ahead, relative=True)
        except BadInput as error:
            if error.code != "bad_time" or re.search(r"\d", str(typed)):
                raise
            raise BadInput(
                "bad_time",
                '"{typed}" is not a time, and no scene, fight or rest is called that. Write a time like "day 3 14:05"'
                ' or "yesterday 19:00", a rest like "last night", or words from a title or from the source of a hit.',
                typed=shortened(typed),
            ) from None

    def stands_for_time(self, typed: str | int) -> bool:
        """Whether it is a reference. A bare 14 is none: it may be meant as an hour."""
        if isinstance(typed, int) or re.search(r"(?i)\d:\d|^\s*(now|сейчас)\s*$", typed):
            return False
        if minutes_ago(typed) is not None:
            return False
        if is_in_words(typed):
            try:
                self.period(typed)
            except BadInput as error:
                # It is then refused as a time.
                return error.code != "no_such_scene"
        return is_in_words(typed) or typed.startswith(("#", "№"))

    @property
    def outline(self) -> "Outline":
        from projections.snapshots.outline import Outline

        return Outline(self.timeline, self.shown if self.players else None)

    def episode(self, reference: Reference) -> "Episode":
        """What a reference names. Raises BadInput unless that is one thing, with at least one entry."""
        episode = self.period(reference)
        if not episode.first:
            raise BadInput("empty_day", "Nothing is recorded on day {day}.", day=episode.start // DAY + 1)
        return episode

    def period(self, reference: Reference) -> "Episode":
        """Like `episode`, but it may be a day on which nothing is recorded."""
        from projections.snapshots.outline import episode_of

        if not is_in_words(reference):
            # A save, or a group that lags, may be earlier in the game than entries with lower numbers.
            items = list(map(self.corrected, self.numbers_in(reference)))
            facts = [item[:2] for item in items if not item.undone and not isinstance(item.event, events.Correction)]
            ends = facts or [item[:2] for item in items]
            episode = episode_of("entries", [min(ends, key=position_of), max(ends, key=position_of)])
            episode.sources, episode.who = [], []
            return episode
        key = reference, self.timeline.last
        if self._named is None or self._named[0] != key:
            from projections.snapshots.references import episode_named

            try:
                self._named = key, episode_named(self.outline, str(reference), self.period)
            except BadInput as error:
                if error.code == "several_scenes":
                    error.data["info"] = self._names_and_calendar()
                raise
        return self._named[1]

    def numbers_in(self, reference: Reference) -> range:
        """Those of a range such as `5..9`, written either way round; or the one that is given."""
        ends = [self.corrected(entry_number(each)).number for each in str(reference).split("..", 1)]
        return range(min(ends), max(ends) + 1)

    def _names_and_calendar(self) -> CampaignInfo:
        """Enough to describe the episodes in an error. An error is not screened, so this holds no secret."""
        outline = self.outline
        sheets = (event for _, event in outline.visible(topics=events.topics_of(events.Sheet)))
        names = {key: each.name for each in sheets if isinstance(each, events.Sheet) and each.name for key in each.who}
        calendar = None if self.hides(1) else self.calendar
        return CampaignInfo(self.beginning.name, names, RuleSet(HIDDEN, {}, ""), calendar, outline.now)

    def around(self, reference: Reference) -> tuple[Position, Position]:
        """Just before its first entry, and just after its last."""
        from projections.snapshots.outline import just_after, just_before

        episode = self.period(reference)
        if episode.edge or not episode.first:
            return episode.after, episode.until
        if self.outline.extent_of(episode).filed:
            inside = [event for _, event in self.outline.facts_in(episode)]
            latest = max(each.end for each in inside), max(each.order for each in inside) + CLOSING
            return episode.after, latest
        return just_before(self.corrected(episode.first).event), just_after(self.corrected(episode.last).event)

    def limits(self, reference: Reference) -> tuple[Position, Position]:
        """Like `around`, but a day goes by the clock: from midnight to midnight, or up to now."""
        episode = self.period(reference)
        if episode.kind != "day" or episode.edge:
            return self.around(reference)
        if episode.start > (now := self.outline.now):
            raise BadInput(
                "day_to_come",
                'Day {day} has not begun. Give the hour too, like "day {day} 08:00".',
                day=episode.start // DAY + 1,
            )
        return episode.after, min(episode.until, (now, CLOSING))

    def anchor(self, reference: Reference) -> Anchor | None:
        """Where an entry goes that is placed at this reference, as at a time.

        `start of` a thing is before its first entry, and anything else is after its last. A day begins and ends by the
        clock, so unless one of its entries does so in that very minute it has no anchor, and `time` gives the minute.
        """
        episode = self.period(reference)
        anchor = Anchor(episode.first, True) if episode.edge == "start" else Anchor(episode.last, False)
        if episode.kind != "day":
            return anchor
        if not anchor.entry:
            return None
        event = self.corrected(anchor.entry).event
        return anchor if (event.at if anchor.is_before else event.end) == self.time(reference) else None

    def last_recorded(self, reference: Reference) -> int:
        """The entry after which the ledger held all of it, but for what was put into it in hindsight."""
        if not is_in_words(reference):
            return entry_number(reference)
        episode = self.episode(reference)
        if episode.edge:
            return max(episode.first - (episode.edge == "start"), 1)
        facts = self.outline.facts_in(episode)
        in_turn = (n for n, event in facts if event.order == as_recorded(n) or getattr(event, "camp", None))
        last = max(in_turn, default=0) or max(n for n, _ in facts)
        # Hit dice count if they were spent before play went on.
        later = self.timeline.in_order(episode.until, topics=events.topics_of(events.Span, events.Damage))
        dice = [n for n, _ in self.outline.hit_dice_of(episode.entries)]
        resumed = next((item.number for item in later if item.number > last), self.timeline.last + 1) if dice else 0
        return max([last, *(n for n in dice if n < resumed)])

    def checkpoint_before(self, position: Position, *, tracing: bool = False) -> tuple[Fold, Position]:
        for start, end, _fold in self.divergences:
            if start < position <= end:
                state = State() if start == BEGINNING else decoded(self.checkpoints.at(start), State)
                return self._fold_of(state, tracing), start
        return self._stored_before(position, tracing)

    def fold_to(self, position: Position) -> Fold:
        """The state with the fact at `position`, if any, applied."""
        fold, start = self.checkpoint_before(position)
        self.run(fold, start, position)
        return fold

    def fold_before(self, position: Position) -> Fold:
        """The state that a fact at `position` meets."""
        fold, start = self.checkpoint_before(position)
        fold.apply(fact for fact in self.timeline.facts(start, position) if fact[1].position < position)
        fold.advance(position[0])
        return fold

    def run(self, fold: Fold, after: Position, until: Position) -> None:
        fold.apply(self.timeline.facts(after, until))
        if until == END:
            fold.settle()
        else:
            fold.advance(until[0])

    def last_change(self, value: str, until: Position) -> Position | None:
        """The latest checkpoint up to `until` in whose stretch the value may have changed."""
        stored = self.checkpoints.last_change(value, until)
        return max(
            [*filter(None, [stored]), *(each.end for each in self.divergences if each.end <= until)], default=None
        )

    def findings(self, *codes: str) -> Iterator[Finding]:
        """All of them, or only those with these codes."""
        for after, until, fresh in self._stretches:
            rows = self.checkpoints.findings(after, until)
            if codes:
                # Most are then passed over without being decoded.
                rows = filter(re.compile("|".join(codes).encode()).search, rows)
            found = chain((decoded(row, Finding) for row in rows), fresh)
            wanted = (finding for finding in found if not codes or finding.code in codes)
            yield from filterfalse(self.secrets.hides_finding, wanted) if self.players else wanted

    def problem_count(self) -> int:
        if self.players and self.secrets.exist:
            return len({finding.entry for finding in self.findings() if finding.problem})
        entries: set[int] = set()
        for after, until, fresh in self._stretches:
            entries |= self.checkpoints.entries_with_problems(after, until)
            entries.update(finding.entry for finding in fresh if finding.problem)
        return len(entries)

    @cached_property
    def divergences(self) -> list[Divergence]:
        """Empty for today's ledger."""
        return list(divergences(self.timeline, self.checkpoints, self._stored_before))

    @cached_property
    def _stretches(self) -> list[tuple[Position, Position, list[Finding]]]:
        """Each has its findings stored, and is followed by a divergence that has its own."""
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

    def _stored_before(self, position: Position, tracing: bool = False) -> tuple[Fold, Position]:
        found = self.checkpoints.before(position)
        state = decoded(found[1], State) if found else State()
        return self._fold_of(state, tracing), found[0] if found else BEGINNING

    def _fold_of(self, state: State, tracing: bool = False) -> Fold:
        return Fold(state, rules_adopted_by(self.timeline, state.rules_entry), tracing=tracing)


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
