"""A campaign that was copied, and played on in both places."""

import json
import shutil
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from cli.formats.importing import NeedsConsent, brought_in, import_into
from ledger import events, limits
from projections.campaign import Campaign
from projections.imports.merge.id_mapping import NUMBER_FIELDS

OPENING = """new Test --rules 5e-2014
join Oda --hd 5d8 --con 14 --hp 38
join Bran --hd 5d10 --con 16 --hp 49
damage party 20
rest short
damage Oda 5"""


@pytest.fixture
def fork(gm):
    """Plays on from entry 7 here, and in the copy `laptop`."""

    def fork(here, there):
        gm(OPENING + "\nbackup laptop")
        gm(here.replace(";", "\n") or "status")
        gm("\n".join(f"-c laptop {line}" for line in there.split(";")))

    return fork


def party(gm, copy="Test.campaign"):
    assert gm.json(f"-c {copy} verify")["disagreements"] == []
    status = gm.json(f"-c {copy} status")
    return status["now"], status["characters"], status["problems"]


def hp(gm):
    return [each["hp"] for each in party(gm)[1].values()]


def entries(gm, copy="Test.campaign"):
    return gm.json(f"-c {copy} status")["entries"]


@pytest.mark.parametrize("file", ["laptop", "laptop.jsonl"])
def test_what_only_the_copy_has_is_appended_once_with_its_references_and_authors(gm, fork, file):
    fork(
        "damage Bran 3; note here",
        "rest short --by Anna; spend Oda 4; heal Oda 9; amend 9 heal Oda 2; undo 9; redo; camp long Bran; wake;"
        "heal Oda 1 --before 7; move 15 --before 6",
    )
    gm("-c laptop export laptop.jsonl")
    before, theirs = party(gm), gm.json("-c laptop show 7")
    assert "10 entries are only in" in gm(f"import {file} --dry-run").out
    assert party(gm) == before
    assert "#9 day 1 09:00-10:00  Oda, Bran: short rest, 1h (Anna)" in gm(f"import {file}").out
    assert hp(gm) == [22, 49]
    assert [gm.json("show 9")[key] for key in ("by", "recorded")] == ["Anna", theirs["recorded"]]
    assert [gm.json(f"show {n}")["event"][key] for n, key in [(10, "rest"), (14, "undo"), (16, "camp")]] == [9, 13, 15]
    assert "nothing that is not here" in gm(f"import {file}").out
    assert entries(gm) == 18
    gm("-c laptop import Test.campaign\nimport laptop")
    assert (party(gm, "laptop"), entries(gm, "laptop"), entries(gm)) == (party(gm), 18, 18)


def test_a_third_copy_passes_entries_on_and_nothing_comes_twice(gm, fork):
    fork("backup third; damage Bran 3", "damage Oda 1")
    gm("-c third heal Bran 10\n-c third import laptop\nimport third\nimport laptop\n-c laptop import Test.campaign")
    gm("-c laptop import third\n-c third import laptop")
    assert [entries(gm, copy) for copy in ("Test.campaign", "laptop", "third")] == [9, 9, 9]
    assert party(gm) == party(gm, "laptop") == party(gm, "third")


@pytest.mark.parametrize("there", ["damage Oda 1; rest long", "undo 6; undo 5", "undo 6"])
def test_one_undo_takes_a_merge_back_and_it_can_be_made_again(gm, fork, there):
    fork("damage Bran 3", there)
    before = party(gm)
    gm("import laptop")
    merged = party(gm)
    gm("undo")
    assert party(gm) == before != merged
    gm("-c laptop import Test.campaign")
    assert party(gm, "laptop") == merged
    gm("import laptop")
    assert party(gm) == merged


@pytest.mark.parametrize(
    ("here", "there", "ours", "theirs"),
    [
        ("amend 6 damage Oda 1", "amend 6 damage Oda 2", [17, 29], [16, 29]),
        ("undo 6 4", "amend 6 damage Oda 2", [38, 49], [36, 49]),
        ("amend 6 damage Oda 1", "undo 6", [17, 29], [18, 29]),
        ("undo 4 --only Bran", "amend 4 damage party 10", [13, 49], [23, 39]),
        (
            "join Zed --hd 1d8 --con 10 --hp 8",
            "join zed --hd 1d8 --con 10 --hp 9; damage zed 1",
            [13, 29, 7],
            [13, 29, 8],
        ),
        ("rest short; spend Oda 1", "camp long; wake", [16, 29], [38, 49]),
        ("rest long", "rest short Oda; spend Oda 1", [38, 49], [16, 49]),
    ],
)
def test_a_conflict_is_shown_and_chosen_once(gm, fork, here, there, ours, theirs):
    fork(here, there)
    before = entries(gm)
    shown = gm("import laptop", 1)
    assert "Conflict 1" in shown.out and "restledger import laptop --keep theirs" in shown.out
    assert entries(gm) == before
    gm("import laptop --keep ours")
    assert hp(gm) == ours
    gm("undo\nimport laptop --keep 1=theirs")
    assert hp(gm) == theirs
    gm("-c laptop import Test.campaign\nimport laptop")
    assert [each["hp"] for each in party(gm, "laptop")[1].values()] == hp(gm) == theirs


