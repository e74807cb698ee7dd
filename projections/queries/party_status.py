"""The status of the party: everyone's state, the number of problems, places, groups and open camps."""

from ledger import events
from projections.engine.damage_types import STANDARD_TYPES
from projections.engine.defences import types_defended
from projections.engine.mechanics.rest_conditions import safety_matters
from projections.engine.name_lookup import groups_of, keys_named, own_time
from projections.engine.state import Character, State
from projections.queries.split_party_state import at_own_times, has_own_times, state_for_display
from projections.queries.status import GroupStatus, PlaceStatus, Status, status_of
from projections.snapshots.history import History


def status(history: History, who: str | tuple[str, ...], *, replayed: bool = False, in_step: bool = False) -> Status:
    keys = keys_named(who, history.latest.state)
    own_times = has_own_times(history) and not in_step
    if replayed:
        fold = history.replayed()
        problems = len({finding.entry for finding in fold.findings if finding.problem})
        if own_times and history.at is None:
            fold = at_own_times(fold, history.now, lambda minute: history.seen_at(minute).replayed())
        elif own_times and fold.state.split_at is not None:
            fold = state_for_display(history)
    else:
        fold, problems = state_for_display(history) if own_times else history.present, history.problem_count()
    report = status_of(fold, history.info, history.timeline.last, problems, own_times=own_times)
    if not history.players:
        report.own_types = _own_types(fold.state)
    report.places, report.groups = _places(history, fold.state), _groups(history, fold.state)
    kinds = fold.rules.rests.values()
    if fold.state.characters and not any(each.place for each in fold.state.characters.values()):
        report.needs_place = any(safety_matters(fold.rules, kind, kind.minutes) for kind in kinds)
    if keys is not None:
        report.characters = {name: each for name, each in report.characters.items() if each.key in keys}
    if any(span.activity == "camp" for span in fold.state.ongoing):
        from projections.queries.camps import open_camps

        report.camps = open_camps(history)
    is_the_gms_today = not history.players and history.at is None and history.known_at is None
    has_features = any(
        each.allowance and each.allowance.at == each.busy_until and (each.effects or _has_spent(each))
        for each in fold.state.characters.values()
    )
    if is_the_gms_today and (report.camps or has_features or any(kind.quick_minutes for kind in kinds)):
        from projections.queries.follow_up_suggestions import offers

        report.offers = offers(history)
    return report


def places(history: History) -> list[PlaceStatus]:
    return _places(history, state_for_display(history).state)


def _has_spent(character: Character) -> bool:
    return any(ability.left < ability.uses for ability in character.abilities.values())


def _places(history: History, state: State) -> list[PlaceStatus]:
    """The places where the party is.

    The names are not in the state: each comes from its entry, as whoever asks may see it.
    """
    places: dict[int, PlaceStatus] = {}
    for key, character in state.characters.items():
        if not (own := character.place) or not character.takes_part:
            continue
        if own.entry not in places:
            event = history.shown(history.corrected(own.entry)).event
            name = event.name if isinstance(event, events.Place) else ""
            places[own.entry] = PlaceStatus(own.entry, name, [], own.safe, own.board, {}, [], event.secret)
        place = places[own.entry]
        place.who.append(key)
        if own.watch:
            place.watch[key] = own.watch
        if own.in_armor:
            place.in_armor.append(key)
    return list(places.values())


def _groups(history: History, state: State) -> list[GroupStatus]:
    groups = []
    for name, members in groups_of(state).items():
        keys = tuple(member.key for member in members)
        secret = bool(name) and any(history.secrets.hides_entry(member.group_entry) for member in members)
        now = min(own_time(keys, state, history.now), history.now)
        groups.append(GroupStatus(name, list(keys), now, secret))
    return groups


def _own_types(state: State) -> list[str]:
    return sorted({*types_defended(state.characters.values()), *state.own_types} - STANDARD_TYPES)
