"""The rules as we play them: a page for the players, made from a rule set's data."""

from collections.abc import Iterator, Mapping
from textwrap import wrap
from typing import Any

import msgspec

from cli.language import N_, _, language, ngettext
from cli.output import Line, Styled
from cli.presentation.status import COLUMNS
from cli.presentation.words import rule_outcomes
from cli.presentation.words.formula_prose import in_sentences
from cli.presentation.words.rulings import ruling_sentences
from cli.presentation.words.units import duration, number, rest_name
from projections.engine.effect_catalogue import catalogue
from projections.engine.rules.loading import BUNDLED, options_of
from projections.engine.rules.model import DEADLY_EXHAUSTION, Limit, RestKind, RuleSet, SleepRules, SustenanceRules

Section = tuple[str, list[str]]

_REST_FLAGS = {
    "needs_hp": N_("You need at least 1 HP as it begins."),
    "needs_safety": N_("It needs a safe place."),
    "forbids_armor": N_("It cannot be taken in heavy armour."),
    "follows_strain": N_("Someone must have taken damage or exerted themselves since your last rest."),
}
_REST_AMOUNTS = {
    "hp": rule_outcomes.hp_regained,
    "dice": rule_outcomes.dice_regained,
    "spend": rule_outcomes.dice_to_spend,
    "exhaustion_relief": rule_outcomes.exhaustion_lost,
    "exhaustion_gain": rule_outcomes.exhaustion_gained,
}
_REST_EFFECTS = {
    ("bloodied_cap", True): N_("If you are at half your maximum HP or less, it cannot heal you above half."),
    ("uses_kit", True): N_("Being tended takes someone trained in Medicine, and one use of a healer's kit."),
    ("abilities", "short"): N_("It restores the abilities that come back on a short rest."),
    ("abilities", "all"): N_("It restores spell slots, and the abilities that any rest restores."),
    ("ends_drains", "ordinary"): N_(
        "If your maximum HP were drained, they come back, unless the drain is a lasting one."
    ),
    ("ends_drains", "all"): N_("If your maximum HP were drained, they come back, even from a lasting drain."),
    ("closes_wounds", True): N_("It closes all wounds."),
    ("convalescence", True): N_(
        "It clears hunger, thirst and saves due, and ends one affliction that blocks healing. You have advantage"
        " against disease and poison while it lasts, and against one of them for a day after."
    ),
}
_HARDSHIPS = {
    "thirst_levels": rule_outcomes.exhaustion_gained,
    "thirst_save_dc": rule_outcomes.save_needed,
    "hungry_days": rule_outcomes.hungry_days,
    "hunger_levels": rule_outcomes.exhaustion_gained,
    "hunger_save_dc": rule_outcomes.save_needed,
}


def rule_sections(rules: RuleSet, *, with_keys: bool = False) -> list[Section]:
    """A heading and its sentences, for each topic. `with_keys` adds what to type or set in order to play otherwise."""
    abouts = options_of(rules.name) if rules.name in BUNDLED and rules.options_in_use and not with_keys else {}
    sections = [
        *((rest_name(name).capitalize(), list(_rest(kind, rules))) for name, kind in rules.rests.items()),
        (_("Every rest"), list(_every_rest(rules))),
        (_("Hit points and hit dice"), list(_health(rules))),
        (_("Effects"), list(_effects(rules, with_keys=with_keys))),
        (_("Food and water"), list(_sustenance(rules.sustenance))),
        (_("Sleep"), list(_sleep(rules.sleep))),
        (_("Levels of exhaustion"), list(_exhaustion(rules))),
        (_("Options in use"), [_(abouts.get(name) or name) for name in rules.options_in_use]),
        (_("Rulings"), ruling_sentences(rules, with_keys=with_keys)),
    ]
    return [section for section in sections if section[1]]


def rules_lines(rules: RuleSet, offered: dict[str, str], *, with_keys: bool) -> Iterator[Line]:
    title = f"{_(rules.title)} ({rules.name})" if rules.title else rules.name
    yield Styled(_("The rules as we play them: {title}").format(title=title), "bold")
    options = [f"{name}: {_(about)}" if about else name for name, about in offered.items()]
    for heading, sentences in [
        *rule_sections(rules, with_keys=with_keys),
        *([(_("Options"), options)] if options else []),
    ]:
        yield from ("", Styled(heading, "bold"))
        for sentence in sentences:
            yield from wrap(sentence, COLUMNS, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)


def rules_json(rules: RuleSet, offered: dict[str, str]) -> dict[str, Any]:
    return {
        "rules": rules.name,
        "title": rules.title,
        "options": rules.options_in_use,
        **({"options_offered": list(offered)} if offered else {}),
        "sections": [
            {"heading": heading, "text": sentences} for heading, sentences in rule_sections(rules, with_keys=True)
        ],
        "values": _in_full(rules),
    }


