"""What resting would give, and the shortest way back to health. Rests are tried on copies of the real fold."""

from msgspec import Struct

from ledger.errors import BadInput
from projections.engine.fold import Fold
from projections.engine.mechanics.hit_points import cannot_heal
from projections.engine.names import PARTY, Who, keys_named, party_of
from projections.info import CampaignInfo
from projections.queries.camps import open_camps
from projections.queries.next_steps import way_out
from projections.queries.plan.needs import Needs, needs_of
from projections.queries.plan.search import Series, shortest_series
from projections.queries.plan.trials import Preview, Trials
from projections.requests import Request
from projections.snapshots.history import History


class Plan(Struct):
    """All is by character key. While `camp` is open, nothing is planned, and `way_out` ends it.

    `to_fitness` restores everything that rest can. `to_full_hp` is there only if it is shorter.
    `left_out` says why someone is not planned for: dying, dead or away.
    """

    info: CampaignInfo
    start: int
    needs: dict[str, Needs] = {}
    left_out: dict[str, str] = {}
    cannot_heal: list[str] = []
    saves_due: list[str] = []
    camp: int | None = None
    way_out: Request | None = None
    previews: list[Preview] = []
    to_fitness: Series | None = None
    to_full_hp: Series | None = None


def plan(history: History, who: Who = PARTY, *, unsafe: bool = False, tended: Who = "") -> Plan:
    """`unsafe` and `tended` hold for every rest of the plan."""
    fold = _when_free(history)
    state = fold.state
    named = keys_named(who, history.latest.state)
    found = Plan(history.info, state.now)
    for key in state.characters if named is None else named:
        character = state.characters.get(key)
        if character is None or character.left_at is not None:
            found.left_out[key] = "away"
        elif character.life in ("dying", "dead"):
            found.left_out[key] = character.life
        else:
            found.needs[key] = needs_of(character)
            found.cannot_heal += [key] * cannot_heal(character)
            found.saves_due += [key] * bool(character.saves)
    patients = tuple(found.needs)
    resting = party_of(state) if named is None else patients
    found.camp = next((span.entry for span in state.ongoing if set(resting) & set(span.who)), None)
    if found.camp and not history.players:
        found.way_out = way_out(found.camp, open_camps(history), history.info)
    if found.camp or not found.needs:
        return found

    spelled = PARTY if named is None else tuple(map(history.info.name, resting))
    cared_for = _tended(tended, history, patients)
    trials = Trials(history.info, history.timeline.last, patients, resting, spelled, unsafe, cared_for)
    found.previews = list(trials.previews(fold))
    found.to_fitness = shortest_series(trials, fold, Needs._fields)
    if any(needs.hp for needs in found.needs.values()):
        sooner = shortest_series(trials, fold, ("hp",), before=found.to_fitness.end)
        found.to_full_hp = None if sooner.remaining or sooner.shortfall else sooner
    return found


def _when_free(history: History) -> Fold:
    """A look into the past may fall inside a span, which has to end first. Only camps stay open."""
    fold = history.present.copy()
    fold.state.now = max([history.now, *(span.end for span in fold.state.ongoing if span.activity != "camp")])
    fold.settle()
    return fold


def _tended(typed: Who, history: History, patients: tuple[str, ...]) -> tuple[str, ...]:
    named = keys_named(typed, history.latest.state) if typed else ()
    for key in named or ():
        if key not in patients:
            raise BadInput(
                "not_planned_for",
                "{name} is not in this plan, so cannot be tended in it. Leave them out of {field.tended}.",
                name=history.info.name(key),
            )
    return patients if named is None else named
