"""How a change to the past has moved later entries, in words."""

from collections.abc import Iterator

from cli.language import _
from cli.output import Line, Styled
from cli.presentation.json_rows import Json
from cli.presentation.words.entries import what_text
from cli.presentation.words.units import duration, entry_list, moment, names
from ledger.events import Event
from ledger.name_matching import shortened
from projections.campaign_info import CampaignInfo
from projections.queries.time_shift_summary import TimeShiftSummary

_MOST_LISTED = 3
_MOST_NUMBERS = 10


def shift_lines(movement: TimeShiftSummary, info: CampaignInfo) -> Iterator[Line]:
    if movement.minutes:
        yield from _how_far_it_reaches(movement, info)
    for old, new in movement.resized[:_MOST_LISTED]:
        was, lasts = (duration(each.event.end - each.event.at) for each in (old, new))
        yield "  " + _("#{entry} now lasts {length}, not {before}.").format(entry=new.number, length=lasts, before=was)
    if more := len(movement.resized[_MOST_LISTED:]):
        yield "  " + _("Other waits and nights that have a new length: {count}.").format(count=more)
    for old, new in movement.pushed[:_MOST_LISTED]:
        text = _("#{entry} was given the time {before}, but there is no room for it there. It is now at {after}.")
        times = {"before": moment(old.event.stated or 0, info), "after": moment(new.event.at, info)}
        yield Styled("  " + text.format(entry=new.number, **times), "yellow")
    if more := len(movement.pushed[_MOST_LISTED:]):
        yield Styled("  " + _("Other entries that were pushed past their times: {count}.").format(count=more), "yellow")


def _how_far_it_reaches(movement: TimeShiftSummary, info: CampaignInfo) -> Iterator[Line]:
    shift = _later_or_earlier(movement.minutes)
    if movement.until is None:
        yield _("Everything after it is now {shift}.").format(shift=shift)
        return
    number, event = movement.until
    is_for_some = movement.who and not info.party_from(event.at).issubset(movement.who)
    text = (
        _("What follows for {names} is now {shift}, as far as #{entry} ({what}).")
        if is_for_some
        else _("What follows is now {shift}, as far as #{entry} ({what}).")
    )
    told = text.format(
        names=names(movement.who, info), shift=shift, entry=number, what=shortened(what_text(event, info))
    )
    if movement.minutes_after:
        yield f"{told} {_('In the end, the clock is {shift}.').format(shift=_later_or_earlier(movement.minutes_after))}"
    else:
        yield f"{told} {_('After that, the times are as they were.')}"


def _later_or_earlier(minutes: int) -> str:
    return (_("{length} later") if minutes > 0 else _("{length} earlier")).format(length=duration(abs(minutes)))


def covered_line(covered: list[tuple[int, Event]]) -> Line:
    listed = entry_list(number for number, _event in covered[:_MOST_NUMBERS]) + ", …" * (len(covered) > _MOST_NUMBERS)
    return Styled(
        _("Nothing else has moved, so these now happen during it: {entries}.").format(entries=listed), "yellow"
    )


def shift_json(movement: TimeShiftSummary | None) -> Json | None:
    if movement is None:
        return None
    return {
        "minutes": movement.minutes,
        "until": movement.until and movement.until[0],
        "minutes_after": movement.minutes_after,
        "pushed": [new.number for _old, new in movement.pushed],
        "resized": [new.number for _old, new in movement.resized],
    }
