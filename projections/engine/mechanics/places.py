"""Where each character is, and the groups of a split party."""

from ledger import events
from ledger.name_matching import caseless
from projections.engine.handler_registry import for_campaign, for_each
from projections.engine.mechanic_context import MechanicContext
from projections.engine.name_lookup import own_time
from projections.engine.state import Character, CharacterPlace, OngoingSpan, State


@for_campaign(events.Place)
def arrive(game: MechanicContext, place: events.Place) -> None:
    """The party's place is also that of the dead and the away, for when they are back."""
    state = game.state
    keys = list(place.who)
    if place.party or not place.who:
        state.place = CharacterPlace(game.entry, place.safe, place.board)
        keys = [key for key in state.characters if key in place.who or key not in place.party]
    for key in keys:
        if character := state.characters.get(key):
            watch, in_armor = place.watch.get(key, 0), key in place.in_armor
            character.place = CharacterPlace(game.entry, place.safe, place.board, watch, in_armor)
            if character.takes_part or not place.party:
                character.keep_up(game.minute, game.entry)
        else:
            game.reject(key, "not_joined")


def newcomers_place(state: State) -> CharacterPlace | None:
    """Where most of the party is."""
    places = [each.place for each in state.characters.values() if each.takes_part]
    entries = [place and place.entry for place in places]
    place = places[max(range(len(places)), key=lambda index: entries.count(entries[index]))] if places else state.place
    return place and CharacterPlace(place.entry, place.safe, place.board)


def take_setting(state: State, span: OngoingSpan, terms: events.RestTerms | None) -> None:
    """Gives a span what its entry states, and the rest from each character's place."""
    if terms:
        span.unsafe = span.who if terms.unsafe else ()
        span.watch, span.in_armor = terms.watch or None, terms.in_armor
    for key in span.who:
        place = state.characters[key].place
        if place is None:
            continue
        if place.board:
            span.boarded += (key,)
        if terms:
            if not (place.safe or terms.safe or terms.unsafe):
                span.unsafe += (key,)
            if place.in_armor:
                span.in_armor += (key,)
            if place.watch:
                span.watch = {key: place.watch} | (span.watch or {})


@for_each(events.Split, dead_too=True)
def split(game: MechanicContext, character: Character, parting: events.Split) -> None:
    state = game.state
    if state.split_at is None:
        state.split_at = game.minute
    known = (each.group for each in state.characters.values() if caseless(each.group) == caseless(parting.name))
    character.group, character.group_entry = next(known, parting.name), game.entry


@for_campaign(events.Regroup)
def regroup(game: MechanicContext, _: events.Regroup) -> None:
    times = {key: own_time((key,), game.state, game.minute) for key in game.state.characters}
    game.state.split_at = None
    for character in game.state.characters.values():
        character.group, character.group_entry = "", 0
        if character.left_at is None and character.busy_until < game.minute:
            if character.takes_part and times[character.key] < game.minute:
                game.tell(character.key, "caught_up", minutes=game.minute - times[character.key])
            character.keep_up(game.minute, game.entry)
