"""A step as the players see it. Where its cause is secret, only the change of number is left."""

from msgspec.structs import replace

from ledger import events
from ledger.game_order import CLOSING, Position
from ledger.name_matching import caseless
from projections.engine.damage_types import DEFENCES, EVERY_TYPE
from projections.engine.effect_stacking import effects_named
from projections.engine.steps_and_findings import Step
from projections.snapshots.history import History
from projections.snapshots.player_visible_state import on_known_sheet

_LIFE_RULES = {"up": "got_up", "dying": "dropped", "stable": "stabilized", "dead": "dies"}


def redacted_steps(history: History, steps: list[Step]) -> list[Step]:
    """The steps as whoever asks may see them."""
    return [known for step in steps if (known := redacted_step(history, step))] if history.players else steps


def redacted_step(history: History, step: Step) -> Step | None:
    secrets, who, data = history.secrets, step.who, step.data
    if not secrets.exist or step.rule == "rest_stands":
        return step
    if step.rule == "rest_circumstance":
        # The circumstance may come from a secret place, meal or hardship.
        return None
    if step.value == "concentrating" or step.rule == "concentration_save":
        # That one of these is missing would tell of a spell that was ended in secret. The spell's own steps stay.
        return None
    names = [data[key] for key in ("name", "old", "new") if data.get(key)]
    names += [f"{data['trait']} {kind}" for kind in data.get("lost", ())]
    is_about_uses = "uses" in (step.value, data.get("value"))
    if any(secrets.hides_name(who, name) for name in names):
        return None if is_about_uses else _number_only(step)
    if secrets.hides_entry(step.entry) or secrets.hides_entry(data.get("began", 0)):
        return _number_only(step)
    if data.get("cause") != "sleep" and secrets.hides_entry(data.get("called_by", 0)):
        return replace(step, data=data | {"cause": "unknown"})
    if step.value == "effect":
        # These count the effects of one name, secret ones too.
        step = replace(step, before=int(step.rule != "effect_began"), after=int(step.rule != "effect_ended"))
        step.settled = not step.after
    causes = [] if is_about_uses or "began" in data else names
    causes += ["afflict no-healing"] * (data.get("stopped_by") == "no_healing")
    causes += ["afflict drain"] * (step.rule == "maximum" and bool(data["drained"] or data["cause"] == "rested"))
    if not (causes or data.get("effects") or step.rule == "damage"):
        return step
    event = history.corrected(step.entry).event
    position = event.position if step.at == event.at else (step.at - 1, CLOSING)
    if any(_has_only_secret_cause(history, step, name, position) for name in causes):
        return _number_only(step)
    if effects := data.get("effects"):
        # An effect on the maximum, a reduction and a ward come with their amounts.
        named = ((each if isinstance(each, str) else each[0], each) for each in effects)
        known = [each for name, each in named if not _has_only_secret_cause(history, step, name, position)]
        step = replace(step, data=data | {"effects": known})
    return _with_known_defences(history, step, event) if isinstance(event, events.Damage) else step


def _has_only_secret_cause(history: History, step: Step, name: str, position: Position) -> bool:
    """Whether the effect or affliction of this name that acts in a step came by secret entries alone."""
    secrets = history.secrets
    if not secrets.has_secret_namesake(step.who, name):
        return False
    latest = next(secrets.causes_named(step.who, name, position), None)
    if latest and latest.number != step.entry and isinstance(latest.event, events.Effect | events.Sheet):
        bearer = history.fold_before(position).state.characters.get(step.who)
        if bearer and (running := effects_named(bearer, name)):
            return all(secrets.hides_entry(effect.entry) for effect in running)
    return secrets.hides_cause(step.who, name, position)


def _number_only(step: Step) -> Step | None:
    if step.before == step.after or step.value in ("", "effect"):
        return None
    if step.value == "life":
        return replace(step, rule=_LIFE_RULES[step.after], data={k: v for k, v in step.data.items() if k == "until"})
    if step.value == "uses":
        return replace(step, rule="ability_left", data=step.data | {"left": step.after})
    return step if step.value == "supplies" else replace(step, rule="changed", data={}, ruling="")


def _with_known_defences(history: History, step: Step, hit: events.Damage) -> Step:
    def known(factors: tuple[str, ...], kind: str) -> tuple[str, ...]:
        covering = {caseless(kind), EVERY_TYPE}
        return tuple(f for f in factors if f not in DEFENCES or covering & _known_types(history, step, f, hit.position))

    if step.rule != "damage":
        return step
    taken = zip(hit.parts, step.data["parts"] or (), strict=False)
    parts = [(rolled, known(factors, part.type), amount) for part, (rolled, factors, amount) in taken]
    return replace(step, data=step.data | {"factors": known(step.data["factors"], hit.type), "parts": parts or None})


def _known_types(history: History, step: Step, defence: str, position: Position) -> set[str]:
    """The types against which the players know of this defence: from the sheet, or from the step's effects."""
    kinds = [*(on_known_sheet(history.outline, step.who, defence, position) or ())]
    for name in (each for each in step.data["effects"] or () if isinstance(each, str)):
        causes = history.secrets.causes_named(step.who, name, position)
        if effect := next((each for each in causes if not history.hides(each.number)), None):
            kinds += getattr(effect.event, defence, None) or ()
    return set(map(caseless, kinds))
