"""What the two copies say that cannot both stand, and the corrections that leave only one side's word."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ledger import events, game_order
from ledger.corrections import CorrectedEntry, Corrections
from ledger.entry import Entry
from ledger.errors import BadInput
from ledger.name_matching import caseless, choose
from ledger.number_parsing import whole
from projections.command_fields import Choice, spellings
from projections.engine.name_lookup import numbered
from projections.imports.merge.common_entries import corrections_among
from projections.imports.merge.duplicates import EntryPart, repeated, without
from projections.snapshots.history import History

OURS, THEIRS, BOTH = "ours", "theirs", "both"
# The origin of a correction by which a merge settles a conflict.
SETTLED = "merge"
SIDES = (
    Choice(OURS, "ours", ("наше",)),
    Choice(THEIRS, "theirs", ("их",)),
    Choice(BOTH, "both", ("оба",)),
)


class Conflict(Struct):
    """Something on which the two copies disagree.

    Two corrections of the entry `about`, one character who joined twice, two versions of the same hours,
    all the facts typed alike in both copies, one name for two characters, or two ways in which earlier merges
    have settled such a conflict.

    Entries have the numbers that they have after the merge.
    """

    kind: Literal["correction", "join", "time", "repeat", "name", "settlement"]
    ours: list[CorrectedEntry]
    theirs: list[CorrectedEntry]
    about: CorrectedEntry | None = None
    kept: str = OURS
    is_chosen: bool = False
    # For a repeat: what each of ours has in common with one of theirs.
    pairs: list[tuple[EntryPart, EntryPart]] = []

    @property
    def allows_both(self) -> bool:
        return self.kind in ("time", "repeat", "settlement")


class Settlement(NamedTuple):
    kind: type[events.Correction]
    targets: tuple[int, ...]
    fields: dict[str, Any]


def conflicts_between(history: History, ours: list[Entry], theirs: list[Entry]) -> list[Conflict]:
    """Finds the conflicts between two copies.

    For the entries that only one copy had, once all of them are in the ledger.
    """
    standing = [
        [item for entry in side if not (item := history.corrected(entry.number)).undone] for side in (ours, theirs)
    ]
    settling = {entry.number for entry in (*ours, *theirs) if entry.origin == SETTLED}
    placed = {entry.number for entry in (*ours, *theirs) if entry.shifts is not None}
    return [
        *_of_corrections(history, ours, theirs),
        *_of_joins(*standing),
        *_of_time(placed, *_with_those_taken_in(history, standing)),
        *_of_repeats(*standing),
        *_of_names(history, *standing),
        *_of_settlements(*([item for item in side if item.number in settling] for side in standing)),
    ]


def decide(conflicts: list[Conflict], keep: Sequence[str]) -> None:
    """Chooses the side that stands in each conflict.

    Each word of `keep` is a side for all of the conflicts, or one such as `2=theirs` for one of them.
    """
    words = [word.strip().rpartition("=") for listed in keep for word in listed.split(",")]
    for number, _equals, typed in sorted(words, key=lambda word: bool(word[0])):
        side = choose(typed, spellings(SIDES))
        chosen = [conflicts[whole(number, 1, len(conflicts)) - 1]] if number and conflicts else conflicts
        if side == BOTH and number and not all(conflict.allows_both for conflict in chosen):
            raise BadInput("not_both", "In conflict {number}, only one side can be kept. Choose one.", number=number)
        for conflict in chosen:
            if side != BOTH or conflict.allows_both:
                conflict.kept, conflict.is_chosen = side, True


def settlements(conflict: Conflict, first: int) -> Iterator[Settlement]:
    """The corrections that take back the losing side of a conflict.

    `first` is the number that the first correction of the merge gets.
    """
    if conflict.kept == BOTH:
        return
    kept, lost = (conflict.ours, conflict.theirs) if conflict.kept == OURS else (conflict.theirs, conflict.ours)
    named = {key for item in kept for key in item.event.who}
    if conflict.kind == "join" and (earlier := lost[0].event).position < kept[0].event.position:
        # What the other side recorded for them in between is to count.
        place = earlier.at, game_order.right_after(earlier.order, first)
        yield Settlement(events.Move, (kept[0].number,), {"places": (place,)})
    pieces: defaultdict[int, list[EntryPart]] = defaultdict(list)
    for pair in conflict.pairs:
        pieces[(piece := pair[conflict.kept == OURS]).item.number].append(piece)
    for number, event, _ in lost:
        if conflict.kind == "time" and isinstance(event, events.Spend):
            # They go with their rest.
            continue
        if conflict.kind == "name":
            yield _retyping(number, replace(event, name=numbered(_name_given(event) or "", 2)))
        elif conflict.kind == "repeat" and (left := without(event, pieces[number])):
            gone = tuple(key for key in event.who if key not in left.who)
            yield Settlement(events.Undo, (number,), {"who": gone}) if gone else _retyping(number, left)
        elif isinstance(event, events.Undo) and conflict.about:
            # It may be of other entries too.
            yield Settlement(events.Redo, (conflict.about.number,), {"undo": number})
        elif conflict.kind == "time" and not named.issuperset(event.who):
            yield Settlement(events.Undo, (number,), {"who": tuple(key for key in event.who if key in named)})
        else:
            yield Settlement(events.Undo, (number,), {})


def _retyping(number: int, fact: events.Event) -> Settlement:
    fields = {"type": fact.topic, "event": events.stored_form(fact), "secret": fact.secret}
    return Settlement(events.Amend, (number,), fields)


def secrets_at_stake(conflict: Conflict) -> Iterator[int]:
    """The entries that must be secret however it is settled, since one side has said the same in secret."""
    secret = [item.event for item in (*conflict.ours, *conflict.theirs) if item.event.secret]
    if conflict.about and any(isinstance(event, events.Amend) for event in secret):
        yield conflict.about.number
    elif conflict.kind == "repeat":
        pairs = (pair for pair in conflict.pairs if any(piece.item.event.secret for piece in pair))
        yield from (piece.item.number for pair in pairs for piece in pair)
    elif conflict.kind == "time":
        hidden = {(event.kind, event.at) for event in secret}
        yield from (n for n, event, _ in (*conflict.ours, *conflict.theirs) if (event.kind, event.at) in hidden)


def _of_corrections(history: History, ours: list[Entry], theirs: list[Entry]) -> Iterator[Conflict]:
    sides = Corrections(corrections_among(ours)), Corrections(corrections_among(theirs))
    for target in sorted(sides[0].of.keys() & sides[1].of.keys()):
        own, other = (_in_force(side, target) for side in sides)
        pairs = [(a, b) for a in own for b in other if _clash(target, a.event, b.event)]
        if pairs and not _end_alike(target, own, other):
            clashing = (sorted({item.number: item for item in side}.values()) for side in zip(*pairs, strict=True))
            first = CorrectedEntry(target, history.entry(target).parsed())
            yield Conflict("correction", next(clashing), next(clashing), first)


def _in_force(side: Corrections, target: int) -> list[CorrectedEntry]:
    """The corrections that are in force. Oldest first. A redo of one particular undo has no say on the other copy's."""
    undos = side.undos_of(target)
    return [
        CorrectedEntry(number, made)
        for number, made in reversed(side.of[target])
        if (number in undos if isinstance(made, events.Undo) else not (isinstance(made, events.Redo) and made.undo))
    ]


