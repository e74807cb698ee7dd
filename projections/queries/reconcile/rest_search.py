"""Finds the mistakes with one rest that explain every gap, by rehearsing each in full."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from projections.queries.reconcile.implied_hit_dice import with_hit_dice
from projections.queries.reconcile.mistakes import Kind, Mistake
from projections.queries.reconcile.party_replay import Rehearsal
from projections.queries.reconcile.rest_mistakes import RestMistakes
from projections.queries.reconcile.search import Account
from projections.queries.reconcile.search_window import Stretch
from projections.snapshots.history import History

# In entries replayed. Where one slip of another sort explains every sheet already, less is spent on rests.
MOST_WORK = 8_000
WORK_IF_EXPLAINED = 1_200

Correction = tuple[Mistake, ...]


def rest_corrections(
    history: History, stretch: Stretch, rehearsal: Rehearsal, possible: list[Mistake], found: list[Account]
) -> list[list[Correction]]:
    """Each list holds the versions of one correction, such as the places in which a missing rest fits.

    `found` are the accounts that the search by character has given, which are not given again.
    """
    known = {account.mistakes[0] for account in found if len(account.mistakes) == 1 and not account.failing}
    limit = rehearsal.work + (WORK_IF_EXPLAINED if known else MOST_WORK)
    mistakes = RestMistakes(history, stretch)
    alike: defaultdict[object, list[Correction]] = defaultdict(list)
    for mistake in mistakes.candidates([each for each in possible if each not in known]):
        if rehearsal.work > limit:
            break
        is_missing = mistake.kind is Kind.MISSING_REST
        for correction in _missing_rests(mistake, mistakes, rehearsal) if is_missing else [(mistake,)]:
            if rehearsal.misses_with(correction).keys().isdisjoint(stretch.bounds) and (
                rehearsal.of(correction, set(stretch.bounds))
            ):
                rest = correction[0].event
                alike[(getattr(rest, "rest", ""), rest.who) if is_missing else mistake].append(correction)
                break
    return [_with_whole_range(versions, stretch) for versions in alike.values()]


def _missing_rests(rest: Mistake, mistakes: RestMistakes, rehearsal: Rehearsal) -> Iterator[Correction]:
    """For the party; and for fewer, if the party was split or someone else's sheet shows no rest."""
    state = mistakes.state_before(rest)
    is_split = state.split_at is not None
    own = mistakes.without_the_others(rest)
    if own and is_split:
        yield with_hit_dice(own, state.characters, rehearsal)
    yield with_hit_dice(rest, state.characters, rehearsal)
    if own and not is_split and any(each.who not in own.event.who for each in rehearsal.misses_with((rest,))):
        yield with_hit_dice(own, state.characters, rehearsal)


def _with_whole_range(versions: list[Correction], stretch: Stretch) -> list[Correction]:
    """Has a missing rest say between which entries all its places lie. With one place, it names only that."""
    ends = {entry for rest, *_ in versions for entry in rest.between or ()}
    if not ends:
        return versions
    first, *_, last = (number for number, _ in stretch.facts if number in ends)
    between = (first, last) if len(versions) > 1 else None
    return [(replace(rest, between=between), *dice) for rest, *dice in versions]
