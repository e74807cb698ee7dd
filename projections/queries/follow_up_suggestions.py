"""What the GM may want to record next, after a rest, after a night that failed, or in a camp that is open."""

from collections.abc import Iterator

from msgspec.structs import replace

from ledger import events, game_order
from projections import requests
from projections.campaign_info import CampaignInfo
from projections.engine.effect_catalogue import effect_begun_by
from projections.engine.name_lookup import PARTY, party_of
from projections.engine.rules.model import OVERNIGHT_MINUTES
from projections.engine.steps_and_findings import Finding, Step
from projections.queries.camps import CampStatus
from projections.queries.follow_up import FollowUp
from projections.queries.rest_offers import rest_offers
from projections.queries.what_if import try_changes
from projections.requests.from_event import request_of
from projections.snapshots.history import History

_ENTRIES_FOLLOWED = 10
_FIGHT_MINUTES = 1


def offers(history: History) -> list[FollowUp]:
    """The suggestions that follow from how things stand today."""
    return [*_fights_in_camp(history), *_quick_rests(history), *rest_offers(history)]


def offers_after(number: int, event: events.Event, steps: list[Step], history: History) -> list[FollowUp]:
    """The suggestions that this entry has just given rise to."""
    if isinstance(event, events.Damage):
        return [offer for offer in _fights_in_camp(history) if offer.request.at == event.at]
    found = [offer for offer in (*_quick_rests(history), *rest_offers(history)) if offer.entry == number]
    if isinstance(event, events.RestTerms) and any(step.rule == "assumed_safe" for step in steps):
        who = PARTY if event.party else tuple(map(history.info.name, event.who))
        found.append(FollowUp("was_wild", number, requests.Place("wild", who, before=number)))
    return found


def failed_concentration(number: int, steps: list[Step], history: History) -> Iterator[FollowUp]:
    """Suggests ending the spell of each caster whom this hit has called on to save."""
    characters, is_last = history.latest.state.characters, history.corrected(number).event.at == history.now
    saves = {step.who: step.data["name"] for step in steps if step.rule == "concentration_save"}
    for key, name in saves.items():
        is_current = is_last and characters[key].concentrating == name
        ending = requests.End(history.info.name(key), name, after=None if is_current else number)
        yield FollowUp("concentration_failed", number, ending, key)


def effect_instead_of_use(number: int, use: events.Use, history: History) -> Iterator[FollowUp]:
    """Suggests beginning the effect of an ability such as Rage, of which this entry has only spent a use."""
    characters = history.latest.state.characters
    effect, needs_more = effect_begun_by(use.name, history.latest.rules) or ("", True)
    is_on = any(each.name == effect for key in use.who for each in characters[key].effects)
    if not (needs_more or is_on or use.heals or use.regains) and use.count == 1:
        begun = requests.Effect(tuple(map(history.info.name, use.who)), effect)
        yield FollowUp("only_spent", number, requests.Amend(number, begun))


def healing_instead_of_use(number: int, use: events.Use, history: History) -> Iterator[FollowUp]:
    """Suggests healing the user of a pool such as Lay on Hands, of which this entry has only spent points."""
    from projections.engine.classes import is_pool_of_healing

    if not use.heals and len(use.who) == 1 and is_pool_of_healing(use.name):
        name = history.info.name(use.who[0])
        healing = requests.Use(name, use.name, use.count, on=name)
        yield FollowUp("healed_nobody", number, requests.Amend(number, healing))


def _fights_in_camp(history: History) -> Iterator[FollowUp]:
    """Suggests recording a fight where hits fell in a camp.

    A hit names only those who were hurt, while the fight breaks the night of all who were in it.
    """
    fold = history.latest
    party = party_of(fold.state)
    for camp in fold.state.ongoing:
        kind, awake = fold.rules.rests.get(camp.kind), tuple(key for key in camp.who if key in party)
        if camp.fight_at is not None and kind and kind.broken_by_fight and set(awake) - set(camp.fought):
            who = PARTY if awake == party else tuple(map(history.info.name, awake))
            yield FollowUp(
                "everyone_fought", camp.entry, requests.Exert(_FIGHT_MINUTES, who, fight=True, at=camp.fight_at)
            )


