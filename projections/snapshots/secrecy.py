"""What is secret: the entries whose text the players may not see, and the names that those entries bring in.

It goes by today's ledger, whichever point on the clocks is being looked at.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from typing import Any, TypeVar

import msgspec
from msgspec.structs import asdict, replace

from ledger import events
from ledger.corrections import CorrectedEntry, Corrections
from ledger.text import caseless
from ledger.timeline import Timeline, original_event
from projections.engine.rules.model import RuleSet, rule_set_of

T = TypeVar("T")
# The key of the character who has it, or "" if it is the campaign's; and the name, in no letter case.
OwnedName = tuple[str, str]

HIDDEN = "…"

# Unless declared public, these fields hold names, which other entries and the fold's state go on to use.
_NAME_FIELDS = ("name", "resist", "immune", "vulnerable", "classes", "abilities", "left")
# These only refer to a name. A secret use of an ability that everyone knows does not make the ability secret.
_REFERRING = (events.Cure, events.Use, events.Regain, events.End, events.Claim, events.Set)
# An entry would read differently if these were blank, so they show that something is left out.
_MARKED_FIELDS = ("name", "title", "force")
_AMENDMENTS = events.topics_of(events.Amend)
_NAMING = [
    topic
    for topic, kind in events.EVENT_TYPES.items()
    if not issubclass(kind, _REFERRING) and (set(kind.__struct_fields__) - kind.public).intersection(_NAME_FIELDS)
]


class Secrets:
    """The secrets of one snapshot. Each part is worked out from the index when it is first needed."""

    def __init__(self, known: Timeline) -> None:
        self._known, self._today = known, Timeline(known.rows.model)
        # What was secret at the entry that is being looked at stays so there, even if it was revealed later.
        self._timelines = [known] if known.last == self._today.last else [known, self._today]
        self._corrections: dict[int, bool] = {}

    @cached_property
    def exist(self) -> bool:
        return self._today.rows.has_secrets()

    def hides(self, number: int, version: events.Event) -> bool:
        """Whether this version of an entry is secret: in itself, or because the entry is."""
        if not self.exist:
            return False
        return self._is_marked(number, version) or self._betrays(number, version)

    def hides_entry(self, number: int) -> bool:
        item = self._known.corrected(number)
        return item is not None and self.hides(number, item.event)

    def hides_name(self, who: str, name: str) -> bool:
        return self.exist and not self._names.isdisjoint([(who, caseless(name)), ("", caseless(name))])

    def hides_rules(self, rules: RuleSet) -> bool:
        return self.exist and _name_of(rules) in self._rule_sets

    def hides_rules_called(self, name: str) -> bool:
        return self.exist and any(name == called for called, _ in self._rule_sets)

    def public_name(self, key: str, name: str) -> str:
        """A character who was renamed in secret keeps their last name that the players know."""
        if not self.hides_name(key, name):
            return name
        sheets = self._known.in_order(backwards=True, topics=events.topics_of(events.Sheet, events.Join), who=[key])
        given = (item.event.name for item in sheets if not item.undone and isinstance(item.event, events.Sheet))
        return next((each for each in given if each and not self.hides_name(key, each)), key)

    def _is_marked(self, number: int, version: events.Event) -> bool:
        return version.secret or number in self._amended_to_secret or number in self._undone_in_secret

    def _betrays(self, number: int, version: events.Event) -> bool:
        """Whether an entry that is not marked itself would give away one that is."""
        if isinstance(version, events.Correction):
            if number not in self._corrections:
                self._corrections[number] = self._tells_of_secret(version)
            return self._corrections[number]
        if isinstance(version, events.Camp | events.Rest):
            return self._shares_text_with_secret(number, version)
        if isinstance(version, events.Damage):
            types = [part.type for part in version.parts or (version,) if part.type]
            return any(self.hides_name(who, kind) for kind in types for who in version.who)
        return any(self.hides_name(*name) for name in _names_in(version))

    def _tells_of_secret(self, correction: events.Correction) -> bool:
        if isinstance(correction, events.Amend):
            return self.hides(correction.targets[0], correction.fact) or self.hides_entry(correction.targets[0])
        return bool(correction.note) and any(map(self.hides_entry, correction.targets))

    def _shares_text_with_secret(self, number: int, half: events.Camp | events.Rest) -> bool:
        """The rest that ends a camp is given a copy of the camp's texts."""
        texts = {half.note, half.force} - {""}
        if not texts:
            return False
        others = self._today.rows.children([number]) if isinstance(half, events.Camp) else [half.camp or 0]
        versions = [*filter(None, map(self._today.corrected, others)), *self._versions(self._amended & set(others))]
        return any(
            isinstance(other, events.RestTerms) and texts & {other.note, other.force} and self._is_marked(entry, other)
            for entry, other, _ in versions
        )

    @cached_property
    def _amended(self) -> set[int]:
        """The entries that have several versions, of which some are secret."""
        return set(self._today.rows.corrected_secrets(_AMENDMENTS))

    @cached_property
    def _amended_to_secret(self) -> set[int]:
        found = set()
        for timeline in self._timelines:
            corrections = Corrections(timeline.corrections_since(self._amended))
            for number, event, _ in filter(None, map(timeline.corrected, self._amended)):
                standing = (each for _, each in corrections.of[number] if isinstance(each, events.Amend))
                # An amendment that is secret hides its fact, even one that does not say so.
                if event.secret or next(standing, event).secret:
                    found.add(number)
        return found

    @cached_property
    def _undone_in_secret(self) -> set[int]:
        numbers = self._today.rows.corrected_secrets(events.topics_of(events.Undo))
        readings = [Corrections(timeline.corrections_since(numbers)) for timeline in self._timelines]
        return {n for n in numbers for each in readings if any(undo.secret for undo in each.undos_of(n).values())}

    @cached_property
    def _names(self) -> set[OwnedName]:
        return self._brought_in(_NAMING, _names_in)

    @cached_property
    def _rule_sets(self) -> set[tuple[str, bytes]]:
        return self._brought_in(events.topics_of(events.Adoption), _rules_in)

    def _brought_in(self, topics: list[str], things_in: Callable[[events.Event], Iterable[T]]) -> set[T]:
        """What secret entries bring in.

        A version that is undone or retyped still hides it, except from a public entry that had it before, or that is
        typed afterwards. One typed in between was taking up a secret.
        """
        standing: set[T] = set()
        former: dict[T, set[int]] = {}
        for (number, version, _), stands in self._marked_versions(topics):
            for thing in things_in(version):
                if stands:
                    standing.add(thing)
                else:
                    former.setdefault(thing, set()).add(number)
        if former.keys() - standing:
            for number, event, undone in self._today.in_order(topics=topics):
                if not undone and not self._is_marked(number, event):
                    for thing in former.keys() & things_in(event):
                        if self._is_independent(number, former[thing]):
                            del former[thing]
        return standing.union(former)

    def _is_independent(self, number: int, secret: set[int]) -> bool:
        amended = (by for by, made in self._today.corrections_since([number]) if isinstance(made, events.Amend))
        return number <= min(secret) or max([number, *amended]) > max(
            self._today.rows.corrections_of(secret), default=0
        )

    def _marked_versions(self, topics: list[str]) -> Iterator[tuple[CorrectedEntry, bool]]:
        """Every version of these kinds that is marked as secret, and whether it stands on either timeline."""
        numbers = {*self._today.rows.secrets(topics), *self._amended, *self._undone_in_secret}
        current = (item for timeline in self._timelines for item in map(timeline.corrected, numbers) if item)
        for items, may_stand in ((current, True), (self._versions(self._amended), False)):
            for item in items:
                if item.event.topic in topics and self._is_marked(item.number, item.event):
                    yield item, may_stand and not item.undone

    def _versions(self, numbers: Iterable[int]) -> Iterator[CorrectedEntry]:
        for number in numbers:
            if first := original_event(self._today.entries, number):
                yield CorrectedEntry(number, first)
        for _, made in self._today.corrections_since(numbers):
            if isinstance(made, events.Amend):
                yield CorrectedEntry(made.targets[0], marked(made.fact) if made.secret else made.fact)


