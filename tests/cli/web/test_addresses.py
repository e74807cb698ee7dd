"""Which address the players are given, on a computer with real adapters and routes of its own."""

import sys

import pytest

from tests.namespaces import run_apart

pytestmark = pytest.mark.slow

ADAPTERS = {"vboxnet0": "192.168.56.1", "tun0": "10.8.0.2", "eth1": "192.168.7.7", "wlan0": "172.20.10.5"}
VISIT = """
import socket
from io import BytesIO
from urllib.parse import urlsplit
import segno
from tests.served import served

def shown(gm):
    link, code = gm.hand_out("Mira"), BytesIO()
    segno.make_qr(link.link).save(code, kind="svg", light="#fff", omitsize=True)
    assert link.get().status == 200 and gm.get(f"players/{link.key}.svg").body == code.getvalue()
    print(urlsplit(link.link).hostname)

with served() as site:
"""


def addresses_shown(gm, default_route, script):
    gm("new T --rules zhmykh\njoin Mira --hd 5d8 --con 14 --hp 38")
    setup = ["ip link set lo up"]
    for name, address in ADAPTERS.items():
        setup += [f"ip link add {name} up type bridge", f"ip address add {address}/24 dev {name}"]
    setup += [f"ip route add default dev {default_route}"] if default_route else []
    done = run_apart("net", "; ".join(setup), sys.executable, "-c", VISIT + script)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize(("route", "wanted"), [("wlan0", "wlan0"), ("tun0", "eth1"), (None, "eth1")])
def test_the_default_route_is_preferred_unless_it_is_a_tunnel(gm, route, wanted):
    assert addresses_shown(gm, route, "    site.gm.post('players/open'); shown(site.gm)") == [ADAPTERS[wanted]]


def test_another_address_is_offered_and_the_choice_lasts(gm):
    script = """
    site.gm.post("players/open")
    assert "Use 192.168.56.1 (vboxnet0)" in site.gm.get("players").text
    assert site.gm.post("players/address", address="nonsense").status == 400
    site.gm.post("players/address", address="192.168.56.1")
    shown(site.gm)
with served() as site:
    shown(site.gm)
    """
    assert addresses_shown(gm, "wlan0", script) == ["192.168.56.1"] * 2


def test_an_address_that_cannot_be_bound_is_skipped_and_named(gm):
    script = """
    with socket.create_server(("10.8.0.2", urlsplit(site.gm.link).port)):
        site.gm.post("players/open")
    assert "10.8.0.2 could not be opened" in site.gm.get("players").text
    shown(site.gm)
    """
    assert addresses_shown(gm, "wlan0", script) == ["172.20.10.5"]
