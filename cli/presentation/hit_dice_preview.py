"""What hit dice would do, found by trying them on the campaign without writing."""

from collections.abc import Iterator
from typing import NamedTuple

from cli.language import ngettext
from ledger import events
from ledger.errors import LedgerError
from projections.campaign import Campaign
from projections.engine.steps_and_findings import Step
from projections.outcome import Outcome
from projections.queries.status import CharacterStatus
from projections.requests import Request, Spend


class NextDie(NamedTuple):
    """The hit die that would be spent next. `room` is the HP left to regain, if even the lowest roll gives more."""

    faces: int
    room: int | None


def next_die(campaign: Campaign, character: CharacterStatus) -> NextDie | None:
    """The die that a character would spend next. None if they may spend none, or it would do nothing for them."""
    pool = character.form or character
    if not character.may_spend or (pool.hp >= pool.max_hp and not character.wounds):
        return None
    lowest = _preview_or_none(campaign, Spend(character.name, (1,)))
    if lowest is None or not isinstance(lowest.event, events.Spend):
        return None
    capped = next((step for step in _healing(lowest) if step.data["stopped_by"]), None)
    room = capped.after - capped.before if capped else None
    return None if room == 0 and not character.wounds else NextDie(lowest.event.dice[0][0], room)


def waste_warnings(campaign: Campaign, request: Request, holding_spares: list[CharacterStatus]) -> Iterator[str]:
    """Warns of the hit dice that a request would waste. Nothing for one that would be refused."""
    outcome = _preview_or_none(campaign, request) if holding_spares or isinstance(request, Spend) else None
    return waste_warnings_of(outcome, holding_spares) if outcome else iter(())


def waste_warnings_of(outcome: Outcome, holding_spares: list[CharacterStatus]) -> Iterator[str]:
    """Warns of the hit dice that an entry wastes, and of the spare ones that are lost with it."""
    event = outcome.event
    if wasted := [step for step in _healing(outcome) if step.data["stopped_by"] and step.after == step.before]:
        text = ngettext(
            "{count} hit die would be wasted: {name} can regain no more HP.",
            "{count} hit dice would be wasted: {name} can regain no more HP.",
            len(wasted),
        )
        yield text.format(count=len(wasted), name=outcome.info.name(wasted[0].who))
    for character in holding_spares:
        if isinstance(event, events.Span | events.Damage) and character.key in event.who and not outcome.hindsight:
            yield spare_warning(character)


def spare_warning(character: CharacterStatus) -> str:
    return ngettext(
        "{name} has {count} spare hit die. It costs nothing, and is lost unless spent now.",
        "{name} has {count} spare hit dice. They cost nothing, and are lost unless spent now.",
        character.spare_dice,
    ).format(name=character.name, count=character.spare_dice)


def _healing(outcome: Outcome) -> list[Step]:
    return [step for step in outcome.steps if step.rule == "hit_die"] if isinstance(outcome.event, events.Spend) else []


def _preview_or_none(campaign: Campaign, request: Request) -> Outcome | None:
    try:
        return campaign.preview(request)
    except LedgerError:
        return None
