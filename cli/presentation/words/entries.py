"""What an entry says, in words."""

from collections.abc import Iterator

from cli.language import N_, _, ngettext
from cli.presentation.words.units import (
    AFFLICTION_NAMES,
    SUPPLY_NAMES,
    VALUE_NAMES,
    damage_name,
    die,
    duration,
    entry_list,
    names,
    number,
    rest_name,
    with_details,
)
from ledger import events
from ledger.clock import DAY
from projections.info import CampaignInfo

_STRAINS = {
    "effort": N_("exertion for {length}"),
    "fight": N_("fighting for {length}"),
    "spell": N_("casting for {length}"),
}
_NEEDS = {"food": N_("needs no food"), "water": N_("needs no water"), "sleep": N_("needs no sleep")}
_DEFENCES = {
    "resist": N_("resists: {types}"),
    "immune": N_("immune to: {types}"),
    "vulnerable": N_("vulnerable to: {types}"),
}
_VALUES = VALUE_NAMES | {"death_successes": N_("death saves passed"), "death_failures": N_("death saves failed")}
_MOST_TARGETS_LISTED = 6


def entry_text(event: events.Event, info: CampaignInfo) -> str:
    """Who, what, and the note."""
    text = _who_and_what(event, info)
    return f"{text} - {event.note}" if event.note else text


def _who_and_what(event: events.Event, info: CampaignInfo) -> str:
    text = what_text(event, info)
    return f"{names(event.who, info)}: {text}" if event.who and not isinstance(event, events.Correction) else text


def what_text(event: events.Event, info: CampaignInfo) -> str:
    if isinstance(event, events.Rolled):
        return _rolled(event, info)
    if isinstance(event, events.RestTerms):
        return with_details(_rest(event), _terms(event, info))
    if isinstance(event, events.Span):
        return _span(event)
    if isinstance(event, events.Correction):
        return _correction(event, info)
    if isinstance(event, events.Sheet):
        heading = _("new sheet") if event.kind == "sheet" else _("joins") if event.dice else _("returns")
        return with_details(heading, _sheet(event))
    return _other(event)


def _rolled(event: events.Rolled, info: CampaignInfo) -> str:
    if isinstance(event, events.Damage):
        half = [key for key in event.half if key in event.who]
        details = [
            *(event.rolls, damage_name(event.type), event.source, _("critical") if event.crit else ""),
            _("half for {names}").format(names=names(half, info)) if half else "",
        ]
        return with_details(_("damage {amount}").format(amount=event.amount), details)
    text = _("healing {amount}") if isinstance(event, events.Heal) else _("temporary HP {amount}")
    return with_details(text.format(amount=event.amount), [event.rolls])


def _rest(event: events.RestTerms) -> str:
    if isinstance(event, events.Camp):
        return _("camp: {rest}").format(rest=rest_name(event.rest))
    if isinstance(event, events.Rest):
        return f"{rest_name(event.rest)}, {duration(event.minutes)}"
    days = (event.end - event.at) // DAY
    return ngettext("downtime, {count} day", "downtime, {count} days", days).format(count=days)


def _terms(event: events.RestTerms, info: CampaignInfo) -> Iterator[str]:
    if event.unsafe:
        yield _("unsafe")
    yield from _provisions(event)
    if event.watch:
        watches = ", ".join(f"{info.name(key)} {duration(minutes)}" for key, minutes in event.watch.items())
        yield _("watch: {watches}").format(watches=watches)
    if event.tended:
        yield _("tended: {names}").format(names=names(event.tended, info))
    if event.in_armor:
        yield _("in armour: {names}").format(names=names(event.in_armor, info))
    if event.force:
        yield _("forced: {reason}").format(reason=event.force)


def _provisions(event: events.Provisioned) -> Iterator[str]:
    for supply, label in SUPPLY_NAMES.items():
        if (amount := vars(event).get(supply)) is not None:
            yield f"{_(label)}: {number(amount)}"


def _span(event: events.Span) -> str:
    length = duration(event.minutes)
    if isinstance(event, events.Awake):
        return with_details(_("awake for {length}").format(length=length), _provisions(event))
    if isinstance(event, events.Exert):
        return _(_STRAINS[event.strain]).format(length=length)
    return (_("sleep for {length}") if isinstance(event, events.Sleep) else _("wait for {length}")).format(
        length=length
    )


