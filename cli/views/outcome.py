"""What a recording command did."""

from collections.abc import Iterator
from typing import Any

from cli.language import _
from cli.output import Line, Styled, plain
from cli.views.effects import columns, effect_lines
from cli.views.json_rows import difference_json, finding_json, step_json
from cli.words.entries import entry_text
from cli.words.findings import finding_lines
from cli.words.units import duration, entry_list, moment, names, period
from ledger import events
from ledger.clock import time_text
from projections.outcome import Outcome

_MOST_LISTED = 20


def outcome_lines(outcome: Outcome, prefix: str, *, footer: bool = True) -> Iterator[Line]:
    event, setting = outcome.event, outcome.setting
    number = Styled(f"#{outcome.entry}", "bold cyan")
    if isinstance(event, events.Correction):
        yield [number, " ", entry_text(event, setting)]
        yield from _corrected(outcome)
    else:
        yield [
            number,
            " ",
            Styled(period(event.at, event.end, setting), "dim"),
            "  ",
            entry_text(event, setting),
        ]
    fact = event.fact if isinstance(event, events.Amend) else event
    effects = list(effect_lines(fact, outcome.steps, outcome.findings, setting))
    yield from effects
    if not effects and isinstance(fact, events.Cure | events.Stabilize | events.Rest | events.Downtime):
        yield "  " + _("Nothing needed restoring.")
    if isinstance(event, events.Adoption) and (ruling := setting.rules.rulings.get(setting.rules.main_ruling)):
        yield "  " + _("Ruling: {text}").format(text=_(ruling))
    if outcome.hindsight or outcome.stopped or outcome.started or _has_consequences(outcome):
        yield from _consequences(outcome)
    yield from _next_steps(outcome, prefix)
    if footer and not outcome.recorded:
        yield Styled(_("Dry run: nothing was written."), "yellow")


def _has_consequences(outcome: Outcome) -> bool:
    """Hit dice spent after something else was recorded may end up elsewhere than their own arithmetic says."""
    told: dict[tuple[str, str], object] = {(step.who, step.value): step.after for step in outcome.steps}
    return any(told.get((d.who, d.value), d.after) != d.after for d in outcome.differences if d.who)


def _corrected(outcome: Outcome) -> Iterator[Line]:
    setting, event = outcome.setting, outcome.event
    earlier = {before.number: before.event for before, _after in outcome.changed}
    for number, now, _undone in outcome.corrected:
        was = earlier.get(number, now)
        shown = was if isinstance(event, events.Undo | events.Amend) else now
        when = period(shown.at, shown.end, setting)
        if isinstance(event, events.Move):
            when = f"{moment(was.at, setting)} -> {when}"
        text = entry_text(shown, setting)
        text = _("was: {text}").format(text=text) if isinstance(event, events.Amend) else text
        yield ["  ", Styled(f"#{number}", "cyan"), " ", Styled(when, "dim"), "  ", text]
    named = set(event.targets) if isinstance(event, events.Correction) else set()
    dice = [after.number for _before, after in outcome.changed if isinstance(after.event, events.Spend)]
    if along := [number for number in dice if number not in named][:_MOST_LISTED]:
        yield "  " + _("with its hit dice: {entries}").format(entries=entry_list(along))


def _consequences(outcome: Outcome) -> Iterator[Line]:
    from cli.words.differences import by_character

    setting = outcome.setting
    texts = {key: [", ".join(own)] for key, own in by_character(outcome.differences).items()}
    moved_now = outcome.now_before not in (None, setting.now)
    yield (
        _("Today, before and after:")
        if texts
        else _("No character differs today.")
        if moved_now
        else _("Nothing differs today.")
    )
    yield from columns(texts, setting)
    named = dict.fromkeys(key for pair in outcome.changed for item in pair for key in item.event.who)
    if texts and (unchanged := [key for key in named if key not in texts and key in setting.names]):
        yield "  " + _("No change for {names}.").format(names=names(unchanged, setting))
    if moved_now:
        yield "  " + _("Now: {before} -> {after}").format(
            before=moment(outcome.now_before or 0, setting), after=moment(setting.now, setting)
        )
    lines = [*map(_stopped, finding_lines(outcome.stopped, setting)), *_started(outcome)]
    yield from lines[: _MOST_LISTED * 5]
    if len(lines) > _MOST_LISTED * 5:
        yield "  " + _("...and {count} more; audit lists the problems.").format(count=len(lines) - _MOST_LISTED * 5)


def _stopped(line: tuple[Any, str]) -> Line:
    finding, text = line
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
            "overdraft": _("#{entry}: the stock is now enough for {names}"),
            "fell_back": _("#{entry} now counts in full for {names}"),
        }
        text = texts.get(code, _("#{entry} starts counting for {names}"))
        yield Styled("  + " + text.format(entry=entry, names=names(dict.fromkeys(keys), outcome.setting)), "green")


def _next_steps(outcome: Outcome, prefix: str) -> Iterator[Line]:
    if outcome.camp:
        from cli.views.conditions import camp_standing

        yield from (f"  {text}" for text in camp_standing(outcome.camp, outcome.setting))
        text = _("Undisturbed, it ends at {time}. Record what happens, then: {command}")
        yield text.format(time=moment(outcome.camp.end, outcome.setting), command=f"{prefix}wake")
    if outcome.findings and isinstance(outcome.event, events.Rest):
        yield from _fresh_start(outcome, outcome.event, prefix)
    if any(finding.code == "claim_fails" for finding in outcome.findings) and isinstance(outcome.event, events.Claim):
        yield _("To look for the cause: {command}").format(command=f"{prefix}reconcile {outcome.entry}")
    if any(step.rule == "con_changed" and not step.data["with_hp"] for step in outcome.steps):
        yield _("Maximum HP stays as it was. If the sheet's has changed too, record it with --hp.")


def _fresh_start(outcome: Outcome, rest: events.Rest, prefix: str) -> Iterator[Line]:
    from cli.lines import command_line
    from projections.remedies import prolonged, short_instead

    if found := prolonged(outcome.entry, rest, outcome.findings, outcome.setting):
        end, amendment = found
        text = _("Starting again takes {length} more, until {time}: {command}")
        yield text.format(
            length=duration(end - rest.end), time=moment(end, outcome.setting), command=prefix + command_line(amendment)
        )
    if short := short_instead(rest, outcome.findings, outcome.setting):
        yield _("For a short rest instead:") + " " + prefix + command_line(short)


def outcome_json(outcome: Outcome) -> dict[str, Any]:
    setting, event = outcome.setting, outcome.event
    return {
        "entry": outcome.entry,
        "recorded": outcome.recorded,
        "kind": event.kind,
        "at": time_text(event.at),
        "who": [setting.name(key) for key in event.who],
        "now": time_text(setting.now),
        "text": "\n".join(map(plain, outcome_lines(outcome, "restledger ", footer=False))),
        "steps": [step_json(step, setting) for step in outcome.steps],
        "findings": [finding_json(finding, setting) for finding in outcome.findings],
        "differences": [difference_json(difference, setting) for difference in outcome.differences],
        "stopped": [finding_json(finding, setting) for finding in outcome.stopped],
        "started": [{"entry": finding.entry, "who": setting.name(finding.who)} for finding in outcome.started],
    }
