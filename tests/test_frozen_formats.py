"""What an earlier release stored opens whole, with the same numbers, and goes on with everything that is new."""

import json
import os
import shutil
from pathlib import Path

import pytest

from ledger.events import EVENT_TYPES, FORMAT_VERSION, KINDS
from ledger.game_order import BEGINNING
from projections.api import Campaign, Draft, EditedLine
from projections.api import requests as do
from projections.snapshots import transactions
from projections.snapshots.history import History
from tests.scenario import play
from tests.served import client_of

FIXTURES = Path(__file__).parent.parent / "fixtures"
FORMATS = [FIXTURES / f"format-{version}" for version in range(1, FORMAT_VERSION + 1)]


@pytest.fixture(params=["file", "export", pytest.param("server", marks=pytest.mark.postgres)])
def open_frozen(request, gm, monkeypatch):
    """A function that makes a folder's campaign the one that `gm` plays."""
    if request.param == "server":
        monkeypatch.setenv("RESTLEDGER_CAMPAIGN", request.getfixturevalue("database"))

    def opening(folder):
        if request.param == "file":
            shutil.copy(folder / "everything.campaign", ".")
        else:
            assert gm.attempt(["import", str(folder / "everything.jsonl")]).status == 0

    return opening


def narrowed(found, expected):
    """Later releases may add fields."""
    if isinstance(found, dict) and isinstance(expected, dict) and expected:
        return {key: narrowed(found.get(key), value) for key, value in expected.items()}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(narrowed, found, expected))
    return found


def expected_of(folder):
    return json.loads((folder / "expected.json").read_text(encoding="utf-8"))


def topics_in(folder):
    return {json.loads(line)["type"] for line in (folder / "everything.jsonl").read_bytes().splitlines()}


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_it_gives_the_numbers_that_it_gave_then(gm, open_frozen, folder):
    open_frozen(folder)
    for line, expected in expected_of(folder).items():
        for command in {line, line.replace("status", "replay")}:
            assert narrowed(gm.json(command), expected) == expected, command
    assert "0 new rows" in gm.attempt(["import", str(folder / "log.csv")]).out


def test_a_campaign_of_the_first_release_takes_every_new_feature(gm, open_frozen):
    open_frozen(FORMATS[0])
    then = expected_of(FORMATS[0])
    before = then["status"]["characters"]

    def gained(name, value="hp"):
        return gm.character(name)[value] - before[name][value]

    Path("log.csv").write_text((FORMATS[0] / "log.csv").read_text().replace("damage,1", "damage,3"))
    gm("import log.csv --yes")
    assert gained("Bran") == -2

    gm("backup laptop\n-c laptop damage Алёна 2 --by Boris\neffect Mirabel aid 5\nimport laptop")
    assert (gained("Mirabel"), gained("Mirabel", "max_hp"), gained("Алёна")) == (5, 5, -2)

    gm("sheet Алёна --slots 4/3\nuse Алёна slot2\nscene Ambush\ndamage Bran 1 piercing 2 fire\nwait 1m")
    assert gained("Bran") == -5
    gm("undo Ambush")
    assert gained("Bran") == -2

    gm("place wild --name Moor\nsplit scouts Bran\nwait scouts 9h")
    assert "Moor" in gm("status").out and "scouts" in gm("status").out
    gm("regroup")
    assert gained("Mirabel", "max_hp") == 0

    last = then["verify"]["entries"]
    assert gm.json("verify")["ok"] and gm.json("status") == gm.json("replay")
    assert gm.json(f"verify --known-at {last}")["head"] == then["verify"]["head"]
    assert narrowed(gm.json(f"status --known-at {last}"), then["status"]) == then["status"]


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_its_state_is_the_same_wherever_a_fold_is_resumed(tmp_path, folder):
    def compare(model):
        history = History(model)
        straight = resumed = history.checkpoint_before(BEGINNING)[0]
        for fact in history.timeline.facts():
            resumed = resumed.copy()
            straight.apply([fact])
            resumed.apply([fact])
            assert resumed.copy().state == straight.copy().state, fact

    transactions.read(Campaign(shutil.copy(folder / "everything.campaign", tmp_path)).store, compare)


@pytest.mark.parametrize("folder", FORMATS[:2], ids=lambda folder: folder.name)
def test_an_earlier_campaign_takes_spells_and_features(gm, open_frozen, folder):
    open_frozen(folder)
    then = expected_of(folder)
    play(
        gm,
        """join Oda --class "cleric 7, bard 2" --con 14 --hp 60; join Pax --class "paladin 4" --con 10 --hp 40
        effect Pax heavy-armor-master; damage Pax 13 slashing 10 necrotic --drain; = Pax.hp=20 Pax.max_hp=30
        cast Oda cure-wounds 4 --on Pax; use Pax "Lay on Hands" 2 --heals 2; cast Oda polymorph 9 --on Pax
        afflict Pax drain 2; = Pax.hp=26 Pax.form.max_hp=7 Oda.concentrating=polymorph
        effect Oda stunned --for 1m; = Pax.form=null Pax.max_hp=30; undo; = Oda.concentrating=polymorph""",
    )
    assert gm.json("verify")["ok"] and gm.json("status") == gm.json("replay")
    assert narrowed(gm.json(f"status --known-at {then['verify']['entries']}"), then["status"]) == then["status"]


@pytest.mark.parametrize("folder", FORMATS[:2], ids=lambda folder: folder.name)
def test_an_earlier_campaign_takes_every_new_correction_and_gives_it_back(gm, open_frozen, folder):
    open_frozen(folder)
    then, campaign = (
        expected_of(folder),
        Campaign(os.environ.get("RESTLEDGER_CAMPAIGN") or next(Path().glob("*.campaign"))),
    )
    first, *_, last = (row["entry"] for row in gm.json("log --kind damage --limit 1000"))
    forgotten = Draft(campaign.seen().entries()).with_change([do.Rest("short", after=first)])
    corrections = [
        lambda: gm(f"wait 1h --after {first} --yes"),
        lambda: gm("undo last night --yes"),
        lambda: gm(f"amend {first} --source rats --yes"),
        lambda: gm(f"move {last} --before {first} --yes"),
        lambda: campaign.record_draft(campaign.try_draft(forgotten, lambda _reading, tried: tried)),
        lambda: campaign.edit(campaign.seen().story([first]), [EditedLine(request=do.Wait("2h"))], yes=True),
    ]
    story = campaign.seen().log().rows
    for correct in corrections:
        step = campaign.seen().entries() + 1
        correct()
        assert campaign.seen().log().rows != story and gm.json("status") == gm.json("replay")
        assert client_of(campaign).get(f"/history?open={first},{last}").status_code == 200
        gm(f"undo {step}..{campaign.seen().entries()} --yes")
        assert campaign.seen().log().rows == story
    assert gm.json("verify")["ok"]
    assert gm.json(f"verify --known-at {then['verify']['entries']}")["head"] == then["verify"]["head"]


def test_the_newest_holds_every_kind_of_entry_and_the_others_every_older_version():
    assert topics_in(FORMATS[-1]) == {kind.topic for kind in KINDS.values()}
    assert set().union(*map(topics_in, FORMATS)) == set(EVENT_TYPES)
