"""What an entry says, in words: a function for each kind of event. Every report and export takes its text here."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

from msgspec.structs import asdict

from cli.language import N_, _, ngettext
from cli.presentation.words.places import place_text, watch_and_armor_texts
from cli.presentation.words.units import (
    AFFLICTION_NAMES,
    CAUSE_NAMES,
    SEVERAL,
    SUPPLY_NAMES,
    ability_name,
    class_name,
    damage_name,
    die,
    duration,
    effect_name,
    entry_list,
    names,
    number,
    party_or_names,
    rest_name,
    slots_text,
    value_name,
    with_details,
)
from ledger import events
from ledger.clock import DAY, clock_text
from projections.campaign_info import CampaignInfo
from projections.engine.resource_names import NO_SLOT, PACT, SLOTS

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
_RECOVERIES = {
    "short": N_("ability {name}, uses per short rest: {uses}"),
    "long": N_("ability {name}, uses per long rest: {uses}"),
    "dawn": N_("ability {name}, uses from each dawn: {uses}"),
    "never": N_("ability {name}, uses in all: {uses}"),
}
_RESULTS = {"pass": N_("passed"), "fail": N_("failed")}
_MOST_TARGETS_LISTED = 6
_SESSION_WORDS = ("session", "сессия")
_SCENE_WORDS = ("scene", "сцена")

Wording = Callable[[Any, CampaignInfo], str]
WORDINGS: dict[str, Wording] = {}


def entry_text(event: events.Event, info: CampaignInfo) -> str:
    """An entry in one line: who, what, and the note."""
    text = _who_and_what(event, info)
    return f"{text} - {event.note}" if event.note else text


def _who_and_what(event: events.Event, info: CampaignInfo) -> str:
    text = what_text(event, info)
    return f"{who_text(event, info)}: {text}" if event.who and not isinstance(event, events.Correction) else text


def who_text(event: events.Event, info: CampaignInfo, among: Collection[str] = ()) -> str:
    """Whom the entry is for, or those `among` them."""
    if (actor := events.actor_of(event)) and not among:
        return info.name(actor)
    keys = among or event.who
    if isinstance(event, events.Routine) and len(keys) >= SEVERAL and set(keys) == set(event.party):
        return _("the party")
    # A hit on the party spares its companions, so an entry that takes in anyone else names them.
    party = info.party_from(event.at) if len(keys) >= SEVERAL and not among else set(keys)
    if party.issubset(keys) and len(party) >= SEVERAL and (others := [key for key in keys if key not in party]):
        return f"{_('the party')}, {names(others, info)}"
    return party_or_names(keys, event.at, info)


def what_text(event: events.Event, info: CampaignInfo) -> str:
    return WORDINGS[event.topic](event, info)


def text_for(key: str, event: events.Event, info: CampaignInfo) -> str:
    """What an entry says, beside one character's name. It names whoever else did it to them."""
    return what_text(event, info) if events.actor_of(event) in ("", key) else _who_and_what(event, info)


def on_whom(text: str, event: events.Event, info: CampaignInfo) -> str:
    """The text of a spell or an ability, with those that it is for, unless that is only the one who acts."""
    targets = events.targets_of(event)
    if not events.actor_of(event) or targets in ((), (events.actor_of(event),)):
        return text
    return _("{what} on {names}").format(what=text, names=who_text(event, info, targets))


def _wording_of(kind: type[events.Event]) -> Callable[[Wording], Wording]:
    """Registers the wording of every version of a kind of event."""

    def register(wording: Wording) -> Wording:
        WORDINGS.update(dict.fromkeys(events.topics_of(kind), wording))
        return wording

    return register


def reason_text(reason: str) -> str:
    """Why a rest was forced. The reason that the audit's fixes give is stored in English."""
    return _("as played") if reason == events.AS_PLAYED else reason


def rules_text(name: str, options: object) -> str:
    return with_details(name, [", ".join(options)] if isinstance(options, list | tuple) else [])


def _adopted(event: events.Adoption) -> str:
    return rules_text(event.rules.get("name", ""), event.rules.get("options_in_use"))


