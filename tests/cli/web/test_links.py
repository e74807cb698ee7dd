"""Links outlive a restart, until they are revoked."""

import re
import socket
import stat
from html import unescape
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from cli.web.access.local_addresses import network_addresses
from cli.web.database import database_file
from tests.processes import not_on_windows
from tests.served import Visitor, served

pytestmark = pytest.mark.slow

PARTY = "new T --rules zhmykh\njoin Mira --hd 5d8 --con 14 --hp 38\njoin Bran --hd 5d10 --con 16 --hp 49"


def test_the_links_the_port_and_a_tabs_buttons_survive_a_restart(gm):
    gm(PARTY)
    with served() as before:
        mira = before.gm.hand_out("Mira")
        reply = before.gm.post("line", {"Idempotency-Key": "first"}, line="b 5").text
    with served() as after:
        assert (after.gm, after.players) == (before.gm, before.players)
        assert "recorded once" in after.gm.post("line", {"Idempotency-Key": "first"}, line="b 5").text
        assert (
            after.gm.post("press", commands=unescape(re.search(r'name="commands" value="([^"]+)', reply)[1])).status
            == 200
        )
        assert mira.post("own", command="damage", amount=3).status == 200
    assert (gm.character("Mira")["hp"], gm.character("Bran")["hp"]) == (35, 49)


def test_a_second_window_only_borrows_another_port(gm):
    gm(PARTY)
    with served() as first, served() as second:
        assert second.gm.key == first.gm.key and second.gm.link != first.gm.link and second.gm.get().status == 200
    with served() as next_evening:
        assert next_evening.players == first.players


def test_a_new_campaign_in_the_same_file_inherits_no_link(gm):
    gm(PARTY)
    with served() as before:
        old = [before.gm, before.players, before.gm.hand_out("Mira")]
    Path("T.campaign").unlink()
    gm(PARTY.replace("zhmykh", "e5e"))
    with served():
        assert {link.get().status for link in old} == {403}


def test_a_revoked_link_can_do_nothing_even_after_a_restart(gm):
    gm(PARTY)
    with served() as site:
        mira, bran, start = site.gm.hand_out("Mira"), site.gm.hand_out("Bran"), site.gm.led_by(site.gm.get("campaigns"))
        site.gm.post("players/approval", first="yes")
        assert mira.post("own", command="damage", amount=3).status == 202
        for link in (mira, site.players):
            site.gm.post("players/revoke", key=link.key)
        renewed = site.gm.led_by(site.gm.post("players/renew"))
        assert "before the link was revoked" in renewed.get().text and renewed.hand_out("Mira") != mira
        assert {link.get().status for link in (mira, site.players, site.gm, start)} == {403}
    with served() as again:
        for link in (mira, site.players, site.gm, start):
            answers = [link.get(path) for path in ("", "version", "history", "players", "static/page.js")]
            answers += [link.post(path, command="damage", amount=1, line="m 1") for path in ("own", "line", "demo")]
            assert {answer.status for answer in answers} == {403}
        assert again.gm == renewed and bran.get().status == again.players.get().status == 200
    assert gm.json("status")["entries"] == 3


def test_no_key_is_in_the_campaign_or_an_export(gm, site):
    mira = site.gm.hand_out("Mira")
    mira.post("own", command="damage", amount=3)
    gm("export out.jsonl\nexport out.html")
    kept = b"".join(path.read_bytes() for path in Path().iterdir())
    assert not any(link.key.encode() in kept for link in (site.gm, site.players, mira))


@not_on_windows("There the user's own folder keeps others out.")
def test_only_the_user_can_read_the_keys(site):
    folder = database_file().parent
    assert {stat.S_IMODE(path.stat().st_mode) & 0o77 for path in [folder, *folder.iterdir()]} == {0}


def test_the_page_runs_where_no_key_can_be_kept(gm):
    gm(PARTY)
    database_file().parents[1].mkdir(parents=True, exist_ok=True)
    database_file().parent.touch()
    with served() as site:
        assert site.gm.hand_out("Mira").post("own", command="heal", amount=1).status == 200


@pytest.mark.skipif(not network_addresses(4), reason="This computer is on no network.")
def test_the_network_opens_to_players_alone_and_only_until_it_is_closed(gm):
    gm(PARTY)
    with served() as site:
        address = str(network_addresses(4)[0]), urlsplit(site.gm.link).port
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(address)
        site.gm.post("players/open")
        mira = site.gm.hand_out("Mira")
        assert urlsplit(mira.link).hostname == address[0] and mira.post("own", command="damage", amount=3).status == 200
        assert site.gm.get(f"players/{mira.key}.svg").text.count("<svg") == 1
        assert Visitor(mira.link.replace(mira.key, site.gm.key)).get().status == 403
    with served() as site:
        assert mira.get().status == 200
        site.gm.post("players/close")
        with pytest.raises(ConnectionRefusedError):
            mira.get()
    with served(), pytest.raises(ConnectionRefusedError):
        mira.get()
