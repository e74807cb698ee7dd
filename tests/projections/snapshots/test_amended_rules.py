"""An entry that adopts rules can be retyped as anything, and anything as one."""

import random
from pathlib import Path

import pytest

from projections.snapshots import checkpoints

OPENING = "new T --rules zhmykh\njoin Bran --hd 5d10 --con 16 --hp 49\n"


def test_rules_become_a_note_and_back(gm):
    gm(f"{OPENING}rules use e5e\nexport before.jsonl\n-c elsewhere import before.jsonl\namend 3 note oops")
    gm("export after.jsonl\n-c elsewhere import after.jsonl")
    assert gm.json("status")["rules"] == gm.json("-c elsewhere status")["rules"] == "zhmykh"
    assert gm.json("status --known-at 3")["rules"] == "e5e"
    gm("undo")
    assert gm.json("status")["rules"] == "e5e"


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_no_correction_of_rules_makes_a_sound_campaign_look_damaged(gm, seed, monkeypatch):
    monkeypatch.setattr(checkpoints, "SPACING", 2)
    chance = random.Random(seed)
    facts = [
        "rules use e5e",
        "rules use 5e-2014",
        "note hello",
        "session",
        "stock --food 1",
        "wait 1h",
        "heal Bran 1 --at 08:00",
    ]
    gm(OPENING + "\n".join(facts))

    def line():
        number = chance.randint(3, 5)
        amendment = f"amend {number} {chance.choice(facts)}"
        return chance.choice([amendment, amendment, "undo", "redo", f"move {number} --later 5m", chance.choice(facts)])

    for _ in range(25):
        Path("lines.txt").write_text("\n".join(line() for _ in range(3)))
        result = gm.attempt(chance.choice([line(), line(), "run lines.txt"]))
        assert result.status != 3, result.text
        known_at = f"--known-at {chance.randint(3, gm.json('verify')['entries'])}"
        assert gm.json(f"status {known_at}") == gm.json(f"replay {known_at}")