def _clash(target: int, one: events.Event, other: events.Event) -> bool:
    kinds = {one.kind, other.kind}
    if kinds == {events.Amend.kind, events.Move.kind}:
        return any(isinstance(each, events.Amend) and each.moved for each in (one, other))
    if len(kinds) == 1:
        return _says(target, one) != _says(target, other)
    return events.Undo.kind in kinds and events.Move.kind not in kinds


def _end_alike(target: int, own: list[CorrectedEntry], other: list[CorrectedEntry]) -> bool:
    """Both have only retyped it, and in the end as the same."""
    last = own[-1].event, other[-1].event
    only_retyped = all(isinstance(item.event, events.Amend) and not item.event.moved for item in (*own, *other))
    return only_retyped and _says(target, last[0]) == _says(target, last[1])


def _says(target: int, correction: events.Event) -> object:
    if isinstance(correction, events.Move):
        return correction.places[correction.targets.index(target)]
    if isinstance(correction, events.Amend):
        return correction.fact if correction.moved else replace(correction.fact, at=0, order="", stated=None)
    return None


def _of_settlements(ours: list[CorrectedEntry], theirs: list[CorrectedEntry]) -> Iterator[Conflict]:
    """Conflicts between the choices of earlier merges.

    If each copy has merged the other and kept its own word, together they would leave neither.
    """
    own, other = (
        {(item.event.kind, item.event.targets): item for item in side if isinstance(item.event, events.Correction)}
        for side in (ours, theirs)
    )
    if own.keys() - other.keys() and other.keys() - own.keys():
        yield Conflict("settlement", [own[k] for k in own if k not in other], [other[k] for k in other if k not in own])


