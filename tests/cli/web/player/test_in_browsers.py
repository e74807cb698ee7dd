"""An evening with no terminal, in Chromium and in Firefox."""

from cli.web.home.campaign_folder import CampaignFolders
from tests.served import served
from tests.tabs import PHONE, open_tab

__all__ = ["open_tab"]

MIRA, BRAN = "main [data-key=Mira]", "main [data-key=Bran]"
FITS = "document.documentElement.scrollWidth <= innerWidth"


def hit(player, amount, button="Hit"):
    player.fill(".deeds [name=amount]", str(amount))
    player.press(button, ".deeds")


def test_from_no_campaign_to_a_first_hit(gm, open_tab):
    with served() as site:
        tab = open_tab(site.gm.link)
        tab.press("New campaign")
        tab.fill("[name=name]", "Marsh: <part 1/2>?")
        tab.press("Fifth edition, 2014")
        tab.press("Next")
        tab.press("Add a character")
        for name, text in {"name": "Mira", "level": "5", "con": "14", "hp": "38"}.items():
            tab.fill(f"#panel input[name={name}]", text)
        tab.press("Cleric", "#panel")
        tab.press("Record", "#panel")
        tab.shows("38", MIRA)
        tab.press("Next")
        tab.press("In the wild")
        tab.shows("in the wild", ".clear")
        tab.press("To the table")
        tab.fill(f"{MIRA} [name=amount]", "12")
        tab.press("Hit", MIRA)
        tab.shows("26", f"{MIRA} .hp")
        tab.shows("Marsh: <part 1/2>?", "h1")
    (campaign,) = CampaignFolders().campaigns()
    assert campaign.name == "Marsh part 1 2" and campaign.status().characters["Mira"].hp == 26


def test_a_gm_and_two_players_at_once(gm, site, open_tab):
    gm("ability Bran Luck --uses 2 --per long")
    table, players = open_tab(site.gm.link), []
    table.press("Players", "#masthead")
    for who, name in ((MIRA, "Anna"), (BRAN, "Boris")):
        table.fill(f"{who} [name=player]", name)
        table.press("Make a link", who)
        table.shows("http", who)
        players.append(open_tab(table.value_of("document.querySelector('#shown a').href"), PHONE))
    anna, boris = players
    table.press("Back to the table")

    hit(anna, 7)
    hit(boris, 20)
    table.shows("31", f"{MIRA} .hp")
    table.shows("Boris", ".latest")
    boris.shows("20", ".last")
    boris.press("Undo", ".last")
    table.shows("49 / 49", f"{BRAN} .hp")
    boris.press("Luck", ".deeds")
    boris.shows("1/2", ".deeds")
    boris.press("An effect")
    boris.press("Aid", "#panel")
    boris.press("Record", "#panel")
    table.shows("54", f"{BRAN} .hp")

    # The GM enters Anna's hit as well, and she notices.
    table.fill(f"{MIRA} [name=amount]", "7")
    table.press("Hit", MIRA)
    anna.shows("24", f"{MIRA} .hp")
    anna.press("My sheet says")
    anna.fill("#panel [name=hp]", "31")
    anna.press("Tell the GM")
    table.shows("Anna disputes", ".asked")
    table.press("Correct it", ".dispute")
    table.press("Confirm")
    anna.shows("31", f"{MIRA} .hp")

    table.press("Players", "#masthead")
    table.press("Approve each first")
    table.shows("You approve each entry first")
    table.press("Revoke", BRAN)
    table.shows("Make a link", BRAN)
    table.press("Back to the table")
    hit(anna, 4, "Heal")
    anna.shows("Waits for the GM")
    assert gm.character("Mira")["hp"] == 31
    table.press("Approve", ".asked")
    anna.shows("35", f"{MIRA} .hp")
    hit(boris, 9)
    boris.shows("revoked", ".reply.refused")
    assert gm.character("Bran")["hp"] == 54 and anna.value_of(FITS)


def test_open_tabs_go_on_after_a_restart(gm, open_tab):
    gm("new T --rules zhmykh\njoin Mira --hd 5d8 --con 14 --hp 38")
    with served() as site:
        table, player = open_tab(site.gm.link), open_tab(site.gm.hand_out("Mira").link, PHONE)
    hit(player, 5)
    player.shows("No answer", "#unanswered")
    with served():
        table.shows("33", f"{MIRA} .hp")
        table.press("Undo", ".latest")
        player.shows("38 / 38", f"{MIRA} .hp")