@pytest.mark.parametrize(
    ("here", "there"),
    [("amend 6 damage Oda 1", "amend 6 damage Oda 2"), ("rest long", "sleep 3h"), ("undo 6", "amend 6 damage Oda 2")],
)
def test_copies_that_have_each_kept_their_own_word_are_asked_again(gm, fork, here, there):
    fork(here, there)
    gm("backup desk\nimport laptop --keep ours\n-c laptop import desk --keep ours")
    ours = party(gm)
    assert "chosen differently" in gm("import laptop", 1).out
    gm("import laptop --keep ours\n-c laptop import Test.campaign")
    assert party(gm) == party(gm, "laptop") == ours


def test_each_conflict_may_go_its_own_way(gm, fork):
    fork(
        "amend 4 damage party 1; amend 6 damage Oda 1; sleep 2h",
        "amend 4 damage party 2; amend 6 damage Oda 9; sleep 1h",
    )
    for keep in ("mine", "4=ours", "1=both"):
        gm(f"import laptop --keep {keep}", 2)
    gm("import laptop --keep 1=ours", 1)
    conflicts = gm.json("import laptop --keep 2=theirs,ours,3=both")["merged"]["conflicts"]
    assert ([each["kept"] for each in conflicts], hp(gm)) == (["ours", "theirs", "both"], [28, 48])


@pytest.mark.parametrize(
    ("here", "there"),
    [
        ("amend 6 damage Oda 1 --by Anna", "amend 6 damage Oda 1"),
        ("undo 6 --by Anna", "undo 6"),
        ("amend 6 damage Oda 1", "move 6 --before 4"),
        ("rest short Oda", "rest long Bran"),
        ("wait 2h", "rest short"),
        ("undo 5", "spend Oda 4 --rest 5"),
        ("amend 5 rest short --for 2h", "spend Oda 4 --rest 5"),
    ],
)
def test_what_can_both_stand_is_no_conflict(gm, fork, here, there):
    fork(here, there)
    gm("backup desk\nimport laptop\n-c laptop import desk")
    assert party(gm) == party(gm, "laptop")


def test_a_log_that_both_copies_imported_is_not_doubled(gm, fork):
    Path("log.csv").write_text("When,Who,What,Amount\nday 1 12:00,Bran,damage,4\n", encoding="utf-8")
    fork("note here; import log.csv", "import log.csv; heal Bran 1")
    gm("import laptop")
    assert hp(gm) == [13, 26]


def test_a_death_needs_consent_as_on_the_page(gm, fork):
    fork("damage Oda 13", "damage Oda 40 --at 'day 1 10:00'")
    campaign, brought = Campaign("Test.campaign"), brought_in(Path("laptop").read_bytes(), Path("up.campaign"))
    with pytest.raises(NeedsConsent, match="Oda dead") as refusal:
        import_into(campaign, brought)
    assert import_into(campaign, brought, previewed=refusal.value.preview).recorded
    assert gm.character("Oda")["life"] == "dead"


def test_a_copy_in_the_same_folder_is_not_taken_for_the_campaign(gm, fork):
    fork("", "damage Oda 1")
    Path("laptop").rename("laptop.campaign")
    gm("import laptop.campaign")
    assert entries(gm) == 7


@pytest.mark.parametrize("mode", [0o644, 0o444])
def test_a_copy_of_format_1_is_only_read(gm, pytestconfig, mode):
    (frozen,) = (pytestconfig.rootpath / "fixtures/format-1").glob("*.campaign")
    Path("old").mkdir()
    copy = Path(shutil.copy(frozen, "old"))
    gm(f"-c here import old/{copy.name}\n-c here export start.jsonl --known-at 5")
    gm("-c early import start.jsonl\n-c early note meanwhile")
    copy.chmod(mode)
    gm(f"-c early import old/{copy.name} --yes")
    assert party(gm, "early") == party(gm, "here")
    assert (list(Path("old").iterdir()), copy.read_bytes()) == ([copy], frozen.read_bytes())


