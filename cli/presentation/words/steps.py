"""What a step did, with its arithmetic and its rule."""

from collections.abc import Callable, Iterable

from cli.language import N_, _, ngettext
from cli.presentation.words.units import (
    AFFLICTION_NAMES,
    CAUSE_NAMES,
    SUPPLY_NAMES,
    ability_name,
    damage_name,
    dc_list,
    die,
    duration,
    effect_name,
    lasting_text,
    moment,
    number,
    rest_name,
    value_name,
    with_details,
)
from projections.campaign_info import CampaignInfo
from projections.engine.rules.formulas import ALL
from projections.engine.steps_and_findings import Step

# Why a value changed, where the rule needs no arithmetic of its own.
_REASONS = {
    "joined": N_("on joining"),
    "sheet": N_("a new sheet"),
    "set": N_("set by the GM"),
    "observed": N_("as the log shows"),
    "sleep_assumed": N_("the time is an estimate, so sleep is assumed"),
    "revived": N_("revived"),
    "died": N_("died"),
    "afflicted": "",
    "afflicted_until": N_("until {until}"),
    "wore_off": N_("#{began} wears off"),
    "effect_in_rest": N_("by {effect}"),
    "changed": "",
    "cured": N_("cured"),
    "absorbed": N_("they take damage first"),
    "temp_granted": "",
    "temp_ended": N_("they end with the night's rest"),
    "effect_gave": N_("{effect} begins"),
    "effect_took": N_("{effect} ends"),
    "spared": N_("saved by {effect}"),
    "die_spent": N_("a {die} spent"),
    "wound_closed": N_("a hit die closes one"),
    "wounds_rested": N_("the rest closes them"),
    "rest_relief": N_("{rest}"),
    "rest_hardship": N_("{rest} with rations: {food}, pints: {water}"),
    "thirst": N_("thirst, pints: {water}"),
    "hunger": N_("hunger, rations: {food}"),
    "save_failed": N_("failed a DC {dc} save against {cause}"),
    "slept": N_("slept {length}"),
    "time_passed": N_("time passes"),
}
# Steps that are a sentence of their own.
_SENTENCES = {
    "dropped": N_("is dying"),
    "got_up": N_("is up"),
    "stabilized": N_("is stable, and wakes at {until}"),
    "saves_over": N_("was still dying, so is stable from now on, and wakes at {until}"),
    "massive_damage": N_("dies: {left_over} damage left over, against a maximum of {max_hp}"),
    "three_failures": N_("dies: three failed death saves"),
    "dies": N_("dies"),
    "no_maximum": N_("dies: maximum HP is 0"),
    "exhausted_to_death": N_("dies: exhaustion 6"),
    "death_save_passed": N_("death save passed (passed: {successes}, failed: {failures})"),
    "death_save_failed": N_("death save failed (passed: {successes}, failed: {failures})"),
    "death_save_failed_twice": N_("two death saves failed (passed: {successes}, failed: {failures})"),
    "death_saves_set": N_("death saves (passed: {successes}, failed: {failures})"),
    "temp_kept": N_("keeps temporary HP {kept}: they do not add up, and {offered} is less"),
    "spare_spent": N_("a spare {die} spent"),
    "injured": N_("injury {name}, days left: {days}"),
    "affliction_began": N_("has {affliction} {name}"),
    "affliction_ended": N_("is rid of {affliction} {name}"),
    "ability_left": N_("{ability}: {left} of {uses} left"),
    "ability_kept": N_("{ability}: {left} of {uses} left"),
    "ability_used": N_("{ability}: {left} of {uses} left"),
    "ability_restored": N_("{ability} restored to {left}"),
    "ability_dawned": N_("{ability} restored to {left} at dawn"),
    "ability_removed": N_("no longer has {ability}"),
    "effect_spent": N_("{effect} is spent until a rest"),
    "effect_renewed": N_("{effect} is ready again"),
    "label_only": N_('The ledger does not know "{effect}", so it is only a label, and changes no number.'),
    "form_maximum": N_("the form's maximum {formerly} -> {max_hp}"),
    "concentration_began": N_("concentrates on {effect}"),
    "concentration_save": N_("a DC {dc} Constitution save to keep {effect}"),
    "ward_left": N_("{effect}: {left} of {most} left"),
    "bonus_waits": N_("{effect} adds {amount} HP if they spend a hit die"),
    "effect_absent": N_("{effect} is not on"),
    "ate": N_("rations: {food}, pints: {water}"),
    "went_short": N_("short of a day's need (rations: {food}, pints: {water}, hungry days: {days})"),
    "save_due": N_("a DC {dc} Constitution save against {cause} is due"),
    "save_passed": N_("passed a DC {dc} save against {cause}"),
    "slept_too_little": N_("slept {length}, and needs {needed} to reset the time awake"),
    "advantage": N_("advantage against one disease or poison until {until}"),
    "still_dying": N_("is dying as this begins; their death saves are not rolled for them"),
    "returned": N_("is back"),
    "left": N_("is away; they get no hungrier or more tired until they return"),
    "renamed": N_("was called {old}"),
    "con_changed": N_("Constitution {old_score} -> {score}"),
    "con_moved_maximum": N_("the maximum follows the modifier: {change:+} x level {level}"),
    "claim_holds": N_("{value} {claimed} agrees with the ledger"),
    "rested": N_("{rest} counts"),
    "waited": N_("First {length} passes, until the limit allows the rest."),
    "slept_in": N_("They sleep in for {length}, so that the daily limit allows the rest."),
    "assumed_safe": N_("No place has been given, so it counts as safe."),
    "needs_no_tending": N_("gains nothing by being tended, so no kit is used"),
    "no_healer": N_("is not tended, because no healer is up and with them"),
    "caught_up": N_("waits {length} for the others"),
    "limit_used": N_("{rest}: this one counts against the limit"),
}
WORDED_TOGETHER = ("save_due", "die_spent", "spare_spent", "ability_restored")
_FACTORS = {
    "half": N_("halved"),
    "resist": N_("halved by resistance"),
    "immune": N_("stopped by immunity"),
    "vulnerable": N_("doubled by vulnerability"),
}
_STOPS = {
    "maximum": N_("the maximum"),
    "bloodied": N_("bloodied: no higher than half"),
    "no_healing": N_("cannot be healed"),
}
_GAINS = {"heal": "", "natural_20": N_("a natural 20"), "woke": N_("woke after being stable")}
_ENDINGS = {
    "time": N_("{effect} (#{began}) runs out at {time}"),
    "rest": N_("{effect} (#{began}) ends with the rest"),
    "word": N_("{effect} (#{began}) ends"),
    "used": N_("{effect} (#{began}) is used up"),
    "down": N_("{effect} (#{began}) ends at 0 HP"),
    "death": N_("{effect} (#{began}) ends with death"),
    "replaced": N_("{effect} (#{began}) gives way to the new form"),
    "chosen_again": N_("{effect} (#{began}) gives way to the new choice"),
    "with_form": N_("{effect} (#{began}) ends with the form"),
    "with_caster": N_("{effect} (#{began}) ends: its caster no longer holds it"),
}
_LAPSES = {
    "over": N_("no longer concentrates: {effect} is over"),
    "word": N_("stops concentrating on {effect}"),
    "down": N_("loses concentration on {effect} at 0 HP"),
    "stopped": N_("can no longer concentrate on {effect}"),
    "another": N_("lets {effect} go for the new spell"),
}
_BLOCKS = {
    "limit": N_("{rest}: none left until {ready}"),
    "needs_sleep": N_("{rest}: none left until they sleep"),
    "no_hp": N_("{rest}: needs at least 1 HP"),
    "no_strain": N_("{rest}: only after damage or exertion"),
    "dead": N_("{rest}: not for the dead"),
    "away": N_("{rest}: not while away"),
}
_DEFENCES_LOST = {
    "resist": N_("no longer resists: {types}"),
    "immune": N_("no longer immune to: {types}"),
    "vulnerable": N_("no longer vulnerable to: {types}"),
}
_CIRCUMSTANCES = {
    "armor": N_("they slept in armour"),
    "heavy_armor": N_("they slept in heavy armour"),
    "unsafe": N_("the place was not safe"),
    "deprived": N_("they still suffer from hunger or thirst"),
    "food": N_("they had too little food"),
    "water": N_("they had too little water"),
    "food_and_water": N_("they had too little food and water"),
    "tended": N_("a healer tended them"),
}
_MAXIMUM_CAUSES = {"lasting_drain": N_("a lasting drain"), "rested": N_("the rest lifts drains")}


