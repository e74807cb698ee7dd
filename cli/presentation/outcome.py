"""What a recording command did."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from cli.language import _
from cli.lines import suggested
from cli.output import Line, Styled, plain
from cli.parsing.read_commands import Reconcile
from cli.presentation.entry_summary import merged_columns, news_lines
from cli.presentation.json_rows import difference_json, finding_json, step_json
from cli.presentation.words.entries import entry_text
from cli.presentation.words.findings import finding_lines
from cli.presentation.words.remedies import Remedy
from cli.presentation.words.units import (
    damage_name,
    duration,
    entry_list,
    entry_period,
    moment,
    names,
    one_of,
    party_or_names,
    period,
    secret_mark,
)
from ledger import events
from ledger.clock import time_text
from projections.campaign_info import CampaignInfo
from projections.outcome import Outcome
from projections.requests import Amend

if TYPE_CHECKING:
    from projections.queries.follow_up_suggestions import Offer

_MOST_LISTED = 20


def outcome_lines(outcome: Outcome, prefix: str, *, footer: bool = True) -> Iterator[Line]:
    event, info = outcome.event, outcome.info
    number = Styled(f"#{outcome.entry}", "bold cyan")
    mark = Styled(secret_mark(event.secret), "dim")
    if isinstance(event, events.Correction):
        yield [number, " ", entry_text(event, info), mark]
        yield from _corrected(outcome)
    else:
        yield [
            number,
            " ",
            Styled(entry_period(event, info), "dim"),
            "  ",
            entry_text(event, info),
            mark,
        ]
    fact = event.fact if isinstance(event, events.Amend) else event
    effects = list(news_lines(fact, outcome.steps, outcome.findings, info))
    yield from effects
    if not effects and isinstance(fact, events.Cure | events.Stabilize | events.Rest | events.Downtime):
        yield "  " + _("Nothing needed restoring.")
    if isinstance(event, events.Adoption) and (ruling := info.rules.rulings.get(info.rules.main_ruling)):
        yield "  " + _("Ruling: {text}").format(text=_(ruling))
    is_late = outcome.hindsight and not _is_plain_answer(outcome)
    if is_late or outcome.stopped or outcome.started or _has_consequences(outcome):
        yield from _consequences(outcome)
    yield from _next_steps(outcome, prefix)
    if footer and not outcome.recorded:
        yield Styled(_("Dry run: nothing was written."), "yellow")


def _is_plain_answer(outcome: Outcome) -> bool:
    """A save goes back to where it fell due, which is no news while today is as its own steps say."""
    told = {(step.who, step.value): step.after for step in outcome.steps if step.value}
    today = {(each.who, each.value): each.after for each in outcome.differences if each.value != "saves_due"}
    return isinstance(outcome.event, events.Save) and told == today


def _merged(texts: dict[str, list[str]], info: CampaignInfo) -> Iterator[Line]:
    return merged_columns(texts, info, lambda keys: party_or_names(keys, info.now, info))


def _has_consequences(outcome: Outcome) -> bool:
    """Hit dice spent after something else was recorded may end up elsewhere than their own arithmetic says."""
    told: dict[tuple[str, str], object] = {(step.who, step.value): step.after for step in outcome.steps}
    return any(told.get((d.who, d.value), d.after) != d.after for d in outcome.differences if d.who)


def _corrected(outcome: Outcome) -> Iterator[Line]:
    info, event = outcome.info, outcome.event
    earlier = {before.number: before.event for before, _after in outcome.changed}
    for number, now, _undone in outcome.corrected:
        was = earlier.get(number, now)
        shown = was if isinstance(event, events.Undo | events.Amend) else now
        when = entry_period(shown, info)
        if isinstance(event, events.Move):
            when = f"{moment(was.at, info)} -> {when}"
        text = entry_text(shown, info) + secret_mark(shown.secret)
        text = _("was: {text}").format(text=text) if isinstance(event, events.Amend) else text
        yield ["  ", Styled(f"#{number}", "cyan"), " ", Styled(when, "dim"), "  ", text]
        if isinstance(event, events.Amend) and was.at != now.at:
            yield "  " + _("Its time: {before} -> {after}").format(before=when, after=period(now.at, now.end, info))
        elif isinstance(event, events.Amend) and was.order != now.order:
            yield "  " + _("It changes places with others in the same minute.")
        if isinstance(was, events.Damage) and isinstance(now, events.Damage):
            yield from (Styled(f"  {text}", "yellow") for text in _dropped(was, now))
        if was.secret != now.secret:
            yield "  " + (_("It is now secret.") if now.secret else _("The players now see it."))
    named = set(event.targets) if isinstance(event, events.Correction) else set()
    for before, after in outcome.changed:
        if after.number not in named and before.event.secret != after.event.secret:
            text = _("#{entry} is now secret.") if after.event.secret else _("The players now see #{entry}.")
            yield Styled("  " + text.format(entry=after.number), "yellow")
    if outcome.revealed:
        text = _("This reveals what was secret: the players now see {entries}.")
        yield Styled("  " + text.format(entries=entry_list(outcome.revealed[:_MOST_LISTED])), "yellow")
    dice = [after.number for _before, after in outcome.changed if isinstance(after.event, events.Spend)]
    if along := [number for number in dice if number not in named][:_MOST_LISTED]:
        yield "  " + _("with its hit dice: {entries}").format(entries=entry_list(along))


def _dropped(was: events.Damage, now: events.Damage) -> Iterator[str]:
    """What bears on the arithmetic, and was not typed again."""
    if (was.type or was.parts) and not (now.type or now.parts):
        yield _("It no longer has a damage type.")
    if set(was.half) & set(now.who) and not now.half:
        yield _("Nobody takes half any more.")
    if was.crit and not now.crit:
        yield _("It is no longer a critical hit.")


def _consequences(outcome: Outcome) -> Iterator[Line]:
    from cli.presentation.time_shifts import covered_line, movement_lines
    from cli.presentation.words.differences import by_character

    info = outcome.info
    texts = {key: [", ".join(own)] for key, own in by_character(outcome.differences).items()}
    moved_now = outcome.now_before not in (None, info.now)
    if outcome.movement:
        yield from movement_lines(outcome.movement, info)
    if outcome.covered:
        yield covered_line(outcome.covered)
    yield (
        _("Today, before and after:")
        if texts
        else _("No character differs today.")
        if moved_now
        else _("Nothing differs today.")
    )
    yield from _merged(texts, info)
    named = dict.fromkeys(key for pair in outcome.changed for item in pair for key in item.event.who)
    if texts and (unchanged := [key for key in named if key not in texts and key in info.names]):
        yield "  " + _("No change for {names}.").format(names=names(unchanged, info))
    if moved_now:
        yield "  " + _("Now: {before} -> {after}").format(
            before=moment(outcome.now_before or 0, info), after=moment(info.now, info)
        )
    yield from _at_the_time(outcome)
    lines = [*map(_stopped, finding_lines(outcome.stopped, info)), *_started(outcome)]
    yield from lines[: _MOST_LISTED * 5]
    if len(lines) > _MOST_LISTED * 5:
        yield "  " + _("...and {count} more; audit lists the problems.").format(count=len(lines) - _MOST_LISTED * 5)


def _at_the_time(outcome: Outcome) -> Iterator[Line]:
    from cli.presentation.correction_impact import turning_points

    if outcome.aftermath and (texts := turning_points(outcome.aftermath, outcome.info, outcome.differences)):
        yield _("At the time:")
        yield from _merged(texts, outcome.info)


def _stopped(line: tuple[Any, str]) -> Line:
    finding, text = line
    if finding.code == "taken_in":
        return Styled(f"  + #{finding.entry} {text}", "green")
    if finding.code in ("claim_fails", "overdraft", "fell_back"):
        return Styled(f"  ! #{finding.entry} {text}", "yellow")
    return Styled("  ! " + _("#{entry} stops counting for {reason}").format(entry=finding.entry, reason=text), "yellow")


def _started(outcome: Outcome) -> Iterator[Line]:
    worse = {(finding.entry, finding.who) for finding in outcome.stopped if finding.problem}
    grouped: dict[tuple[int, str], list[str]] = {}
    for finding in outcome.started:
        if (finding.entry, finding.who) not in worse:
            grouped.setdefault((finding.entry, finding.code), []).append(finding.who)
    for (entry, code), keys in grouped.items():
        texts = {
            "claim_fails": _("#{entry}: the claim now holds for {names}"),
            "overdraft": _("#{entry}: the stock is now enough"),
            "taken_in": _("#{entry} is no longer for {names}"),
            "fell_back": _("#{entry} now counts in full for {names}"),
        }
        text = texts.get(code, _("#{entry} starts counting for {names}"))
        who = party_or_names(dict.fromkeys(keys), outcome.info.now, outcome.info)
        yield Styled("  + " + text.format(entry=entry, names=who), "green")


def _next_steps(outcome: Outcome, prefix: str) -> Iterator[Line]:
    if outcome.camp and outcome.way_out:
        from cli.presentation.status_details import camp_standing

        yield from (f"  {text}" for text in camp_standing(outcome.camp, outcome.info))
        text = _("Undisturbed, it ends at {time}. Record what happens, then:")
        yield [text.format(time=moment(outcome.camp.end, outcome.info)), " ", suggested(outcome.way_out, prefix)]
    if outcome.findings and isinstance(outcome.event, events.Rest):
        yield from _fresh_start(outcome, outcome.event, prefix)
    for each in outcome.offers:
        if each.code != "resisted":
            yield [Remedy(each.code, each.request).label, " ", suggested(each.request, prefix)]
    if amendments := types_offered(outcome.offers):
        text = _("Its type matters here. If it was {types}:").format(types=one_of(map(damage_name, amendments)))
        yield [text, " ", suggested([*amendments.values()][-1], prefix)]
    if any(finding.code == "claim_fails" for finding in outcome.findings) and isinstance(outcome.event, events.Claim):
        yield [_("To look for the cause:"), " ", suggested(Reconcile(outcome.entry), prefix)]


def types_offered(offers: "Iterable[Offer]") -> dict[str, Amend]:
    """Each type that is offered for a hit, with the amendment that gives it."""
    amendments = (each.request for each in offers if each.code == "resisted")
    return {each.options["type"]: each for each in amendments if isinstance(each, Amend)}


def _fresh_start(outcome: Outcome, rest: events.Rest, prefix: str) -> Iterator[Line]:
    if outcome.prolonged:
        end, amendment = outcome.prolonged
        text = _("It would count with {length} more, until {time}:")
        when = text.format(length=duration(end - rest.end), time=moment(end, outcome.info))
        yield [when, " ", suggested(amendment, prefix)]
    if short := outcome.short_instead:
        yield [_("For a short rest instead:"), " ", suggested(short, prefix)]


def outcome_json(outcome: Outcome) -> dict[str, Any]:
    from cli.presentation.correction_impact import aftermath_json
    from cli.presentation.time_shifts import movement_json

    info, event = outcome.info, outcome.event
    return {
        "entry": outcome.entry,
        "recorded": outcome.recorded,
        "kind": event.kind,
        "at": time_text(event.at),
        "who": [info.name(key) for key in event.who],
        "now": time_text(info.now),
        "text": "\n".join(plain(line).rstrip() for line in outcome_lines(outcome, "restledger ", footer=False)),
        "steps": [step_json(step, info) for step in outcome.steps],
        "findings": [finding_json(finding, info) for finding in outcome.findings],
        "differences": [difference_json(difference, info) for difference in outcome.differences],
        **aftermath_json(outcome.aftermath, info),
        "shift": movement_json(outcome.movement),
        "types_offered": list(types_offered(outcome.offers)),
        "covered": [number for number, _event in outcome.covered],
        "stopped": [finding_json(finding, info) for finding in outcome.stopped],
        "started": [{"entry": finding.entry, "who": info.name(finding.who)} for finding in outcome.started],
    }
