"""Fills the templates for the request in hand."""

import re
import secrets
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
from flask import Response, g, request
from markupsafe import Markup, escape

from cli.output import Line, harmless
from cli.presentation.html.environment import TEMPLATES, environment
from cli.web.labels import TITLES

THEMES = ("auto", "light", "dark")

# Pages are kept with this in place of the token that makes a double click count once.
_ONCE = secrets.token_hex(16)
_ENTRY_NUMBER = re.compile(r"(?<![\w#])#([1-9]\d{0,7})\b")


def rendered(template: str, **values: Any) -> bytes:
    return _templates().get_template(template).render(values).encode()


def response_of(page: bytes, status: int = 200) -> Response:
    return Response(page.replace(_ONCE.encode(), secrets.token_hex(16).encode()), status, mimetype="text/html")


def wants_fragment() -> bool:
    """The script asks for only the part that it is going to show."""
    return "X-Fragment" in request.headers


def address(path: str = "", query: Mapping[str, object] | None = None, /, **more: object) -> str:
    given = {name: value for name, value in {**(query or {}), **more}.items() if value is not None}
    return f"{request.script_root}/{path}" + (f"?{urlencode(given)}" if given else "")


def entry_address(number: int) -> str:
    return address(f"panel/entry/{number}", _clocks())


def why_address(name: str, value: str) -> str:
    return address("panel/why", _clocks(), who=name, value=value)


def _clocks() -> dict[str, str]:
    """The part of the address that puts a panel on the same clocks as the page that leads to it."""
    return {clock: typed for clock, typed in request.args.items() if clock in ("minute", "at", "known")}


def compile_templates() -> None:
    for name in _templates().list_templates(["html"]):
        _templates().get_template(name)


@cache
def _templates() -> jinja2.Environment:
    own = jinja2.PrefixLoader({"page": jinja2.FileSystemLoader(Path(__file__).parent / "templates")})
    made = environment().overlay(loader=jinja2.ChoiceLoader([own, jinja2.FileSystemLoader(TEMPLATES)]))
    made.globals = made.globals | {
        "address": address,
        "entry_address": entry_address,
        "why_address": why_address,
        "line_markup": _line_markup,
        "wants_fragment": wants_fragment,
        "visit": g,
        "request": request,
        "once": _ONCE,
        "titles": TITLES,
    }
    return made


def _line_markup(line: Line) -> Markup:
    """A line of the terminal, with its styles as classes and its entry numbers as links."""
    return Markup("").join(_pieces([line] if isinstance(line, str) else line))


def _pieces(pieces: Line) -> Iterator[Markup]:
    for piece in pieces:
        parts = _ENTRY_NUMBER.split(harmless(piece))
        text = Markup("").join(
            Markup('<a href="{}">#{}</a>').format(entry_address(int(part)), part) if index % 2 else escape(part)
            for index, part in enumerate(parts)
        )
        style = getattr(piece, "style", "")
        yield Markup('<span class="{}">{}</span>').format(style, text) if style else text