def _correction(event: events.Correction, info: CampaignInfo) -> str:
    targets = entry_list(event.targets)
    if len(event.targets) > _MOST_TARGETS_LISTED:
        text = ngettext(
            "{count} entry, #{first} to #{last}", "{count} entries, #{first} to #{last}", len(event.targets)
        )
        targets = text.format(count=len(event.targets), first=min(event.targets), last=max(event.targets))
    if isinstance(event, events.Amend):
        return _("amends {entries} to: {text}").format(entries=targets, text=_who_and_what(event.fact, info))
    if isinstance(event, events.Move):
        return _("moves {entries}").format(entries=targets)
    if isinstance(event, events.Redo):
        return _("restores {entries}").format(entries=targets)
    if event.who:
        return _("undoes {entries} for {names}").format(entries=targets, names=names(event.who, info))
    return _("undoes {entries}").format(entries=targets)


def _sheet(event: events.Sheet) -> Iterator[str]:
    if event.name and event.kind == "sheet":
        yield _("name: {name}").format(name=event.name)
    if event.dice:
        yield "+".join(f"{count}{die(faces)}" for count, faces in event.dice)
    if event.con is not None:
        yield _("Con {score}").format(score=event.con)
    if event.max_hp is not None:
        yield _("{amount} HP").format(amount=event.max_hp)
    if event.max_hp_change is not None:
        yield _("maximum HP {change:+}").format(change=event.max_hp_change)
    if event.trance is not None:
        yield _("trance") if event.trance else _("no trance")
    if event.needs_no is not None:
        yield ", ".join(_(_NEEDS[need]) for need in event.needs_no) or _("needs food, water and sleep")
    if event.die_bonus is not None:
        yield _("+{amount} on each hit die").format(amount=event.die_bonus)
    for trait, text in _DEFENCES.items():
        if (types := getattr(event, trait)) is not None:
            yield _(text).format(types=", ".join(map(damage_name, types)) or "-")


def rules_text(name: str, options: object) -> str:
    return with_details(name, [", ".join(options)] if isinstance(options, list | tuple) else [])


def _other(event: events.Event) -> str:
    match event:
        case events.Adoption(rules=rules):
            adopted = rules_text(rules.get("name", ""), rules.get("options_in_use"))
            if isinstance(event, events.New):
                return _("{name} begins, under the rules {rules}").format(name=event.name, rules=adopted)
            return _("the rules change to {rules}").format(rules=adopted)
        case events.Set(values=values) | events.Claim(values=values):
            pools = [f"{die(faces)} {count}" for count, faces in vars(event).get("dice", ())]
            listed = ", ".join([*(f"{_(_VALUES[value])} {amount}" for value, amount in values.items()), *pools])
            text = _("set to {values}") if isinstance(event, events.Set) else _("their sheet says {values}")
            return text.format(values=listed)
        case events.Spend(dice=dice):
            rolls = ", ".join(f"{die(faces)}: {roll or _('wound')}" for faces, roll in dice)
            return _("hit dice spent ({rolls})").format(rolls=rolls)
        case events.Afflict(affliction=kind, name=name):
            lasting = _("lasting") if event.lasting else ""
            days = _("days: {count}").format(count=event.amount) if kind == "injury" else ""
            return with_details(f"{_(AFFLICTION_NAMES[kind])} {name or f'+{event.amount}'}", [lasting, days])
        case events.Cure(affliction=kind):
            return _("cure: {what}").format(
                what=f"{_(AFFLICTION_NAMES[kind])} {event.name or event.amount or ''}".strip()
            )
        case events.Ability():
            text = _("ability {name}, uses per short rest: {uses}")
            return (text if event.per == "short" else _("ability {name}, uses per long rest: {uses}")).format(
                **vars(event)
            )
        case events.Use():
            return _("uses {name}").format(name=event.name) + (f" x{event.count}" if event.count > 1 else "")
        case events.Meal():
            return with_details(_("meal"), _provisions(event))
        case events.Stock():
            return with_details(_("supplies counted"), _provisions(event))
        case events.Save(result=result):
            shown = {"pass": _("passed"), "fail": _("failed")}.get(str(result), result)
            return _("Constitution save: {result}").format(result=shown)
        case events.DeathSave():
            return _("death save: {roll}").format(roll=event.roll)
        case events.Revive():
            return _("revived")
        case events.Stabilize():
            return _("stabilized")
        case events.Leave():
            return _("leaves the party")
        case events.Session(title=title):
            return _("new session: {title}").format(title=title) if title else _("new session")
    return event.text if isinstance(event, events.Note) else event.kind
