"""The part of the history in which the cause of a failed claim must lie."""

from itertools import islice

from msgspec import Struct

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.errors import BadInput
from ledger.order import Position
from ledger.timeline import Fact
from projections.engine.fold import Fold
from projections.requests import Redo
from projections.snapshots.history import History

MOST_ENTRIES_SEARCHED = 1000
_CLAIMS = events.topics_of(events.Claim)


class Gap(Struct):
    """A value on which a claim fails. `since` is the last claim of it that held, or else the character's joining."""

    who: str
    value: str
    claimed: int
    actual: int
    since: int


class Stretch(Struct):
    """`facts` lead from `start`, a checkpoint, up to the claim. Only `suspects`, some of them, may be corrected."""

    claim: events.Claim
    gaps: list[Gap]
    start: Fold
    facts: list[Fact]
    suspects: list[Fact]
    truncated: bool


def claim_numbered(history: History, number: int) -> events.Claim:
    _, claim, undone = history.corrected(number)
    if not isinstance(claim, events.Claim):
        raise BadInput(
            "not_a_claim",
            "Entry {number} is not a claim. Record what the player's sheet says, then reconcile that entry.",
            number=number,
        )
    if undone:
        raise BadInput("claim_undone", "The claim in entry {number} is undone.", remedies=[Redo(number)], number=number)
    if claim.position > history.until:
        raise BadInput(
            "claim_is_later", "The claim in entry {number} comes after that time. Leave out {field.at}.", number=number
        )
    return claim


def gaps_of(history: History, number: int, claim: events.Claim) -> list[Gap]:
    characters = history.fold_to(claim.position).state.characters
    if absent := [key for key in claim.who if key not in characters]:
        raise BadInput(
            "claim_before_joining",
            "{name} had not joined at the time of entry {number}. Move the claim, or undo it.",
            name=history.info.name(absent[0]),
            number=number,
        )
    failed = {
        (f.entry, f.who, f.data.get("value")) for f in history.findings() if f.code in ("claim_fails", "not_joined")
    }

    def last_agreed(key: str, value: str) -> int:
        earlier = history.timeline.in_order(until=claim.position, backwards=True, topics=_CLAIMS, who=[key])
        for entry, other, undone in earlier:
            states_it = isinstance(other, events.Claim) and value in other.values
            if states_it and not undone and failed.isdisjoint({(entry, key, value), (entry, key, None)}):
                return entry
        return characters[key].joined

    return [
        Gap(key, value, claimed, actual, last_agreed(key, value))
        for key in claim.who
        for value, claimed in claim.values.items()
        if (actual := getattr(characters[key], value)) != claimed
    ]


def stretch_before(history: History, claim: events.Claim, gaps: list[Gap]) -> Stretch:
    agreed = min((history.corrected(gap.since).event for gap in gaps), key=lambda event: event.position)
    backwards = history.timeline.in_order(agreed.position, claim.position, backwards=True)
    too_far: CorrectedEntry | None = next(islice(backwards, MOST_ENTRIES_SEARCHED + 1, None), None)
    first: Position = too_far.event.position if too_far else agreed.position
    start, after = history.checkpoint_before(first)
    facts = list(history.timeline.facts(after, claim.position))[:-1]
    suspects = [
        (number, event)
        for number, event in facts
        # A rest that was under way when the sheets last agreed had not yet done its work.
        if (event.position >= first or event.end > first[0])
        and event.who
        and not isinstance(event, events.Claim | events.Camp)
        and not (history.players and history.is_secret(CorrectedEntry(number, event)))
    ]
    return Stretch(claim, gaps, start, facts, suspects, too_far is not None)
