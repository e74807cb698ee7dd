"""A plan: what each rest would give now, and the rests that lead back to health."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from cli.language import N_, _, ngettext
from cli.lines import command_line, suggested
from cli.output import Line, Styled
from cli.parsing.invocation import Record
from cli.presentation.entry_effects import character_columns
from cli.presentation.json_rows import finding_json
from cli.presentation.words.findings import finding_lines
from cli.presentation.words.steps import change_text
from cli.presentation.words.units import (
    SUPPLY_NAMES,
    ability_name,
    duration,
    effect_name,
    moment,
    names,
    number,
    period,
    rest_name,
    value_name,
    with_details,
)
from ledger.clock import time_text
from projections import requests
from projections.campaign_info import CampaignInfo
from projections.engine.resource_names import SLOTS
from projections.queries.plan import Plan
from projections.queries.plan.recovery_needs import Needs
from projections.queries.plan.rest_simulation import Gain, RestPreview
from projections.queries.plan.search import Series, Stage

_NEEDS = {
    "exhaustion": N_("exhaustion {count}"),
    "drain": N_("maximum drained by {count}"),
    "hp": N_("{count} HP short"),
    "wounds": N_("open wounds: {count}"),
    "injury_days": N_("days of injury: {count}"),
    "uses": N_("slots and uses spent: {count}"),
    "hd": N_("hit dice spent: {count}"),
}
_LEFT_OUT = {
    "dying": N_("{name} is dying, and is left out. First:"),
    "dead": N_("{name} is dead, and is left out. First:"),
    "away": N_("{name} is away, and is left out. First:"),
}
_WITH_SOMEONE_LEFT_OUT = {
    N_("Everyone is fit already."): N_("Everyone else is fit already."),
    N_("Everyone is fit in {length}, at {time}"): N_("Everyone else is fit in {length}, at {time}"),
    N_("The hit dice that they can spend now make everyone fit"): N_(
        "The hit dice that they can spend now make everyone else fit"
    ),
    N_("If only HP matter, everyone is healed in {length}, at {time}"): N_(
        "If only HP matter, everyone else is healed in {length}, at {time}"
    ),
    N_("In a safe place, everyone would be fit in {length}. Once they are there:"): N_(
        "In a safe place, everyone else would be fit in {length}. Once they are there:"
    ),
}


def plan_lines(plan: Plan, prefix: str) -> Iterator[Line]:
    info = plan.info
    for index, group in enumerate(plan.groups):
        yield from [""] * bool(index)
        yield Styled(_("The group of {names}").format(names=names([*group.needs, *group.left_out], info)), "bold cyan")
        yield from plan_lines(group, prefix)
    yield from cautions(plan, prefix)
    if plan.to_fitness is None:
        return
    yield Styled(_("If they rest now, at {time}").format(time=moment(plan.start, info)), "bold")
    for preview in plan.previews:
        yield from _preview_lines(preview, info)
    yield ""
    yield from _fitness_lines(plan, plan.to_fitness, prefix)
    if in_safety := plan.if_safe:
        text = _of_all("In a safe place, everyone would be fit in {length}. Once they are there:", plan)
        place = requests.Place("safe", plan.who)
        yield ["  ", text.format(length=duration(in_safety.end - plan.start)), " ", suggested(place, prefix)]
    if sooner := plan.to_full_hp:
        yield ""
        heading = _of_all("If only HP matter, everyone is healed in {length}, at {time}", plan)
        if sooner.end == plan.start:
            heading = _("If only HP matter, the hit dice that they can spend now are enough")
        yield from _series_lines(heading, sooner, plan, prefix)


def _of_all(text: str, plan: Plan) -> str:
    return _(_WITH_SOMEONE_LEFT_OUT[text] if plan.left_out else text)


def cautions(plan: Plan, prefix: str) -> Iterator[Line]:
    info = plan.info
    for key, reason in plan.left_out.items():
        name = info.name(key)
        remedy = {"dying": requests.Stabilize, "dead": requests.Revive, "away": requests.Join}[reason](name)
        yield [_caution(_(_LEFT_OUT[reason]).format(name=name)), " ", suggested(remedy, prefix)]
    if isinstance(plan.way_out, requests.Undo):
        text = _("The camp in #{number} is open, though its night was undone. First:")
        yield [_caution(text.format(number=plan.camp)), " ", suggested(plan.way_out, prefix)]
    elif plan.camp:
        text = _("They are in camp (#{number}), so there is nothing to plan yet. To see what waking gives:")
        waking = Record(plan.way_out or requests.Wake(), dry_run=True)
        yield [_caution(text.format(number=plan.camp)), " ", suggested(waking, prefix)]
    elif not plan.needs and not plan.groups:
        yield _caution(_("There is nobody to plan for."))
    elif plan.saves_due:
        text = _("{names}: saves are due. The plan takes them as passed.")
        yield _caution(text.format(names=names(plan.saves_due, info)))


def _caution(text: str) -> Styled:
    return Styled(f"! {text}", "yellow")


def _preview_lines(preview: RestPreview, info: CampaignInfo) -> Iterator[Line]:
    title = ", ".join([rest_name(preview.kind), duration(preview.minutes), *_without(preview.without)])
    yield Styled(f"  {title}", "bold")
    gains = {key: [text] for key, gain in preview.gains.items() if (text := _gain_text(gain, info))}
    yield from (["  ", *line] for line in character_columns(gains, info))
    if unchanged := [key for key in preview.gains if key not in gains]:
        yield Styled("    " + _("{names}: no change in health").format(names=names(unchanged, info)), "dim")
    yield from (Styled(f"    ! {text}", "yellow") for _finding, text in finding_lines(preview.findings, info))


def _gain_text(gain: Gain, info: CampaignInfo) -> str:
    texts = [
        _("days of injury {before} -> {after}").format(before=before, after=after)
        if value == "injury_days"
        else change_text(value, before, after)
        for value, before in gain.before.items()
        if (after := gain.after.get(value, before)) != before
    ]
    wounds = sum(roll is None for _faces, roll in gain.dice)
    if wounds:
        text = ngettext("{count} die closes a wound", "{count} dice close wounds", wounds)
        texts.append(text.format(count=wounds))
    if count := len(gain.dice) - wounds:
        text = ngettext("{count} die heals to {hp} on average", "{count} dice heal to {hp} on average", count)
        texts.append(
            with_details(text.format(count=count, hp=gain.hp_with_dice), [value_name("form")] * ("form" in gain.after))
        )
    slots = sum(after - before for name, (before, after) in gain.uses.items() if name in SLOTS)
    if slots:
        texts.append(ngettext("{count} spell slot back", "{count} spell slots back", slots).format(count=slots))
    texts += (f"{ability_name(name)} {old} -> {new}" for name, (old, new) in gain.uses.items() if name not in SLOTS)
    if gain.ending:
        texts.append(
            _("over by then: {effects}").format(effects=", ".join(effect_name(name, info) for name in gain.ending))
        )
    return "; ".join(texts)


def _without(supplies: list[str]) -> Iterator[str]:
    return (_("without {supply} (too few in stock)").format(supply=_(SUPPLY_NAMES[supply])) for supply in supplies)


def _fitness_lines(plan: Plan, series: Series, prefix: str) -> Iterator[Line]:
    if series.remaining and series.stages:
        heading = _("Rest alone leaves someone unfit. It does what it can in {length}, by {time}")
        if not series.complete:
            heading = _("No plan was found that leaves everyone fit. The best takes {length}, until {time}")
        yield from _series_lines(heading, series, plan, prefix)
    elif series.stages:
        at_once = series.end == plan.start
        heading = (
            "The hit dice that they can spend now make everyone fit"
            if at_once
            else "Everyone is fit in {length}, at {time}"
        )
        yield from _series_lines(_of_all(heading, plan), series, plan, prefix)
    else:
        yield Styled(_("No rest helps.") if series.remaining else _of_all("Everyone is fit already.", plan), "bold")
    for key, needs in series.remaining.items():
        text = _("{name} is left with: {needs}").format(name=plan.info.name(key), needs=_needs_text(needs))
        yield Styled(f"  ! {text}", "yellow")
        for cure in series.cures[key] if series.complete else ():
            yield ["    ", _("Resting does not remove this. To cure it:"), " ", suggested(cure, prefix)]


def _needs_text(needs: Needs) -> str:
    # The HP that a drain holds back are told as the drain.
    needs = needs._replace(hp=max(needs.hp - needs.drain, 0))
    return ", ".join(_(_NEEDS[name]).format(count=count) for name, count in needs._asdict().items() if count)


def _series_lines(heading: str, series: Series, plan: Plan, prefix: str) -> Iterator[Line]:
    info = plan.info
    yield Styled(heading.format(length=duration(series.end - plan.start), time=moment(series.end, info)), "bold")
    if series.shortfall:
        text = _("The stock runs out first. They need this much more: {supplies}.")
        yield Styled("  ! " + text.format(supplies=_supplies_text(series.shortfall)), "yellow")
        restock = requests.Stock(**{name: number(series.supplies[name]) for name in series.shortfall})  # type: ignore[arg-type]
        yield ["    ", _("Once they have it:"), " ", suggested(restock, prefix)]
    for _same, stages in groupby(series.stages, lambda s: (s.commands, s.saves_due, len(s.findings))):
        yield from _stage_lines(list(stages), info, prefix)
    if any(series.supplies.values()):
        yield "  " + _("It uses: {supplies}.").format(supplies=_supplies_text(series.supplies))
    if any(isinstance(command, requests.Spend) for stage in series.stages for command in stage.commands):
        yield "  " + _("The dice show average rolls. Type the real ones.")
    if not series.complete:
        yield "  " + _("There were too many ways to try them all, so a shorter one may exist.")


def _stage_lines(alike: list[Stage], info: CampaignInfo, prefix: str) -> Iterator[Line]:
    stage, count = alike[0], len(alike)
    what = rest_name(stage.kind) if stage.kind else _("hit dice from the last rest")
    times = [ngettext("{count} time over", "{count} times over", count).format(count=count)] if count > 1 else []
    yield f"  {period(stage.start, alike[-1].end, info)}  " + ", ".join([what, *times, *_without(stage.without)])
    yield from (["    ", suggested(command, prefix)] for command in stage.commands)
    # Their reasons would cite entries that do not exist yet.
    if failed := [finding.who for finding in stage.findings if finding.void]:
        yield Styled("    ! " + _("it does not count for {names}").format(names=names(failed, info)), "yellow")
    if stage.saves_due:
        text = _("{names}: a save falls due, taken here as passed").format(names=names(stage.saves_due, info))
        yield Styled(f"    ! {text}", "yellow")


def _supplies_text(supplies: dict[str, float]) -> str:
    return ", ".join(f"{_(SUPPLY_NAMES[name])} {number(amount)}" for name, amount in supplies.items() if amount)


def plan_json(plan: Plan) -> dict[str, Any]:
    info = plan.info
    return {
        "now": time_text(plan.start),
        "rolls": "average",
        "camp": plan.camp,
        "needs": {info.name(key): needs._asdict() for key, needs in plan.needs.items()},
        "left_out": {info.name(key): reason for key, reason in plan.left_out.items()},
        "rests": {preview.kind: _preview_json(preview, info) for preview in plan.previews},
        "to_fitness": plan.to_fitness and _series_json(plan.to_fitness, plan),
        "to_full_hp": plan.to_full_hp and _series_json(plan.to_full_hp, plan),
        "minutes_if_safe": plan.if_safe and plan.if_safe.end - plan.start,
        "groups": list(map(plan_json, plan.groups)),
    }


def _preview_json(preview: RestPreview, info: CampaignInfo) -> dict[str, Any]:
    return {
        "minutes": preview.minutes,
        "without": preview.without,
        "counts_for": {
            info.name(key): gain.after
            | {
                "may_spend": gain.may_spend,
                "hp_with_dice": gain.hp_with_dice,
                "abilities": {name: left for name, (_before, left) in gain.uses.items()},
                "effects_over": gain.ending,
            }
            for key, gain in preview.gains.items()
        },
        "findings": [finding_json(finding, info) | {"entry": None} for finding in preview.findings],
    }


def _series_json(series: Series, plan: Plan) -> dict[str, Any]:
    return {
        "minutes": series.end - plan.start,
        "end": time_text(series.end),
        "shortest": series.complete,
        "supplies": {name: number(amount) for name, amount in series.supplies.items()},
        "shortfall": {name: number(amount) for name, amount in series.shortfall.items()},
        "remaining": {plan.info.name(key): needs._asdict() for key, needs in series.remaining.items()},
        "steps": [
            {
                "kind": stage.kind or None,
                "start": time_text(stage.start),
                "end": time_text(stage.end),
                "commands": [command_line(command) for command in stage.commands],
            }
            for stage in series.stages
        ],
    }
