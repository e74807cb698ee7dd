"""From a changed line to the amendment that it asks for."""

from contextlib import suppress

from msgspec.structs import asdict, replace

from ledger import events
from ledger.errors import LedgerError
from projections import requests
from projections.requests import Amend, Request
from projections.requests.event_builder import EventBuilder
from projections.requests.sheet_fields import SheetRequest
from projections.requests.value_parsing import pairs
from projections.snapshots.checkpoints import Projector
from projections.snapshots.history import History


def as_amendment(request: Request, was: Request, event: events.Event) -> Request:
    """The request of a changed line, made to mean just what the line says.

    `amend` keeps a note or a source that is not given again, but here the GM saw it and took it out.
    """
    at, meanwhile = None if request.at == was.at else request.at, request.meanwhile and not was.meanwhile
    request = replace(request, note=request.note or "", at=at, meanwhile=meanwhile)
    if isinstance(request, requests.Damage | requests.Heal):
        return replace(request, source=request.source or "")
    if isinstance(request, SheetRequest) and isinstance(was, SheetRequest) and isinstance(event, events.Sheet):
        # No line shows the abilities that an import brought. Those of the classes follow the classes.
        return replace(
            request, abilities=request.abilities or event.abilities if request.classes == was.classes else ()
        )
    return request


def needs_new_night(request: Request, was: Request) -> bool:
    """Whether the line of a camp or a wake has changed in more than the terms, which is all that can be amended."""
    if isinstance(request, requests.Camp) and isinstance(was, requests.Camp):
        return any(getattr(request, name) != getattr(was, name) for name in ("who", "at", "duration", "when_ready"))
    return request.command != was.command


def night_of(camp: requests.Camp, wake: requests.Wake, minutes: int | str | None) -> requests.Rest:
    """The rest that a camp's line and its wake's line describe together."""
    terms, unset = asdict(camp), asdict(requests.Wake())
    terms |= {name: value for name, value in asdict(wake).items() if value != unset[name] and name != "who"}
    if camp.watch and wake.watch:
        terms["watch"] = dict([*pairs(camp.watch, "Mira=2h"), *pairs(wake.watch, "Mira=2h")])
    if wake.safe or wake.unsafe:
        terms |= {"safe": wake.safe, "unsafe": wake.unsafe}
    terms |= {"at": None, "meanwhile": False, "when_ready": False, "duration": minutes}
    return requests.Rest(**terms)


def changes_nothing(history: History, amendment: Amend, was: Request) -> bool:
    """Whether an amendment only spells the entry in another way."""
    event = history.corrected(int(amendment.entry)).event
    fact = _fact_of(history, amendment)
    return fact is not None and fact in (
        event,
        _fact_of(history, Amend(amendment.entry, as_amendment(was, was, event))),
    )


def loses_details(history: History, number: int, was: Request) -> bool:
    """Whether an effect has terms, as imported ones may, which its line does not show and retyping would drop."""
    event = history.corrected(number).event
    if not isinstance(event, events.Effect):
        return False
    fact = _fact_of(history, Amend(number, as_amendment(was, was, event)))
    if not isinstance(fact, events.Effect):
        return True
    # The catalogue may since have given the effect more terms, which is no loss.
    retyped = events.stored_form(replace(fact, spends=event.spends))
    return any(retyped.get(key) != value for key, value in events.stored_form(event).items())


def _fact_of(history: History, amendment: Amend) -> events.Event | None:
    """How the entry would read. Nothing is recorded."""
    projector = Projector(history.model, history.timeline, empty=False)
    with suppress(LedgerError):
        event = amendment.event(EventBuilder(history, projector, history.timeline.last + 1, None))
        if isinstance(event, events.Amend):
            return event.fact
    return None
