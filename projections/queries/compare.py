"""The same history under other rules. Nothing is rolled anew: both sides fold the facts as recorded."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from ledger.errors import BadInput
from ledger.events import Event
from ledger.game_order import BEGINNING, CLOSING
from ledger.timeline import Fact
from projections.engine.fold import Fold
from projections.engine.rules.loading import BUNDLED, load_rules
from projections.engine.rules.model import RuleSet
from projections.engine.state import Character, State
from projections.engine.steps_and_findings import Finding, Step
from projections.queries.split_party_state import as_seen, at_own_times, has_own_times
from projections.queries.status import Status, status_of
from projections.snapshots.history import History


class Side(Struct):
    """One of the two histories.

    `steps` and `findings` are what the entry at which they part did here. `problems` arise only on this side.
    """

    status: Status
    problems: list[Finding]
    steps: list[Step] = []
    findings: list[Finding] = []


class Parting(Struct):
    """The first entry after which someone's values or saves differ, or which counts on one side alone."""

    entry: int
    event: Event
    at: int


class Comparison(Struct):
    """`rules_changed` says that the side as `played` has not always had the rules that it has now."""

    played: Side
    other: Side
    parting: Parting | None
    rules_changed: bool


def compare(history: History, rules: str | Path, options: Sequence[str] = ()) -> Comparison:
    """With no `rules`, the options are added to the rules in force."""
    other_rules = load_rules(rules, options) if rules else _with_options(history.present.rules, options)
    pair = _Pair(history.checkpoint_before(BEGINNING, tracing=True)[0], other_rules)
    facts = history.timeline.facts(BEGINNING, history.until)
    parted = pair.fold_until_they_part(facts, history.now)

    other = pair.other
    other.tracing = False
    other.apply(facts)
    other.advance(history.now)

    played_problems = [finding for finding in history.findings() if finding.problem]
    other_problems = [finding for finding in other.findings if finding.problem and not history.hides(finding.entry)]

    def side(fold: Fold, problems: list[Finding], others: list[Finding]) -> Side:
        info = replace(history.info, rules=fold.rules)
        count = len({finding.entry for finding in problems})
        shared = set(map(_subject, others))
        own = [finding for finding in problems if _subject(finding) not in shared]
        status = status_of(fold, info, history.timeline.last, count, own_times=has_own_times(history))
        return Side(status, own)

    def other_at(minute: int) -> Fold:
        fold = Fold(State(), other_rules, keeps_rules=True)
        history.run(fold, BEGINNING, (minute, CLOSING))
        return fold

    other = at_own_times(other, history.now, other_at) if has_own_times(history) else other
    history.as_known(other, history.until).rules = other_rules
    sides = side(as_seen(history), played_problems, other_problems), side(other, other_problems, played_problems)
    parting = None
    if parted:
        entry, minute = parted
        parting = Parting(entry, history.corrected(entry).event, minute)
        for each, (steps, findings) in zip(sides, pair.last_moment, strict=True):
            each.steps = [s for s in steps if s.entry == entry]
            each.findings = [f for f in findings if f.entry == entry]
    return Comparison(*sides, parting, history.present.state.rules_entry != 1)


def _with_options(in_force: RuleSet, options: Sequence[str]) -> RuleSet:
    if not options:
        raise BadInput(
            "nothing_to_compare",
            "Say what to compare with: a rules file, {field.options}, or one of {choices}.",
            choices=", ".join(BUNDLED),
        )
    # A campaign keeps its rules resolved, without the options that they offered.
    name, in_use = in_force.name, in_force.options_in_use
    if name not in BUNDLED or to_builtins(load_rules(name, in_use)) != to_builtins(in_force):
        raise BadInput(
            "not_bundled_rules",
            "The rules in force are not a bundled set as it now stands. Name the set or file that has the option.",
        )
    return load_rules(name, (*in_use, *options))


class _Pair:
    """Two folds in step. `last_moment` holds each one's steps and findings since they were last seen to agree."""

    def __init__(self, played: Fold, other_rules: RuleSet) -> None:
        self.played = played
        self.other = Fold(State(), other_rules, tracing=True, keeps_rules=True)
        self.last_moment: list[tuple[list[Step], list[Finding]]] = []
        self._findings_seen = 0

    def fold_until_they_part(self, facts: Iterator[Fact], now: int) -> tuple[int, int] | None:
        """The entry and the minute. Every fact taken from `facts` has been applied to `other`."""
        for fact in facts:
            parted = self._advance(fact[1].at)
            self.other.apply((fact,))
            if parted:
                return parted
            self.played.apply((fact,))
            if self._differing(fact[1].who or self.played.state.characters):
                return fact[0], fact[1].at
        return self._advance(now)

    def _advance(self, until: int) -> tuple[int, int] | None:
        played, other = self.played, self.other
        while until >= min(played.next_due, other.next_due):
            # Span by span, since a later night may wash out what an earlier one left different.
            minute = min([until, *(span.due for span in (*played.state.ongoing, *other.state.ongoing))])
            played.advance(minute)
            other.advance(minute)
            if differing := self._differing(played.state.characters):
                return self._first_cause(differing) or (played.entry, minute)
        return None

    def _differing(self, keys: Iterable[str]) -> set[str]:
        played, other = self.played, self.other
        ours, theirs = played.state.characters, other.state.characters
        differing = {key for key in keys if key in ours and _values(ours[key]) != _values(theirs[key])}
        fresh = other.findings[self._findings_seen :]
        if played.findings or fresh:
            problems = [{_subject(f) for f in findings if f.problem} for findings in (played.findings, fresh)]
            differing.update(who for _, who, _ in problems[0] ^ problems[1])
        if differing:
            self.last_moment = [(played.steps, played.findings), (other.steps, fresh)]
        played.steps, other.steps, played.findings, self._findings_seen = [], [], [], len(other.findings)
        return differing

    def _first_cause(self, differing: set[str]) -> tuple[int, int] | None:
        ours, theirs = (
            {(s.at, s.entry, s.who, s.value, s.after) for s in steps if s.before != s.after or s.rule == "save_due"}
            | {(f.at, f.entry, f.who, "", None) for f in findings if f.problem}
            for steps, findings in self.last_moment
        )
        causes = [(at, entry) for at, entry, who, *_ in ours ^ theirs if who in differing]
        return min(causes)[::-1] if causes else None


def _subject(finding: Finding) -> tuple[int, str, object]:
    return finding.entry, finding.who, finding.data.get("value")


def _values(c: Character) -> tuple[object, ...]:
    """What a player would notice. Counters that one set keeps and another does not show only through these."""
    return (
        c.hp,
        c.max_hp,
        c.temp_hp,
        c.held,
        c.exhaustion,
        c.life,
        c.wounds,
        c.afflictions,
        c.abilities,
        c.effects,
        c.form,
        c.advantage_until,
        [save.dc for save in c.saves] if c.saves else None,
    )
