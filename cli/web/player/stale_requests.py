"""Whether a request that has waited for the GM is still about what its player had in mind."""

from collections.abc import Iterable

from cli.web.player.request_placement import SentAt, last_rest
from cli.web.recording.idempotency import ledger_has
from ledger import events
from ledger.errors import Refused
from projections.log import Filter
from projections.reading import Reading
from projections.requests import End, Request, Save, Spend, Undo


def why_outdated(
    request: Request, who: str, sent: SentAt | None, head_hash: str | None, today: Reading
) -> Refused | None:
    """The refusal for a request whose subject has changed since it was sent, if it has.

    Older databases lack `sent` and `head_hash`.
    """
    last = sent.last if sent else 0
    if last > today.entries() or (sent and head_hash and not ledger_has(today, last, head_hash)):
        return _restored()
    for number in _subjects(request, who, sent, today):
        if number > today.entries():
            return _restored()
        later = [each.event for each in today.show(number).corrections if each.entry.number > last]
        # A player may undo an entry only until the GM corrects it in any way.
        is_changed = any(isinstance(request, Undo) or isinstance(each, events.Amend) for each in later)
        _, event, undone = today.entry(number)
        if is_changed or undone or (later and who not in event.who):
            return Refused(
                "outdated",
                "It is about entry #{number}, which has been changed or undone since it was sent."
                " Decline it, and ask the player what they want now.",
                number=number,
            )
    return None


def _restored() -> Refused:
    return Refused(
        "outdated",
        "The campaign has been restored from a copy since it was sent, so it may be about something that is gone."
        " Decline it, and ask the player what they want now.",
    )


def _subjects(request: Request, who: str, sent: SentAt | None, today: Reading) -> Iterable[int]:
    """The entry that it undoes, the rest of its hit dice, the effect that it ends, or what called for its save."""
    if isinstance(request, Undo):
        return [number for number in request.entries if isinstance(number, int)]
    if sent is None or sent.last == today.entries():
        return []
    then = today.seen(known_at=sent.last)
    if isinstance(request, Spend):
        return filter(None, [last_rest(then, who, sent.minute)])
    if isinstance(request, Save):
        return [save.entry for c in then.status().characters.values() if c.key == who for save in c.saves_due[:1]]
    if isinstance(request, End):
        effects = then.selected(Filter(who=(then.info().name(who),), kinds=("effect", "cast")), backwards=True)
        return [n for n, event, _ in effects if isinstance(event, events.Effect) and event.name == request.name][:1]
    return []
