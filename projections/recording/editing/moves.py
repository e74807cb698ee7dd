"""Which entries must move, for a part of the story to be in its edited order."""

from collections.abc import Collection, Sequence
from difflib import SequenceMatcher


def moved_entries(old: Sequence[int], new: Sequence[int], fixed: Collection[int] = ()) -> set[int]:
    """The few entries whose moving turns one order into the other. The `fixed` ones stay, if their own order does."""
    if [number for number in old if number in fixed] != [number for number in new if number in fixed]:
        fixed = ()

    def between_fixed(order: Sequence[int]) -> list[tuple[int, int]]:
        marked, passed = [], 0
        for number in order:
            passed += number in fixed
            marked.append((passed, number))
        return marked

    blocks = SequenceMatcher(None, between_fixed(old), between_fixed(new), autojunk=False).get_matching_blocks()
    return set(new).difference(*(new[start : start + size] for _, start, size in blocks))


def moved_blocks(old: Sequence[int], new: Sequence[int], moved: Collection[int]) -> list[list[int]]:
    """The moved entries in their new order. Those that were neighbours, and still are, go together."""
    previous = dict(zip(old[1:], old, strict=False))
    blocks: list[list[int]] = []
    for above, number in zip([0, *new], new, strict=False):
        if number in moved:
            if above in moved and previous.get(number) == above:
                blocks[-1].append(number)
            else:
                blocks.append([number])
    return blocks
