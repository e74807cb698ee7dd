"""The proxy's own listener. The tests play the proxy, so the public name is never looked up."""

import json
import re
import shutil
import socket
from contextlib import ExitStack, contextmanager
from io import BytesIO
from pathlib import Path

import pytest
import segno

from cli.web.access.listener import CONNECTIONS
from cli.web.access.visit_limits import MOST_WRONG_KEYS
from cli.web.home.campaign_folder import CampaignFolders
from projections.campaign import Campaign
from tests.postgres import free_port
from tests.processes import not_on_windows
from tests.served import Visitor, public_port_of, served

pytestmark = pytest.mark.slow

URL = "https://game.invalid/dnd"
FORMAT_2 = Path(__file__).parents[4] / "fixtures" / "format-2" / "everything.campaign"


@contextmanager
def in_public(*options, campaign=None):
    """Its `players` come through the proxy's listener."""
    with served(campaign, options=["--public-url", URL, "--public-port", "0", *options]) as site:
        yield site._replace(players=site.players._replace(public_port=public_port_of(site)))


def own_link(site, who):
    return site.players._replace(link=site.gm.hand_out(who).link)


def test_the_public_address_decides_the_links_the_host_and_the_origin(gm, party):
    with in_public() as site:
        mira, code = own_link(site, "Mira"), BytesIO()
        assert (mira.link, site.players.link) == (f"{URL}/{mira.key}/", f"{URL}/{site.players.key}/")
        segno.make_qr(mira.link).save(code, kind="svg", light="#fff", omitsize=True)
        assert site.gm.get(f"players/{mira.key}.svg").body == code.getvalue()

        elsewhere = {"X-Forwarded-Host": "other.invalid", "X-Forwarded-Prefix": "/other", "X-Forwarded-Proto": "http"}
        for page in (mira.get(), mira.get(f"/{mira.key}/"), mira.get("", elsewhere)):
            addresses = re.findall(r'(?:href|src|action)="(/[^"]*)"', page.text)
            assert addresses and all(each.startswith(f"/dnd/{mira.key}/") for each in addresses)
        assert mira.get("/dnd/health").status == mira.get("/health").status == 200

        origins = ["http://game.invalid", "https://game.invalid:8443", "https://other.invalid", "null"]
        hosts = [f"127.0.0.1:{mira.public_port}", "localhost", "other.invalid"]
        for headers in [{"Origin": each} for each in origins] + [{"Host": each} for each in hosts]:
            assert mira.post("own", headers, command="damage", amount=1).status == 403
        assert mira.post("own", {"Origin": "https://game.invalid"}, command="damage", amount=3).status == 200
    assert gm.character("Mira")["hp"] == 35


def test_a_chats_preview_learns_only_the_campaigns_name_and_a_phone_can_keep_the_link(gm, party):
    with in_public() as site:
        for link in (site.players, own_link(site, "Mira")):
            page = link.get()
            assert re.findall(r"<title>(.*?)</title>", page.text.partition("<body")[0]) == ["Marsh"]
            assert set(re.findall(r'property="og:\w+" content="(.*?)"', page.text)) == {"Marsh"}
            for answer in (page, link.get("static/page.js"), link.with_key("wrong").get()):
                headers = answer.headers
                assert re.match("no-store|private", headers["Cache-Control"]) and "noindex" in headers["X-Robots-Tag"]
                assert headers["Referrer-Policy"] == "strict-origin"
                assert re.match("default-src 'none'(?!.*unsafe)", headers["Content-Security-Policy"])

            manifest = json.loads(link.get(re.search(r'rel="manifest" href="(.*?)"', page.text)[1]).body)
            assert (manifest["name"], manifest["start_url"]) == ("Marsh", f"/dnd/{link.key}/")
            assert {link.get(icon["src"]).body[1:4] for icon in manifest["icons"]} == {b"PNG"}
    assert gm.json("status")["entries"] == 3