def _in_full(part: Any) -> Any:
    """A part of a rule set as plain data, with the defaults that a stored one leaves out."""
    table = msgspec.structs.asdict(part) if isinstance(part, msgspec.Struct) else part
    return {key: _in_full(value) for key, value in table.items()} if isinstance(table, dict) else table


def _rest(kind: RestKind, rules: RuleSet) -> Iterator[str]:
    yield _("It takes {length}.").format(length=duration(kind.minutes))
    if (in_trance := kind.minutes_for(trance=True)) < kind.minutes:
        yield _("With trance you finish it in {length}, not counting any watch.").format(length=duration(in_trance))
    if kind.quick_minutes:
        yield _("The first in 24 hours may take only {length}.").format(length=duration(kind.quick_minutes))
    if kind.limit:
        yield from _limit(kind, kind.limit, rules.sleep)
    yield from (_(sentence) for key, sentence in _REST_FLAGS.items() if getattr(kind, key))
    yield from _interruptions(kind)
    if kind.tries_first:
        yield _("If it is long and quiet enough, it counts as: {rest}.").format(rest=rest_name(kind.tries_first))
    if kind.falls_back_to:
        yield _("If it fails, it may still count as: {rest}.").format(rest=rest_name(kind.falls_back_to))
    if kind.each_day:
        text = _(
            "Each of its days counts as: {rest}. You get what follows when it ends. Hit dice that came back "
            "on those days count towards it."
        )
        yield text.format(rest=rest_name(kind.each_day))
        if kind.convalescence:
            yield _("It is bed rest. If you keep watch on any day, your days stop counting.")
    yield from _amounts(kind, _REST_AMOUNTS, rules.armor_means_heavy)
    yield from (_(sentence) for (key, value), sentence in _REST_EFFECTS.items() if getattr(kind, key) == value)
    if kind.uses_kit:
        yield _("A healer tends you only while up and with you.")
    if (
        kind.overnight
        and not kind.falls_back_to
        and kind.exhaustion_gain != "0"
        and not rules.sustenance.reckons_nights
    ):
        yield _("You gain that exhaustion even if the night does not count.")
    if days := kind.injury_days:
        yield ngettext("Each injury heals {count} day sooner.", "Each injury heals {count} days sooner.", days).format(
            count=days
        )


def _limit(kind: RestKind, limit: Limit, sleep: SleepRules) -> Iterator[str]:
    if limit.renewed_by_sleep:
        text = _("You may take {count}, and no more until you have slept for {length}.")
        yield text.format(count=limit.count, length=duration(sleep.renewing_minutes))
    elif limit.count == 1 and (kind.trance_minutes or kind.resume_minutes) and limit.minutes > kind.minutes:
        text = _("The next may begin {length} after the last one ended.")
        yield text.format(length=duration(limit.minutes - kind.minutes))
    else:
        yield _("You may take {count} in any {length}.").format(count=limit.count, length=duration(limit.minutes))
    if limit.shared_with:
        yield _("These use up that limit too: {rests}.").format(rests=", ".join(map(rest_name, limit.shared_with)))


def _interruptions(kind: RestKind) -> Iterator[str]:
    length = duration(kind.breaking_strain_minutes)
    if not kind.breaking_strain_minutes:
        yield _("Any damage or exertion breaks it.")
    elif kind.broken_by_fight:
        yield _("Any damage, fight or spell breaks it, and so does {length} of other exertion.").format(length=length)
    else:
        yield _("Fighting or other exertion breaks it if it adds up to {length}.").format(length=length)
    if kind.resume_minutes:
        text = _("You may resume it, and it then takes {length} more for each interruption.")
        yield text.format(length=duration(kind.resume_minutes))
    if kind.interrupted_counts_as:
        text = _("If it is broken late enough, it counts as: {rest}.")
        yield text.format(rest=rest_name(kind.interrupted_counts_as))


def _amounts(
    part: RestKind | SustenanceRules, outcomes: Mapping[str, rule_outcomes.Outcome], armor_means_heavy: bool = False
) -> Iterator[str]:
    for key, outcome in outcomes.items():
        sentences = in_sentences(getattr(part, key), outcome, armor_means_heavy=armor_means_heavy)
        if sentences and key.endswith("_save_dc"):
            sentences += in_sentences(getattr(part, key.replace("_dc", "_levels")), rule_outcomes.failed_save)
        if sentences:
            yield " ".join(sentences)


