"""The history as a story: the recap, the Markdown and HTML chronicles, and the vault."""

import csv
import json
import re
from pathlib import Path

import pytest
import yaml
from playwright.sync_api import expect

from projections import requests
from projections.campaign import Campaign
from tests.cli.formats.test_exports import text_of


@pytest.fixture
def played(gm):
    gm("""
        new Marsh --rules 5e-2014
        join Grog --class "barbarian 3" --con 14
        join Oda --class "cleric 3" --con 10
        session "The ford"
        scene "The troll bridge"
        effect Grog rage
        damage Grog 12 slashing --source troll
        damage Oda 18 --source troll
        heal Oda 4
        use Oda slot1
        note "The troll flees"
        rest short
        spend Oda 5
        session "The barrow"
        scene "Ambush by the traitor" --secret
        damage Oda 2 --source assassin --secret
        note doppelganger --secret
    """)
    return gm


def notes(folder="vault"):
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in Path(folder).rglob("*.md")}


def test_a_recap_tells_the_fights_who_fell_the_rests_and_how_they_stand(played):
    assert played("recap ford").out.splitlines() == [
        "Session 1: The ford (day 1 08:00-09:00)",
        "- [The troll bridge]",
        "- Fight: troll. Oda took 18 damage, Grog 6. Oda went down, and got back up."
        " In play: rage (Grog). Slots spent: Oda 1. HP regained: Oda 4.",
        "- “The troll flees”",
        "- Short rest. HP regained: Oda 5.",
        "",
        "The party at the end:",
        "- Grog: HP 26/32; Rage 2/3",
        "- Oda: HP 9/18; hit dice 2/3; slots 3/2 of 4/2; Channel Divinity 1/1",
    ]
    assert "Oda: HP 4/18" in played("recap troll bridge").out


@pytest.mark.parametrize("named", ["", "traitor", "session 2", "--after assassin"])
def test_a_recap_holds_no_secret_text(played, named):
    told = played.json(f"recap {named}")["text"]
    assert "HP: Oda 9 → 7." in told
    assert not re.search("damage|traitor|assassin|doppelganger", told)


def test_a_session_that_has_only_been_opened_is_passed_over(played):
    played("session")
    assert played("recap").out.startswith("Session 2")


@pytest.mark.parametrize("fights", [12, 40, 300])
def test_a_recap_fits_one_message_however_much_happened(played, fights):
    evening = [requests.Heal("party", 40), requests.Damage("party", 3, source="rats " * 20), requests.Wait("5m")]
    Campaign("Marsh.campaign").run([requests.Note("long " * 900), *evening * fights, requests.Damage("Oda", 20)])
    told = played("recap").out
    assert len(told) <= 2000
    assert "Oda went down." in told
    assert "Oda: HP 0/18; dying" in told


def test_markdown_leaves_the_set_up_and_the_arithmetic_to_an_option(played):
    played("export story.md\nexport detailed.md --detailed")
    story, detailed = Path("story.md").read_text("utf-8"), Path("detailed.md").read_text("utf-8")
    for text in (story, detailed):
        assert "## Session 1: The ford" in text
        assert "#### The troll bridge" in text
    assert "**Fight: assassin.** Oda took 2 damage. (secret)" in story
    for detail in ("Con 14", "halved by resistance", "rolled 5"):
        assert detail in detailed
        assert detail not in story


def test_html_has_the_arithmetic_a_click_away(played, open_page):
    played("export out.html")
    page = open_page(Path("out.html").absolute().as_uri())
    arithmetic = page.get_by_text("halved by resistance")
    expect(arithmetic).to_be_hidden()
    page.get_by_text("Fight: troll.").click()
    expect(arithmetic).to_be_visible()
    page.evaluate("location.hash = 'e13'")
    expect(page.locator("#e13")).to_be_visible()
    page.get_by_label("Show every entry").check()
    expect(page.locator(".entries > li:visible")).to_have_count(17)


