"""History and its draft, through the page's routes."""

import re
import secrets
from datetime import date, datetime
from html import unescape

import pytest

from projections.campaign import Campaign
from tests.served import client_of, served


class Page:
    def __init__(self, players=False):
        self.client = client_of(Campaign("T.campaign"), players=players)

    def get(self, query=""):
        answer = self.client.get(query if query.startswith("/") else f"/history?{query}")
        assert answer.status_code == 200, answer.text
        return unescape(answer.text)

    def post(self, path, key=None, **fields):
        headers = {"X-Fragment": "1", "Idempotency-Key": key or secrets.token_hex(8)}
        return self.client.post(path, data=fields, headers=headers)

    def change(self, **fields):
        answer = self.post(re.search(r'id="draft" method="post" action="([^"]+)', self.get())[1], **fields)
        assert answer.status_code == 200, answer.text

    def action(self, name, page=None):
        return re.search(rf'formaction="(/history/{name}[^"]*)', page or self.get())[1]

    def press_in(self, panel, text):
        """Presses the first button that follows this text in a panel."""
        found = re.search(r'formaction="([^"]+)" name="commands" value="(\S+?\]\S*?)" class', panel.partition(text)[2])
        assert self.post(found[1], commands=found[2]).status_code == 200

    def row(self, name, query=""):
        html = re.search(rf'<tr id="{name}".*?</tr>', self.get(query), re.S)[0]
        return " ".join(re.sub(r"<[^>]+>", " ", re.sub(r"<s[ >][^<]*?([^<>]+)</s>", r"(\1)", html)).split())


@pytest.fixture
def page(story):
    return Page()


def hp(gm):
    return gm.character("Mira")["hp"], gm.character("Bran")["hp"]


def test_a_fight_is_one_line_until_it_is_opened(page):
    assert page.row("part-4").endswith("29 19") and 'id="e5"' not in page.get()
    assert page.row("e5", "open=4").endswith("38 19")
    assert page.row("part-7", "value=hd").endswith("5 3")


def test_a_draft_shows_old_beside_new_and_records_nothing_until_asked(gm, page):
    page.change(strike="7")
    assert page.row("e7").endswith("short rest, 1h #7 Struck out Restore 29 19")
    assert page.row("part-9").startswith("(09:00)08:00") and page.row("today").endswith("17 (14) 0")
    assert hp(gm) == (17, 14) and "Draft" in page.get("/")
    assert "Recorded" in page.post(page.action("record")).text
    assert hp(gm) == (17, 0) and "draft-bar" not in page.get()
    gm("undo")
    assert hp(gm) == (17, 14)


def test_a_row_that_would_stop_counting_is_flagged_and_blocks_nothing(gm, page):
    page.change(hit_box="yes", command="damage", who="Mira", amount="99", after=5)
    assert "With this draft: Mira: dead" in page.row("e11") and "This would leave Mira dead" in page.get()
    assert page.post(page.action("record")).status_code == 200 and gm.character("Mira")["life"] == "dead"


def test_record_is_refused_if_the_campaign_changed_and_the_draft_is_shown_again(gm, page):
    page.change(command="rest", who="party", kind="short", after=11)
    page.change(rest=12, dice_of=["Mira", "Bran"], dice=["4", ""])
    record = page.action("record")
    gm("damage Mira 1")
    assert page.post(record).status_code == 409 and hp(gm) == (16, 14)
    assert page.row("today").endswith("(16) 22 14")
    assert page.post(page.action("record")).status_code == 200 and hp(gm) == (22, 14)


def test_a_button_for_an_entry_of_the_draft_is_refused_once_its_number_is_anothers(gm, page):
    page.change(hit_box="yes", command="heal", who="Mira", amount="3", after=11)
    gm("damage Bran 1")
    assert page.post("/history/change?draft=11", strike="12").status_code == 409


