"""Checks a proxy's set-up by asking for `/health` at the public address, and says in plain words what is wrong.

The request carries no key, goes to that one address, and follows no redirection.
"""

import secrets
import socket
import ssl
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from http.client import HTTPException, HTTPMessage, HTTPSConnection
from wsgiref.types import WSGIEnvironment

from cli.language import N_, _
from cli.web.access.public_address import PublicAddress
from cli.web.access.sockets import LOOPBACK
from cli.web.access.visitors import is_through_proxy, visitor_behind_proxy

_PATIENCE_SECONDS = 8
# Sent as the visitor's address, to see whether the proxy adds the true one. It is set aside for documentation.
_MADE_UP_VISITOR = "192.0.2.1"

# The checks that are under way, by their tokens, each with its request as it reached this program.
_arrivals: dict[str, list[WSGIEnvironment]] = {}


def note_arrival(environ: WSGIEnvironment) -> None:
    """Keeps a request for the check that sent it, if one did."""
    if (arrivals := _arrivals.get(environ.get("HTTP_X_RESTLEDGER_CHECK", ""))) is not None:
        arrivals.append(dict(environ))


def setup_problems(address: PublicAddress, port: int) -> list[str]:
    """What is wrong between the public address and the proxy's listener on `port`. Empty if nothing is."""
    token = secrets.token_hex(16)
    arrivals = _arrivals[token] = []
    try:
        status, headers = _ask(address, token)
        found = list(_faults_of(arrivals[0], headers, address)) if arrivals else [_why_not_passed_on(status)]
    except (OSError, HTTPException) as error:
        found = [_why_no_answer(error)]
    finally:
        del _arrivals[token]
    values = {"host": address.host, "url": address.url, "path": address.path or "/", "target": f"{LOOPBACK}:{port}"}
    return [_(problem).format(**values) for problem in found]


def _ask(address: PublicAddress, token: str) -> tuple[int, HTTPMessage]:
    context = ssl.create_default_context()
    if sys.platform == "darwin":
        # Python does not read the keychain, and may have no certificates of its own.
        with suppress(OSError):
            context.load_verify_locations("/etc/ssl/cert.pem")
    headers = {"X-Restledger-Check": token, "X-Forwarded-For": _MADE_UP_VISITOR, "Origin": address.origin}
    with closing(HTTPSConnection(address.host, timeout=_PATIENCE_SECONDS, context=context)) as connection:
        connection.request("GET", f"{address.path}/health", headers=headers | {"User-Agent": "restledger"})
        response = connection.getresponse()
        return response.status, response.headers


def _why_no_answer(error: Exception) -> str:
    if isinstance(error, socket.gaierror):
        return N_("The name {host} was not found. Check its spelling. A new name can take some minutes to work.")
    if isinstance(error, ssl.SSLCertVerificationError):
        return N_(
            "The certificate of {host} is not trusted, so browsers will warn the players. It may be out of date, "
            "home-made, or for another name. Give the proxy a valid one."
        )
    if isinstance(error, ssl.SSLError):
        return N_("{host} answers, but not with HTTPS. Give the proxy a certificate for that name.")
    return N_("Nothing answers at {host}. Start the proxy or tunnel, and check that no firewall blocks it.")


def _why_not_passed_on(status: int) -> str:
    if status >= 500:
        return N_("The proxy or tunnel answers, but cannot reach this program. Point it at http://{target}.")
    if status in (401, 403) or 300 <= status < 400:
        return N_(
            "{url} asks for a password or leads elsewhere. Use the final address, and take away any login in front "
            "of it: each link has its own key."
        )
    return N_("Something else answers at {url}. Have the proxy pass everything under {path} to http://{target}.")


def _faults_of(arrived: WSGIEnvironment, answered: HTTPMessage, address: PublicAddress) -> Iterator[str]:
    if not is_through_proxy(arrived):
        yield N_("The proxy or tunnel leads to your own port, which is not for visitors. Point it at http://{target}.")
        return
    if arrived.get("HTTP_HOST") != address.host:
        yield N_("The proxy changes the site's name, so every link is refused. Have it pass on the Host header.")
    if arrived["PATH_INFO"] != "/health":
        yield N_("The proxy changes the path, so no link works. Have it pass on what follows {path} as it is.")
    if arrived.get("HTTP_ORIGIN", address.origin) != address.origin:
        yield N_("The proxy changes the Origin header, so the players cannot record. Have it leave that alone.")
    if visitor_behind_proxy(arrived) in ("", _MADE_UP_VISITOR):
        yield N_(
            "The proxy does not say who is visiting, so wrong links cannot be limited for each visitor. Have it set "
            "the X-Forwarded-For header."
        )
    if "Content-Security-Policy" not in answered or "no-store" not in answered.get("Cache-Control", ""):
        yield N_(
            "The proxy drops the headers that keep the page private. Have it pass on Cache-Control and "
            "Content-Security-Policy as they are."
        )
