import random

from ledger import game_order


def test_a_placed_entry_lands_directly_beside_its_anchor():
    rng = random.Random(1)
    expected = [game_order.as_recorded(number) for number in (1, 2, 3)]
    for number in range(4, 400):
        index = rng.randrange(len(expected))
        if rng.random() < 0.5:
            expected.insert(index, game_order.right_before(expected[index], number))
        else:
            expected.insert(index + 1, game_order.right_after(expected[index], number))
    assert sorted(set(expected)) == expected


def test_the_parts_of_a_minute():
    parts = [
        game_order.OPENING,
        game_order.with_its_rest(900),
        game_order.first_in_minute(901),
        game_order.as_recorded(1),
        game_order.CLOSING,
    ]
    assert sorted(parts) == parts