def test_a_request_that_comes_twice_acts_once(gm, page):
    for _ in range(2):
        page.post("/history/change?draft=11", key="a", hit_box="yes", command="heal", who="Mira", amount="3", after=11)
    page.change(strike="10")
    for _ in range(2):
        page.post("/history/back", key="b")
    record = page.action("record")
    assert [page.post(record, key="c").status_code for _ in range(2)] == [200, 200] and hp(gm) == (20, 14)


@pytest.mark.parametrize(
    ("first", "second"),
    [({"strike": "5"}, {"restore": "5"}), ({"command": "meal", "who": "party", "after": 6}, {"strike": "12"})],
)
def test_taking_a_change_back_by_hand_leaves_no_trace(page, first, second):
    page.change(**first)
    page.change(**second)
    assert 'id="draft-bar"' not in page.get()


def test_discard_can_be_taken_back(page):
    page.change(move="7 11")
    moved = page.row("today")
    page.post("/history/discard")
    assert page.row("today").endswith(" 17 14")
    page.post(page.action("back"))
    assert page.row("today") == moved


def test_a_bad_change_is_refused_and_leaves_the_draft_as_it_was(page):
    page.change(strike="5")
    before = page.action("record")
    for fields in ({"move": "10 10"}, {"strike": "x"}, {"rest": 7, "dice_of": "Bran", "dice": "99"}, {"strike": "1"}):
        assert page.post("/history/change?draft=11", **fields).status_code in (400, 409)
    assert page.action("record") == before


def test_the_difference_counts_down_to_zero_as_the_cause_is_chosen(gm, page):
    gm("amend 11 damage Mira 21")
    assert page.row("difference", "hp:Mira=17&hp:Bran=14") == "Difference +9 ✓ 0"
    page.press_in(page.get("/panel/reconcile/?hp:Mira=17&hp:Bran=14&draft=12"), "it was 12, not 21")
    assert page.row("difference", "hp:Mira=17&hp:Bran=14") == "The sheets agree with the ledger. ✓ 0 ✓ 0"
    page.post(page.action("record"))
    assert hp(gm) == (17, 14) and gm.json("log --kind claim") == []


def test_a_cause_that_names_a_secret_entry_is_marked_as_one(gm, page):
    assert "Do not read" not in page.get("/panel/reconcile/?hp:Mira=38&draft=11")
    gm("heal Mira 99\ndamage Mira 21 --source curse --secret")
    panel = page.get("/panel/reconcile/?hp:Mira=26&draft=13")
    assert "(curse) [secret]" in panel and "Do not read those aloud" in panel


def test_only_the_typed_sheets_are_looked_into(gm, page):
    gm("claim Bran hp=3")
    assert "Bran, HP" not in page.get("/panel/reconcile/?hp:Mira=38&draft=12")


@pytest.mark.parametrize("cause", ["never entered", "If nobody remembers"])
def test_a_cause_at_the_very_end_names_no_entry_that_does_not_exist(gm, page, cause):
    panel = page.get("/panel/reconcile/?hp:Mira=38&draft=11")
    assert "#12" not in panel
    page.press_in(panel, cause)
    page.post(page.action("record"))
    assert gm.character("Mira")["hp"] == 38


def test_up_to_three_versions_stand_beside_the_record(gm, page):
    for name, entry in (("Mira's <b>", 11), ("", 10), ("", 6)):
        page.change(strike=entry)
        page.post("/history/keep", name=name)
    rows = re.findall(r'<tr class="version".*?</tr>', page.client.get("/history?hp:Mira=29").text, re.S)
    assert ["✓" in row for row in rows] == [True, False, False] and "&lt;b&gt;" in rows[0] and "Version 2" in rows[2]
    page.change(strike=5)
    assert page.post("/history/keep").status_code == 400
    page.post("/history/version", open="Mira's <b>")
    page.post(page.action("record"))
    assert hp(gm) == (29, 14) and 'class="version"' not in page.get()


