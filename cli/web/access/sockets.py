"""The socket, and the names under which it can be reached."""

import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple

from cli.parsing.terminal_commands import Serve
from cli.web.access.local_addresses import network_addresses
from ledger.errors import BadInput
from ledger.limits import LOG_MEGABYTES
from ledger.name_matching import shortened

LOOPBACK = "127.0.0.1"
USUAL_PORT = 7420
HIGHEST_PORT = 65_535
FORM_BYTES = 500_000
UPLOAD_BYTES = (LOG_MEGABYTES + 1) * 2**20


class Endpoint(NamedTuple):
    """The origins and host names under which a listener is reached.

    `own` is for a browser on this computer. `shared` are for other devices, likeliest first; none on loopback.
    """

    own: str
    shared: list[str]
    names: frozenset[str]
    everywhere: bool
    port: int

    def answers_to(self, hostname: str) -> bool:
        """Whether a request may name this host.

        A stranger's site can point its own name at this computer, but it cannot pose as a bare address.
        """
        return hostname in self.names or (self.everywhere and _is_address(hostname))


def listen(host: str | None, port: int | None, last_port: int | None = None) -> socket.socket:
    """Opens the listening socket.

    Unless a port is asked for, the last one comes first, since the links that were handed out hold it.
    """
    # An empty host would mean every network.
    host = (host or "").strip().strip("[]") or LOOPBACK
    try:
        found = socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM)
        family, *_kind, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        for wished in filter(None, [] if port else [last_port, USUAL_PORT if port is None else None]):
            with suppress(OSError):
                return socket.create_server((address[0], wished, *address[2:]), family=family)
        return socket.create_server((address[0], port or 0, *address[2:]), family=family)
    except (OSError, UnicodeError) as error:
        raise BadInput(
            "cannot_listen",
            "The page cannot listen on {host}: {reason}. Choose another --port, or a --host of this computer.",
            remedies=[Serve(port=0)],
            host=shortened(host if port is None else f"{host}:{port}"),
            reason=reason_of(error),
        ) from error


def endpoint_of(listener: socket.socket, host: str | None) -> Endpoint:
    bound, port = ip_address(listener.getsockname()[0]), listener.getsockname()[1]
    names = {"localhost", LOOPBACK, "::1", str(bound)} | ({host.strip().lower()} if host else set())
    own, shared = bound, [] if bound.is_loopback else [bound]
    if bound.is_unspecified:
        own, shared = ip_address(LOOPBACK if bound.version == 4 else "::1"), network_addresses(bound.version)
    if not bound.is_loopback:
        names |= _computer_names()
    origins = [_origin(each, port) for each in shared]
    return Endpoint(_origin(own, port), origins, frozenset(names), bound.is_unspecified, port)


def endpoint_at(addresses: list[str], port: int) -> Endpoint:
    origins = [_origin(ip_address(each), port) for each in addresses]
    return Endpoint(origins[0], origins, frozenset(addresses) | _computer_names(), False, port)


def reason_of(error: Exception) -> str:
    """The system's reason for not opening a socket, without the address that Python adds."""
    return str(getattr(error, "strerror", error)).partition(" (while")[0]


def _computer_names() -> set[str]:
    computer = socket.gethostname().lower()
    return {computer, f"{computer.partition('.')[0]}.local"}


def _origin(address: IPv4Address | IPv6Address, port: int) -> str:
    return f"http://{address}:{port}" if address.version == 4 else f"http://[{address}]:{port}"


def _is_address(hostname: str) -> bool:
    try:
        ip_address(hostname)
    except ValueError:
        return False
    return True
