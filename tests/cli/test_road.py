"""What commands say and offer on the road."""

import pytest

from ledger.errors import BadInput
from projections.campaign import Campaign
from tests import scenario

PARTY = (
    "new T --rules e5e --option quick-short; join Mira --hd 5d8 --con 14 --hp 38; join Bran --hd 9d10 --con 16 --hp 90"
)


@pytest.mark.parametrize(
    ("script", "line", "label", "check"),
    [
        ("damage Bran 20", "rest long", "in the wild:", "Bran.hp=75"),
        ("", "rest short", "a quick one:", "now='day 1 08:05'"),
        ("place safe; camp; wait 1h", "damage Mira 1", "everyone fought:", "now='day 1 09:01'"),
    ],
)
def test_an_offer_can_be_taken(gm, script, line, label, check):
    scenario.play(gm, f"{PARTY}; {script}")
    gm(gm(line).out.partition(f"{label} restledger ")[2].splitlines()[0])
    scenario.play(gm, f"= {check}")


def test_someone_taken_into_the_partys_routine_is_told_listed_and_can_be_taken_out(gm):
    scenario.play(gm, f"{PARTY}; damage Mira 110; rest long; amend 4 damage Mira 11; > + #5 Mira; = notes")
    assert [(row["entry"], row["who"]) for row in gm.json("log Mira")][-1] == (5, ["Bran", "Mira"])
    scenario.play(gm, "= Mira.hp=34; undo 5 --only Mira; = Mira.hp=27")
    assert gm.json("log Mira")[-1]["entry"] == 4


def test_the_players_cannot_ask_for_a_secret_group(gm):
    scenario.play(gm, f"{PARTY}; split traitors Mira --secret; status traitors")
    with pytest.raises(BadInput):
        Campaign("T.campaign").seen(players=True).status("traitors")


def test_spend_all_for_the_party_rolls_for_those_whom_it_helps(gm):
    gm("new All --rules 5e-2014")
    for name in ("Ada", "Bo", "Cy"):
        gm(f"-c All.campaign join {name} --hd 3d8 --con 14 --hp 24")
    for line in ("damage Ada,Bo 1", "rest short", "spend party all"):
        gm(f"-c All.campaign {line}")

    def dice():
        return [each["hd"] for each in gm.json("-c All.campaign status")["characters"].values()]

    assert dice() == [2, 2, 3]
    gm("-c All.campaign spend party all", 1)
    gm("-c All.campaign undo")
    assert dice() == [3, 3, 3]


def test_a_group_that_lags_is_shown_at_its_own_time(gm):
    gm("new S --rules 5e-2014\njoin Ann --hd 5d8 --con 14 --hp 38\njoin Bob --hd 5d8 --con 14 --hp 38")
    gm("effect Bob aid\nsplit scouts Ann\nwait scouts 9h")
    for line in ("status Bob", "replay Bob"):
        assert "43/43" in gm(line).out
    assert gm("why Bob hp").out.startswith("Bob: HP 43 (day 1 08:00)")
    assert gm.character("Bob")["hp"] == 43
    gm("regroup")
    assert "38/38" in gm("status Bob").out


def test_a_group_that_lags_is_not_told_its_future(gm):
    gm("new S --rules 5e-2014\njoin Ann --hd 5d8 --con 14 --hp 38\njoin Bob --hd 5d8 --con 14 --hp 38")
    said = gm("split scouts Bob\ndowntime scouts 2d").out + gm("effect Ann aid").out + gm("damage Ann 5").out
    assert "43 - 5 = 38" in said and not any(word in said for word in ("save", "runs out", "Today"))
    assert "save against" in gm("awake others 25h").out
    assert "is up" not in gm("damage Ann 38").out + gm("stabilize Ann").out
