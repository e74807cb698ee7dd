"""Entries that are each placed beside the one recorded just before."""

import random

import pytest

from ledger import game_order, limits


@pytest.mark.parametrize("place", [game_order.right_before, game_order.right_after])
def test_a_run_stays_short(place):
    latest = game_order.as_recorded(2)
    for number in range(3, 2003):
        latest = place(latest, number)
    assert len(latest) < 40


@pytest.mark.parametrize("seed", range(20))
def test_runs_and_other_placements_all_land_directly_beside_their_anchors(seed):
    chance = random.Random(seed)
    expected = [game_order.as_recorded(number) for number in (1, 2, 3)]
    index, is_after = 0, True
    for number in range(4, 300):
        if chance.random() < 0.3:
            index = chance.randrange(len(expected))
        is_after ^= chance.random() < 0.3
        placed = (game_order.right_after if is_after else game_order.right_before)(expected[index], number)
        # A move lines its entries up inside the place that it was given.
        moved = [game_order.right_before(placed, each) for each in range(2)] if chance.random() < 0.1 else [placed]
        index += is_after
        expected[index:index] = moved
    bounded = [each for own in expected for each in (game_order.right_before(own, limits.ENTRIES), own)]
    assert sorted(set(bounded)) == bounded
