"""Where their entries go among ours inside a minute. Merged either way, the two copies come to one order."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from heapq import merge

from ledger import game_order
from ledger.entry import Entry
from projections.imports.merge.common_entries import CopyComparison, identity
from projections.imports.merge.id_mapping import orders_in

Rank = tuple[bool, str, str, str]

# Hit dice come after the first, and everything else after the second.
_STARTS = (game_order.with_its_rest(0), game_order.as_recorded(0))


def our_orders(copies: CopyComparison, numbers: Mapping[int, int], first: int) -> dict[str, str]:
    """Gives their entries places among ours.

    Ours for each of their orders since the fork. `numbers` are those that their entries get, from `first` on.

    Between two places that both copies have, each one's own keep their order, and go by the real time.
    """
    shared = {each: each for each in (*_STARTS, *copies.orders)}
    for theirs, ours in copies.numbers.items():
        pair = orders_in(copies.theirs[theirs]), orders_in(copies.ours[ours])
        # A move may have arrived without some of its targets.
        for their_order, our_order in zip(*pair, strict=True) if len(pair[0]) == len(pair[1]) else ():
            shared.setdefault(their_order, our_order)
    taken = {each for entry in copies.ours.values() for each in orders_in(entry)}
    our_ranks, their_ranks = _ranks(copies.only_ours), _ranks(copies.only_theirs)
    our_runs = _runs(set(shared.values()), taken)
    plain = {game_order.as_recorded(number): game_order.as_recorded(numbers[number]) for number in numbers}
    # Only at the very end is there room for an entry's plain number, which keeps orders short over many merges.
    last = max(shared.values())

    found = dict(shared)
    for start, run in _runs(set(shared), their_ranks).items():
        previous, own = shared[start], our_runs.get(shared[start], [])
        ranked = (
            [(our_ranks.get(each, (False, "", "", "")), each, False) for each in own],
            [(their_ranks[each], each, True) for each in run],
        )
        own_left, is_last = len(own), previous == last
        for index, (_rank, each, is_theirs) in enumerate(merge(*ranked)):
            if not is_theirs:
                previous, own_left = each, own_left - 1
            elif is_last and not own_left and plain.get(each, "") > previous:
                found[each] = previous = plain[each]
            else:
                found[each] = f"{game_order.right_after(previous, first)[:-1]}{index:08}m"
    return found


def _runs(shared: set[str], orders: Iterable[str]) -> dict[str, list[str]]:
    """The others, in order, under the shared one that they follow."""
    runs: defaultdict[str, list[str]] = defaultdict(list)
    start = _STARTS[0]
    for each in sorted(shared.union(orders)):
        if each in shared:
            start = each
        else:
            runs[start].append(each)
    return runs


def _ranks(entries: list[Entry]) -> dict[str, Rank]:
    """One that was placed beside another entry stays by it: ahead of the rest, if that is a shared one."""
    by_stem = {game_order.as_recorded(entry.number)[:-1]: entry for entry in entries}
    ranks: dict[str, Rank] = {}
    for entry in entries:
        for each in orders_in(entry):
            anchor = by_stem.get(each.removeprefix("-")[:8])
            # An entry that was itself merged in has an order that says nothing of what it was placed beside.
            anchor = entry if entry.copy_of else anchor
            leader = anchor or entry
            ranks.setdefault(each, (anchor is not None, leader.recorded, leader.typed, identity(leader)))
    return ranks