def step_text(step: Step, info: CampaignInfo) -> str:
    if step.rule in _WORDED_BY_FUNCTION:
        text = _WORDED_BY_FUNCTION[step.rule](step, info)
    elif step.rule in _SENTENCES:
        text = _(_SENTENCES[step.rule]).format(**_fields(step, info))
    else:
        reason = _REASONS[step.rule]
        text = with_details(
            change_text(step.value, step.before, step.after),
            [reason and _(reason).format(**_fields(step, info))],
        )
    return f"{text} {_('[ruling]')}" if step.ruling else text


def rulings_behind(steps: Iterable[Step], info: CampaignInfo) -> list[str]:
    """The text of each ruling that these steps rest on, once."""
    known = info.rules.rulings
    return [_(known[key]) for key in dict.fromkeys(step.ruling for step in steps) if key in known]


def change_text(value: str, before: int, after: int) -> str:
    shown = duration if value == "sleep" else str
    return f"{value_name(value)} {shown(before)} -> {shown(after)}"


def _fields(step: Step, info: CampaignInfo) -> dict[str, object]:
    fields = {key: number(value) if isinstance(value, float) else value for key, value in step.data.items()}
    conversions: dict[str, tuple[str, Callable[..., object]]] = {
        "kind": ("rest", rest_name),
        "faces": ("die", die),
        "minutes": ("length", duration),
        "needed": ("needed", duration),
        "until": ("until", lambda minute: moment(minute, info)),
        "ready": ("ready", lambda minute: minute is not None and moment(minute, info)),
        "cause": ("cause", lambda cause: _(CAUSE_NAMES[cause])),
        "affliction": ("affliction", lambda kind: _(AFFLICTION_NAMES[kind])),
        "value": ("value", lambda value: value_name(value, step.data.get("name", ""))),
    }
    if name := step.data.get("name"):
        fields |= {"ability": ability_name(name)} if step.value == "uses" else {"effect": effect_name(name, info)}
    for key, value in step.data.items():
        if key in conversions:
            name, convert = conversions[key]
            fields[name] = convert(value)
    return fields