def test_a_problem_sits_on_its_row_with_its_fix_and_the_count_leads_on(gm, page):
    gm("claim Mira hp=1\nsession Two\nclaim Bran hp=1")
    assert re.search(r'show=12">! 2 problems', page.get()) and re.search(r'show=14">! 2 problems', page.get("show=12"))
    assert "their sheet says HP 1" in page.row("e12", "show=12")
    page.press_in(page.get("show=12"), 'id="e12"')
    assert "! 1 problem" in page.get()


def test_the_gaps_of_a_log_are_no_errors_and_are_accepted_together(gm, page):
    gm("\n".join(f"observed Mira hp={number}" for number in range(20, 30)))
    assert "In 10 places" in page.get() and 'class="problem">Mira' not in page.get() and "! 10" not in page.get("/")
    page.change(gaps="all")
    page.post(page.action("record"))
    assert gm.json("audit")["problems"] == [] and hp(gm) == (29, 14)


@pytest.mark.parametrize(
    ("typed", "entries"),
    [
        ("goblins", [4]),
        ("last short rest", [7]),
        ("#10", [10]),
        ("day 1 08:30", [7]),
        ("mira damage", [11, 6]),
        ("урон Bran", [10, 5]),
        ("dragon", []),
    ],
)
def test_search_takes_the_words_of_the_commands(page, typed, entries):
    found = page.get(f"find={typed.replace('#', '%23')}").partition('class="found"')[2].partition("</section>")[0]
    assert list(map(int, re.findall(r"<li>.*?show=(\d+)", found))) == entries


def test_the_ledger_is_shown_as_it_stood_on_a_day_or_before_a_correction(gm, page):
    gm("amend 11 damage Mira 2\nheal Mira 1 --after 6")
    assert re.findall(r"history\?known=(\d+)", page.get("/panel/earlier")) == ["12", "11"]
    assert page.row("today", "known=11").endswith("17 14") and "Strike out" not in page.get("known=11")
    assert page.row("today", f"known={date.today():%d.%m.%Y}").endswith("28 14")
    assert "was begun on" in page.client.get("/history?known=2001-01-01").text


def test_the_draft_says_who_now_drops_and_whose_dice_are_wasted(page):
    page.change(strike="7")
    assert "Bran now drops to 0 HP at " in page.get()
    page.post("/history/discard")
    page.change(strike="5")
    assert "These hit dice now heal nothing" in page.get()


def test_a_recorded_correction_is_taken_back_whole(gm, page):
    gm("undo goblins\namend 11 damage Mira 1")
    page.press_in(page.get("/panel/corrections?draft=13"), "scene: Goblins")
    assert "Taken back" in page.get() and "Restored" in page.row("e5")
    page.post(page.action("record"))
    assert hp(gm) == (28, 14)


def test_a_hit_goes_to_another_and_a_wait_becomes_a_rest_at_one_press(gm, page):
    gm("wait 1h")
    page.press_in(page.get("/panel/entry/11?draft=12"), "It really happened to")
    page.press_in(page.get("/panel/entry/12?draft=12"), "It was really a rest")
    page.post(page.action("record"))
    assert "corrected" in page.row("e11", "open=11") and "corrected" not in page.row("e10", "open=11")
    assert hp(gm) == (29, 2) and [row["entry"] for row in gm.json("log --kind rest")] == [7, 12]


def test_a_number_is_explained_at_its_row_with_the_draft(page):
    page.change(strike="5")
    row = re.search(r'<tr id="part-9".*?</tr>', page.get(), re.S)[0]
    assert "HP 24 " in page.get(re.findall(r'href="(/panel/why[^"]+)', row)[1])


def test_the_players_read_it_and_see_neither_draft_nor_secret(gm, story):
    gm("damage Mira 3 --source traitor --secret")
    with served("T.campaign") as site:
        assert site.gm.post("history/change?draft=12", strike="5").status == 200
        for link in (site.players, site.gm.hand_out("Bran")):
            text = link.get("history?open=4,12&draft=12").text + link.get("panel/party?draft=12").text
            assert not re.search("traitor|Struck|<form[^>]*post|Draft", text) and "damage 30" in text
            assert link.post("history/change?draft=12", strike="6").status == 403