def _of_joins(ours: list[CorrectedEntry], theirs: list[CorrectedEntry]) -> Iterator[Conflict]:
    own, other = (
        {item.event.who: item for item in side if isinstance(item.event, events.Join) and item.event.dice}
        for side in (ours, theirs)
    )
    return (Conflict("join", [item], [other[who]]) for who, item in own.items() if who in other)


def _of_repeats(ours: list[CorrectedEntry], theirs: list[CorrectedEntry]) -> Iterator[Conflict]:
    if pairs := repeated(ours, theirs):
        own, other = ({piece.item.number: piece.item for piece in side} for side in zip(*pairs, strict=True))
        yield Conflict("repeat", [*own.values()], [*other.values()], pairs=pairs)


def _of_names(history: History, ours: list[CorrectedEntry], theirs: list[CorrectedEntry]) -> Iterator[Conflict]:
    """Conflicts over a name. Each copy has given one name to another character, who still has it."""
    characters = history.latest.state.characters

    def naming(side: list[CorrectedEntry]) -> dict[str, CorrectedEntry]:
        given = ((item, _name_given(item.event)) for item in side)
        return {
            caseless(name): item
            for item, name in given
            if name and any(key in characters and characters[key].name == name for key in item.event.who)
        }

    own, other = naming(ours), naming(theirs)
    for name, item in own.items():
        if name in other and item.event.who != other[name].event.who:
            yield Conflict("name", [item], [other[name]])


def _name_given(event: events.Event) -> str | None:
    if isinstance(event, events.Join) and event.dice and event.who:
        return event.name or event.who[0]
    return event.name if isinstance(event, events.Sheet) else None


def _with_those_taken_in(history: History, sides: list[list[CorrectedEntry]]) -> Iterator[list[CorrectedEntry]]:
    """What one copy typed for the party is now also for those who joined only the other."""
    taken_in: defaultdict[int, list[str]] = defaultdict(list)
    for finding in history.findings("taken_in"):
        taken_in[finding.entry].append(finding.who)
    for side in sides:
        yield [i._replace(event=replace(i.event, who=(*i.event.who, *taken_in.get(i.number, ())))) for i in side]


def _of_time(placed: set[int], ours: list[CorrectedEntry], theirs: list[CorrectedEntry]) -> Iterator[Conflict]:
    """Conflicts between spans that take the same hours.

    Waiting says nothing of what anyone did, so it agrees with anything.

    Spans that the copies have `placed` at one point of the story now follow each other, and may be the same one.
    """
    own_numbers = {item.number for item in ours}
    spans = [i for i in (*ours, *theirs) if isinstance(i.event, events.Span | events.Camp)]
    stretches: list[list[CorrectedEntry]] = []
    end = -1
    for item in sorted(spans, key=lambda item: item.event.position):
        if not isinstance(item.event, events.Wait) or item.number in placed:
            if item.event.at >= end:
                stretches.append([])
            stretches[-1].append(item)
            end = max(end, item.event.end + (item.number in placed), item.event.at + 1)
    for stretch in stretches:
        own, other = ([item for item in stretch if (item.number in own_numbers) == side] for side in (True, False))
        if clashing := _overlapping(own, other, placed):
            rivals = _overlapping(other, own, placed)
            yield Conflict("time", _with_belongings(clashing, rivals, ours), _with_belongings(rivals, clashing, theirs))


def _overlapping(items: list[CorrectedEntry], others: list[CorrectedEntry], placed: set[int]) -> list[CorrectedEntry]:
    def overlap(one: events.Event, other: events.Event, may_touch: bool) -> bool:
        at_once = one.at == other.at or (one.at < other.end + may_touch and other.at < one.end + may_touch)
        return at_once and not set(one.who).isdisjoint(other.who)

    return [
        item
        for item in items
        if any(overlap(item.event, other.event, placed >= {item.number, other.number}) for other in others)
    ]


def _with_belongings(
    items: list[CorrectedEntry], rivals: list[CorrectedEntry], side: list[CorrectedEntry]
) -> list[CorrectedEntry]:
    """Adds the entries that depend on these.

    A rest stands or goes with the camp that began it, and with the hit dice of those whom its rivals name.
    """
    numbers = {number for item in items for number in (item.number, getattr(item.event, "camp", None))}
    named = {key for item in rivals for key in item.event.who}
    dice = {n for n, e, _ in side if isinstance(e, events.Spend) and e.rest in numbers and named.issuperset(e.who)}
    return [item for item in side if item.number in numbers or item.number in dice]
