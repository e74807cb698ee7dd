"""What a draft has done: to each row of the story, and in a line for each of its changes."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal

from cli.language import N_, _
from cli.presentation.words.entries import entry_text, what_text
from cli.presentation.words.units import entry_list, moment, names
from ledger import events
from projections.campaign_info import CampaignInfo
from projections.outcome import Outcome
from projections.recording.draft_trial import TriedDraft

Mark = Literal["added", "changed", "moved", "struck", "restored"]

MARK_NAMES: dict[Mark, str] = {
    "added": N_("Added"),
    "changed": N_("Changed"),
    "moved": N_("Moved"),
    "struck": N_("Struck out"),
    "restored": N_("Restored"),
}
_MARK_OF_KIND: dict[str, Mark] = {"amend": "changed", "move": "moved", "undo": "struck", "redo": "restored"}
_MOST_NAMED = 2


def marks_of(outcomes: Sequence[Outcome]) -> dict[int, Mark]:
    """The entries that these have touched, the latest last."""
    marks: dict[int, Mark] = {}
    for outcome in outcomes:
        event = outcome.event
        if not isinstance(event, events.Correction):
            marks[outcome.entry] = "added"
            continue
        for before, after in outcome.changed:
            if isinstance(after.event, events.Correction):
                continue
            earlier = marks.pop(after.number, None)
            if before.undone != after.undone:
                # Striking out and restoring cancel each other.
                if earlier not in ("struck", "restored"):
                    marks[after.number] = "struck" if after.undone else "restored"
            elif earlier or not isinstance(after.event, events.Spend) or after.number in event.targets:
                marks[after.number] = earlier or ("moved" if isinstance(event, events.Move) else "changed")
    return marks


def change_texts(tried: TriedDraft) -> list[tuple[str, int]]:
    """Each change in words, with the entry at which to look for it."""
    outcomes, texts = iter(tried.result.outcomes), []
    for change in tried.draft.changes:
        own = list(islice(outcomes, len(change)))
        text = listed(list(map(_outcome_text, own[:_MOST_NAMED])), len(own))
        first = next(iter(marks_of(own)), own[0].entry)
        event = own[0].event
        minute = event.places[0][0] if isinstance(event, events.Move) else event.at
        texts.append((f"{text} ({moment(minute, own[0].info)})", first))
    return texts


def draft_warnings(tried: TriedDraft) -> Iterator[str]:
    """What the GM must know before recording, since players could not forget it."""
    if revealed := [number for outcome in tried.result.outcomes for number in outcome.revealed]:
        yield _("This would show the players what was secret: {entries}.").format(entries=entry_list(revealed))


def correction_label(event: events.Correction, target: events.Event, info: CampaignInfo) -> str:
    """What a correction did to its first target, in the words of History's buttons."""
    if isinstance(event, events.Undo) and event.who:
        return _("Struck out for {names}").format(names=names(event.who, info))
    if isinstance(event, events.Undo) and isinstance(target, events.Correction):
        return _("Taken back")
    return _(MARK_NAMES[_MARK_OF_KIND.get(event.kind, "moved")])


def _outcome_text(outcome: Outcome) -> str:
    event, info = outcome.event, outcome.info
    if not isinstance(event, events.Correction):
        return f"{_(MARK_NAMES['added'])} — {entry_text(event, info)}"
    # What was struck out for some is now told without them.
    text_of = what_text if isinstance(event, events.Undo) and event.who else entry_text
    texts = [text_of(item.event, info) for item in outcome.corrected[:_MOST_NAMED]]
    return f"{correction_label(event, outcome.corrected[0].event, info)} — {listed(texts, len(event.targets))}"


def listed(texts: list[str], count: int) -> str:
    text = "; ".join(texts)
    return _("{text}; and {count} more").format(text=text, count=count - len(texts)) if count > len(texts) else text
