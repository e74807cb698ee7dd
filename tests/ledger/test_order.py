import random

from ledger import order


def test_a_placed_entry_lands_directly_beside_its_anchor():
    rng = random.Random(1)
    expected = [order.as_recorded(number) for number in (1, 2, 3)]
    for number in range(4, 400):
        index = rng.randrange(len(expected))
        if rng.random() < 0.5:
            expected.insert(index, order.right_before(expected[index], number))
        else:
            expected.insert(index + 1, order.right_after(expected[index], number))
    assert sorted(set(expected)) == expected


def test_the_parts_of_a_minute():
    parts = [order.OPENING, order.with_its_rest(900), order.first_in_minute(901), order.as_recorded(1), order.CLOSING]
    assert sorted(parts) == parts
