"""A corrected ledger ends as the right story does when it is typed in order.

For a longer run, set RETELLING_SEEDS.
"""

import os
import shutil
from contextlib import suppress

import pytest

from tests.properties.retelling import Skipped, Table, by_commands, by_edit, tell
from tests.properties.stories import RULES, SPANS, Teller

pytestmark = pytest.mark.slow

SEEDS = int(os.environ.get("RETELLING_SEEDS", 80))
AT_ONCE = 20
batches = pytest.mark.parametrize("first", range(0, SEEDS, AT_ONCE))


@batches
@pytest.mark.parametrize("mend", [by_commands, by_edit])
@pytest.mark.parametrize("casting", [False, True], ids=["plain", "casting"])
def test_a_mended_story_is_the_right_one(gm, first, mend, casting):
    compared = []
    for seed in range(first, first + AT_ONCE):
        with suppress(Skipped):
            right, mended = tell(gm, seed, mend, casting)
            typed = "\n".join([*right.typed, "", *mended.typed])
            assert (mended.status(), mended.times()) == (right.status(), right.times()), typed
            assert gm.json(f"-c {mended.path} verify")["ok"], typed
            compared.append(seed)
    print(f"compared {len(compared)}")
    assert len(compared) >= 0.7 * AT_ONCE
    assert {seed % len(RULES) for seed in compared} == set(range(len(RULES)))


def any_correction(teller, story):
    """One that may be refused. Unlike the stories, these take in stated times and keep-times."""
    line, other = teller.pick(*story), teller.pick(*story)
    place = f"--{teller.pick('after', 'before')} {other.entry}"
    clock = f"--at {teller.random.randrange(24)}:{teller.pick('00', '30')}"
    return teller.pick(
        f"undo {line.entry}",
        f"redo {line.entry}",
        f"move {line.entry} {teller.pick(place, place, clock, '--later 2h')}",
        f"amend {line.entry} {teller.span().text}",
        f"{teller.span().text} {teller.pick(place, place, clock)}",
        f"{teller.instant().text} {teller.pick(place, clock)}",
    ) + teller.pick(" --yes", " --yes", " --yes", " --yes --keep-times")


@batches
def test_any_correction_is_one_step_that_can_be_looked_behind_and_taken_back(gm, first):
    for seed in range(first, first + AT_ONCE // 4):
        teller = Teller(seed, casting=seed % 3 == 0)
        table = Table(gm, f"{seed}.campaign", teller.opening())
        story = table.play(teller.story(20))
        for _ in range(12):
            before, last = table.events(), table.last
            line = any_correction(teller, story)
            if not table.type(line):
                continue
            after, typed = table.events(), "\n".join(table.typed)
            assert table.events(known_at=last) == before, typed
            if teller.chance(0.5):
                assert table.type(f"undo {table.last} --yes") and table.events() == before, typed
                assert table.type("redo --yes") and table.events() == after, typed
        assert gm.json(f"-c {table.path} verify")["ok"], "\n".join(table.typed)
        assert gm.json(f"-c {table.path} status") == gm.json(f"-c {table.path} replay")


@batches
def test_two_copies_that_each_made_a_shift_merge_to_the_right_story_or_ask(gm, first):
    merged = 0
    for seed in range(first, first + AT_ONCE // 2):
        teller = Teller(seed)
        right = Table(gm, f"right-{seed}.campaign", teller.opening())
        story = right.play(teller.story(25))
        spans = [line for line in story[1:-2] if line.kind in SPANS and not line.dice]
        if len(spans) < 2:
            continue
        forgotten, extra, told = teller.random.sample(spans, 2), teller.span(), story[:-1]
        desk = Table(gm, f"desk-{seed}.campaign", teller.opening())
        wrong = [line for line in told if line not in forgotten]
        wrong.insert(teller.random.randrange(len(wrong)), extra)
        extra.dice, dice = (), [line.dice for line in wrong if line is not extra]
        if desk.play(wrong) != wrong or dice != [line.dice for line in wrong if line is not extra]:
            continue
        laptop = desk.copy(f"laptop-{seed}.campaign")
        steps = [(teller.pick(desk, laptop), f"undo {extra.entry}")]
        for table, line in zip((desk, laptop), forgotten, strict=True):
            before = told[told.index(line) - 1]
            steps.append((table, f"{line.text} --after {0 if before in forgotten else before.entry}"))
        if not all(table.type(f"{line} --yes") for table, line in steps) or not laptop.play(story[-1:]):
            continue
        shutil.copy(desk.path, "desk-then")
        asks = [
            gm.attempt(f"-c {a} import {b}").status for a, b in ((desk.path, laptop.path), (laptop.path, "desk-then"))
        ]
        typed = "\n".join([*right.typed, "", *desk.typed, "", *laptop.typed])
        assert asks[0] == asks[1], typed
        if not asks[0]:
            merged += 1
            assert (desk.status(), desk.times()) == (laptop.status(), laptop.times()), typed
            assert desk.has_overtaken_wait() or desk.status() == right.status(), typed
            assert gm.json(f"-c {desk.path} verify")["ok"]
    assert merged


@pytest.mark.parametrize("seed", [263, 972, 1487, 1615])
def test_rare_stories_end_right_too(gm, seed):
    """A group's entry comes before another's rest that waits; a mistaken span overruns a camp of a given length."""
    right, mended = tell(gm, seed, by_commands)
    assert (mended.status(), mended.times()) == (right.status(), right.times())
