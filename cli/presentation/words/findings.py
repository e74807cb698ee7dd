"""Why an entry does not count, and other findings."""

from collections.abc import Iterable
from typing import Any

from cli.language import N_, _, ngettext
from cli.presentation.words.entries import who_text
from cli.presentation.words.units import (
    CAUSE_NAMES,
    SUPPLY_NAMES,
    ability_name,
    die,
    duration,
    effect_name,
    entry_list,
    moment,
    number,
    party_or_names,
    rest_name,
    value_name,
)
from ledger.events import Event
from projections.campaign_info import CampaignInfo
from projections.engine.steps_and_findings import Finding

_SENTENCES = {
    "not_joined": N_("not in the campaign at that time"),
    "already_here": N_("already in the party"),
    "dead": N_("dead, and only revive affects the dead"),
    "away": N_("away from the party"),
    "not_dying": N_("not dying"),
    "not_dead": N_("not dead"),
    "no_save_due": N_("no save is due"),
    "no_such_ability": N_("has no ability {name}"),
    "no_uses_left": N_("uses of {name} left: {left}"),
    "needs_to_be_up": N_("at 0 HP, and {effect} needs at least 1"),
    "had_since_short_rest": N_("has had {effect} already, and must rest before it helps again"),
    "had_since_long_rest": N_("has had {effect} already, and needs a long rest before it helps again"),
    "no_rest_just_ended": N_("{effect} adds to the hit dice of a rest, and none has just ended"),
    "came_to_nothing": N_("nothing comes of it"),
    "cannot_concentrate": N_("cannot concentrate while {effect} is on"),
    "slot_too_low": N_("{effect} needs a slot of level {level} or higher"),
    "too_many_effects": N_("already has {most} effects, which is the most; end one first"),
    "rest_did_not_count": N_("hit dice follow a rest that counts, and #{number} does not"),
    "too_many_dice": N_("the {rest} (#{number}) allows no more hit dice"),
    "no_such_die": N_("no {die} is left to spend"),
    "no_such_pool": N_("has no {die} among their hit dice"),
    "no_maximum_left": N_("maximum HP is {sheet}, so it cannot fall by {amount}"),
    "no_wound": N_("no open wound to close"),
    "overdraft": N_("not enough {supply} in stock ({needed} needed, {left} left)"),
    "taken_in": N_("with the party at that time, so it is for them too"),
    "left_out": N_("not with the party at that time"),
    "claim_fails": N_("their sheet says {value} {claimed}, and the ledger {actual}"),
    "unexplained": N_("unexplained: the log shows {value} {claimed}, and the entries before it give {actual}"),
    "save_unanswered": N_("a DC {dc} save against {cause} is unanswered"),
    "hides_correction": N_(
        "this number was set by hand, so a correction before it has no effect on later entries: just "
        "before it, {value} was {formerly}, and is now {actual}"
    ),
    "forced": N_("the rest was forced"),
    "no_such_rest": N_("these rules have no rest that fits"),
    "too_short": N_("a {rest} takes {length}"),
    "unsafe": N_("a {rest} needs a safe place"),
    "in_armor": N_("a {rest} cannot be taken in heavy armour"),
    "strain": N_("the {rest} was broken by {entries}"),
    "no_hp": N_("a {rest} needs at least 1 HP as it begins"),
    "long_watch": N_("this {rest} allows a watch of {length} at most"),
    "on_watch": N_("the {rest} is bed rest, and allows no watch"),
    "overlap": N_("the {rest} overlaps the rest in {entries}"),
    "no_strain": N_("a {rest} follows damage or exertion, and there has been none since the last rest"),
    "needs_sleep": N_("no {rest} is left ({entries}) until they have slept for {length}"),
    "limit": N_("no {rest} is left in these {length} ({entries})"),
    "fell_back": N_("counts as: {rest}, because {reason}"),
}
WORDED_CODES = frozenset(_SENTENCES)


def finding_text(finding: Finding, info: CampaignInfo) -> str:
    data = finding.data
    if finding.code == "fell_back":
        because = _reason(data["because"]["code"], data["because"], info)
        return _(_SENTENCES["fell_back"]).format(rest=rest_name(data["lesser"]), reason=because)
    if finding.code == "rest_did_not_count" and data["rest"] == finding.entry:
        return _("hit dice follow a rest, and there was none before this")
    text = _reason(finding.code, data, info)
    if "days" in data:
        days = ngettext("{count} day does not count: {reason}", "{count} days do not count: {reason}", data["days"])
        return days.format(count=data["days"], reason=text)
    return text


def finding_lines(
    findings: Iterable[Finding], info: CampaignInfo, event: Event | None = None
) -> list[tuple[Finding, str]]:
    """One line for all the characters of whom an entry's finding says the same, with the first such finding."""
    grouped: dict[tuple[int, str], list[Finding]] = {}
    for finding in findings:
        grouped.setdefault((finding.entry, finding_text(finding, info)), []).append(finding)
    lines = []
    for (_entry, text), (first, *others) in grouped.items():
        keys = dict.fromkeys(finding.who for finding in (first, *others))
        who = who_text(event, info, keys) if event else party_or_names(keys, first.at, info)
        lines.append((first, f"{who}: {text}" if first.who else text))
    return lines


def shown_findings(
    findings: Iterable[Finding], info: CampaignInfo, event: Event | None = None
) -> list[tuple[bool, str]]:
    """(is a problem, text) for the findings that go under an entry. Its own words already say that it was forced."""
    return [(found.problem, text) for found, text in finding_lines(findings, info, event) if found.code != "forced"]


def _reason(code: str, data: dict[str, Any], info: CampaignInfo) -> str:
    fields = {key: number(value) if isinstance(value, float) else value for key, value in data.items()}
    fields |= {
        "number": data.get("rest"),
        "rest": rest_name(data.get("kind", "")),
        "length": duration(data.get("minutes", 0)),
        "entries": entry_list(data.get("entries", ())),
        "die": die(data.get("faces", 0)),
    }
    if name := data.get("name"):
        fields |= {"name": ability_name(name), "effect": effect_name(name, info)}
    if "value" in data:
        fields["value"] = value_name(data["value"], name or "")
    for key, labels in (("supply", SUPPLY_NAMES), ("cause", CAUSE_NAMES)):
        if key in data:
            fields[key] = _(labels[data[key]])
    text = _(_SENTENCES[code]).format(**fields)
    if code == "limit" and "at" in data:
        return _("{reason}; the next can start at {time}").format(
            reason=text, time=moment(data["at"], info, "genitive")
        )
    if code == "strain" and "at" in data and "start" in data:
        later = _("{reason}; it would count if it ran until {time}, {length} in all")
        return later.format(reason=text, time=moment(data["at"], info), length=duration(data["at"] - data["start"]))
    return text