def _quick_rests(history: History) -> Iterator[FollowUp]:
    """Suggests shortening a rest that has just ended at its usual length, if less would have done for everyone."""
    fold = history.latest
    ended = (
        each.rests[-1] for each in fold.state.characters.values() if each.rests and each.rested_until >= each.busy_until
    )
    for _, name, number in dict.fromkeys(ended):
        kind = fold.rules.rests.get(name)
        if not kind or not kind.quick_minutes:
            continue
        rest = history.corrected(number).event
        if isinstance(rest, events.Rest) and rest.minutes == kind.minutes and not rest.force:
            quick = _lasting(rest, kind.quick_minutes)
            problems = try_changes(history, {number: quick}, _ENTRIES_FOLLOWED).problems
            if all(entry != number for entry, _, _ in problems) and (request := request_of(quick, history.info)):
                yield FollowUp("quick_rest", number, requests.Amend(number, request))


def prolonged(
    number: int, rest: events.Rest, findings: list[Finding], history: History
) -> tuple[int, requests.Request] | None:
    """The end that outlasts the strain which broke a rest, and the amendment that gives the rest that end.

    It must then count in full for someone whose rest was broken, and fail for nobody who has something from it now.
    """
    causes = ((each.who, each.data.get("because") or {**each.data, "code": each.code}) for each in findings)
    ends = {who: cause["at"] for who, cause in causes if cause["code"] == "strain" and "at" in cause}
    end = max(ends.values(), default=0)
    kind, request = history.info.rules.rests.get(rest.rest), request_of(rest, history.info)
    if end <= rest.end or kind is None or kind.daily or request is None:
        return None
    trial = try_changes(history, {number: _lasting(rest, end - rest.at)}, _ENTRIES_FOLLOWED)
    failing = {who for entry, who, _ in trial.problems if entry == number}
    helps = any(who not in failing and (number, who) not in trial.fell_back for who in ends)
    if not helps or trial.deaths or failing - {finding.who for finding in findings if finding.problem}:
        return None
    return end, requests.Amend(number, replace(request, duration=end - rest.at))


def _lasting(rest: events.Rest, minutes: int) -> events.Rest:
    return replace(rest, minutes=minutes, usual_length=False, until=None)


def short_instead(rest: events.Rest, findings: list[Finding], history: History) -> requests.Request | None:
    """Suggests a short rest at the end of a night that has failed, if that would count."""
    short, number = history.info.rules.rests.get("short"), history.timeline.last + 1
    failed = tuple(dict.fromkeys(finding.who for finding in findings if finding.void))
    if short is None or not failed or rest.minutes < max(OVERNIGHT_MINUTES, short.minutes):
        return None
    start = rest.end - short.minutes
    event = events.Rest(
        at=start, order=game_order.as_recorded(number), who=failed, rest=short.name, minutes=short.minutes
    )
    problems = try_changes(history, {number: event}, _ENTRIES_FOLLOWED, keep_times=True).problems
    names = tuple(history.info.name(key) for key in failed if (number, key, "") not in problems)
    return requests.Rest(short.name, names, at=start) if names else None


def way_out(entry: int, camps: list[CampStatus], info: CampaignInfo) -> requests.Request:
    """The request that ends one of the open camps, without making a rest of all since it should have ended."""
    camp = next(each for each in camps if each.entry == entry)
    names = tuple(info.name(key) for key in camp.who if key in info.names)
    if camp.was_undone or not names:
        return requests.Undo((entry,))
    wake = requests.Wake(duration=camp.overdue_after)
    return wake if camp is camps[0] else replace(wake, who=names)
