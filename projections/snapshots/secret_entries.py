"""What is secret: the entries of which the players see nothing, and the names that those entries give.

It goes by today's ledger, whichever point on the clocks is being looked at.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from typing import Any

from msgspec.structs import replace

from ledger import events, limits
from ledger.corrections import CorrectedEntry, Corrections
from ledger.game_order import Position
from ledger.name_matching import plain_name
from ledger.store.read_model import ReadModel
from ledger.store.timeline_rows import DRAIN
from ledger.timeline import Changes, Fact, Timeline, original_event, position_of
from projections.engine.damage_types import DEFENCES
from projections.engine.resource_names import PACT
from projections.engine.steps_and_findings import Finding

HIDDEN = "…"
_NEVER = limits.ENTRIES + 1

# Nothing is left of these without their name.
_NAMED = (
    events.Afflict | events.Cure | events.Effect | events.End | events.Ability | events.Use | events.Regain
) | events.Split
# The other kinds only refer to a name: a secret use of an ability that everyone knows does not hide the ability.
_GIVING = events.topics_of(
    events.Sheet, events.Join, events.Afflict, events.Effect, events.Cast, events.Ability, events.Place, events.Split
)
# The index has one name for each entry. These kinds may give others too.
_SHEETS = events.topics_of(events.Sheet, events.Join)
_AFFLICT = events.topics_of(events.Afflict)
_ALSO_GIVING = {"afflict no healing": events.topics_of(events.Afflict, events.Effect, events.Cast)}
_GIVING_OR_DRAINING = [*_GIVING, *events.topics_of(events.Damage)]
_MAKING_SECRET = events.topics_of(events.Amend, events.Undo)
# Each amendment asks about one entry, so a long run of them must not read every secret each time.
_ENTRIES_AT_ONCE = 32


class Secrets:
    """The secrets of one snapshot. Each part is worked out from the index when it is first needed."""

    def __init__(self, known: Timeline) -> None:
        self._known, self._today = known, Timeline(known.rows.model)
        # What was secret at the entry that is being looked at stays so there, even if it was revealed later.
        self._timelines = [known] if known.last == self._today.last else [known, self._today]
        self.hides_entry, self.hides_name = cache(self._hides_entry), cache(self._hides_name)
        self._givers = cache(_givers)
        self._made_secret = cache(self._find_made_secret)
        self._public_from = cache(self._first_public_entry)

    @cached_property
    def exist(self) -> bool:
        return self._today.rows.has_secrets()

    def hides(self, number: int, version: events.Event) -> bool:
        """Whether this version of an entry is secret, or would give away an entry that is."""
        if not self.exist or self._is_marked(number, version):
            return self.exist or version.secret
        if isinstance(version, events.Amend):
            return self.hides(version.targets[0], version.fact) or self.hides_entry(version.targets[0])
        if isinstance(version, events.Correction):
            return bool(version.note or version.who) and any(map(self.hides_entry, version.targets))
        if isinstance(version, events.Rest):
            # It is given a copy of its camp's texts.
            return bool(version.note or version.force) and self.hides_entry(version.camp or 0)
        return isinstance(version, _NAMED) and any(number < self._public_from(who, version.name) for who in version.who)

    def hidden(self, topics: Collection[str]) -> list[Fact]:
        """The secret entries of these kinds that stand, in game order. It is for kinds that have a name."""
        marked = self._known.several([*{*self._today.rows.secrets(topics), *self._made_secret(1, limits.ENTRIES)}])
        namesakes = self._known.named({name for _who, name in self._given})
        facts = {n: event for n, event, undone in marked + namesakes if event.topic in topics and not undone}
        return sorted((fact for fact in facts.items() if self.hides(*fact)), key=position_of)

    def hides_finding(self, finding: Finding) -> bool:
        """Whether it is about a secret entry or name, or gives one as its reason."""
        data = finding.data
        cited = (finding.entry, *data.get("because", data).get("entries", ()))
        return any(map(self.hides_entry, cited)) or self.hides_name(finding.who, data.get("name", ""))

    def hides_cause(self, who: str, name: str, position: Position) -> bool:
        """Whether this effect or affliction last came by a secret entry, even if its name is known."""
        latest = next(self.causes_named(who, name, position), None) if self.has_secret_namesake(who, name) else None
        return latest is not None and self.hides_entry(latest.number)

    def has_secret_namesake(self, who: str, name: str) -> bool:
        """Whether any secret entry gives this name to this character, or once did."""
        return (who, plain_name(name)) in self._given

    def causes_named(self, who: str, name: str, position: Position) -> Iterator[CorrectedEntry]:
        """The entries up to `position` that gave them an effect or an affliction of this name, the latest first."""
        givers = self._givers(self._known, who, plain_name(name))
        earlier = (givers[index] for index in reversed(range(bisect_right(givers, position, key=position_of))))
        return (item for item in earlier if _is_cause_of(item.event, name))

    def shown(self, number: int, event: events.Event) -> events.Event:
        """This version of an entry as the players see it. A secret one is a blank note, whatever its kind."""
        if not self.hides(number, event):
            if isinstance(event, events.Amend):
                fact = self.shown(event.targets[0], event.fact)
                return replace(event, type=fact.topic, event=events.stored_form(fact))
            return self._without_names(self._without_links(number, event))
        if isinstance(event, events.Correction) and not isinstance(event, events.Amend):
            return replace(event, note="", who=(), secret=True)
        return events.Note(at=event.at, order=event.order, text=HIDDEN, secret=True)

    def _without_links(self, number: int, event: events.Event) -> events.Event:
        """Hit dice name their rest, and a rest its camp, which would tell what kind of entry a secret one is."""
        if isinstance(event, events.Spend) and self.hides_entry(event.rest):
            return replace(event, rest=number)
        if isinstance(event, events.Rest) and event.camp and self.hides_entry(event.camp):
            return replace(event, camp=None, woke=None)
        return event

    def _without_names(self, event: events.Event) -> events.Event:
        def known(name: str) -> bool:
            return not any(self.hides_name(who, name) for who in event.who)

        if isinstance(event, events.Set | events.Claim):
            return replace(event, left={name: left for name, left in event.left.items() if known(name)})
        if isinstance(event, events.Use) and event.regains:
            return replace(event, regains={name: count for name, count in event.regains.items() if known(name)})
        if isinstance(event, events.Place) and not known(event.name):
            return replace(event, name="")
        if not isinstance(event, events.Sheet) or all(map(known, _names_given(event))):
            return event
        kept: dict[str, Any] = {
            defence: tuple(kind for kind in kinds if known(f"{defence} {kind}")) or None
            for defence in DEFENCES
            if (kinds := getattr(event, defence))
        }
        kept["classes"] = event.classes and tuple(each for each in event.classes if known(each[0]))
        kept["abilities"] = tuple(each for each in event.abilities if known(each.name))
        kept["features"] = tuple(each for each in event.features if known(each.name))
        kept |= {field: None for field, name in (("name", event.name or ""), ("pact", PACT)) if not known(name)}
        return replace(event, **kept)

    def _hides_entry(self, number: int) -> bool:
        item = self._known.corrected(number) if self.exist else None
        return item is not None and self.hides(number, item.event)

    def _hides_name(self, who: str, name: str) -> bool:
        return self._public_from(who, name) == _NEVER

    def _first_public_entry(self, who: str, name: str) -> int:
        """The number from which entries may show this name to the players.

        All may if a public entry gave it first, or gave it anew once no secret one stood.
        """
        if not (secret := self._given.get((who, plain_name(name)))):
            return 0
        withdrawn = None if any(secret.values()) else max(self._today.rows.corrections_of(secret), default=0)
        for number, event, _ in self._givers(self._today, who, plain_name(name)):
            if (number <= min(secret) or (withdrawn and number > withdrawn)) and not self._is_marked(number, event):
                return 0
        readings = [item.event for item in self._today.several([*secret])]
        if not all(isinstance(event, events.Effect) and who in event.who for event in readings):
            return _NEVER
        # To hide what a player typed would tell them of the secret effect.
        typed_by_player = (
            number
            for number, event, _ in self._today.named([plain_name(name)])
            if isinstance(event, events.Effect) and event.by_player and who in event.who
            if not self._is_marked(number, event)
        )
        return min(typed_by_player, default=_NEVER)

    def _is_marked(self, number: int, version: events.Event) -> bool:
        first = number - number % _ENTRIES_AT_ONCE
        return version.secret or number in self._made_secret(first, first + _ENTRIES_AT_ONCE - 1)

    def _find_made_secret(self, first: int, last: int) -> set[int]:
        """The entries from `first` to `last` that an amendment or an undo made secret."""
        numbers, found = self._today.rows.corrected_secrets(_MAKING_SECRET, first, last), set()
        for timeline in self._timelines:
            corrections = Corrections(timeline.corrections_since(numbers))
            for number, event, _ in filter(None, map(timeline.corrected, numbers)):
                amended = (each for _, each in corrections.of[number] if isinstance(each, events.Amend))
                if any(each.secret for each in (event, next(amended, event), *corrections.undos_of(number).values())):
                    found.add(number)
        return found

    @cached_property
    def _given(self) -> dict[tuple[str, str], dict[int, bool]]:
        """By character and name: each secret entry that gives it or once did, and whether it still does."""
        given: dict[tuple[str, str], dict[int, bool]] = {}
        for (number, version, undone), is_current in self._versions() if self.exist else ():
            if version.topic in _GIVING_OR_DRAINING and self._is_marked(number, version):
                # Everyone who joins is seen, under that name.
                version = replace(version, name=None) if isinstance(version, events.Join) else version
                for name in _names_given(version):
                    for entries in (given.setdefault((who, name), {}) for who in version.who):
                        entries[number] = entries.get(number) or (is_current and not undone)
        return given

    def _versions(self) -> Iterator[tuple[CorrectedEntry, bool]]:
        """Each version of the entries that have a secret one, and whether it is how the entry now reads."""
        rows = self._today.rows
        numbers = {*rows.secrets(_GIVING), *rows.named([DRAIN]), *self._made_secret(1, limits.ENTRIES)}
        yield from ((item, True) for each in self._timelines for item in each.several([*numbers]))
        amended = self._today.rows.corrected_secrets(events.topics_of(events.Amend), 1, limits.ENTRIES)
        yield from ((CorrectedEntry(n, e), False) for n in amended if (e := original_event(self._today.entries, n)))
        for _, made in self._today.corrections_since(amended):
            if isinstance(made, events.Amend):
                yield CorrectedEntry(made.targets[0], marked_secret(made.fact) if made.secret else made.fact), False


def marked_secret(event: events.Event) -> events.Event:
    return event if event.secret else replace(event, secret=True)


def revealed_by_last(model: ReadModel, changes: Changes) -> list[int]:
    """Of the entries that the last one changed, those that only a secret undo had kept from the players."""
    was, now = Secrets(Timeline(model, model.entries.head - 1, changes)), Secrets(Timeline(model))
    unmarked = (before.number for before, _ in changes if not before.event.secret)
    return [number for number in unmarked if was.hides_entry(number) and not now.hides_entry(number)]


def _givers(timeline: Timeline, who: str, name: str) -> list[CorrectedEntry]:
    """The entries that stand and give this plain name to this character, in game order."""
    topics = _SHEETS + _ALSO_GIVING.get(name, _AFFLICT if name.startswith("afflict ") else [])
    others = {*_GIVING_OR_DRAINING} - {*topics}
    named = [item for item in timeline.named([name]) if item.event.topic in others]
    items = (item for item in [*named, *timeline.in_order(topics=topics, who=[who])] if who in item.event.who)
    return sorted((item for item in items if not item.undone and name in _names_given(item.event)), key=position_of)


def _is_cause_of(giver: events.Event, name: str) -> bool:
    """Whether an entry that gives this name gives it to an effect or an affliction."""
    if isinstance(giver, events.Sheet):
        return any(plain_name(each.name) == plain_name(name) for each in giver.features)
    return isinstance(giver, events.Effect | events.Afflict | events.Damage)


def _names_given(event: Any) -> set[str]:
    """The names that an event gives. A defence is `resist fire`, and a nameless affliction `afflict drain`."""
    if isinstance(event, events.Damage):
        return {DRAIN} if event.drain else set()
    names = [event.name]
    if isinstance(event, events.Sheet):
        names += [f"{defence} {kind}" for defence in DEFENCES for kind in getattr(event, defence) or ()]
        names += [*dict(event.classes or ()), *(each.name for each in event.abilities), event.pact and PACT]
        names += [each.name for each in event.features]
    elif isinstance(event, events.Afflict) or getattr(event, "no_healing", False):
        names.append(f"afflict {getattr(event, 'affliction', 'no-healing')}")
    return {plain_name(name) for name in names if name}