def test_an_export_is_printed_with_nothing_else(played):
    printed = played.process("export", "-", "--format", "csv", "--during", "bridge")
    assert [row["kind"] for row in csv.DictReader(printed.stdout.splitlines())][:2] == ["scene", "effect"]
    assert "--players" in printed.stderr
    assert played.process("export", "-").stdout.startswith("# Marsh")
    assert not Path("-").exists()


def test_a_vault_has_linked_notes_with_front_matter(played):
    played("export vault/")
    written = notes()
    sessions, characters = (
        {"Sessions/Session 1.md", "Sessions/Session 2.md"},
        {"Characters/Grog.md", "Characters/Oda.md"},
    )
    assert written.keys() == {"Marsh.md", *sessions, *characters}
    assert {f"{link}.md" for text in written.values() for link in re.findall(r"\[\[([^|\]]+)", text)} == written.keys()
    assert '\nsession: 1\ntitle: "The ford"\n' in written["Sessions/Session 1.md"]
    assert "Oda went down" in written["Characters/Oda.md"]
    assert "up to date" in played("export vault/").out


def test_a_vault_is_renewed_around_what_the_gm_wrote(played):
    Path("vault/Characters").mkdir(parents=True)
    Path("vault/Characters/grog.md").write_text("My own Grog", "utf-8")
    played("export vault/")
    oda, session = Path("vault/Characters/Oda.md"), Path("vault/Sessions/Session 2.md")
    # As Obsidian writes front matter again: without the quotes.
    added = oda.read_text("utf-8").replace('name: "Oda"', "tags:\n  - cleric\nname: Oda") + "Owes me 5 gp"
    oda.unlink()
    oda = oda.with_name("Sister Oda.md")
    oda.write_text(added, "utf-8")
    session.write_text(edited := session.read_text("utf-8").replace("Fight", "A nasty fight") + "Mine", "utf-8")
    said = played("damage Oda 3\nexport vault/").out
    written = notes()
    assert written["Characters/grog.md"] == "My own Grog"
    assert "Characters/Oda.md" not in written
    assert all(part in oda.read_text("utf-8") for part in ("hp: 4\n", "tags:\n  - cleric\n", "Owes me 5 gp"))
    assert "[[Characters/Sister Oda|" in written["Marsh.md"]
    assert (written["Sessions/Session 2.md"], str(session) in said) == (edited, True)
    played("export vault/ --overwrite")
    assert "nasty" not in session.read_text("utf-8")
    assert session.read_text("utf-8").endswith("Mine")


def test_the_note_of_what_is_no_more_goes_unless_the_gm_wrote_in_it(played):
    played("export vault/")
    with Path("vault/Characters/Grog.md").open("a", encoding="utf-8") as file:
        file.write("Afraid of geese")
    played("undo barrow\nsheet Grog --name Gorg\nexport vault/")
    assert {"Characters/Grog.md", "Characters/Gorg.md"} <= notes().keys()
    assert "Sessions/Session 2.md" not in notes()


def test_the_players_vault_holds_no_secret_and_is_never_mixed_with_the_gms(played):
    played("export vault/\nexport theirs/ --players")
    assert "traitor" in str(notes())
    played("export vault/ --players\nexport theirs/\nexport part/ --session 1\nexport part/ --format csv", 2)
    assert not re.search("traitor|assassin|doppelganger", str(notes("theirs")))
    assert not Path("part").exists()


