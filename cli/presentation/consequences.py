"""What a change to the past means for today: who is different, how the clock moved, and what stops counting."""

from collections.abc import Iterator, Sequence

from cli.language import _
from cli.output import Line, Styled
from cli.presentation.correction_impact import key_impact_texts
from cli.presentation.entry_effects import merged_columns
from cli.presentation.time_shifts import covered_line, shift_lines
from cli.presentation.words.differences import by_character
from cli.presentation.words.findings import finding_lines
from cli.presentation.words.units import (
    moment,
    names,
    party_or_names,
)
from projections.campaign_info import CampaignInfo
from projections.engine.steps_and_findings import Finding
from projections.outcome import Outcome
from projections.queries.state_diff import Difference

_MOST_LISTED = 100


def consequence_lines(outcome: Outcome) -> Iterator[Line]:
    info = outcome.info
    moved_now = outcome.now_before not in (None, info.now)
    if outcome.movement:
        yield from shift_lines(outcome.movement, info)
    if outcome.covered:
        yield covered_line(outcome.covered)
    if outcome.differences:
        yield from today_lines(outcome.differences, info)
        named = dict.fromkeys(key for pair in outcome.changed for item in pair for key in item.event.who)
        different = {difference.who for difference in outcome.differences}
        if unchanged := [key for key in named if key not in different and key in info.names]:
            yield "  " + _("No change for {names}.").format(names=names(unchanged, info))
    else:
        yield _("No character differs today.") if moved_now else _("Nothing differs today.")
    if moved_now:
        yield "  " + now_change_text(outcome.now_before or 0, info)
    if outcome.aftermath and (texts := key_impact_texts(outcome.aftermath, info, outcome.differences)):
        yield _("At the time:")
        yield from _by_name(texts, info)
    lines = [*(_stopped(finding, text) for finding, text in finding_lines(outcome.stopped, info)), *_started(outcome)]
    yield from lines[:_MOST_LISTED]
    yield from _more_in_audit(len(lines) - _MOST_LISTED)


def today_lines(differences: Sequence[Difference], info: CampaignInfo) -> Iterator[Line]:
    """Each character's values today, before and after a change."""
    yield _("Today, before and after:")
    yield from _by_name({key: [", ".join(own)] for key, own in by_character(differences).items()}, info)


def now_change_text(before: int, info: CampaignInfo) -> str:
    return _("Now: {before} -> {after}").format(before=moment(before, info), after=moment(info.now, info))


def numbered_problems(problems: Sequence[Finding], info: CampaignInfo, most: int) -> Iterator[Line]:
    """The first `most` problems, each with its entry's number, and a count of the rest."""
    yield from (_problem_line(finding, text) for finding, text in finding_lines(problems[:most], info))
    yield from _more_in_audit(len(problems) - most)


def _problem_line(finding: Finding, text: str) -> Line:
    return Styled(f"  ! #{finding.entry} {text}", "yellow")


def _more_in_audit(count: int) -> Iterator[Line]:
    if count > 0:
        yield "  " + _("...and {count} more; audit lists the problems.").format(count=count)


def _by_name(texts: dict[str, list[str]], info: CampaignInfo) -> Iterator[Line]:
    return merged_columns(texts, info, lambda keys: party_or_names(keys, info.now, info))


def _stopped(finding: Finding, text: str) -> Line:
    if finding.code == "taken_in":
        return Styled(f"  + #{finding.entry} {text}", "green")
    if finding.code in ("claim_fails", "overdraft", "fell_back"):
        return _problem_line(finding, text)
    return Styled("  ! " + _("#{entry} stops counting for {reason}").format(entry=finding.entry, reason=text), "yellow")


def _started(outcome: Outcome) -> Iterator[Line]:
    worse = {(finding.entry, finding.who) for finding in outcome.stopped if finding.problem}
    grouped: dict[tuple[int, str], list[str]] = {}
    for finding in outcome.started:
        if (finding.entry, finding.who) not in worse:
            grouped.setdefault((finding.entry, finding.code), []).append(finding.who)
    for (entry, code), keys in grouped.items():
        texts = {
            "claim_fails": _("#{entry}: the ledger now agrees with the sheet of {names}"),
            "overdraft": _("#{entry}: the stock is now enough"),
            "taken_in": _("#{entry} is no longer for {names}"),
            "fell_back": _("#{entry} now counts in full for {names}"),
        }
        text = texts.get(code, _("#{entry} starts counting for {names}"))
        who = party_or_names(dict.fromkeys(keys), outcome.info.now, outcome.info)
        yield Styled("  + " + text.format(entry=entry, names=who), "green")