def _damage(step: Step, info: CampaignInfo) -> str:
    data = step.data
    parts = data["parts"] or [(data["rolled"], data["factors"], data["amount"])]
    sums = [f"{rolled} {', '.join(_(_FACTORS[each]) for each in factors)}".strip() for rolled, factors, _taken in parts]
    guards = ", ".join(
        effect_name(each, info) if isinstance(each, str) else f"{effect_name(each[0], info)} -{each[1]}"
        for each in data["effects"] or ()
    )
    details = [
        " + ".join(sums) if any(factors for _rolled, factors, _taken in parts) else "",
        _("shared through {effect}").format(effect=effect_name(data["name"], info)) if "name" in data else "",
        guards,
        _("temporary HP took {amount}").format(amount=data["absorbed"]) if data["absorbed"] else "",
        _("the form took {amount}").format(amount=data["formed"]) if data["formed"] else "",
    ]
    return with_details(_loss(step, data["amount"] - data["absorbed"] - data["formed"]), details)


def _form_hit(step: Step, info: CampaignInfo) -> str:
    return _loss(step, step.data["amount"])


def _loss(step: Step, amount: int) -> str:
    sign = "=" if step.before - amount == step.after else "->"
    return f"{value_name(step.value)} {step.before} - {amount} {sign} {step.after}"