def test_users_text_stays_text_in_a_vault(gm):
    gm("new T --rules 5e-2014")
    texts = ["../../up", "CON", "con?", 'a: "b" #c', "[[link]]", "<!-- /restledger -->", "%%", "я" * 100, "x\n---\ny"]
    texts += ["no", "1e3", "🐉 \\u0041"]
    for text in texts:
        assert gm.attempt(["join", text, "--hd", "1d8", "--con", "10", "--hp", "9"]).status == 0
        assert gm.attempt(["session", text]).status == gm.attempt(["note", text]).status == 0
    gm("export vault/")
    written = notes()
    assert len({name.casefold() for name in written}) == 1 + 2 * len(texts)
    for name, text in written.items():
        assert re.fullmatch(r"(Sessions/|Characters/)?(?!con\.)[\w ()-]{1,60}\.md", name, re.IGNORECASE)
        assert "[[link]]" not in text
        assert text.count("<!--") == 2
        lines = text.split("\n---\n")[0].splitlines()[1:]
        meant = {label: json.loads(value) for label, _, value in (line.partition(": ") for line in lines)}
        assert yaml.safe_load("\n".join(lines)) == meant
    assert "up to date" in gm("export vault/").out


def test_places_effects_and_resources_are_in_the_totals_and_in_every_export(played):
    played(
        "place safe --name Phandalin\nwait 2h\nplace wild --name Lair --secret\nwait 1h\nplace safe --name Phandalin"
    )
    played("wait 1h\nplace wild Oda --name Lair --secret")
    totals = played.json("stats")
    assert [(stay["name"], stay["minutes"]) for stay in totals["places"]] == [("Phandalin", 180), ("Lair", 60)]
    assert (totals["effects"], totals["uses"]) == ({"rage": 1}, {"Rage": 1, "slot1": 1})
    assert "Lair" not in repr(Campaign("Marsh.campaign").seen(players=True).stats())
    for name in ("out.md", "out.html", "out.csv", "out.xlsx", "vault/"):
        played(f"export {name} --players")
        text = str(notes()) if name == "vault/" else text_of(name)
        assert all(word in text for word in ("Phandalin", "rage", "slot")), name
        assert "Lair" not in text
    assert "Phandalin" in played("recap").out


@pytest.mark.parametrize("in_camp", ["wait 3h", "wait 3h\ndamage Ann 1 -s bat"])
def test_a_nights_hit_dice_are_not_told_with_the_next_fight(gm, in_camp):
    gm("new S --rules e5e\njoin Ann --hd 5d8 --con 14 --hp 38\ndamage Ann 20 -s wolves\ncamp")
    gm(f"{in_camp}\nwake\nspend Ann 4\ndamage Ann 2 -s rat")
    assert "regained" not in next(line for line in gm("recap").out.splitlines() if "rat" in line)


def test_a_marchs_save_is_not_told_with_the_wait_after_it(gm):
    gm("new S --rules e5e\njoin Ann --hd 5d8 --con 14 --hp 38\nexert 9h --march\ncamp\nwait 1h\nsave Ann fail")
    assert "Wait" not in next(line for line in gm("recap").out.splitlines() if "Exhaustion" in line)


def test_a_recap_tells_a_level_of_exhaustion_once(gm):
    gm("new Once --rules e5e\njoin Lev --hd 5d6 --con 12 --hp 27\ndamage Lev 5\nafflict Lev exhaustion")
    assert gm("recap").text.partition("The party at the end")[0].lower().count("exhaustion") == 1
    gm("afflict Lev exhaustion 3")
    assert gm("recap").text.partition("The party at the end")[0].lower().count("exhaustion") == 1


def test_the_totals_count_every_kind_of_healing_and_no_rise_of_the_maximum(gm):
    gm("""
        new Heal --rules 5e-2014
        join Oda --class "cleric 6" --con 14 --hp 45
        join Lev --class "fighter 8" --con 12 --hp 62
        damage Lev 55
        cast Oda cure-wounds 14 --on Lev
        heal Lev 7 --source potion
        use Lev "Second Wind" --heals 9
        cast Oda aid --on Lev
    """)
    totals = gm.json("stats")
    assert totals["healing_by_source"] == {"cure-wounds": 14, "Second Wind": 9, "potion": 7}
    assert totals["characters"]["Lev"]["healed"] == 30 and "HP regained: Lev 30." in gm("recap").out
