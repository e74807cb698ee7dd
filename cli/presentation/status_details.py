"""What the status says about one character, beyond the numbers; and what the party should look out for."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from cli.language import _, ngettext
from cli.lines import suggested
from cli.output import Line, filled
from cli.presentation.words.units import (
    AFFLICTION_NAMES,
    CAUSE_NAMES,
    SEVERAL,
    SUPPLY_NAMES,
    ability_name,
    amount_text,
    dc_list,
    effect_name,
    keys_by_text,
    lasting_text,
    moment,
    names,
    number,
    party_or_names,
    period,
    rest_name,
    secret_mark,
    slots_text,
    with_details,
)
from ledger.clock import DAY, clock_text
from projections.campaign_info import CampaignInfo
from projections.engine.resource_names import SLOTS
from projections.engine.rules.model import DEADLY_EXHAUSTION
from projections.queries.status import CharacterStatus, EffectStatus, RestStatus, Status
from projections.values import Use, values_for

if TYPE_CHECKING:
    from projections.queries.camps import CampStatus

_MOST_SAVES_READ = 8
_LISTED = values_for(Use.LISTED)


def alerts(character: CharacterStatus, info: CampaignInfo, prefix: str) -> Iterator[str]:
    return map("".join, alert_lines(character, prefix))


def alert_lines(character: CharacterStatus, prefix: str) -> Iterator[Line]:
    """What needs the GM now."""
    if character.life == "dying":
        yield _("dying (death saves passed: {passed}, failed: {failed})").format(
            passed=character.death_successes, failed=character.death_failures
        )
    if character.days_behind:
        from projections.requests import Downtime

        days = character.days_behind
        text = ngettext("{count} day behind the others: {command}", "{count} days behind the others: {command}", days)
        yield filled(text, count=days, command=suggested(Downtime(days * DAY, character.name), prefix))
    if character.saves_due:
        listed = ", ".join(
            _("DC {dc} ({cause})").format(dc=dc_list([save.dc for save in saves]), cause=_(CAUSE_NAMES[cause]))
            for cause, saves in groupby(character.saves_due[:_MOST_SAVES_READ], lambda save: save.cause)
        )
        yield _("saves due: {saves}").format(saves=listed + ", ..." * (len(character.saves_due) > _MOST_SAVES_READ))
        if character.exhaustion + character.levels_at_stake > 1:
            yield stakes(character)


def stakes(character: CharacterStatus) -> str:
    if character.has_rested_since_save:
        return _("a failed save adds its exhaustion before the rest that followed")
    after = min(character.exhaustion + character.levels_at_stake, DEADLY_EXHAUSTION)
    if after == DEADLY_EXHAUSTION:
        return _("a failed save kills")
    return _("a failed save takes exhaustion from {before} to {after}").format(before=character.exhaustion, after=after)


def conditions(character: CharacterStatus, info: CampaignInfo) -> Iterator[str]:
    yield from bodily_conditions(character, info)
    if character.concentrating:
        yield concentration_text(character, info)
    yield from effects_on(character, info)
    yield from resources(character)


def bodily_conditions(character: CharacterStatus, info: CampaignInfo) -> Iterator[str]:
    if character.companion:
        yield _("a companion")
    if not character.present:
        yield _("away")
    if character.life == "dead":
        yield _("dead")
        return
    if character.life == "stable":
        wakes = character.wakes_at
        yield (_("stable") if wakes is None else _("stable, wakes at {time}").format(time=moment(wakes, info)))
    yield from (text for _name, text in ailments(character, info))
    if character.convalescing and any(each.kind in ("disease", "poison") for each in character.afflictions):
        yield _("advantage against disease and poison while this rest lasts")
    elif character.advantage_until:
        yield _("advantage against one disease or poison until {until}").format(
            until=moment(character.advantage_until, info)
        )
    if character.hungry_days:
        yield _("hungry days: {days}").format(days=number(character.hungry_days))
    for value in _LISTED:
        if amount := character.value(value.name):
            yield f"{_(value.label)}: {amount_text(amount)}"
    pool = character.form or character
    if character.may_spend and (pool.hp < pool.max_hp or character.wounds):
        count = character.may_spend
        yield ngettext("may spend {count} hit die", "may spend {count} hit dice", count).format(count=count)


def ailments(character: CharacterStatus, info: CampaignInfo) -> Iterator[tuple[str, str]]:
    """Each affliction: the words by which `end` takes it, and its text."""
    effects = info.rules.exhaustion_effects
    if 0 < character.exhaustion <= len(effects):
        effect = _(effects[character.exhaustion - 1])
        yield "exhaustion", _("exhaustion {level}: {effect}").format(level=character.exhaustion, effect=effect)
    if character.wounds:
        yield (
            "wound",
            ngettext("{count} open wound", "{count} open wounds", character.wounds).format(count=character.wounds),
        )
    if character.drained:
        yield "drain", _("maximum drained by {amount}").format(amount=character.drained)
    for affliction in character.afflictions:
        days = " (" + _("days: {count}").format(count=affliction.days) + ")" if affliction.days else ""
        mark = secret_mark(affliction.name in character.secret_causes)
        yield (
            f"{affliction.kind} {affliction.name}",
            f"{_(AFFLICTION_NAMES[affliction.kind])}: {affliction.name}{mark}{days}",
        )


def effects_on(character: CharacterStatus, info: CampaignInfo) -> Iterator[str]:
    for name, effect in character.effects.items():
        mark = secret_mark(name in character.secret_causes)
        yield f"{effect_name(name, info)}{mark} {_standing(effect, info)}".strip()


def concentration_text(character: CharacterStatus, info: CampaignInfo) -> str:
    name = character.concentrating or ""
    return _("concentrates on {effect}").format(effect=effect_name(name, info)) + _mark(name, character)


def _standing(effect: EffectStatus, info: CampaignInfo) -> str:
    is_today = effect.until is not None and effect.until // DAY == info.now // DAY
    lasting = lasting_text(effect.until, effect.rest, info)
    words = [
        "/".join(map(str, effect.ward or ())) or str((-effect.amount if effect.is_penalty else effect.amount) or ""),
        _("until {time}").format(time=clock_text(effect.until or 0)) if is_today else lasting,
        f"({_('spent')})" if effect.spent else "",
    ]
    text = " ".join(filter(None, words))
    return _("{first}, then {second}").format(first=text, second=_standing(effect.then, info)) if effect.then else text


def resources(character: CharacterStatus) -> Iterator[str]:
    """The slots of every level in one short text, and then each other ability."""
    abilities = character.abilities if character.life != "dead" else {}
    together = [name for name in SLOTS if name in abilities and name not in character.secret_names]
    if together:
        slots = [abilities[name] if name in together else None for name in SLOTS[: SLOTS.index(together[-1]) + 1]]
        left, most = slots_text(s.left if s else 0 for s in slots), slots_text(s.uses if s else 0 for s in slots)
        yield (
            _("slots {slots}").format(slots=left)
            if left == most
            else _("slots {left} of {most}").format(left=left, most=most)
        )
    for name, ability in abilities.items():
        if name not in together:
            due = _("rolls of {dice} due: {count}").format(dice=ability.gives, count=ability.rolls_due)
            text = f"{ability_name(name)}{_mark(name, character)} {ability.left}/{ability.uses}"
            yield with_details(text, [due if ability.rolls_due else ""])


def _mark(name: str, character: CharacterStatus) -> str:
    """The mark of a secret name, so that the GM does not read out what the players cannot see."""
    return secret_mark(name in character.secret_names)


def rest_text(rest: RestStatus, info: CampaignInfo) -> str:
    if rest.left is None:
        return _("available")
    if rest.left:
        return _("{left} left").format(left=rest.left)
    if rest.ready is None:
        return _("after sleep")
    return _("from {time}").format(time=moment(rest.ready, info, "genitive"))


def party_rests(status: Status) -> dict[str, str]:
    """How each kind of rest stands, with names only where the party differs."""
    party = [character for character in status.characters.values() if character.is_in_play]
    summaries = {}
    for kind in status.info.rules.rests if party else ():
        groups = keys_by_text((each.key, rest_text(each.rests[kind], status.info)) for each in party)
        labels = {text: names(keys, status.info) for text, keys in groups.items()}
        most = max(groups, key=lambda text: len(groups[text]))
        if len(groups[most]) >= SEVERAL:
            del labels[most]
            labels[most] = _("the others")
        texts = groups if len(groups) == 1 else [f"{text} ({who})" for text, who in labels.items()]
        summaries[rest_name(kind)] = "; ".join(texts)
    return summaries


def dangers(status: Status) -> Iterator[str]:
    """What comes next if nothing is done, worst first."""
    party = [c for c in status.characters.values() if c.is_in_play and not c.days_behind]
    said = [(c.key, text) for c in party for text in _warnings(c, status.info)]
    # A sleep save is news in the last third of the way to it.
    near = [c for c in party if c.next_sleep_save and 2 * (c.next_sleep_save[0] - status.now) <= c.awake_minutes]
    if soonest := min((c.next_sleep_save for c in near if c.next_sleep_save), default=None):
        first = [character for character in near if character.next_sleep_save == soonest]
        text = _("a DC {dc} save at {time}, unless they sleep")
        said += [(c.key, text.format(dc=soonest[1], time=moment(soonest[0], status.info))) for c in first]
        said += [(c.key, stakes(c)) for c in first if c.levels_at_stake > 1 and not c.saves_due]
    return (f"{party_or_names(keys, status.now, status.info)}: {text}" for text, keys in keys_by_text(said).items())


def _warnings(character: CharacterStatus, info: CampaignInfo) -> Iterator[str]:
    if character.exhaustion + 1 == DEADLY_EXHAUSTION:
        yield _("one more level of exhaustion kills")
    elif character.exhaustion + 1 == info.rules.max_hp_halved_from:
        yield _("one more level of exhaustion halves maximum HP")
    if days := character.days_until_starving:
        yield ngettext(
            "exhaustion after {count} more day without food", "exhaustion after {count} more days without food", days
        ).format(count=days)


def supplies_text(status: Status) -> str:
    parts = []
    for supply, label in SUPPLY_NAMES.items():
        if supply in status.supplies:
            days = status.days_left.get(supply)
            lasts = "" if days is None else ngettext(" ({count} day)", " ({count} days)", days).format(count=days)
            parts.append(f"{_(label)} {number(status.supplies[supply])}{lasts}")
    return ", ".join(parts)


def place_texts(status: Status, prefix: str) -> Iterator[str]:
    return map("".join, place_lines(status, prefix))


def place_lines(status: Status, prefix: str) -> Iterator[Line]:
    """Where the party is, with names only if it is not all in one place."""
    if status.needs_place:
        from projections.requests import Place

        safe, wild = (suggested(Place(safety), prefix) for safety in ("safe", "wild"))
        yield filled(_("not given, so it counts as safe: {safe} or {wild}"), safe=safe, wild=wild)
    if not status.places:
        return
    from cli.presentation.words.places import place_text

    info = status.info
    unplaced = [each.key for each in status.characters.values() if each.is_in_play and not each.place]
    for place in status.places:
        text = place_text(place.name, place.safe, place.board, place.watch, place.in_armor, info)
        text += secret_mark(place.secret)
        yield text if len(status.places) == 1 and not unplaced else f"{names(place.who, info)}: {text}"
    if unplaced:
        yield _("{names}: no place given, so it counts as safe").format(names=names(unplaced, info))


def group_texts(status: Status) -> Iterator[str]:
    for group in status.groups:
        name = (group.name or _("others")) + secret_mark(group.secret)
        yield f"{name} ({names(group.who, status.info)}): {moment(group.now, status.info)}"


def offer_lines(status: Status, prefix: str) -> Iterator[Line]:
    if status.offers:
        from cli.presentation.words.remedies import Remedy

        for offer in status.offers:
            yield [Remedy(offer.code, offer.request).label, " ", suggested(offer.request, prefix)]


def camp_texts(status: Status) -> Iterator[str]:
    for camp in status.camps:
        yield f"#{camp.entry} {rest_name(camp.kind)}, {period(camp.start, camp.end, status.info)}"
        yield from camp_standing(camp, status.info)


def camp_standing(camp: "CampStatus", info: CampaignInfo) -> Iterator[str]:
    from cli.presentation.words.findings import finding_lines

    if holding := [key for key in camp.who if all(finding.who != key for finding in camp.findings)]:
        is_all = len(holding) == len(camp.who) >= SEVERAL
        yield (
            _("still counts for everyone")
            if is_all
            else _("still counts for {names}").format(names=names(holding, info))
        )
    yield from (text for _finding, text in finding_lines(camp.findings, info))
