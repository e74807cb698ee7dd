"""What to suggest after an entry: a way out of camp, a type for a hit, or another meaning of a correction."""

from ledger import events
from projections import requests
from projections.engine.defences import types_defended
from projections.engine.resource_names import SLOTS
from projections.outcome import Outcome
from projections.queries.alternative_corrections import covered_by, instead_of_night, move_before_covered
from projections.queries.camps import open_camps
from projections.queries.damage_type_hints import lacks_type, type_offers
from projections.queries.follow_up_suggestions import (
    effect_instead_of_use,
    failed_concentration,
    healing_instead_of_use,
    offers_after,
    prolonged,
    short_instead,
    way_out,
)
from projections.recording.writer import Writer


def add_suggestions(writer: Writer, request: requests.Request, outcome: Outcome) -> None:
    """Fills in what the reply offers to do next."""
    if isinstance(outcome.event, events.Camp):
        camps = open_camps(writer.so_far())
        outcome.camp = next((camp for camp in camps if camp.entry == outcome.entry), None)
        outcome.way_out = way_out(outcome.entry, camps, outcome.info) if outcome.camp else None
    elif isinstance(outcome.event, events.Rest) and outcome.findings:
        outcome.prolonged = prolonged(outcome.entry, outcome.event, outcome.findings, writer.so_far())
        outcome.short_instead = short_instead(outcome.event, outcome.findings, writer.so_far())
    is_in_camp = any(span.fought for span in writer.state.ongoing)
    if isinstance(outcome.event, events.RestTerms) or (is_in_camp and isinstance(outcome.event, events.Damage)):
        outcome.offers = offers_after(outcome.entry, outcome.event, outcome.steps, writer.so_far())
    if isinstance(outcome.event, events.Damage) and lacks_type(outcome.event) and _may_have_defences(writer, outcome):
        outcome.offers += type_offers(outcome.entry, outcome.event, writer.so_far())
    if isinstance(outcome.event, events.Use) and outcome.event.name not in SLOTS:
        history = writer.so_far()
        outcome.offers += effect_instead_of_use(outcome.entry, outcome.event, history)
        outcome.offers += healing_instead_of_use(outcome.entry, outcome.event, history)
    if any(step.rule == "concentration_save" for step in outcome.steps):
        hit = outcome.event.targets[0] if isinstance(outcome.event, events.Amend) else outcome.entry
        outcome.offers += failed_concentration(hit, outcome.steps, writer.so_far())
    if outcome.hindsight:
        _offer_other_meanings(writer, request, outcome)


def _may_have_defences(writer: Writer, outcome: Outcome) -> bool:
    """Whether a target may have a defence. This quick test spares most hits a look at the state before them."""
    state = writer.state
    if outcome.hindsight or state.split_at is not None:
        return True
    targets = [state.characters[key] for key in outcome.event.who]
    return any(not each.hp for each in targets) or bool(types_defended(targets))


def _offer_other_meanings(writer: Writer, request: requests.Request, outcome: Outcome) -> None:
    event = outcome.event
    if isinstance(event, events.Undo):
        if not request.keep_times and any(isinstance(old.event, events.Rest) for old, _ in outcome.changed):
            outcome.offers += instead_of_night(outcome.changed, writer.so_far())
    elif _leaves_others_in_place(request):
        numbers = event.targets if isinstance(event, events.Correction) else [outcome.entry]
        placed = [writer.history.corrected(number)[:2] for number in numbers]
        if any(isinstance(fact, events.Span) for _, fact in placed):
            outcome.covered = covered_by(placed, history := writer.so_far())
            outcome.offers += move_before_covered(placed, outcome.covered, history) if outcome.covered else []


def _leaves_others_in_place(request: requests.Request) -> bool:
    is_by_clock = request.told.at is not None and not isinstance(request, requests.Wake)
    is_moved_by_clock = isinstance(request, requests.Move) and not request.is_anchored
    return is_by_clock or is_moved_by_clock or request.keep_times or request.told.keep_times