@_wording_of(events.New)
def _new(event: events.New, info: CampaignInfo) -> str:
    return _("{name} begins, under the rules {rules}").format(name=event.name, rules=_adopted(event))


@_wording_of(events.RulesUse)
def _rules_use(event: events.RulesUse, info: CampaignInfo) -> str:
    return _("the rules change to {rules}").format(rules=_adopted(event))


@_wording_of(events.Join)
def _join(event: events.Join, info: CampaignInfo) -> str:
    return with_details(_("joins") if event.dice else _("returns"), _traits(event))


@_wording_of(events.Sheet)
def _sheet(event: events.Sheet, info: CampaignInfo) -> str:
    name = _("name: {name}").format(name=event.name) if event.name else ""
    return with_details(_("new sheet"), [name, *_traits(event)])


def _traits(event: events.Sheet) -> Iterator[str]:
    yield ", ".join(f"{class_name(name)} {level}" for name, level in event.classes or ())
    if event.dice:
        yield "+".join(f"{count}{die(faces)}" for count, faces in event.dice)
    if event.con is not None:
        yield _("Con {score}").format(score=event.con)
    if event.max_hp is not None:
        yield _("{amount} HP").format(amount=event.max_hp)
    if event.max_hp_change is not None:
        yield _("maximum HP {change:+}").format(change=event.max_hp_change)
    if event.companion is not None:
        yield _("a companion") if event.companion else _("no companion")
    if event.trance is not None:
        yield _("trance") if event.trance else _("no trance")
    if event.needs_no is not None:
        yield ", ".join(_(_NEEDS[need]) for need in event.needs_no) or _("needs food, water and sleep")
    if event.die_bonus is not None:
        yield _("+{amount} on each hit die").format(amount=event.die_bonus)
    if event.hp_per_level is not None:
        yield _("{amount:+} HP a level").format(amount=event.hp_per_level)
    for name, amount in event.hp_per_class_level or ():
        yield _("{amount:+} HP a level as {name}").format(amount=amount, name=class_name(name))
    if event.hp_per_class_level == ():
        yield _("no extra HP for the levels of one class")
    yield from _defences(event, None)
    if event.slots is not None:
        yield _("slots {slots}").format(slots=slots_text(event.slots))
    if event.pact is not None:
        yield f"{ability_name(PACT)} {event.pact}"
    yield ", ".join(f"{ability_name(each.name)} {each.uses}" for each in event.abilities if each.uses)
    yield ", ".join(effect_name(each.name) for each in event.features)


def _defences(event: events.Sheet | events.Effect, absent: tuple[()] | None) -> Iterator[str]:
    for trait, text in _DEFENCES.items():
        if (types := getattr(event, trait)) != absent:
            yield _(text).format(types=", ".join(map(damage_name, types)) or "-")


@_wording_of(events.Leave)
def _leave(event: events.Leave, info: CampaignInfo) -> str:
    return _("leaves the party")


@_wording_of(events.Set)
def _set(event: events.Set, info: CampaignInfo) -> str:
    pools = [f"{die(faces)} {count}" for count, faces in event.dice]
    return _("set to {values}").format(values=", ".join(_values(event) + pools))


@_wording_of(events.Claim)
def _claim(event: events.Claim, info: CampaignInfo) -> str:
    return _("their sheet says {values}").format(values=", ".join(_values(event)))


@_wording_of(events.Observed)
def _observed(event: events.Observed, info: CampaignInfo) -> str:
    return _("the log shows {values}").format(values=", ".join(_values(event)))


def _values(event: events.Set | events.Claim | events.Observed) -> list[str]:
    uses = [f"{ability_name(name)} {left}" for name, left in asdict(event).get("left", {}).items()]
    return [f"{value_name(value)} {amount}" for value, amount in event.values.items()] + uses


