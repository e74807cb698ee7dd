"""The entries that a correction changed, as they read before it."""

from collections.abc import Iterator

from cli.language import N_, _
from cli.output import Line, Styled
from cli.presentation.words.entries import entry_text
from cli.presentation.words.units import (
    entry_list,
    entry_period,
    moment,
    names,
    period,
    secret_mark,
)
from ledger import events
from projections.campaign_info import CampaignInfo
from projections.outcome import Outcome

_MOST_LISTED = 20
_LISTS_OF_NAMES = {
    "watch": N_("No longer on watch: {names}. If that is wrong, give everyone's watches at once."),
    "in_armor": N_("No longer in heavy armour: {names}. If that is wrong, name them all at once."),
    "tended": N_("No longer tended: {names}. If that is wrong, name them all at once."),
}


def corrected_lines(outcome: Outcome) -> Iterator[Line]:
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
            yield from (Styled(f"  {text}", "yellow") for text in _dropped_details(was, now))
        elif isinstance(event, events.Amend):
            yield from (Styled(f"  {text}", "yellow") for text in _dropped_names(was, now, info))
        if was.secret != now.secret:
            yield "  " + (_("It is now secret.") if now.secret else _("The players now see it."))
    yield from _other_entries(outcome)


def _other_entries(outcome: Outcome) -> Iterator[Line]:
    """What changed along with the entries that it names: secrecy, and the hit dice of a rest."""
    event = outcome.event
    named = set(event.targets) if isinstance(event, events.Correction) else set()
    for before, after in outcome.changed:
        if after.number not in named and before.event.secret != after.event.secret:
            text = _("#{entry} is now secret.") if after.event.secret else _("The players now see #{entry}.")
            yield Styled("  " + text.format(entry=after.number), "yellow")
    if outcome.revealed:
        text = _("This reveals what was secret: the players now see {entries}.")
        yield Styled("  " + text.format(entries=entry_list(outcome.revealed[:_MOST_LISTED])), "yellow")
    for before, after in outcome.changed[:_MOST_LISTED]:
        is_fact = not isinstance(after.event, events.Correction | events.Spend)
        if is_fact and before.undone and not after.undone and after.number not in named:
            text = _("#{entry} is back: {text}")
            yield "  " + text.format(entry=after.number, text=entry_text(after.event, outcome.info))
    dice = [after.number for _before, after in outcome.changed if isinstance(after.event, events.Spend)]
    if along := [number for number in dice if number not in named][:_MOST_LISTED]:
        yield "  " + _("with its hit dice: {entries}").format(entries=entry_list(along))


def _dropped_details(was: events.Damage, now: events.Damage) -> Iterator[str]:
    """Warns of each detail that bears on the arithmetic, and that an amended hit no longer has."""
    if (was.type or was.parts) and not (now.type or now.parts):
        yield _("It no longer has a damage type.")
    if set(was.half) & set(now.who) and not now.half:
        yield _("Nobody takes half any more.")
    if was.crit and not now.crit:
        yield _("It is no longer a critical hit.")


def _dropped_names(was: events.Event, now: events.Event, info: CampaignInfo) -> Iterator[str]:
    """Warns of those whom an amended rest or place has lost from a list, since a new list replaces the old."""
    for field, text in _LISTS_OF_NAMES.items():
        if dropped := [key for key in getattr(was, field, ()) if key in now.who and key not in getattr(now, field, ())]:
            yield _(text).format(names=names(dropped, info))
