"""The parts that face the internet, each by itself."""

import socket
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

import pytest

from cli.web.access.key_gate import ProxyGate
from cli.web.access.listener import Listener
from cli.web.access.public_address import public_address
from cli.web.access.sockets import FORM_BYTES, endpoint_of
from cli.web.access.visit_limits import MOST_FOR_A_LINK, MOST_WRONG_KEYS, THREADS, WRONG_KEY_MINUTES, WrongKeyLimit
from cli.web.access.visitors import visitor_behind_proxy
from cli.web.database import Link
from ledger.errors import BadInput
from tests.served import Visitor


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("Game.Example.org", "https://game.example.org"),
        (" https://example.org:443/dnd/ ", "https://example.org/dnd"),
        ("https://example.org:8443/a/B", "https://example.org:8443/a/B"),
        ("https://пример.рф", "https://xn--e1afmkfd.xn--p1ai"),
        ("https://[::1]:8443", "https://[::1]:8443"),
    ],
)
def test_an_address_is_spelled_as_a_browser_sends_it(typed, url):
    assert public_address(typed).url == url


@pytest.mark.parametrize(
    "typed", ["", "ftp://a.org", "a b.org", "a.org:x", "a.org:0", "me@a.org", "a.org/#x", "a.org/../x", "a.org//x", "["]
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(BadInput, match="not a public address"):
        public_address(typed)


@pytest.mark.parametrize(
    ("header", "visitor"),
    [
        ("127.0.0.1, 192.0.2.7", "192.0.2.7"),
        ("192.0.2.7:5000", "192.0.2.7"),
        ("::ffff:192.0.2.7", "192.0.2.7"),
        ("[2001:db8::5]:5000", "2001:db8::/64"),
        ("192.0.2.7, unknown", ""),
    ],
)
def test_a_visitor_is_the_address_that_the_proxy_added(header, visitor):
    assert visitor_behind_proxy({"HTTP_X_FORWARDED_FOR": header}) == visitor


def test_wrong_keys_shut_out_one_visitor_for_a_while_but_not_a_link_in_use():
    now = 0
    limit = WrongKeyLimit(lambda: now)
    assert limit.allows("anna", "in use", is_right=True)
    assert all(limit.allows("anna", str(n), is_right=False) for n in range(MOST_WRONG_KEYS))
    assert not limit.allows("anna", "another", is_right=False) and not limit.allows("anna", "new", is_right=True)
    assert limit.allows("anna", "in use", is_right=True) and limit.allows("boris", "new", is_right=True)
    now = WRONG_KEY_MINUTES * 60
    assert limit.allows("anna", "new", is_right=True)


class HeldSite:
    """A listener whose site answers `held` only once it is released, and fails at `broken`. Any key opens it."""

    def __init__(self):
        self.arrived, self.released = Event(), Event()
        listening, address = socket.create_server(("127.0.0.1", 0)), public_address("game.invalid")
        endpoint = endpoint_of(listening, None)
        gate = ProxyGate(address, endpoint, lambda key: (Link(key, "", "own", "", ""), self), players_only=True)
        self.listener = Listener(gate, [listening], FORM_BYTES, THREADS)
        self.visitor = Visitor(f"{address.url}/{'a' * 32}/", endpoint.port)

    def __call__(self, environ, start_response):
        if environ["PATH_INFO"] == "/broken":
            raise RuntimeError
        if environ["PATH_INFO"] == "/held":
            self.arrived.set()
            self.released.wait()
        start_response("200 OK", [])
        return [b"done"]


@pytest.fixture
def held():
    site = HeldSite()
    with ThreadPoolExecutor(THREADS + 10) as site.pool:
        yield site
        site.released.set()
    site.listener.stop()


def test_one_link_cannot_take_every_thread(held):
    asked = [held.pool.submit(held.visitor.get, "held") for _ in range(THREADS + 10)]
    finished = as_completed(asked)
    assert {next(finished).result().status for _ in asked[MOST_FOR_A_LINK:]} == {429}
    assert held.visitor.with_key("another").get().status == 200
    held.released.set()
    assert [each.result().status for each in finished] == [200] * MOST_FOR_A_LINK


def test_a_request_that_has_arrived_is_answered_before_a_stop(held):
    asked = held.pool.submit(held.visitor.get, "held")
    held.arrived.wait()
    stopping = held.pool.submit(held.listener.stop)
    with pytest.raises(TimeoutError):
        stopping.result(0.3)
    held.released.set()
    assert asked.result().text == "done"


def test_a_failure_is_logged_without_its_key(held, caplog):
    assert held.visitor.get("broken").status == 500
    assert "/KEY/broken" in caplog.text and held.visitor.key not in caplog.text