@_wording_of(events.Damage)
def _damage(event: events.Damage, info: CampaignInfo) -> str:
    half = [key for key in event.half if key in event.who]
    details = [
        event.rolls,
        damage_name(event.type),
        " + ".join(with_details(f"{part.amount} {damage_name(part.type)}", [part.rolls]) for part in event.parts),
        event.source,
        _("critical") if event.crit else "",
        _("drains the maximum") if event.drain else "",
        _("half for {names}").format(names=names(half, info)) if half else "",
    ]
    return with_details(_("damage {amount}").format(amount=event.amount), details)


@_wording_of(events.Heal)
def _heal(event: events.Heal, info: CampaignInfo) -> str:
    return with_details(_("healing {amount}").format(amount=event.amount), [event.rolls, event.source])


@_wording_of(events.Effect)
def _effect(event: events.Effect, info: CampaignInfo) -> str:
    return with_details(_("effect {name}").format(name=_with_amount(event, info)), _effect_details(event))


@_wording_of(events.Cast)
def _cast(event: events.Cast, info: CampaignInfo) -> str:
    if event.slot in SLOTS:
        slot = _("level {level} slot").format(level=SLOTS.index(event.slot) + 1)
    else:
        slot = {NO_SLOT: _("no slot"), PACT: _("pact slot")}.get(event.slot, event.slot)
    text = on_whom(_("casts {name}").format(name=_with_amount(event, info)), event, info)
    return with_details(text, [slot, *_effect_details(event, with_length=not event.hours_by_slot)])


def _with_amount(event: events.Effect, info: CampaignInfo) -> str:
    return effect_name(event.name, info) + (f" {event.amount}" if event.amount else "")


def _effect_details(event: events.Effect, *, with_length: bool = True) -> list[str]:
    fixed = [f"{sign}{n}" for sign, n in (("+", event.max_bonus), ("-", event.max_penalty)) if n.isdecimal()]
    maximum = [f"{value_name('max_hp')} {change}" for change in fixed]
    length = duration(event.minutes) if event.minutes and with_length else ""
    return [event.rolls, length, *maximum, *_defences(event, ())]


@_wording_of(events.End)
def _end(event: events.End, info: CampaignInfo) -> str:
    return _("end of {name}").format(name=effect_name(event.name, info))


@_wording_of(events.Temp)
def _temp(event: events.Temp, info: CampaignInfo) -> str:
    return with_details(_("temporary HP {amount}").format(amount=event.amount), [event.rolls])


@_wording_of(events.DeathSave)
def _death_save(event: events.DeathSave, info: CampaignInfo) -> str:
    return _("death save: {roll}").format(roll=_result(event.roll)) + _bonus(event.bonus)


def _result(result: int | str) -> int | str:
    return _(_RESULTS[result]) if isinstance(result, str) else result


def _bonus(bonus: int) -> str:
    return f" {bonus:+}" if bonus else ""


@_wording_of(events.Stabilize)
def _stabilize(event: events.Stabilize, info: CampaignInfo) -> str:
    return _("stabilized")


@_wording_of(events.Revive)
def _revive(event: events.Revive, info: CampaignInfo) -> str:
    return _("revived")


@_wording_of(events.Afflict)
def _afflict(event: events.Afflict, info: CampaignInfo) -> str:
    lasting = _("lasting") if event.lasting else ""
    length = duration(event.minutes) if event.minutes else ""
    days = _("days: {count}").format(count=event.amount) if event.affliction == "injury" else ""
    return with_details(
        f"{_(AFFLICTION_NAMES[event.affliction])} {event.name or f'+{event.amount}'}", [lasting, days, length]
    )


@_wording_of(events.Cure)
def _cure(event: events.Cure, info: CampaignInfo) -> str:
    what = f"{_(AFFLICTION_NAMES[event.affliction])} {event.name or event.amount or ''}"
    return _("cure: {what}").format(what=what.strip())


@_wording_of(events.Ability)
def _ability(event: events.Ability, info: CampaignInfo) -> str:
    details = [
        _("a short rest gives {count}").format(count=event.short_gives) if event.short_gives else "",
        _("dawn gives {amount}").format(amount=event.gives) if event.gives else "",
        _("a spell") if event.spell else "",
    ]
    return with_details(_(_RECOVERIES[event.per]).format(name=ability_name(event.name), uses=event.uses), details)


