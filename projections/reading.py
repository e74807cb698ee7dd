"""The questions that a campaign answers."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ledger.game_order import BEGINNING, END, Position
from ledger.number_parsing import entry_number, is_in_words
from ledger.store.read_model import ReadModel
from projections.engine.name_lookup import PARTY, Who, keys_named
from projections.queries.status import PlaceStatus, Status
from projections.snapshots.history import History
from projections.snapshots.time_lookup import Reference

# Each query is imported when it is first asked for: a command should pay only for its own.
if TYPE_CHECKING:
    from datetime import date

    from ledger.corrections import CorrectedEntry
    from ledger.events import Event
    from ledger.timeline import Fact
    from projections.campaign_info import CampaignInfo
    from projections.engine.rules.model import RuleSet
    from projections.episodes import Episode, GameSession
    from projections.log import Filter, Log
    from projections.queries.audit import Audit, Issue
    from projections.queries.chart_series import Curves
    from projections.queries.chronicle_rows import Row
    from projections.queries.compare import Comparison
    from projections.queries.corrected_rows import CorrectedRow
    from projections.queries.editable_story import StoryPart
    from projections.queries.evidence import Diff, Evidence, Recorded
    from projections.queries.plan import Plan
    from projections.queries.reconcile import Reconciliation
    from projections.queries.statement import Statement, StatementRange
    from projections.queries.stats import Stats
    from projections.queries.why import Explanation
    from projections.requests import Request
    from projections.snapshots.split_party_scenes import Splits

T = TypeVar("T")


class Reading:
    """A campaign at one point on both clocks: up to the game time `at`, as it stood after the entry `known_at`.

    Each question is a transaction of its own, unless it is asked inside `read`.
    """

    def __init__(
        self,
        transact: Callable[[Callable[[ReadModel], Any]], Any],
        at: str | int | Position | None,
        known_at: int | None,
        players: bool,
    ) -> None:
        self._transact, self.at, self.known_at, self.players = transact, at, known_at, players
        self._open: History | None = None

    @classmethod
    def of(cls, history: History) -> "Reading":
        """A reading of a snapshot that is already open, and good only while it stays so."""
        reading = cls(lambda work: work(history.model), history.at, history.known_at, history.players)
        reading._open = history
        return reading

    def read(self, query: "Callable[[Reading], T]") -> T:
        """Asks several questions of one snapshot. The reading that `query` gets is good only until it returns."""
        return self._with_history(lambda history: query(Reading.of(history)))

    def seen(self, at: str | int | Position | None = None, known_at: int | None = None) -> "Reading":
        """Another point on both clocks, for the same eyes. Inside `read`, it is of the same snapshot."""
        if self._open:
            return Reading.of(History(self._open.model, at, known_at, players=self.players))
        return Reading(self._transact, at, known_at, self.players)

    def before(self, reference: Reference) -> "Reading":
        """The campaign just before the first entry of a session, scene or fight, or before one entry."""
        return self.seen(self._ask(lambda history: history.around(reference)[0]), self.known_at)

    def after(self, reference: Reference) -> "Reading":
        """The campaign just after its last entry."""
        return self.seen(self._ask(lambda history: history.around(reference)[1]), self.known_at)

    def last_recorded(self, reference: Reference) -> int:
        """The number that stands for a reference where the order of recording is meant, as in `known_at`."""
        if not is_in_words(reference):
            return entry_number(reference)
        return self._ask(lambda history: history.last_recorded(reference))

    def at_end_of(self, wanted: "Filter") -> "Reading":
        """The campaign as it stood when the session or the time that a filter covers came to its end."""
        from projections.log import end_of

        end = self._ask(lambda history: end_of(history, wanted))
        return self if end is None else self.seen(end, self.known_at)

    # Where it stands.

    def info(self) -> "CampaignInfo":
        return self._ask(lambda history: history.info)

    def start(self) -> int:
        return self._ask(lambda history: history.beginning.at)

    def now(self) -> int:
        return self._ask(lambda history: history.now)

    def time(self, typed: str | int) -> int:
        return self._ask(lambda history: history.time(typed))

    def position(self, typed: str | int | None = None) -> Position:
        """The place in the story up to which this reading goes, or would go if it were `at` this time, entry or scene.

        Unlike a minute, it tells apart the entries of one minute. `seen` takes it for `at`.
        """
        return self._with_history(lambda history: history.until if typed is None else history.reach(typed)[1])

    def entries(self) -> int:
        """How many entries are known, which is also the number of the last."""
        return self._ask(lambda history: history.timeline.last)

    def head_hash(self) -> str:
        """The hash of the last entry known."""
        return self._ask(lambda history: history.head_hash)

    def keys(self, who: Who) -> tuple[str, ...]:
        """The keys under which entries store these characters; none for the whole party."""
        return self._ask(lambda history: keys_named(who, history.latest.state) or ())

    def problem_count(self, *, gaps: bool = True) -> int:
        """How many entries have a problem. Without `gaps`, an imported log's unexplained values are not counted."""
        if gaps:
            return self._ask(History.problem_count)
        return self._ask(lambda history: len({f.entry for f in history.problems() if f.code != "unexplained"}))

    def recorded_by(self, day: "str | date") -> int:
        """The last entry that the ledger had at the end of a real day, such as `2026-03-14` or `tuesday`."""
        from projections.log import recorded_by

        return self._ask(lambda history: recorded_by(history, day))

    def has_secrets(self) -> bool:
        return self._ask(lambda history: history.secrets.exist)

    # The commands' questions.

    def status(self, who: Who = PARTY, *, in_step: bool = False) -> Status:
        """Each group of a split party is as at its own time; or `in_step`, as it will be on catching up with now."""
        from projections.queries.party_status import status

        return self._ask(lambda history: status(history, who, in_step=in_step))

    def places(self) -> "list[PlaceStatus]":
        """Where the party is, as in `status`."""
        from projections.queries.party_status import places

        return self._ask(places)

    def replay(self, who: Who = PARTY, *, in_step: bool = False) -> Status:
        """The status, worked out again from entry 1."""
        from projections.queries.party_status import status

        return self._ask(lambda history: status(history, who, replayed=True, in_step=in_step))

    def rules(self) -> "RuleSet":
        return self.info().rules

    def log(self, wanted: "Filter | None" = None, limit: int | None = None) -> "Log":
        from projections.log import Filter, log

        return self._ask(lambda history: log(history, wanted or Filter(), limit))

    def show(self, entry: int) -> "Evidence":
        from projections.queries.evidence import evidence

        return self._ask(lambda history: evidence(history, entry))

    def why(self, who: Who, value: str = "hp", *, from_start: bool = False, most: int | None = None) -> "Explanation":
        """With `most`, a value is followed back no further than so many changes."""
        from projections.queries.why import why

        return self._ask(lambda history: why(history, who, value, from_start=from_start, most=most))

    def diff(self, since: Reference) -> "Diff":
        from projections.queries.evidence import diff

        return self._ask(lambda history: diff(history, history.last_recorded(since)))

    def audit(self) -> "Audit":
        from projections.queries.audit import audit

        return self._ask(audit)

    def reconcile(self, claim: int | str = "") -> "Reconciliation":
        """For one claim, one character's claims, or all that fail."""
        from projections.queries.reconcile import reconcile

        return self._ask(lambda history: reconcile(history, claim))

    def compare(self, rules: str | Path, options: Sequence[str] = ()) -> "Comparison":
        from projections.queries.compare import compare

        return self._ask(lambda history: compare(history, rules, options))

    def plan(self, who: Who = PARTY, *, unsafe: bool = False, tended: Who = "") -> "Plan":
        from projections.queries.plan import plan

        return self._ask(lambda history: plan(history, who, unsafe=unsafe, tended=tended))

    def stats(self, session: int | None = None) -> "Stats":
        from projections.queries.stats import stats

        return self._ask(lambda history: stats(history, session))

    def recap(self, entry: int, event: "Event") -> "Stats | None":
        """The totals of the session that this `session` entry ends, or would end. None if it is the first."""
        from projections.queries.stats import recap

        return self._ask(lambda history: recap(history, entry, event))

    # What the exports and the page are made of.

    def statement(self, wanted: "StatementRange | None" = None) -> "Statement":
        """The story by session, scene, fight and rest, with everyone's numbers after each line."""
        from projections.queries.statement import StatementRange, statement

        return self._ask(lambda history: statement(history, wanted or StatementRange()))

    def issues(self, entries: Collection[int]) -> "list[Issue]":
        """What the audit says of the problems of these entries."""
        from projections.queries.audit import issues_of

        return self._ask(lambda history: issues_of(history, entries))

    def accepting_gaps(self) -> "list[Request]":
        """The requests that accept every value which an imported log shows, and its entries do not explain."""
        from projections.queries.audit_fixes import accepting_gaps

        return self._ask(lambda history: [] if history.players else accepting_gaps(history))

    def entry(self, number: int) -> "CorrectedEntry":
        """One entry, as it reads after its corrections."""
        return self._ask(lambda history: history.corrected(number))

    def spells_cast(self) -> "list[Fact]":
        """The latest casting of each spell by each caster, with its entry's number. The latest come first."""
        from projections.queries.spells_cast import spells_cast

        return self._ask(spells_cast)

    def types_that_matter(self, hit: int) -> list[str]:
        """For a hit without a type: those against which its targets had a defence that this reader can see."""
        from projections.queries.damage_type_hints import types_that_matter

        return self._ask(lambda history: types_that_matter(history.shown(history.corrected(hit)).event, history))

    def selected(self, wanted: "Filter", *, backwards: bool = False) -> "Iterator[CorrectedEntry]":
        """The entries that match, in game order."""
        from projections.log import selected

        return self._stream(lambda history: selected(history, wanted, backwards=backwards))

    def chronicle(self, wanted: "Filter") -> "Iterator[Row]":
        """The entries that match, each with what it did."""
        from projections.log import selected_rows

        return self._stream(lambda history: selected_rows(history, wanted))

    def revisions(self, wanted: "Filter", *, effects: bool = True) -> "Iterator[CorrectedRow]":
        """The chronicle, with the corrections made to each row. It is quicker without `effects`."""
        from projections.log import selected_rows
        from projections.queries.corrected_rows import with_corrections

        return self._stream(lambda history: with_corrections(history, selected_rows(history, wanted, effects=effects)))

    def latest(self, count: int) -> "list[CorrectedRow]":
        """The last rows of the chronicle."""
        from projections.queries.corrected_rows import latest

        return self._ask(lambda history: latest(history, count))

    def latest_corrections(self, most: int) -> "list[Recorded]":
        from projections.queries.corrected_rows import latest_corrections

        return self._ask(lambda history: latest_corrections(history, most))

    def curves(
        self,
        after: Position = BEGINNING,
        until: Position = END,
        *,
        keys: Collection[str] = (),
        most_facts: int | None = None,
    ) -> "Curves":
        from projections.queries.chart_series import curves

        return self._ask(lambda history: curves(history, after, until, who=keys, most_facts=most_facts))

    def sessions(self) -> "list[GameSession]":
        return self._ask(lambda history: list(history.outline.sessions(history.until)))

    def session(self, number: int | None = None) -> "GameSession":
        """One session; without a number, the latest."""
        if number is None:
            return self._ask(lambda history: history.outline.sessions(history.until)[-1])
        return self._ask(lambda history: history.outline.session_numbered(number, history.until))

    def splits(self) -> "Splits":
        """Tells which session and scene an entry of a split party belongs to. It is good only inside `read`."""
        return self._with_history(lambda history: history.outline.splits)

    def played_on(self, session: "GameSession") -> str:
        """The real date on which a session began, such as `2026-03-14`."""
        return self._ask(lambda history: history.outline.played_on(session))

    def scenes(self, wanted: "Filter | None" = None, limit: int | None = None) -> "list[Episode]":
        """The table of contents: the latest `limit` scenes, fights and rests in game order, after their sessions."""
        from projections.log import Filter, contents

        return self._ask(lambda history: contents(history, wanted or Filter(), limit))

    def latest_scenes(self, limit: int) -> "list[Episode]":
        """Scenes, fights and rests, the latest first. They lack their sessions and real dates, which take time."""
        from projections.snapshots.rest_episodes import scenes_and_rests

        return self._ask(lambda history: list(islice(scenes_and_rests(history.outline, until=history.until), limit)))

    def episode(self, reference: Reference) -> "Episode":
        """The one session, scene, fight, rest, day or entry that a reference names."""
        return self._ask(lambda history: history.outline.dated(history.episode(reference)))

    def story(self, part: Reference | Collection[int] | None = None) -> "StoryPart":
        """A part of the story as requests, for `Campaign.edit`: a reference, these entries, or the latest session."""
        from projections.queries.editable_story import story_part

        return self._with_history(lambda history: story_part(history, part))

    def provenance(self, first: int, last: int) -> dict[int, tuple[str, str]]:
        """When each of these entries was recorded, and by whom."""
        from projections.queries.evidence import provenance

        return self._ask(lambda history: provenance(history, first, last))

    def archive(self, wanted: "Filter") -> Iterator[bytes]:
        """The lines of a JSONL export."""
        from projections.log import archive

        return self._stream(lambda history: archive(history, wanted))

    def _with_history(self, work: Callable[[History], T]) -> T:
        if self._open:
            return work(self._open)
        answer: T = self._transact(lambda model: work(History(model, self.at, self.known_at, players=self.players)))
        return answer

    def _ask(self, query: Callable[[History], T]) -> T:
        return self._with_history(lambda history: _screen(history)(query(history)))

    def _stream(self, query: Callable[[History], Iterable[T]]) -> Iterator[T]:
        """Outside `read` the transaction ends with the call, so the whole answer is gathered first."""
        if self._open:
            return map(_screen(self._open), query(self._open))
        return iter(self._ask(lambda history: list(query(history))))


def _screen(history: History) -> Callable[[T], T]:
    if not history.players and not history.secrets.exist:
        return lambda answer: answer
    from projections.queries.redaction import Redactor

    return Redactor(history)
