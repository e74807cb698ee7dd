"""A real Caddy and a real nginx with TLS, on loopback ports, set up as docs/reference/internet.md says."""

import os
import re
import shutil
import socket
import subprocess
import textwrap
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from tests.postgres import free_port
from tests.real_parts import missing

MANUAL = Path(__file__).parents[1] / "docs" / "reference" / "internet.md"

_START_SECONDS = 60
# With these, Caddy asks nothing of any other host, and changes nothing on this one.
_CADDY_ALONE = """
    admin off
    auto_https off
    ocsp_stapling off
    skip_install_trust
    servers {
        protocols h1 h2
    }
"""


def recipe(kind):
    """The manual's block of that kind."""
    return textwrap.dedent(re.search(rf"```{kind}\n(.*?) *```", MANUAL.read_text(encoding="utf-8"), re.S)[1])


def installed(program):
    return shutil.which(program, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin") or missing(program)


class Proxy:
    """Its `url` is known from the start, since the page must be told it before the page's port is known."""

    def __init__(self, folder, certificate, path, strips):
        self._folder, self._certificate, self._path, self._strips = folder, certificate, path, strips
        self._port, self._process, self._command = free_port(), None, []
        self.url = f"https://127.0.0.1:{self._port}{path}"
        self.log = folder / "log"

    def lead_to(self, port, change=("", "")):
        """Starts it afresh. `change` is some text of its settings, and what replaces that."""
        self.stop()
        settings, text = self._folder / "settings", self._settings().replace(":7421", f":{port}")
        assert change[0] in text
        settings.write_text(text.replace(*change))
        self._command = self._command_for(settings)
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self._process = subprocess.Popen(self._command, stdout=log, stderr=log)
        deadline = time.monotonic() + _START_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", self._port)):
                return
            time.sleep(0.02)
        pytest.fail(f"The proxy did not start.\n{self.log.read_text()}")

    def stop(self):
        if self._process:
            self._process.kill()
            self._process.wait()


class Caddy(Proxy):
    def _settings(self):
        site = f"https://127.0.0.1:{self._port} {{\nbind 127.0.0.1\ntls {self._certificate} {self._certificate}"
        text = recipe("caddyfile").replace("{", "{" + _CADDY_ALONE, 1).replace("game.example.org {", site)
        if self._strips:
            return re.sub(r"reverse_proxy .*", rf"handle_path {self._path}/* {{\n\g<0>\n}}", text)
        return text.replace("reverse_proxy", f"reverse_proxy {self._path}/*") if self._path else text

    def _command_for(self, settings):
        return [installed("caddy"), "run", "--adapter", "caddyfile", "--config", settings]


class Nginx(Proxy):
    def _settings(self):
        location = recipe("nginx").replace("/dnd", self._path).replace(":7421", ":7421" + "/" * self._strips)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {self._folder / kind};" for kind in kinds)
        return f"""
            daemon off; master_process off; pid {self._folder / "pid"}; error_log stderr;
            events {{}}
            http {{
                {folders}
                access_log {self.log};
                server {{
                    listen 127.0.0.1:{self._port} ssl;
                    ssl_certificate {self._certificate}; ssl_certificate_key {self._certificate};
                    {location}
                }}
            }}
        """

    def _command_for(self, settings):
        return [installed("nginx"), "-e", "stderr", "-c", settings]


def make_certificate(file):
    """A certificate for the loopback address, in one file with its key."""
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=tests -keyout -"
    command = [installed("openssl"), *request.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    file.write_bytes(subprocess.run(command, check=True, capture_output=True).stdout)
    return file


@pytest.fixture
def new_proxy(home, tmp_path_factory, monkeypatch):
    """`new_proxy(Caddy, "/dnd", strips=True)`. The tests and the page trust its certificate."""
    for program in ("caddy", "nginx"):
        installed(program)
    certificate = make_certificate(home / "certificate.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with ExitStack() as running:

        def made(kind, path="", *, strips=False):
            proxy = kind(tmp_path_factory.mktemp("proxy"), certificate, path, strips)
            running.callback(proxy.stop)
            return proxy

        yield made