@_wording_of(events.Use)
def _use(event: events.Use, info: CampaignInfo) -> str:
    regained = ", ".join(_counted(name, count) for name, count in event.regains.items())
    details = [
        _("healing {amount}").format(amount=event.heals) if event.heals else "",
        event.rolls,
        regained and _("regains {name}").format(name=regained),
    ]
    return with_details(on_whom(_("uses {name}").format(name=_counted(event.name, event.count)), event, info), details)


@_wording_of(events.Regain)
def _regain(event: events.Regain, info: CampaignInfo) -> str:
    extra = _("extra, until a night's rest") if event.extra else ""
    return with_details(_("regains {name}").format(name=_counted(event.name, event.count)), [event.rolls, extra])


def _counted(name: str, count: int) -> str:
    return _slot_or_ability(name) + (f" x{count}" if count > 1 else "")


def _slot_or_ability(name: str) -> str:
    if name in SLOTS:
        return _("a level {level} slot").format(level=SLOTS.index(name) + 1)
    return _("a pact slot") if name == PACT else ability_name(name)


@_wording_of(events.Meal)
def _meal(event: events.Meal, info: CampaignInfo) -> str:
    return with_details(_("meal"), [*_provisions(event), _("free") if event.free else ""])


@_wording_of(events.Stock)
def _stock(event: events.Stock, info: CampaignInfo) -> str:
    changes = [f"{_(SUPPLY_NAMES[supply])}: {number(change):+}" for supply, change in event.changes.items()]
    uncounted = [f"{_(SUPPLY_NAMES[supply])}: {_('not counted')}" for supply in event.uncounted]
    counts = list(_provisions(event))
    return with_details(_("supplies counted") if counts else _("supplies"), [*counts, *changes, *uncounted])


@_wording_of(events.Place)
def _place(event: events.Place, info: CampaignInfo) -> str:
    return place_text(event.name, event.safe, event.board, event.watch, event.in_armor, info)


@_wording_of(events.Split)
def _split(event: events.Split, info: CampaignInfo) -> str:
    return _("their own way, as the group {name}").format(name=event.name)


@_wording_of(events.Regroup)
def _regroup(event: events.Regroup, info: CampaignInfo) -> str:
    return _("the party regroups")


def _provisions(event: events.Provisioned) -> Iterator[str]:
    for supply, label in SUPPLY_NAMES.items():
        if (amount := asdict(event).get(supply)) is not None:
            yield f"{_(label)}: {number(amount)}"


@_wording_of(events.Rest)
def _rest(event: events.Rest, info: CampaignInfo) -> str:
    return with_details(f"{rest_name(event.rest)}, {duration(event.minutes)}", _terms(event, info))


@_wording_of(events.Camp)
def _camp(event: events.Camp, info: CampaignInfo) -> str:
    return with_details(_("camp: {rest}").format(rest=rest_name(event.rest)), _terms(event, info))


@_wording_of(events.Downtime)
def _downtime(event: events.Downtime, info: CampaignInfo) -> str:
    days = event.minutes // DAY
    text = ngettext("downtime, {count} day", "downtime, {count} days", days)
    return with_details(text.format(count=days), _terms(event, info))


def _terms(event: events.RestTerms, info: CampaignInfo) -> Iterator[str]:
    if event.unsafe:
        yield _("unsafe")
    if event.safe:
        yield _("safe")
    yield from _provisions(event)
    yield from watch_and_armor_texts(event.watch, event.in_armor, info)
    if event.tended:
        yield _("tended: {names}").format(names=names(event.tended, info))
    if event.healer:
        yield _("healer: {names}").format(names=names(event.healer, info))
    if event.force:
        yield _("forced: {reason}").format(reason=reason_text(event.force))


@_wording_of(events.Spend)
@_wording_of(events.SpendWithoutRest)
def _spend(event: events.Spend | events.SpendWithoutRest, info: CampaignInfo) -> str:
    dice = [
        (_("rolled {roll} on a {die}") if roll else _("a {die} for a wound")).format(roll=roll, die=die(faces))
        for faces, roll in event.dice
    ]
    text = hit_dice_text(dice)
    text = text if isinstance(event, events.Spend) else _("{dice}, with no rest").format(dice=text)
    return with_details(text + _bonus(event.bonus), [event.bonus_rolls])


