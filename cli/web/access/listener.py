"""Serves an application on listening sockets, in a thread of its own, until it is stopped."""

import logging
import re
import socket
import time
from threading import Event, Thread
from typing import Any
from wsgiref.types import WSGIApplication

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import create_server

HEADER_BYTES = 32_000
CONNECTIONS = 200
THREADS = 8

# Above this many connections, the quietest are closed, so that slow clients cannot take them all.
_CROWDED = 150
_LOOK_SECONDS = 0.1
_FINISH_SECONDS = 5
_KEY = re.compile(r"[0-9a-f]{32}")


def _without_keys(record: logging.LogRecord) -> bool:
    record.msg, record.args = _KEY.sub("KEY", record.getMessage()), None
    return True


# Both log the path of a request that failed, and a path holds a key. Flask's log is named for the application's module.
logging.getLogger("waitress").addFilter(_without_keys)
logging.getLogger("cli.web.app").addFilter(_without_keys)
# Waitress also warns whenever a request has to wait for a thread, which is no news for a GM.
logging.getLogger("waitress.queue").setLevel(logging.ERROR)


class Listener:
    """A running HTTP server. It owns its sockets, and refuses a request's body of more than `most_bytes`."""

    def __init__(
        self, gate: WSGIApplication, sockets: list[socket.socket], most_bytes: int, threads: int = THREADS
    ) -> None:
        self._channels: dict[int, Any] = {}
        self._sockets = sockets
        self._server = create_server(
            gate,
            map=self._channels,
            sockets=sockets,
            threads=threads,
            connection_limit=CONNECTIONS,
            max_request_header_size=HEADER_BYTES,
            max_request_body_size=most_bytes,
            # Waitress believes none of a proxy's headers, and leaves them for the gate to judge.
            clear_untrusted_proxy_headers=False,
            log_socket_errors=False,
            ident="restledger",
        )
        self._stopping = Event()
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        """Takes no more connections, answers the requests that have arrived, and returns."""
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopping.is_set():
            self._poll()
            if len(self._channels) > _CROWDED:
                self._close_quietest()
        for each in self._sockets:
            self._channels[each.fileno()].accepting = False
        deadline = time.monotonic() + _FINISH_SECONDS
        while time.monotonic() < deadline and any(each.requests or each.total_outbufs_len for each in self._clients()):
            self._poll()
        self._server.task_dispatcher.shutdown()
        wasyncore.close_all(self._channels)

    def _poll(self) -> None:
        wasyncore.loop(_LOOK_SECONDS, map=self._channels, count=1)

    def _clients(self) -> list[HTTPChannel]:
        return [each for each in self._channels.values() if isinstance(each, HTTPChannel)]

    def _close_quietest(self) -> None:
        if unserved := [each for each in self._clients() if not each.requests]:
            min(unserved, key=lambda each: each.last_activity).handle_close()
