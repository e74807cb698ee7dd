"""The request that corrects a mistake, and what recording it would change before later times follow."""

from msgspec.structs import replace

from ledger import events
from projections import requests
from projections.campaign_info import CampaignInfo
from projections.queries.draft_placement import PlacedChanges, added, moved
from projections.queries.reconcile.mistakes import Mistake, MistakeKind
from projections.requests.from_event import request_of
from projections.snapshots.history import History


def request_for(mistake: Mistake, info: CampaignInfo, *, kills: bool = False) -> requests.Request:
    if mistake.kind is MistakeKind.CAME_BEFORE:
        return requests.Move(mistake.entry, before=mistake.other, yes=kills)
    if mistake.kind is MistakeKind.CAME_AFTER:
        return requests.Move(mistake.entry, after=mistake.other, yes=kills)
    if mistake.truth is None or mistake.kind is MistakeKind.NOT_THERE:
        camps = (number for number, event in mistake.along if isinstance(event, events.Camp))
        only = tuple(map(info.name, mistake.who))
        return requests.Undo((*camps, mistake.entry), only, keep_times=mistake.keeps_times, yes=kills)
    retyped = request_of(mistake.truth, info)
    assert retyped is not None
    retyped = replace(retyped, yes=kills)
    if mistake.was:
        return requests.Amend(mistake.entry, retyped)
    if mistake.kind is MistakeKind.DICE_AT_MISSING_REST:
        # The rest has no number yet, and a bare spend belongs to the one just recorded.
        return replace(retyped, rest=None)
    # Hit dice are placed by their rest.
    before = None if mistake.kind is MistakeKind.MISSING_DICE else mistake.other
    return replace(retyped, before=before, secret=mistake.truth.secret)


def drafted(mistake: Mistake, history: History) -> PlacedChanges:
    """Places an entry that is moved or missing as recording would. Raises LedgerError if it cannot go there."""
    if not mistake.moves and (mistake.was or isinstance(mistake.truth, events.Spend)):
        return PlacedChanges(mistake.changes, {}, mistake.keeps_times)
    request = request_for(mistake, history.info)
    if isinstance(request, requests.Move):
        return moved(history, request)
    return added(history, request, mistake.event, mistake.entry)