def hit_dice_text(rolls: list[str]) -> str:
    """Says how many dice are spent, apart from what they showed, so that a roll is not taken for a count."""
    text = ngettext("spends {count} hit die: {rolls}", "spends {count} hit dice: {rolls}", len(rolls))
    return text.format(count=len(rolls), rolls=", ".join(rolls))


@_wording_of(events.Sleep)
def _sleep(event: events.Sleep, info: CampaignInfo) -> str:
    return _("sleep for {length}").format(length=duration(event.minutes))


@_wording_of(events.Awake)
def _awake(event: events.Awake, info: CampaignInfo) -> str:
    return with_details(_("awake for {length}").format(length=duration(event.minutes)), _provisions(event))


@_wording_of(events.Exert)
def _exert(event: events.Exert, info: CampaignInfo) -> str:
    text = _("marching for {length}") if event.march and event.strain == "effort" else _(_STRAINS[event.strain])
    return with_details(text.format(length=duration(event.minutes)), _weather(event))


def _weather(event: events.Exert | events.Wait) -> list[str]:
    return [_(CAUSE_NAMES[event.exposed])] if event.exposed else []


@_wording_of(events.Wait)
def _wait(event: events.Wait, info: CampaignInfo) -> str:
    if not event.minutes:
        return _("wait until {time}, which had just passed").format(time=clock_text(event.until or 0))
    return with_details(_("wait for {length}").format(length=duration(event.minutes)), _weather(event))


@_wording_of(events.Save)
def _save(event: events.Save, info: CampaignInfo) -> str:
    return _("Constitution save: {result}").format(result=_result(event.result))


@_wording_of(events.Note)
def _note(event: events.Note, info: CampaignInfo) -> str:
    return event.text


@_wording_of(events.Session)
def _session(event: events.Session, info: CampaignInfo) -> str:
    return _titled(_("new session: {title}"), event.title, _SESSION_WORDS) if event.title else _("new session")


@_wording_of(events.Scene)
def _scene(event: events.Scene, info: CampaignInfo) -> str:
    return _titled(_("scene: {title}"), event.title, _SCENE_WORDS)


def _titled(template: str, title: str, own_words: tuple[str, ...]) -> str:
    """The title in its template, or alone if it says for itself what it is, as `Session 41` does."""
    return title if set(own_words) & set(re.findall(r"[^\W\d]+", title.lower())) else template.format(title=title)


@_wording_of(events.Undo)
def _undo(event: events.Undo, info: CampaignInfo) -> str:
    if event.who:
        return _("undoes {entries} for {names}").format(entries=_targets(event), names=names(event.who, info))
    return _("undoes {entries}").format(entries=_targets(event))


@_wording_of(events.Redo)
def _redo(event: events.Redo, info: CampaignInfo) -> str:
    return _("restores {entries}").format(entries=_targets(event))


@_wording_of(events.Move)
def _move(event: events.Move, info: CampaignInfo) -> str:
    return _("moves {entries}").format(entries=_targets(event))


@_wording_of(events.Retime)
def _retime(event: events.Retime, info: CampaignInfo) -> str:
    return _("brings the times of two merged copies into line")


@_wording_of(events.Amend)
def _amend(event: events.Amend, info: CampaignInfo) -> str:
    return _("amends {entries} to: {text}").format(entries=_targets(event), text=_who_and_what(event.fact, info))


def _targets(event: events.Correction) -> str:
    targets = event.targets
    if len(targets) <= _MOST_TARGETS_LISTED:
        return entry_list(targets)
    return entry_range_text(len(targets), min(targets), max(targets))


def entry_range_text(count: int, first: int, last: int) -> str:
    text = ngettext("{count} entry, #{first} to #{last}", "{count} entries, #{first} to #{last}", count)
    return text.format(count=count, first=first, last=last)
