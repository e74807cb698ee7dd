"""Plants one mistake in a game that was really played, and adds claims of what the players' sheets would say.

The sheets agree with the ledger a little before the mistake, and are compared again a little after it. Nothing here
looks at how `reconcile` searches or ranks.
"""

from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from ledger import events, game_order
from projections.campaign import Campaign
from projections.engine.fold import Fold
from projections.engine.name_lookup import party_of
from projections.engine.rules.model import rule_set_of
from projections.engine.state import State

SHEETS = [("hp",), ("hp", "hd")]
MOST_ENTRIES_EACH_WAY = 30
_MOST_DRAWS = 2000


@dataclass
class Planted:
    """A campaign with one mistake. `truth` is what `entries_by_character` would give without the mistake."""

    campaign: Campaign
    kind: str
    truth: dict


def facts_of(campaign):
    """The entries that stand, in game order, as (number, event)."""
    return campaign.batch(lambda transaction: list(transaction._writer.so_far().timeline.facts()), dry_run=True)


def entries_by_character(facts):
    """What happened to each character, in order: the kind and the numbers of each entry, without its time."""
    found = {}
    for _, event in facts:
        for key in () if isinstance(event, events.Claim) else event.who:
            amount = getattr(event, "amount", 0) // (2 if key in getattr(event, "half", ()) else 1)
            dice = event.dice if isinstance(event, events.Spend | events.SpendWithoutRest) else ()
            found.setdefault(key, []).append((event.kind, amount, tuple(roll for _faces, roll in dice)))
    return found


def _entered_twice(facts, index, rng):
    # Mostly at once, and sometimes after a look away.
    again = index + rng.choice([1, 1, 2, 3, 4])
    return _with_late_copy(facts, index, again)


def _wrong_order(facts, index, rng):
    typed = _with_late_copy(facts, index, index + rng.choice([2, 2, 3]))
    return typed and [*typed[:index], *typed[index + 1 :]]


def _wrong_character(facts, index, rng):
    event = facts[index][1]
    others = [key for key in party_of(_state_after(facts[:index])) if key not in event.who]
    return _with_fields(facts, index, who=(rng.choice(others),)) if others and len(event.who) == 1 else None


def _transposed_digits(facts, index, rng):
    amount = facts[index][1].amount
    return _with_fields(facts, index, amount=int(str(amount)[::-1])) if amount >= 10 else None


def _never_entered(kind, facts, index, rng):
    return [*facts[:index], *facts[index + 1 :]] if isinstance(facts[index][1], kind) else None


def _with_fields(facts, index, **fields):
    number, event = facts[index]
    return [*facts[:index], (number, replace(event, **fields)), *facts[index + 1 :]]


def _with_late_copy(facts, index, place):
    if place > len(facts) or any(isinstance(event, events.Span) for _, event in facts[index:place]):
        return None
    number, event = facts[index]
    minute = facts[place - 1][1].at
    copy = replace(event, at=minute, stated=None if event.stated is None else minute)
    return [*facts[:place], (number, copy), *facts[place:]]


# Each gives the facts as they were typed, or None if its mistake cannot be made with that hit or healing.
KINDS = {
    "entered twice": _entered_twice,
    "wrong character": _wrong_character,
    "wrong order": _wrong_order,
    "transposed digits": _transposed_digits,
    "missing hit": partial(_never_entered, events.Damage),
    "missing healing": partial(_never_entered, events.Heal),
}


def plant(path, games, kind, rng):
    """Draws evenly from the hits and healings of `games`, which are lists of facts, until some sheet differs."""
    places = [
        (facts, index)
        for facts in games
        for index, (_, event) in enumerate(facts)
        if isinstance(event, events.Rolled) and event.amount
    ]
    for _ in range(_MOST_DRAWS if places else 0):
        facts, index = rng.choice(places)
        agreed = _next_pause(facts, max(index - rng.randint(0, MOST_ENTRIES_EACH_WAY), 1))
        happened = facts[: _next_pause(facts, index + 1 + rng.randint(0, MOST_ENTRIES_EACH_WAY))]
        if agreed > index or not (typed := KINDS[kind](happened, index, rng)):
            continue
        sheet = rng.choice(SHEETS)
        true_claims = _claims(happened, sheet)
        ledger_says = {claim.who: claim.values for _, claim in _claims(typed, sheet)}
        if any(ledger_says.get(claim.who, claim.values) != claim.values for _, claim in true_claims):
            typed = [*typed[:agreed], *_claims(typed[:agreed], sheet), *typed[agreed:], *true_claims]
            return Planted(_recorded(path, typed), kind, entries_by_character(happened))
    raise ValueError(f"No game has a place for this mistake: {kind}")


def _next_pause(facts, start):
    """The first index from `start` on at which sheets could be compared: no rest is under way, or awaits its dice."""
    reached = max(event.end for _, event in facts[:start])
    for index, (_, event) in enumerate(facts[start:], start):
        if event.at >= reached and not isinstance(event, events.Spend):
            return index
        reached = max(reached, event.end)
    return len(facts)


def _state_after(facts):
    fold = Fold(State(), rule_set_of(facts[0][1].rules))
    fold.apply(_renumbered(facts))
    fold.settle()
    return fold.state


def _claims(facts, sheet):
    """For each of the party, a claim of the values in `sheet` that holds after these facts."""
    state, minute = _state_after(facts), max(event.end for _, event in facts)
    sheets = {key: {value: getattr(state.characters[key], value) for value in sheet} for key in party_of(state)}
    return [(None, events.Claim(at=minute, order="", who=(key,), values=values)) for key, values in sheets.items()]


def _renumbered(facts):
    """The facts as if they had been recorded in this order."""
    new_numbers = {}
    for number, (old_number, event) in enumerate(facts, 1):
        new_numbers[old_number] = number
        if isinstance(event, events.Spend):
            yield number, replace(event, order=game_order.with_its_rest(number), rest=new_numbers[event.rest])
        else:
            yield number, replace(event, order=game_order.as_recorded(number))


def _recorded(path, facts):
    def work(transaction):
        writer = transaction._writer
        for number, event in _renumbered(facts):
            writer.append(event, by="", typed="", origin="")
            writer.projector.append((number, event))

    campaign = Campaign(path)
    campaign.batch(work, new=True, together=False)
    return campaign
