"""The start page, over plain HTTP."""

import re
from html import unescape
from pathlib import Path

import pytest
from playwright.sync_api import expect

from cli.web.home.campaign_folder import CampaignFolders, safe_name
from projections.campaign import Campaign
from tests.browser import PATIENCE_MS, press
from tests.served import served

pytestmark = pytest.mark.slow

FROZEN = Path(__file__).parents[4] / "fixtures" / "format-1" / "everything.campaign"


@pytest.fixture
def start(gm):
    with served() as site:
        assert site.players is None
        yield site.gm


def titles():
    return {each.path.name: each.seen().info().campaign for each in CampaignFolders().campaigns()}


def test_any_title_gets_a_file_of_its_own_in_the_data_folder(start, home):
    wanted = {
        "Marsh.campaign": "Marsh",
        "marsh 2.campaign": "marsh",
        "up and b away b.campaign": '../up\\and: "<b>away</b>"?',
        "NUL campaign.campaign": "NUL",
        "campaign.campaign": "🐉",
        "demo campaign.campaign": "demo",
        "postgresql x y.campaign": "postgresql://x/y",
        "Ж" * 50 + ".campaign": "Ж" * 100,
    }
    for title in wanted.values():
        table = start.led_by(start.post("new", name=title, rules="e5e"))
        assert title in unescape(table.get("first-run").text)
    assert titles() == wanted and list(Path().iterdir()) == []
    assert all(each.path.is_relative_to(home / "data") for each in CampaignFolders().campaigns())
    assert "<b>away" not in start.get().text


@pytest.mark.parametrize("title", ["con", "COM1", "lpt².txt", "a.", " . ", "-x", "\0", "𠀀" * 100])
def test_a_name_is_safe_on_every_system(title):
    name = safe_name(title)
    assert re.fullmatch(r"\w[\w ]*", name) and len(name.encode()) < 230
    assert name.lower() not in ("con", "com1", "lpt²")


def test_a_double_click_makes_one_campaign_with_the_chosen_options(start):
    fields = {"once": "same", "name": "T", "rules": "e5e", "options.e5e": "quick-short", "calendar": "harptos"}
    assert (
        len({start.post("new", **fields, **{"options.zhmykh": "min-one-die"}).headers["Location"] for _ in "12"}) == 1
    )
    (campaign,) = CampaignFolders().campaigns()
    info = campaign.seen().info()
    assert list(info.rules.options_in_use) == ["quick-short"] and info.calendar


@pytest.mark.parametrize("wrong", [{"name": " "}, {"rules": "house.toml"}, {"calendar": "house.toml"}, {"start": "x"}])
def test_a_mistake_makes_nothing_and_opens_no_file(start, wrong):
    Path("house.toml").write_text('extends = "e5e"')
    answer = start.post("new", **{"name": "T", "rules": "e5e"} | wrong)
    assert answer.status == 400 and 'role="alert"' in answer.text and titles() == {}


def test_a_campaign_file_and_an_export_come_in_whole(gm, start):
    Path("old").write_bytes(FROZEN.read_bytes())
    gm("-c old export out.jsonl")
    for name, content in {"x.campaign": FROZEN.read_bytes(), "x.jsonl": Path("out.jsonl").read_bytes()}.items():
        assert start.led_by(start.upload("import", {name: content})).get().status == 200
    assert [each.head_hash() for each in CampaignFolders().campaigns()] == [Campaign("old").head_hash()] * 2


def test_a_broken_file_is_named_and_leaves_nothing(start):
    for content in (b"no campaign", FROZEN.read_bytes()[:5000]):
        answer = start.upload("import", {"mine.campaign": content})
        assert answer.status >= 400 and "mine.campaign" in answer.text and titles() == {}


def test_a_log_waits_for_its_characters_in_a_new_campaign(start):
    asked = start.upload("import", {"log.csv": b"when,who,what,amount\nday 1 09:00,Mira,damage,3\n"})
    kept = asked.headers["Location"].partition("kept=")[2]
    made = start.post("new", name="T", rules="zhmykh", kept=kept)
    table = start.led_by(made)
    assert "log.csv" in start.get(made.headers["Location"]).text
    table.post("line", line="join Mira --hd 5d8 --con 14 --hp 38")
    assert table.post("import", kept=kept).status == 200
    assert CampaignFolders().campaigns()[0].status().characters["Mira"].hp == 35


def test_whatever_is_imported_is_reported_on_the_first_page(gm, start, open_page):
    gm("demo\nexport out.jsonl")
    Path("log.csv").write_text("when,who,what,amount,note\nday 1 09:00,,note,,rain\n")
    for name, report in {"log.csv": "log.csv: 1 new row", "out.jsonl": "entries imported into"}.items():
        page = open_page(start.link)
        page.locator("#files").set_input_files(name)
        press(page, "Import")
        if name == "log.csv":
            page.locator("input[name=name]").fill("T")
            page.locator("input[name=rules]").first.check()
            page.locator("input[name=name]").press("Enter")
        expect(page.locator("#reply")).to_contain_text(report, timeout=PATIENCE_MS)


def test_several_are_listed_and_each_tab_keeps_to_its_own(gm):
    gm("new A --rules e5e\nnew B --rules e5e")
    Path("broken.campaign").write_text("x")
    with served() as site:
        page = site.gm.get().text
        tables = [site.gm.led_by(site.gm.get(unescape(each))) for each in re.findall(r'href="([^"]*open\?[^"]*)', page)]
        demo = site.gm.led_by(site.gm.post("demo"))
        assert len(tables) == 2 and "broken" in page and "The Sunken Crypt" in demo.get().text
        assert site.gm.get(f"open?place={FROZEN.as_uri()}").status == 400
        assert demo.led_by(demo.get("campaigns")) == site.gm
    with served():
        assert [table.post("line", line="note hello").status for table in tables] == [200, 200]
    assert [Campaign(f"{name}.campaign").seen().entries() for name in "AB"] == [2, 2]
