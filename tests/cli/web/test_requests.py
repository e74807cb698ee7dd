"""The page's guards and routes, over plain HTTP."""

import html
import re
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest

from cli.web.access.sockets import FORM_BYTES
from cli.web.forms.request_form import requests_with_forms
from tests.served import served

FROZEN = Path(__file__).parents[3] / "fixtures" / "format-1" / "everything.campaign"


def crawled(visitor):
    """Every page that a link leads to, but for the endless ones that fold, unfold and add to History."""
    base, waiting, pages = urlsplit(visitor.link).path, [""], {}
    while waiting:
        if (path := waiting.pop()) not in pages:
            pages[path] = visitor.get(path)
            links = re.findall(f'href="{base}([^"]*)"', pages[path].body.decode(errors="replace"))
            near = (link for link in map(html.unescape, links) if not re.search("lang=|theme=", link))
            is_end = path.startswith(("history?", "panel/add")) or re.search("[?&](at|known)=", path)
            waiting += () if is_end else near
    return pages


@pytest.mark.slow
def test_every_link_leads_to_a_page_and_no_players_page_holds_a_secret(gm):
    Path("T.campaign").write_bytes(FROZEN.read_bytes())
    with served("T.campaign") as site:
        own, players = crawled(site.gm), crawled(site.players)
        forms = {name: site.gm.get(f"panel/form/{quote(name)}") for name in requests_with_forms()}
    assert {path: page.status for path, page in (own | players | forms).items() if page.status != 200} == {
        "campaigns": 303
    }
    assert any(b"doppelganger" in page.body for page in own.values()) and len(players) > 50
    assert [path for path, page in players.items() if b"doppelganger" in page.body] == []
    assert not any(urlsplit(site.gm.link).path.encode() in page.body for page in players.values())


def test_it_listens_on_loopback_and_shows_nothing_without_a_key(site):
    assert urlsplit(site.gm.link).hostname == "127.0.0.1" and site.gm.link != site.players.link
    for path in ("/", "/history", "/static/page.js", f"/{'0' * 32}/"):
        answer = site.gm.get(path)
        assert answer.status == 403 and "Mira" not in answer.text
    assert "default-src 'none'" in site.gm.get().headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.invalid"},
        {"Origin": "http://other.invalid"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_site_cannot_record(gm, site, headers):
    assert site.gm.post("line", headers, line="m 5").status == 403
    assert gm.json("status")["entries"] == 3


def test_the_players_key_opens_no_route_of_the_gms(gm, site):
    for path in ("line", "form", "record", "hit", "press", "confirm", "import"):
        assert site.players.post(path, line="m 5").status == 403
    for path in ("export/jsonl", "players", "campaigns", "panel/amend/2", "panel/reconcile/2"):
        assert site.players.get(path).status == 404


def test_the_line_touches_no_file(gm, site):
    Path("house.toml").write_text('extends = "e5e"')
    lines = ["export out.md", "import house.toml", "run house.toml", "backup copy", "new U --rules e5e", "demo", "play"]
    lines += ["rules use house.toml", "compare house.toml", "amend 2 rules use house.toml", "-c U.campaign status"]
    assert {site.gm.post("line", line=line).status for line in lines} == {400}
    assert sorted(path.name for path in Path().iterdir()) == ["T.campaign", "house.toml"]
    assert site.gm.post("line", line="compare e5e").status == site.gm.post("line", line="rules use e5e").status == 200


def test_one_form_sent_eight_times_at_once_records_once(gm, site):
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: site.gm.post("line", once="same", line="m 5"), range(8)))
    assert {answer.status for answer in answers} == {200} and gm.character("Mira")["hp"] == 33


def test_too_large_a_request_is_refused(gm, site):
    assert site.gm.post("line", line="note " + "x" * FORM_BYTES).status == 413
    link = urlsplit(site.gm.link)
    connection = HTTPConnection(link.hostname, link.port)
    connection.request("POST", link.path + "import", headers={"Content-Length": str(10**9)})
    assert connection.getresponse().status == 413
    connection.close()


def test_a_mistyped_address_is_explained(site):
    paths = ["history?open=x", "history?known=99", "history?known=soon", "panel/party?at=noon", "panel/charts?zoom=z"]
    paths += ["panel/entry/99", "panel/why?who=Zed", "panel/why?who=Mira&value=x", "panel/form/new", "export/exe"]
    assert {site.gm.get(path).status for path in paths} == {400}


def test_a_port_in_use_is_explained(gm, site):
    assert "--port" in gm(f"serve --no-browser --port {urlsplit(site.gm.link).port}", 2).err


def test_a_chart_follows_its_numbers_name_and_language_and_keeps_to_its_link(gm, site):
    gm("damage Mira 5\nrest short")
    assert "Lowest HP: 33" in site.gm.get("panel/charts").text
    gm("damage Mira 5")
    assert "Lowest HP: 28" in site.gm.get("panel/charts").text
    gm("sheet Bran --name Traitor --secret")
    assert "Traitor. Lowest" in site.gm.get("panel/charts").text
    shared = site.players.get("panel/charts").text
    assert "Traitor" not in shared and site.gm.key not in shared
    assert "Lowest HP" not in site.gm.get("panel/charts?lang=ru").text
