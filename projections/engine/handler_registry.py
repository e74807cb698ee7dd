"""The decorators by which a mechanic takes charge of some kinds of event, in all their versions."""

from collections.abc import Callable
from typing import Any, TypeVar

from ledger.events import EVENT_TYPES, Event, topics_of
from projections.engine.mechanic_context import MechanicContext
from projections.engine.state import Character

CharacterHandler = Callable[[MechanicContext, Character, Any], None]
SpanHandler = Callable[[MechanicContext, tuple[str, ...], Any], None]
CampaignHandler = Callable[[MechanicContext, Any], None]
H = TypeVar("H")
C = TypeVar("C", bound=CharacterHandler)

FOR_EACH: dict[type[Event], CharacterHandler] = {}
FOR_SPAN: dict[type[Event], SpanHandler] = {}
FOR_CAMPAIGN: dict[type[Event], CampaignHandler] = {}
# The fold rejects any other kind of event for such a character, without calling its handler.
REACH_THE_DEAD: set[type[Event]] = set()
REACH_THE_AWAY: set[type[Event]] = set()
# Called when someone falls, dies, or runs out of temporary HP or of a form's.
AFTER_A_LOSS: list[Callable[[MechanicContext, Character], None]] = []


def for_each(*kinds: type[Event], dead_too: bool = False, away_too: bool = False) -> Callable[[C], C]:
    """The handler is called for each character whom the event names."""
    return _registering(FOR_EACH, kinds, dead_too, away_too)


def for_span(
    *kinds: type[Event], dead_too: bool = False, away_too: bool = False
) -> Callable[[SpanHandler], SpanHandler]:
    """The handler is called once, as the event begins, with the keys of those who take part. Most such take time."""
    return _registering(FOR_SPAN, kinds, dead_too, away_too)


def for_campaign(*kinds: type[Event]) -> Callable[[CampaignHandler], CampaignHandler]:
    """The handler is called once, whoever the event names."""
    return _registering(FOR_CAMPAIGN, kinds, False, False)


def after_a_loss(watcher: Callable[[MechanicContext, Character], None]) -> Callable[[MechanicContext, Character], None]:
    """Registers a function to call after a loss of hit points. Their mechanic cannot import those that build on it."""
    AFTER_A_LOSS.append(watcher)
    return watcher


def _registering(
    table: dict[type[Event], Any], kinds: tuple[type[Event], ...], dead_too: bool, away_too: bool
) -> Callable[[H], H]:
    def register(handler: H) -> H:
        for topic in topics_of(*kinds):
            kind = EVENT_TYPES[topic]
            if kind in FOR_EACH or kind in FOR_SPAN or kind in FOR_CAMPAIGN:
                raise TypeError(f"{topic} has a handler already")
            table[kind] = handler
            if dead_too:
                REACH_THE_DEAD.add(kind)
            if away_too:
                REACH_THE_AWAY.add(kind)
        return handler

    return register
