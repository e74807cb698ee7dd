"""Two campaigns differ only in what their secret entries are. The players cannot tell them apart."""

import random
import re

import pytest

from cli.formats.exports import exporters
from cli.web.access.key_gate import LINK
from cli.web.app import player_app
from cli.web.database import PageDatabase
from cli.web.open_campaign import OpenCampaign
from projections.campaign import Campaign
from projections.log import Filter
from tests.properties.test_secrets import ALL, QUESTIONS, answers, exported, whole_history
from tests.served import client_of

pytestmark = pytest.mark.slow

START = [
    "new T --rules {rules}",
    "join Mira --hd 5d8 --con 14 --hp 380",
    "join Bran --hd 5d10 --con 16 --hp 490 --resist fire",
    "ability Bran Rage --uses 99 --per long",
    "place safe --name Inn",
    "afflict Bran disease fever",
    "cure Bran disease fever",
    "join Odo --hd 2d6 --con 10 --hp 120",
    "afflict Bran poison nettle",
    "afflict Bran disease ague",
    "effect Bran blessing --until ended",
    "effect Bran luck --until ended",
    "effect Bran haste --for 2h",
    "effect Bran ward --resist slashing --until ended",
    "cast Odo suggestion --on Bran --slot none --until ended",
]
PUBLIC = [
    "damage Bran 8 --type fire --source wolves",
    "damage party 6 --type slashing",
    "heal Bran 3",
    "effect Bran rage",
    "use Bran Rage",
    "wait 2h",
    "rest short --force tired",
    "rest long --force tired",
    "scene Ford",
    "session",
    "note rain",
    "claim Bran hp=1",
]
# None of these changes a number that the players see. Mira is never named in public, since she may be renamed.
SECRET = [
    "afflict Bran disease lycanthropy",
    "afflict Bran disease fever",
    "afflict Bran poison venom",
    "effect Bran death-ward",
    "effect Bran curse --vulnerable radiant --for 3h",
    "sheet Bran --resist fire,psychic",
    "ability Bran Bite --uses 2 --per long",
    "claim Bran hp=2",
    "scene Crypt",
    "session Betrayal",
    "place safe --name Lair",
    "stabilize Bran",
    "effect Bran charmed",
    "cast Bran guile --slot none --for 2h",
]
ONCE = ["sheet Mira --name Strahd", "sheet Bran --pact 2"]
# These end or double what the players know of, and come before `AFTERWARDS`.
ON_THE_PUBLIC = [
    "end Bran blessing",
    "end Bran luck",
    "end Bran haste",
    "end Odo suggestion",
    "cure Bran poison nettle",
    "cure Bran disease ague",
    "effect Bran ward --resist slashing --for 30d",
    "afflict Bran disease fever",
]
AFTERWARDS = ["damage Bran 4 --type slashing", "end Bran luck", "cure Bran disease ague", "afflict Bran disease fever"]
# Real times, hashes, addresses in memory and the pages' tokens.
_INCIDENTAL = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[:\d.]*Z?|\b(0x)?[0-9a-f]{8,}\b")


def twin_scripts(rng):
    """Pairs of lines. The corrections at the end shift times, and retype and take back both sorts of entry."""
    lines = [(line.format(rules=rng.choice(["zhmykh", "5e-2014"])),) * 2 for line in [*START, "wait 1h"]]
    wait = len(lines)
    lines += [(f"{line} --secret", "note hush --secret") for line in ON_THE_PUBLIC]
    first = len(lines) + 1
    secret = [(f"{line} --secret", "note hush --secret") for line in [*rng.sample(SECRET, 8), *ONCE]]
    mixed = [*secret, *((line, line) for line in PUBLIC)]
    rng.shuffle(mixed)
    numbers = [first + index for index, pair in enumerate(mixed) if pair in secret and "place" not in pair[0]]
    undone, retyped = rng.sample(numbers, 2)
    night = first + mixed.index(("rest long --force tired",) * 2)
    corrections = [f"amend {wait} wait 90m", f"undo {undone} --note oops", f"undo {night}", "redo"]
    retyping = (f"amend {retyped} afflict Bran disease plague", f"amend {retyped} note shush")
    last = [("leave Odo --secret", "note hush --secret")]
    return [*lines, *mixed, *((line, line) for line in [*AFTERWARDS, *corrections]), retyping, *last]


def views(campaign, moments):
    for known_at in moments:
        reading = campaign.seen(known_at=known_at, players=True)
        yield from reading.read(lambda snapshot: list(answers(snapshot, QUESTIONS.keys() - {"reconcile"})))
        for wanted in (Filter(who="Bran"), Filter(kinds=("note",)), Filter(kinds=("afflict", "effect", "sheet"))):
            yield "log", repr(reading.log(wanted))
        for each in exporters():
            yield each.extension, exported(reading, each.extension, ALL)
        yield "story", exported(reading, ".md", Filter())
    shared, game = client_of(campaign, players=True), OpenCampaign(campaign, PageDatabase())
    for path in ("/", "/rules", "/panel/charts?zoom=all", "/panel/earlier", *whole_history(campaign.seen().entries())):
        yield path, shared.get(path).text
    own = player_app(game).test_client()
    own.environ_base[LINK] = game.database.link(game.place, "own", "Bran", "Boris")
    yield "own", own.get("/").text


def first_difference(one, other):
    one, other = (_INCIDENTAL.sub("*", text) for text in (one, other))
    at = next((index for index, pair in enumerate(zip(one + "$", other + "^", strict=False)) if len(set(pair)) > 1))
    return None if one == other else (one[max(at - 120, 0) : at + 80], other[max(at - 120, 0) : at + 80])


@pytest.mark.parametrize("seed", range(4))
def test_a_secret_that_changes_no_number_is_as_a_secret_note(gm, tmp_path, seed):
    rng = random.Random(seed)
    pairs = twin_scripts(rng)
    moments, seen = [rng.randint(len(START) + 8, len(pairs) - 1), None], []
    for side in (0, 1):
        (folder := tmp_path / str(side)).mkdir()
        (folder / "script").write_text("\n".join(pair[side] for pair in pairs), encoding="utf-8")
        gm(f"-c {side}/T.campaign run {side}/script")
        seen.append(list(views(Campaign(folder / "T.campaign"), moments)))
    differences = {name: found for (name, a), (_, b) in zip(*seen, strict=True) if (found := first_difference(a, b))}
    assert differences == {}
    everything = dict(seen[0])[".md"]
    assert all(word in everything for word in ("wolves", "slashing", "halved by resistance", "rage", "Ford", "fever"))