@pytest.mark.parametrize("file", ["other", "other.jsonl"])
def test_another_campaign_is_refused_by_name(gm, file):
    gm(f"{OPENING}\n-c other new Marsh --rules e5e\n-c other export other.jsonl")
    before = Path("Test.campaign").read_bytes()
    assert '"Marsh"' in gm(f"import {file} --yes", 2).err
    assert Path("Test.campaign").read_bytes() == before


def test_a_file_that_is_no_sound_campaign_is_named(gm, fork):
    fork("", "note there")
    Path("cut").write_bytes(Path("laptop").read_bytes()[:5000])
    Path("text.campaign").write_text("hello")
    for file in ("cut", "text.campaign"):
        assert gm(f"import {file}", 3).err.startswith(file)


def test_secrets_stay_secret(gm, fork):
    fork("note here", "note 'a vampire' --secret; damage Oda 1 --source vampire; amend 8 damage Oda 1 --secret")
    gm("import laptop\nexport seen.jsonl --players\nexport all.jsonl")
    seen, whole = (Path(name).read_text(encoding="utf-8") for name in ("seen.jsonl", "all.jsonl"))
    assert "vampire" in whole and "vampire" not in seen and "copy_of" not in seen
    gm("-c laptop import seen.jsonl", 2)


def test_orders_stay_short_over_many_merges(gm, fork):
    fork("note here", "note there")
    for _ in range(8):
        gm("-c laptop note more\nimport laptop")
    assert len(json.dumps(gm.json(f"show {entries(gm)}")["event"]["order"])) < 40


def test_every_field_that_names_an_entry_is_renumbered():
    for kind in events.EVENT_TYPES.values():
        for name, schema in TypeAdapter(kind).json_schema()["properties"].items():
            assert name in (*NUMBER_FIELDS, "fixed", "wakes") or str(limits.ENTRIES) not in json.dumps(schema), (
                kind,
                name,
            )


SECRET_HIT = "damage Bran 2 -s GARNET"


@pytest.mark.parametrize("keep", ["ours", "theirs"])
@pytest.mark.parametrize(
    ("here", "there"),
    [
        ("amend 6 damage Oda 5 -s GARNET --secret", "amend 6 damage Oda 6 -s GARNET"),
        ("amend 6 damage Oda 6 -s GARNET", "amend 6 damage Oda 5 -s GARNET --secret"),
        (f"{SECRET_HIT} --secret", SECRET_HIT),
        (SECRET_HIT, f"{SECRET_HIT} --secret"),
        ("rest long --note GARNET --secret", "rest long --note GARNET"),
    ],
)
def test_what_either_copy_keeps_secret_stays_so_whichever_side_is_kept(gm, fork, here, there, keep):
    fork(here, there)
    assert "[secret]" in gm("import laptop", 1).out
    gm(f"import laptop --keep {keep}\n-c laptop import Test.campaign")
    for copy in ("Test.campaign", "laptop"):
        gm(f"-c {copy} export {copy}.md --players --all")
        assert "GARNET" not in Path(f"{copy}.md").read_text("utf-8")
    assert party(gm) == party(gm, "laptop")


def test_the_hit_dice_that_would_go_with_a_rest_are_shown(gm, fork):
    fork("rest short", "rest short --by Anna; spend Oda 4")
    assert "spends 1 hit die: rolled 4 on a d8" in gm("import laptop", 1).out.partition("Theirs, taken back:")[2]


def test_a_newcomer_in_one_copy_takes_the_rest_that_is_kept_and_only_that(gm, fork):
    fork("rest short", "join Zed --hd 1d8 --con 10 --hp 8; rest short")
    gm("import laptop --keep ours")
    assert party(gm)[2] == 0


@pytest.mark.parametrize("there", ["damage Oda 3", "damage Oda 3 piercing -s rat"])
def test_one_hit_in_other_words_is_not_counted_twice_unasked(gm, fork, there):
    fork("damage Oda 3 -s rats", there)
    assert "Keep both if they happened twice" in gm("import laptop", 1).out


def test_a_merge_says_what_the_other_copy_has_revealed(gm):
    gm(f"{OPENING}\ndamage Oda 3 -s VIPER --secret\nbackup laptop\n-c laptop amend 7 damage Oda 3 --reveal\nnote here")
    assert "The players now see #7." in gm("import laptop").out