def _gain(step: Step, reason: str) -> str:
    amount, stopped_by = step.data["amount"], step.data.get("stopped_by")
    label = value_name(step.value)
    if amount >= ALL:
        return with_details(
            f"{label} {step.before} -> {step.after}",
            [reason, _(_STOPS[stopped_by]) if stopped_by in ("bloodied", "no_healing") else ""],
        )
    sign = "=" if step.before + amount == step.after else "->"
    return with_details(
        f"{label} {step.before} + {amount} {sign} {step.after}",
        [reason, _(_STOPS[stopped_by]) if stopped_by else ""],
    )


def _plain_gain(step: Step, info: CampaignInfo) -> str:
    return _gain(step, _GAINS[step.rule] and _(_GAINS[step.rule]))


def _hit_die(step: Step, info: CampaignInfo) -> str:
    data = step.data
    reason = (_("rolled {roll}, Con {con:+}") if data["rest"] else _("rolled {roll}")).format(**data)
    reason += "".join(f", {effect_name(name, info)}" for name in data["effects"] or ())
    return _gain(step, reason + (_(", bonus {bonus:+}").format(**data) if data["bonus"] else ""))


def _effect_hp(step: Step, info: CampaignInfo) -> str:
    return _gain(step, effect_name(step.data["name"], info))


def _regenerated(step: Step, info: CampaignInfo) -> str:
    effect, dice = effect_name(step.data["name"], info), step.data["dice"]
    return _gain(
        step, _("{effect}, counting {dice} at its average").format(effect=effect, dice=dice) if dice else effect
    )


def _roll_due(step: Step, info: CampaignInfo) -> str:
    return _("{ability} regains {dice} at dawn: the roll is due").format(
        ability=ability_name(step.data["name"]), dice=step.data["dice"]
    )


def _effect_began(step: Step, info: CampaignInfo) -> str:
    lasting = lasting_text(step.data["until"], step.data["per"], info) or _("until it is ended")
    return _("{effect} is on {lasting}").format(effect=effect_name(step.data["name"], info), lasting=lasting)


def _effect_ended(step: Step, info: CampaignInfo) -> str:
    data = step.data
    effect = effect_name(data["name"], info)
    return _(_ENDINGS[data["cause"]]).format(effect=effect, began=data["began"], time=moment(step.at, info))


def _concentration_ended(step: Step, info: CampaignInfo) -> str:
    return _(_LAPSES[step.data["lapse"]]).format(effect=effect_name(step.data["name"], info))


def _pulled_down(step: Step, info: CampaignInfo) -> str:
    cause = step.data["name"] and effect_name(step.data["name"], info)
    reason = _("the maximum fell") + (f": {cause}" if cause else "")
    return with_details(change_text(step.value, step.before, step.after), [reason])


def _rest_gain(step: Step, info: CampaignInfo) -> str:
    from cli.presentation.words.formulas import worked_formula

    sums = worked_formula(step.data["formula"], step.data["values"])
    rest = rest_name(step.data["kind"])
    return _gain(step, f"{rest}: {sums}" if sums else rest)


def _rest_circumstance(step: Step, info: CampaignInfo) -> str:
    count, what = abs(step.data["amount"]), step.data["gain"]
    if what == "exhaustion":
        amount = ngettext("{count} level of exhaustion", "{count} levels of exhaustion", count)
        text = (
            _("is rid of {amount} only because {cause}")
            if step.data["amount"] > 0
            else _("keeps {amount}, because {cause}")
        )
    else:
        amount = _("{count} HP") if what == "hp" else ngettext("{count} hit die", "{count} hit dice", count)
        text = (
            _("gets {amount} back only because {cause}")
            if step.data["amount"] > 0
            else _("misses out on {amount}, because {cause}")
        )
    return text.format(amount=amount.format(count=count), cause=_(_CIRCUMSTANCES[step.data["cause"]]))


