"""Finds the mistakes with one rest that explain every gap, by replaying each for the whole party."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from projections.queries.reconcile.implied_hit_dice import with_hit_dice
from projections.queries.reconcile.mistakes import Mistake, MistakeKind
from projections.queries.reconcile.party_replay import PartyReplay
from projections.queries.reconcile.rest_mistakes import RestMistakeFinder
from projections.queries.reconcile.search import Candidate
from projections.queries.reconcile.search_window import SearchWindow
from projections.snapshots.history import History

# In entries replayed. Where one slip of another sort explains every sheet already, less is spent on rests.
MOST_WORK = 8_000
WORK_IF_EXPLAINED = 1_200

Correction = tuple[Mistake, ...]


def rest_corrections(
    history: History, window: SearchWindow, party_replay: PartyReplay, possible: list[Mistake], found: list[Candidate]
) -> list[list[Correction]]:
    """The corrections of one rest that close every gap.

    Each list holds the versions of one correction, such as the places in which a missing rest fits. `found` are the
    candidates that the search by character has given, which are not given again.
    """
    known = {each.mistakes[0] for each in found if len(each.mistakes) == 1 and not each.failing}
    limit = party_replay.work + (WORK_IF_EXPLAINED if known else MOST_WORK)
    finder = RestMistakeFinder(history, window)
    alike: defaultdict[object, list[Correction]] = defaultdict(list)
    for mistake in finder.possible_mistakes([each for each in possible if each not in known]):
        if party_replay.work > limit:
            break
        is_missing = mistake.kind is MistakeKind.MISSING_REST
        for correction in _missing_rests(mistake, finder, party_replay) if is_missing else [(mistake,)]:
            if party_replay.mismatches_with(correction).keys().isdisjoint(window.bounds) and (
                party_replay.try_correction(correction, set(window.bounds))
            ):
                rest = correction[0].event
                alike[(getattr(rest, "rest", ""), rest.who) if is_missing else mistake].append(correction)
                break
    return [_with_whole_range(versions, window) for versions in alike.values()]


def _missing_rests(rest: Mistake, finder: RestMistakeFinder, party_replay: PartyReplay) -> Iterator[Correction]:
    """The rest and its hit dice: for the party, and for fewer if it was split or another's sheet shows no rest."""
    state = finder.state_before(rest)
    is_split = state.split_at is not None
    own = finder.without_the_others(rest)
    if own and is_split:
        yield with_hit_dice(own, state.characters, party_replay)
    yield with_hit_dice(rest, state.characters, party_replay)
    if own and not is_split and any(each.who not in own.event.who for each in party_replay.mismatches_with((rest,))):
        yield with_hit_dice(own, state.characters, party_replay)


def _with_whole_range(versions: list[Correction], window: SearchWindow) -> list[Correction]:
    """Has a missing rest say between which entries all its places lie. With one place, it names only that."""
    ends = {entry for rest, *_ in versions for entry in rest.between or ()}
    if not ends:
        return versions
    first, *_, last = (number for number, _ in window.facts if number in ends)
    between = (first, last) if len(versions) > 1 else None
    return [(replace(rest, between=between), *dice) for rest, *dice in versions]
