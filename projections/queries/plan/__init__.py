"""What resting would give, and the shortest way back to health. Rests are tried on copies of the real fold."""

from msgspec import Struct

from ledger.errors import BadInput
from ledger.game_order import CLOSING
from projections.campaign_info import CampaignInfo
from projections.engine.fold import Fold
from projections.engine.name_lookup import PARTY, Who, groups_of, keys_named, own_time, party_of
from projections.queries.camps import open_camps
from projections.queries.follow_up_suggestions import way_out
from projections.queries.plan.recovery_needs import Needs, needs_of
from projections.queries.plan.rest_simulation import Keys, RestPreview, RestSimulator
from projections.queries.plan.search import Series, shortest_series
from projections.requests import Request
from projections.snapshots.history import History


class Plan(Struct):
    """What each rest would give, and the way back to health.

    All is by character key, but `who` is how a command names them.
    While `camp` is open, nothing is planned, and `way_out` ends it.
    `to_fitness` restores everything that rest can. `to_full_hp` is there only if it is shorter, and `if_safe` only if
    a safe place would make them fit, and the one that they are in does not.
    `left_out` says why someone is not planned for: dying, dead or away.
    The plan of a split party is nothing but its `groups`, each with a plan of its own.
    """

    info: CampaignInfo
    start: int
    who: Who = PARTY
    needs: dict[str, Needs] = {}
    left_out: dict[str, str] = {}
    saves_due: list[str] = []
    camp: int | None = None
    way_out: Request | None = None
    previews: list[RestPreview] = []
    to_fitness: Series | None = None
    to_full_hp: Series | None = None
    if_safe: Series | None = None
    groups: list["Plan"] = []


def plan(history: History, who: Who = PARTY, *, unsafe: bool = False, tended: Who = "") -> Plan:
    """Plans rests for these characters.

    `unsafe` and `tended` hold for every rest of the plan. All else comes from each one's place.
    """
    named = keys_named(who, history.latest.state)
    groups = groups_of(history.present.state).values() if named is None else ()
    if not groups:
        return _plan_for(history, named, unsafe, tended)
    cared_for = keys_named(tended, history.latest.state) if tended else ()
    found = Plan(history.info, history.now)
    for members in groups:
        keys = tuple(member.key for member in members)
        own = tended if cared_for is None else tuple(history.info.name(key) for key in cared_for if key in keys)
        found.groups.append(_plan_for(history, keys, unsafe, own))
    return found


def _plan_for(history: History, named: Keys | None, unsafe: bool, tended: Who) -> Plan:
    fold = _when_free(history, named or ())
    state = fold.state
    found = Plan(history.info, state.now)
    meant = tuple(state.characters) if named is None else named
    companions = {key for key, character in state.characters.items() if character.companion}
    # Companions rest with the others, and are planned for only by themselves.
    for key in [key for key in meant if key not in companions] or meant:
        character = state.characters.get(key)
        if character is None or character.left_at is not None:
            found.left_out[key] = "away"
        elif character.life in ("dying", "dead"):
            found.left_out[key] = character.life
        else:
            found.needs[key] = needs_of(character)
            found.saves_due += [key] * bool(character.saves)
    resting = tuple(key for key in party_of(state) if named is None or (key in named and key not in found.left_out))
    found.camp = next((span.entry for span in state.ongoing if set(resting) & set(span.who)), None)
    if found.camp and not history.players:
        found.way_out = way_out(found.camp, open_camps(history), history.info)
    if found.camp or not found.needs:
        return found

    patients = tuple(found.needs)
    found.who = PARTY if named is None else tuple(map(history.info.name, resting))
    places = [state.characters[key].place for key in resting]
    are_wild = [unsafe or bool(place and not place.safe) for place in places]
    # Anywhere else, food and water can be had.
    must_go_without = all(are_wild) and not any(place and place.board for place in places)
    trials = RestSimulator(
        history.info,
        history.timeline.last,
        patients,
        resting,
        found.who,
        unsafe,
        _tended(tended, history, patients),
        spared=frozenset({"kits", "food", "water"} if must_go_without else {"kits"}),
    )
    found.previews = list(trials.previews(fold))
    found.to_fitness = shortest_series(trials, fold, Needs._fields)
    if any(needs.hp for needs in found.needs.values()):
        sooner = shortest_series(trials, fold, ("hp",), before=found.to_fitness.end)
        found.to_full_hp = None if sooner.remaining or sooner.shortfall else sooner
    if found.to_fitness.remaining and any(are_wild):
        in_safety = shortest_series(
            trials._replace(unsafe=False, safe=True, spared=frozenset({"kits"})), fold, Needs._fields
        )
        found.if_safe = None if in_safety.remaining else in_safety
    return found


def _when_free(history: History, keys: Keys) -> Fold:
    """The state at the first moment when they could begin a rest.

    A look into the past may fall inside a span, which has to end first. Only camps stay open.
    A group that is behind the others starts from its own time, with the stock as the others have left it.
    """
    present = history.present.state
    if (own := own_time(keys, present, history.now)) < history.now:
        fold = history.as_known(history.fold_to((own, CLOSING)), (own, CLOSING))
        fold.state.ongoing = [span for span in fold.state.ongoing if set(span.who) & set(keys)]
        fold.state.supplies = dict(present.supplies)
    else:
        fold, own = history.present.copy(), history.now
    fold.state.now = max([own, *(span.end for span in fold.state.ongoing if span.activity != "camp")])
    fold.settle()
    return fold


def _tended(typed: Who, history: History, patients: Keys) -> Keys:
    named = keys_named(typed, history.latest.state) if typed else ()
    for key in named or ():
        if key not in patients:
            raise BadInput(
                "not_planned_for",
                "{name} is not in this plan, so cannot be tended in it. Leave them out of {field.tended}.",
                name=history.info.name(key),
            )
    return patients if named is None else named