def test_a_dead_link_gets_a_page_and_a_browsers_own_requests_are_no_guesses(party):
    with in_public() as site:
        mira = own_link(site, "Mira")
        site.gm.post("players/revoke", key=mira.key)
        for n in range(MOST_WRONG_KEYS + 1):
            assert mira.get("version").status == mira.get(f"/apple-touch-icon-{n}.png").status == 403
        page = mira.get("?lang=ru", {"Accept": "text/html"}).text
        assert "<h1>Эта ссылка не работает</h1>" in page and "Marsh" not in page
        assert "opens only with a link" in mira.get("/dnd").text and site.players.get().status == 200


def test_the_gms_link_in_public_opens_no_path_and_cannot_change_who_gets_in(gm, party, tmp_path):
    Path("house.toml").write_text('extends = "e5e"')
    with in_public("--public-gm") as site:
        away = site.players.with_key(site.gm.key)
        assert away.link in site.process.stdout.readline() and away.post("line", line="m 5").status == 200
        assert 'name="folder"' in site.gm.get("panel/import").text
        assert 'name="folder"' not in away.get("panel/import").text
        refused = away.post("import", folder=str(tmp_path))
        assert refused.status == 400 and "only from the computer that runs the page" in refused.text
        assert {away.post("line", line=line).status for line in ("rules use house.toml", "export out.md")} == {400}
        for path in ("open", "close", "public", "private"):
            assert "cannot be changed from the internet" in away.post(f"players/{path}", url=URL).text

        start = away.led_by(away.get("campaigns"))
        assert start.post("new", name="Other", rules="house.toml").status == 400
        other = start.led_by(start.post("new", name="Other", rules="e5e"))
        assert other.link.startswith(URL) and other.get().status == 200
        renewed = away.led_by(away.post("players/renew"))
        assert (away.get().status, renewed.get().status) == (403, 200)


def test_the_address_is_set_on_the_page_and_holds_until_it_is_closed(party):
    port = free_port()
    with served() as site:
        mistake = site.gm.post("players/public", url="http://game.invalid", port=port)
        assert mistake.status == 400 and 'value="http://game.invalid"' in mistake.text
        site.gm.post("players/public", url="earlier.invalid", port=port, gm="yes")
        site.gm.post("players/public", url=" game.invalid/dnd/ ", port=port)
        mira = Visitor(site.gm.hand_out("Mira").link, port)
        assert mira.link.startswith(URL) and mira.get().status == 200
    with socket.create_server(("127.0.0.1", port)), served() as site:
        assert site.gm.get().status == 200 and site.players.link.startswith("http://127.0.0.1")
        assert any(f"Port {port} cannot be opened" in line for line in site.process.stdout)
    with served() as site:
        assert site.players.link.startswith(URL)
        assert (mira.get().status, mira.with_key(site.gm.key).get().status) == (200, 403)
        site.gm.post("players/private")
        with pytest.raises(ConnectionRefusedError):
            mira.get()
    with served() as site:
        assert site.players.link.startswith("http://127.0.0.1")


def test_clients_that_never_finish_a_request_keep_nobody_out(party):
    with in_public() as site, ExitStack() as held:
        for _ in range(CONNECTIONS + 20):
            held.enter_context(socket.create_connection(("127.0.0.1", site.players.public_port))).sendall(b"GET /")
        assert own_link(site, "Mira").post("own", command="damage", amount=3).status == 200


@not_on_windows("Windows has no SIGTERM.")
def test_sigterm_stops_it_cleanly_with_a_backup_and_links_outlive_an_upgrade(gm):
    shutil.copy(FORMAT_2, "Old.campaign")
    with in_public() as site:
        before = site.players
        assert site.gm.post("line", line="note This entry brings the new format.").status == 200
        site.process.terminate()
        assert site.process.wait() == 0
    (backup,) = CampaignFolders().backups.glob("Old*/*")
    assert Campaign(backup).head_hash() == Campaign("Old.campaign").head_hash()
    with in_public() as site:
        assert site.players.link == before.link and site.players.get().status == 200


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--public-url http://game.invalid", "must begin with https://"),
        ("--public-url https://game.invalid/?a=1", "is not a public address"),
        ("--public-url https://game.invalid --public-port 70000", "65,?535"),
        ("--public-gm", "--public-url"),
        ("--public-port 7421", "--public-url"),
    ],
)
def test_a_mistyped_option_is_explained(gm, party, options, advice):
    assert re.search(advice, gm(f"serve --no-browser --port 0 {options}", 2).err)