_fields_of = cache(msgspec.structs.fields)


def marked(event: events.Event) -> events.Event:
    return event if event.secret else replace(event, secret=True)


def without_text(event: events.Event) -> events.Event:
    """A secret event with only the fields that its class declares public."""
    hidden: dict[str, Any] = {"secret": True}
    for field in _fields_of(type(event)):
        if (name := field.name) not in event.public and (value := getattr(event, name)):
            if isinstance(value, str) and (field.required or name in _MARKED_FIELDS):
                hidden[name] = HIDDEN
            else:
                hidden[name] = type(value)() if field.default is msgspec.NODEFAULT else field.default
    if isinstance(event, events.Amend):
        hidden["event"] = events.stored_form(without_text(event.fact))
    elif isinstance(event, events.Adoption):
        hidden["rules"] = {"name": HIDDEN}
    return replace(event, **hidden)


def _names_in(event: events.Event) -> Iterator[OwnedName]:
    fields = asdict(event)
    for field in _NAME_FIELDS:
        if (value := fields.get(field)) and field not in event.public:
            for item in [value] if isinstance(value, str) else value:
                name = item if isinstance(item, str) else item.name if isinstance(item, events.Resource) else item[0]
                yield from ((who, caseless(name)) for who in event.who or [""])


def _rules_in(event: events.Event) -> Iterator[tuple[str, bytes]]:
    if isinstance(event, events.Adoption):
        yield _name_of(rule_set_of(event.rules))


def _name_of(rules: RuleSet) -> tuple[str, bytes]:
    """With the whole set: one that is secret may be a known one with an option added."""
    return rules.name, msgspec.json.encode(rules, order="sorted")