def _every_rest(rules: RuleSet) -> Iterator[str]:
    yield _(
        "A rest can count for one character and not for another. If it does not count for you, you get only the sleep."
    )
    yield _("If your rest is broken, you can rest on. It counts once you have had its whole length undisturbed.")
    yield _("A rest of 8 hours or more allows a watch of {length} ({trance} with trance).").format(
        length=duration(rules.sleep.watch_minutes), trance=duration(rules.sleep.watch_trance_minutes)
    )
    yield _("Days of downtime count as: {rest}.").format(rest=rest_name(rules.downtime))
    yield _("Fractions round down unless a rule says otherwise.")


def _health(rules: RuleSet) -> Iterator[str]:
    yield _("Damage takes temporary HP first. They do not add up, and end with a rest of 8 hours or more.")
    yield _("At 0 HP you are dying. If the damage left over is as much as your maximum HP, you die.")
    if rules.absorbed_hit_fails_save:
        yield _("At 0 HP a hit is a failed death save even if temporary HP absorb it.")
    yield _("Once stable, you wake with 1 HP after {length}.").format(length=duration(rules.stable_minutes))
    text = _("A hit die heals its roll plus your Con modifier (at least {least}), or closes one wound.")
    yield text.format(least=rules.least_die_healing)
    yield _("An item that helps your hit dice counts from the moment you mention it, even between two rolls.")
    if any(kind.spare_dice and "0" not in (kind.dice, kind.spend) for kind in rules.rests.values()):
        yield _(
            "If a rest gives back more hit dice than you are missing, the extra ones are spare. Spend them "
            "straight after that rest, if it allows, or they are lost."
        )


def _effects(rules: RuleSet, *, with_keys: bool) -> Iterator[str]:
    yield _("Different effects add up. If you are under the same effect twice, only the stronger one counts.")
    yield _(
        "A bonus to your maximum HP, such as Aid, raises your HP by as much, even from 0. When it ends, "
        "you lose only the HP that no longer fit."
    )
    yield _("Using a spell slot during a rest disturbs it as a hit does.")
    if with_keys:
        known = (
            effect.russian or name if language.get() == "ru" else name for name, effect in catalogue(rules).items()
        )
        yield _("Known effects: {effects}.").format(effects=", ".join(sorted(known)))


def _sustenance(needs: SustenanceRules) -> Iterator[str]:
    text = _("A day's need, assumed unless the GM says otherwise: rations {food}, pints of water {water}.")
    yield text.format(food=number(needs.food), water=number(needs.water))
    if needs.reckons_nights:
        yield _("Food and water are checked each night, and after each full day awake.")
    else:
        yield _(
            "Each kind of rest says what happens without enough food or water. The rules below are for each "
            "full day without sleep."
        )
    if needs.reckon_gap_minutes:
        yield _("It is checked at most once in {length}.").format(length=duration(needs.reckon_gap_minutes))
    yield from _amounts(needs, _HARDSHIPS)
    if needs.reckons_nights and needs.lifted_together:
        yield _("Hunger and thirst are over once you have had a full day's need of both.")
    elif needs.reckons_nights:
        yield _("Hunger is over once you have had a full day's food, and thirst a full day's water.")


def _sleep(sleep: SleepRules) -> Iterator[str]:
    yield _("A night's sleep is {length} at one go ({trance} with trance).").format(
        length=duration(sleep.restful_minutes), trance=duration(sleep.restful_trance_minutes)
    )
    if not sleep.saves:
        yield _("Going without sleep never calls for a save.")
        return
    first, is_just_past = sleep.first_save_minutes, sleep.first_save_minutes % 60 == 1
    yield _(
        "After {first} without sleep, you make a DC {dc} Constitution save. Another follows every {every}, and the DC"
        " rises by {step} each time."
    ).format(
        first=_("more than {length}").format(length=duration(first - 1)) if is_just_past else duration(first),
        dc=sleep.first_dc,
        every=duration(sleep.save_every_minutes),
        step=sleep.dc_step,
    )
    yield " ".join(in_sentences(sleep.failed_save_levels, rule_outcomes.failed_save))


def _exhaustion(rules: RuleSet) -> Iterator[str]:
    for level, effect in enumerate(rules.exhaustion_effects[: DEADLY_EXHAUSTION - 1], 1):
        yield f"{level}: {_(effect) if effect else '-'}."
    yield _("{level}: death.").format(level=DEADLY_EXHAUSTION)
    yield _("Levels lifted when you are revived: {count}.").format(count=rules.revival_relief)
    if rules.max_hp_halved_from:
        text = _(
            "From level {level} of exhaustion, your maximum HP are halved. When the maximum comes back, your "
            "HP stay as they are."
        )
        yield text.format(level=rules.max_hp_halved_from)