def _maximum(step: Step, info: CampaignInfo) -> str:
    data = step.data
    details = [
        _("the sheet says {sheet}").format(**data),
        *(f"{effect_name(name, info)} {shift:+}" for name, shift in data["effects"]),
        _("drained by {drained}").format(**data) if data["drained"] else "",
        _("halved by exhaustion") if data["halved"] else "",
        _(_MAXIMUM_CAUSES[data["cause"]]) if data["cause"] in _MAXIMUM_CAUSES else "",
        _("{effect} ends").format(effect=effect_name(data["name"], info)) if data["cause"] == "effect_ended" else "",
    ]
    return with_details(change_text("max_hp", step.before, step.after), details)


def _set(step: Step, info: CampaignInfo) -> str:
    clamped = step.data.get("asked", step.after) != step.after
    return with_details(
        change_text(step.value, step.before, step.after),
        [_(_REASONS["set"]), _(_STOPS["maximum"]) if clamped else ""],
    )


def _defence_replaced(step: Step, info: CampaignInfo) -> str:
    return _(_DEFENCES_LOST[step.data["trait"]]).format(types=", ".join(map(damage_name, step.data["lost"])))


def _supply(step: Step, info: CampaignInfo) -> str:
    before = "" if step.before is None else f"{number(step.before)} -> "
    after = _("not counted") if step.after is None else number(step.after)
    return f"{_(SUPPLY_NAMES[step.data['supply']])}: {before}{after}"


def _may_spend(step: Step, info: CampaignInfo) -> str:
    count, spare = step.data["count"], step.data["spare"]
    text = ngettext("may spend {count} hit die", "may spend {count} hit dice", count).format(count=count)
    lost = ngettext(
        "{count} is spare, and lost if not spent now", "{count} are spare, and lost if not spent now", spare
    )
    return with_details(text, [lost.format(count=spare) if spare else ""])


def several_steps_text(steps: list[Step], info: CampaignInfo) -> str:
    """One text for a character's several steps of one rule, which must be among `WORDED_TOGETHER`."""
    first, count = steps[0], len(steps)
    match first.rule:
        case "save_due":
            text = ngettext(
                "{count} Constitution save against {cause} is due: DC {dcs}",
                "{count} Constitution saves against {cause} are due: DC {dcs}",
                count,
            )
            dcs = dc_list([step.data["dc"] for step in steps])
            return text.format(count=count, cause=_(CAUSE_NAMES[first.data["cause"]]), dcs=dcs)
        case "die_spent":
            return change_text(first.value, first.before, steps[-1].after)
        case "spare_spent":
            return ngettext("{count} spare hit die spent", "{count} spare hit dice spent", count).format(count=count)
    uses = (f"{ability_name(step.data['name'])} {step.data['left']}" for step in steps)
    return _("restored: {abilities}").format(abilities=", ".join(uses))


def _rest_stands(step: Step, info: CampaignInfo) -> str:
    fields = _fields(step, info)
    if step.data["blocked_by"]:
        return _(_BLOCKS[step.data["blocked_by"]]).format(**fields)
    text = _("{rest}: available") if step.after is None else _("{rest}: available, {left} left")
    return text.format(left=step.after, **fields)


_WORDED_BY_FUNCTION: dict[str, Callable[[Step, CampaignInfo], str]] = {
    **dict.fromkeys(_GAINS, _plain_gain),
    "damage": _damage,
    "form_hit": _form_hit,
    "hit_die": _hit_die,
    "effect_hp": _effect_hp,
    "rose_with_maximum": _effect_hp,
    "regenerated": _regenerated,
    "roll_due": _roll_due,
    "effect_began": _effect_began,
    "effect_ended": _effect_ended,
    "concentration_ended": _concentration_ended,
    "pulled_down": _pulled_down,
    "rest_hp": _rest_gain,
    "rest_dice": _rest_gain,
    "rest_circumstance": _rest_circumstance,
    "maximum": _maximum,
    "set": _set,
    "supply": _supply,
    "may_spend": _may_spend,
    "rest_stands": _rest_stands,
    "defence_replaced": _defence_replaced,
}
WORDED_RULES = frozenset([*_REASONS, *_SENTENCES, *_WORDED_BY_FUNCTION])
