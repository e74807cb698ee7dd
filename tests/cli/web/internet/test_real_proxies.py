"""The page behind a real Caddy and a real nginx."""

import re
import subprocess
from contextlib import contextmanager
from html import unescape
from urllib.parse import urlsplit

import pytest

from cli.web.access.visit_limits import MOST_WRONG_KEYS
from tests.proxies import Caddy, Nginx, make_certificate
from tests.served import public_port_of, served
from tests.tabs import ChromiumTab

pytestmark = pytest.mark.usefixtures("party")

MIRA = "main [data-key=Mira] .hp"
LOCAL_HEADERS = ("X-Forwarded-For", "X_Forwarded_For", "X-Real-IP", "CF-Connecting-IP", "Remote-Addr")


@contextmanager
def behind(proxy, **settings):
    with served(options=["--public-url", proxy.url, "--public-port", "0"], **settings) as site:
        proxy.lead_to(port := public_port_of(site))
        yield site, port


def checked(site):
    return unescape(site.gm.post("players/check").text)


def hit(player, amount):
    player.fill(".deeds [name=amount]", str(amount))
    player.press("Hit", ".deeds")


@pytest.mark.parametrize(
    ("kind", "path", "strips"), [(Caddy, "", False), (Caddy, "/dnd", True), (Nginx, "", False), (Nginx, "/dnd", False)]
)
def test_a_connection_drops_and_returns_and_no_hit_is_lost_or_doubled(gm, new_proxy, open_page, kind, path, strips):
    proxy = new_proxy(kind, path, strips=strips)

    def drop_before_the_answer(route):
        assert route.fetch().ok
        proxy.stop()
        route.abort()

    with behind(proxy) as (site, _port):
        page = open_page(site.gm.hand_out("Mira").link + "?theme=dark", ignore_https_errors=True)
        table, player = ChromiumTab(open_page(site.gm.link)), ChromiumTab(page)
        hit(player, 7)
        table.shows("31", MIRA)
        player.shows("31", MIRA)

        page.route("**/own", drop_before_the_answer, times=1)
        hit(player, 5)
        player.shows("No answer", "#unanswered")
        hit(player, 3)
        table.shows("26", MIRA)
        proxy.start()
        table.shows("23", MIRA)
        player.shows("23", MIRA)
        page.locator("#unanswered", has_text="No answer").wait_for(state="hidden")
        assert [(each["secure"], each["path"]) for each in page.context.cookies()] == [(True, path or "/")]
    assert gm.json("status")["entries"] == 6


@pytest.mark.parametrize(("kind", "strips"), [(Caddy, False), (Nginx, True)])
def test_the_gms_key_opens_nothing_no_header_lifts_a_limit_and_no_log_has_a_key(gm, new_proxy, kind, strips):
    proxy = new_proxy(kind, "/games/dnd", strips=strips)
    with behind(proxy, stderr=subprocess.PIPE) as (site, _port):
        assert "The set-up works" in checked(site) and site.players.get("/games/dnd/health").text == "ok\n"
        mira, own_host = site.gm.hand_out("Mira"), urlsplit(site.gm.link).netloc
        local = dict.fromkeys(LOCAL_HEADERS, "127.0.0.1") | {"Forwarded": "for=127.0.0.1", "X-Forwarded-Host": own_host}
        for key in (site.gm.key, site.gm.led_by(site.gm.get("campaigns")).key):
            answers = [mira.with_key(key).get("", local), mira.with_key(key).post("line", local, line="m 5")]
            assert [answer.status for answer in answers] == [403, 403]

        guesser = mira._replace(address="127.0.0.2")
        statuses = [
            guesser.with_key(f"{n:032}").get("", dict.fromkeys(LOCAL_HEADERS, f"127.0.1.{n}")).status
            for n in range(MOST_WRONG_KEYS + 1)
        ]
        assert statuses == [403] * MOST_WRONG_KEYS + [429] and guesser.get("", local).status == 429
        assert mira.post("own", command="damage", amount=3).status == 200

        site.process.terminate()
        complaints = site.process.communicate()[1]
        assert mira.get().status == 502
    assert not re.search(f"{mira.key}|{site.gm.key}", proxy.log.read_text()) and complaints == ""
    assert gm.json("status")["entries"] == 4


def test_the_check_says_what_is_wrong_with_a_proxy(new_proxy, home):
    proxy, host = new_proxy(Nginx, "/dnd"), "proxy_set_header Host $host;"
    mistakes = {
        (host, ""): "changes the site's name",
        ("proxy_set_header X-Forwarded-For $remote_addr;", ""): "does not say who is visiting",
        (host, host + "proxy_set_header Origin null;"): "changes the Origin header",
        (host, host + "proxy_hide_header Cache-Control;"): "drops the headers",
        (host, host + "rewrite ^/dnd(.*) /other$1 break;"): "changes the path",
        (host, "return 401;"): "asks for a password",
        (host, "return 200;"): "Something else answers",
        (host, "return 502;"): "cannot reach this program",
        (" ssl;", ";"): "not with HTTPS",
        (str(home / "certificate.pem"), str(make_certificate(home / "other.pem"))): "is not trusted",
    }
    with behind(proxy) as (site, port):
        for change, advice in mistakes.items():
            proxy.lead_to(port, change)
            assert advice in (said := checked(site)) and "set-up works" not in said
        proxy.lead_to(urlsplit(site.gm.link).port)
        assert f"not for visitors. Point it at http://127.0.0.1:{port}" in checked(site)
        assert "wrong port" in site.players.with_key(site.gm.key).get().text
        proxy.stop()
        assert "Nothing answers" in checked(site)
