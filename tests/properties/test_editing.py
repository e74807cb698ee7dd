"""A story that is spoiled, and then mended by `edit`, ends as the right story does when it is typed in order."""

import os
import random
from itertools import groupby
from pathlib import Path

import pytest

SEEDS = range(int(os.environ.get("EDIT_SEEDS", "20")))
NAMES = ("Mira", "Bran", "Kira")
JOINS = [f"join {name} --hd 9d8 --con 14 --hp 300" for name in NAMES]


def hit(dice, who=NAMES):
    return f"{dice.choice(['damage', 'damage', 'heal'])} {dice.choice(who)} {dice.randint(1, 30)}"


def passage(dice):
    """Lines that make sense together, wherever they stand."""
    match dice.choice(["hit", "hit", "scene", "short", "long", "wait", "evening", "camp", "split"]):
        case "hit":
            return [hit(dice)]
        case "scene":
            return [f"scene place{dice.randint(1, 99)}", hit(dice)]
        case "short":
            return [
                "rest short",
                *(f"spend {who} {dice.randint(1, 8)}" for who in dice.sample(NAMES, dice.randint(0, 2))),
            ]
        case "long":
            return ["rest long --when-ready"]
        case "wait":
            return [f"wait {dice.randint(1, 5)}h"]
        case "evening":
            return [f"wait {dice.randint(19, 22)}:07"]
        case "camp":
            inside = [dice.choice([hit(dice), "wait 2h"]) for _ in range(dice.randint(0, 3))]
            return ["camp", *inside, "wake"]
    apart = [hit(dice), hit(dice), "wait Kira 2h", "wait Mira,Bran 3h", "rest short Kira", "rest short Mira,Bran"]
    return ["split scouts Kira", *dice.sample(apart, dice.randint(1, 4)), "regroup"]


def spoiled(dice, passages):
    """The story as it was mistyped: (index in the right story, or None; line) pairs."""
    count = iter(range(1_000))
    wrong = [[(next(count), line) for line in lines] for lines in passages]
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(len(wrong))
        plain = [
            (i, j)
            for i, lines in enumerate(wrong)
            for j, (_, line) in enumerate(lines)
            if line[:4] in ("dama", "heal", "wait")
        ]
        mistake = dice.choice(["forget", "invent", "misplace", "mistype", "drop", "stray", "any line", "any line"])
        if mistake == "invent" or not plain:
            wrong.insert(at, [(None, line) for line in passage(dice)])
        elif mistake == "forget" and len(wrong) > 1:
            del wrong[at]
        elif mistake == "misplace":
            wrong.insert(dice.randrange(len(wrong)), wrong.pop(at))
        elif mistake == "any line" and wrong[at]:
            # It may be half of a night or of a split, or hit dice. What cannot be typed so is passed over.
            taken = wrong[at].pop(dice.randrange(len(wrong[at])))
            there = dice.choice([[], wrong[at], dice.choice(wrong)])
            there.insert(dice.randint(0, len(there)), taken)
        else:
            i, j = dice.choice(plain)
            index, _ = taken = wrong[i].pop(j)
            if mistake == "mistype":
                wrong[i].insert(j, (index, dice.choice([hit(dice), "wait 1h"])))
            elif mistake == "stray":
                wrong[at].insert(0 if not wrong[at] or "rest" in wrong[at][0][1] else 1, taken)
    return [pair for lines in wrong for pair in lines]


def typed(gm, name, rules, lines):
    """Whether all of the lines were recorded. One that waits for almost a day is left to the rule's own tests."""
    Path("script.txt").write_text("\n".join([f"new {name} --rules {rules}", *JOINS, *lines]))
    if gm.attempt(f"-c {name}.campaign run script.txt").status:
        return False
    return not any(
        row["text"].count(wait) for row in gm.json(f"-c {name}.campaign log --all") for wait in ("21h", "22h", "23h")
    )


def status(gm, name):
    return gm.json(f"-c {name}.campaign status") | {"entries": None, "campaign": None}


def commands(gm, name):
    """In story order, but for the hit dice of one rest, which have no order."""
    lines = [line["command"] for line in gm.json(f"-c {name}.campaign edit --print")["lines"]][1:]
    runs = groupby(lines, lambda line: line.startswith("spend"))
    return [sorted(run) if is_dice else list(run) for is_dice, run in runs]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_mended_story_ends_as_the_right_one(gm, seed):
    dice = random.Random(seed)
    while True:
        for file in Path().glob("*.campaign"):
            file.unlink()
        rules, passages = dice.choice(["5e-2014", "5e-2024"]), [passage(dice) for _ in range(dice.randint(2, 7))]
        right, wrong = [line for lines in passages for line in lines], spoiled(dice, passages)
        if typed(gm, "Right", rules, right) and typed(gm, "Wrong", rules, [line for _, line in wrong]):
            break
    numbers = {index: f"{number}: " for number, (index, _) in enumerate(wrong, len(JOINS) + 2)}
    text = [numbers.get(index, "") + line for index, line in enumerate(right)]
    set_up = [f"{number}: {line}" for number, line in enumerate([f"new Wrong --rules {rules}", *JOINS], 1)]
    Path("text.txt").write_text("\n".join([*set_up, *text]))
    told = f"{rules}\nTyped from #5: {'; '.join(line for _, line in wrong)}\nEdited to: {'; '.join(text)}"
    before = status(gm, "Wrong")

    result = gm.attempt("-c Wrong.campaign edit --from text.txt --yes")
    assert result.status == 0, f"{told}\n{result.text}"
    assert status(gm, "Wrong") == status(gm, "Right"), told
    assert commands(gm, "Wrong") == commands(gm, "Right"), told
    if "Recorded." in result.out:
        gm("-c Wrong.campaign undo --yes")
        assert status(gm, "Wrong") == before, told
        gm("-c Wrong.campaign redo --yes")
        assert status(gm, "Wrong") == status(gm, "Right"), told
