"""Who a request comes from: this computer, another device, or a visitor behind the proxy."""

from ipaddress import IPv6Address, ip_address, ip_network
from wsgiref.types import WSGIEnvironment

from cli.web.access.local_addresses import network_addresses

# Set by the gate of the proxy's listener. A header cannot set or clear it.
THROUGH_PROXY = "restledger.through_proxy"

_PROXY_HEADERS = ("HTTP_FORWARDED", "HTTP_X_FORWARDED_FOR", "HTTP_X_FORWARDED_HOST", "HTTP_X_REAL_IP")


def is_through_proxy(environ: WSGIEnvironment) -> bool:
    return THROUGH_PROXY in environ


def is_forwarded(environ: WSGIEnvironment) -> bool:
    """Whether a request says that a proxy has passed it on, whichever listener it came to."""
    return any(header in environ for header in _PROXY_HEADERS)


def is_this_computer(environ: WSGIEnvironment) -> bool:
    """Whether the visitor sits at the computer that runs the page. The proxy runs there too, but never counts."""
    if is_through_proxy(environ):
        return False
    visitor = ip_address(environ.get("REMOTE_ADDR") or "0.0.0.0")
    return visitor.is_loopback or visitor in network_addresses(visitor.version)


def visitor_behind_proxy(environ: WSGIEnvironment) -> str:
    """The visitor's address as the proxy saw it. Empty if the proxy does not say.

    That is the last in X-Forwarded-For, since the visitor can write those before it. One household has a whole block of
    IPv6 addresses, so the block stands for it.
    """
    last = environ.get("HTTP_X_FORWARDED_FOR", "").rpartition(",")[2].strip()
    without_port = last.partition(":")[0] if last.count(":") == 1 else last.removeprefix("[").partition("]")[0]
    try:
        address = ip_address(without_port)
    except ValueError:
        return ""
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)