@pytest.mark.slow
def test_a_draft_outlives_a_restart(gm, story):
    with served("T.campaign") as site:
        site.gm.post("history/change?draft=11", strike="5")
    with served("T.campaign") as site:
        assert "Struck out — Bran: damage 30" in site.gm.get("history").text


def test_a_redraw_shows_nothing_of_an_earlier_campaign_or_view(gm, page):
    gm("undo 6")
    page.change(restore="6")
    assert page.row("e6").endswith("(38) 29 19")
    gm("damage Mira 2 --after 5")
    assert page.row("e6").endswith("27 19") and page.row("today").endswith("(24) 15 14")
    assert page.row("today", "value=hd").endswith("5 3")


def test_dice_that_are_added_again_are_rolled_again(page):
    rolls = set()
    for _ in range(12):
        page.change(hit_box="yes", command="heal", who="Bran", amount="1d20", after=10)
        rolls.add(page.row("today"))
        page.post("/history/discard")
    assert len(rolls) > 1


def test_what_users_typed_stays_text_in_every_kind_of_line(gm, page):
    typed = "<img src=x>'&lt;"
    gm(f"""session "{typed}"
        join "{typed}" --hd 1d8 --con 10 --hp 5
        scene "{typed}"
        damage "{typed}" 9 --source "{typed}" --note "{typed}"
        claim "{typed}" hp=3
        note "{typed}\u202e" """)
    page.change(command="rest", who="party", kind="short", after=13)
    for query in ("", "open=14", "open=14&moving=15", "open=14&undone=1", "who=<img src=x>'%26lt;&find=<img"):
        html = page.client.get(f"/history?{query}").text
        assert "<img src=x" not in html and "\u202e" not in html and "\0" not in html
        assert unescape(html).count(typed) > 3


def test_a_correction_is_dated_by_the_gms_own_clock(gm, page):
    gm("undo 7 --yes")
    recorded = datetime.fromisoformat(Campaign("T.campaign").seen().show(12).recorded.entry.recorded)
    assert f"Recorded {recorded.astimezone():%Y-%m-%d %H:%M:%S}<" in page.get("/panel/corrections")


def test_the_dice_of_a_struck_rest_stay_with_it_in_its_session(gm, page):
    gm("rest short\nspend Bran 1\nsession Two\ndamage Mira 9")
    page.change(strike="12")
    html = page.get()
    assert html.index('id="e12"') < html.index('id="e13"') < html.index('id="session-14"')
    assert page.row("e13").endswith("Struck out 17 (18) 14")
    page.post(page.action("record"))
    assert 'id="e13"' not in page.get("undone=1") and 'id="e13"' in page.get("show=13")


def test_a_moved_line_marks_only_what_differs_at_its_new_place(page):
    page.change(move="6 10")
    assert page.row("e6").endswith("29 14") and "(" not in page.row("e6").partition("Moved")[2]
    assert "Mira: damage 9 (goblins) (day 1 09:00)" in page.get()


def test_a_sessions_start_is_moved_from_its_line_and_a_secret_one_says_so(gm, page):
    gm("session Two --secret")
    assert "secret" in page.row("session-12") and "moving=12" in page.get()
    page.change(move="12 8")
    html = page.get()
    assert "Moved" in page.row("session-12") and html.index('id="session-12"') < html.index('id="part-9"')


def test_a_damage_type_is_changed_in_russian_and_stored_in_english(gm, page):
    gm("damage Mira 4 fire")
    typed = re.search(r'name="type"[^>]*value="([^"]+)', page.get("/panel/amend/12?draft=12&lang=ru"))[1]
    page.change(command="damage", amend=12, who="Mira", amount=5, type=typed)
    page.post(page.action("record"))
    assert typed == "огонь" and gm.json("show 12")["event"]["type"] == "fire"
