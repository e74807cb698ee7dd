"""The same history under other rules. Nothing is rolled anew: both sides fold the facts as recorded."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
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
from projections.engine.steps_and_findings import Finding, Step, only_in
from projections.queries.split_party_state import at_own_times, has_own_times, state_for_display
from projections.queries.state_diff import FlatValues, differing, flat_values
from projections.queries.status import Status, status_of
from projections.snapshots.history import History
from projections.values import Use, values_for

_COMPARED = values_for(Use.COMPARED)
_fields_of = attrgetter(*(field for value in _COMPARED for field in value.state_fields))


class Side(Struct):
    """One of the two histories.

    `steps` and `findings` are what the entry at which they part did here. `problems` arise only on this side.
    """

    status: Status
    problems: list[Finding]
    steps: list[Step] = []
    findings: list[Finding] = []


class FirstDifference(Struct):
    """The first entry after which someone's values or saves differ, or which counts on one side alone."""

    entry: int
    event: Event
    at: int


class Comparison(Struct):
    """One history under two rule sets.

    `rules_changed` says that the side as `played` has not always had the rules that it has now.
    """

    played: Side
    other: Side
    parting: FirstDifference | None
    rules_changed: bool


def compare(history: History, rules: str | Path, options: Sequence[str] = ()) -> Comparison:
    """Folds the history under other rules. With no `rules`, the options are added to the rules in force."""
    other_rules = load_rules(rules, options) if rules else _with_options(history.present.rules, options)
    pair = _PairedFolds(history.checkpoint_before(BEGINNING, tracing=True)[0], other_rules)
    facts = history.timeline.facts(BEGINNING, history.until)
    parted = pair.fold_until_different(facts, history.now)

    other = pair.other
    other.tracing = False
    other.apply(facts)
    other.advance(history.now)

    played_problems = [finding for finding in history.findings() if finding.problem]
    other_problems = [finding for finding in other.findings if finding.problem and not history.hides(finding.entry)]

    def side(fold: Fold, problems: list[Finding], others: list[Finding]) -> Side:
        info = replace(history.info, rules=fold.rules)
        count = len({finding.entry for finding in problems})
        status = status_of(fold, info, history.timeline.last, count, own_times=has_own_times(history))
        return Side(status, only_in(problems, others))

    def other_at(minute: int) -> Fold:
        fold = Fold(State(), other_rules, keeps_rules=True)
        history.run(fold, BEGINNING, (minute, CLOSING))
        return fold

    other = at_own_times(other, history.now, other_at) if has_own_times(history) else other
    history.as_known(other, history.until).rules = other_rules
    sides = (
        side(state_for_display(history), played_problems, other_problems),
        side(other, other_problems, played_problems),
    )
    parting = None
    if parted:
        entry, minute = parted
        parting = FirstDifference(entry, history.corrected(entry).event, minute)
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
            "This campaign's rules differ from every built-in set, so it is not clear where the option comes "
            "from. Name the set or the file that has it.",
        )
    return load_rules(name, (*in_use, *options))


class _PairedFolds:
    """Two folds in step. `last_moment` holds each one's steps and findings since they were last seen to agree."""

    def __init__(self, played: Fold, other_rules: RuleSet) -> None:
        self.played = played
        self.other = Fold(State(), other_rules, tracing=True, keeps_rules=True)
        self.last_moment: list[tuple[list[Step], list[Finding]]] = []
        self._findings_seen = 0

    def fold_until_different(self, facts: Iterator[Fact], now: int) -> tuple[int, int] | None:
        """Folds both until they differ, and returns the entry and the minute.

        Every fact taken from `facts` has been applied to `other`.
        """
        for fact in facts:
            parted = self._advance(fact[1].at)
            self.other.apply((fact,))
            if parted:
                return parted
            self.played.apply((fact,))
            if self._unequal_characters(fact[1].who or self.played.state.characters):
                return fact[0], fact[1].at
        return self._advance(now)

    def _advance(self, until: int) -> tuple[int, int] | None:
        played, other = self.played, self.other
        while until >= min(played.next_due, other.next_due):
            # Span by span, since a later night may wash out what an earlier one left different.
            minute = min([until, *(span.due for span in (*played.state.ongoing, *other.state.ongoing))])
            played.advance(minute)
            other.advance(minute)
            if unequal := self._unequal_characters(played.state.characters):
                return self._first_cause(unequal) or (played.entry, minute)
        return None

    def _unequal_characters(self, keys: Iterable[str]) -> set[str]:
        played, other = self.played, self.other
        ours, theirs = played.state.characters, other.state.characters
        unequal = {key for key in keys if key in ours and _differ(ours[key], theirs[key])}
        fresh = other.findings[self._findings_seen :]
        if played.findings or fresh:
            problems = [{f.subject for f in findings if f.problem} for findings in (played.findings, fresh)]
            unequal.update(who for _, who, _ in problems[0] ^ problems[1])
        if unequal:
            self.last_moment = [(played.steps, played.findings), (other.steps, fresh)]
        played.steps, other.steps, played.findings, self._findings_seen = [], [], [], len(other.findings)
        return unequal

    def _first_cause(self, unequal: set[str]) -> tuple[int, int] | None:
        ours, theirs = (
            {(s.at, s.entry, s.who, s.value, s.after) for s in steps if s.before != s.after or s.rule == "save_due"}
            | {(f.at, f.entry, f.who, "", None) for f in findings if f.problem}
            for steps, findings in self.last_moment
        )
        causes = [(at, entry) for at, entry, who, *_ in ours ^ theirs if who in unequal]
        if not causes:
            return None
        minute, entry = min(causes)
        return entry, minute


def _differ(played: Character, other: Character) -> bool:
    # This is asked after every entry, so the values are only read out if the fields that hold them differ.
    return _fields_of(played) != _fields_of(other) and bool(differing(played.key, _values(played), _values(other)))


def _values(character: Character) -> FlatValues:
    """Abilities and effects are taken whole: rules can change when they return or end."""
    effects = {f"{effect.name} {effect.entry}": effect for effect in character.effects}
    return flat_values(character, _COMPARED, abilities=character.abilities, effects=effects)
