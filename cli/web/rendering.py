"""Fills the templates for the request in hand."""

import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote, urlencode

import jinja2
from flask import Response, g, request
from markupsafe import Markup, escape

from cli.language import _
from cli.lines import Command, Suggested
from cli.output import Line, harmless
from cli.parsing.command_lookup import every_command
from cli.parsing.invocation import Help
from cli.parsing.read_commands import Reconcile
from cli.parsing.terminal_commands import Adopt
from cli.presentation.html.environment import TEMPLATES, arrowed, environment
from cli.presentation.words.remedies import Remedy
from cli.presentation.words.units import capitalized
from cli.web.access.allowed_commands import is_allowed
from cli.web.forms.button_commands import pack_commands
from cli.web.forms.button_labels import in_words, rules_called
from cli.web.forms.controls import Values
from cli.web.forms.current_values import field_asked_on_use
from cli.web.forms.request_form import requests_with_forms
from ledger.errors import LedgerError
from projections.campaign_info import CampaignInfo
from projections.command_fields import DeclaredCommand
from projections.engine.damage_types import SPELLINGS
from projections.engine.effect_catalogue import effect_begun_by
from projections.requests import Request

THEMES = ("auto", "light", "dark")

# Pages are kept with this in place of the token that makes a double click count once.
_ONCE = secrets.token_hex(16)
_ENTRY_NUMBER = re.compile(r"(?<![\w#])#([1-9]\d{0,7})\b")


def rendered(template: str, **values: Any) -> bytes:
    if "today" in values:
        g.info = values["today"].info()
    return _templates().get_template(template).render(values).encode()


def response_of(page: bytes, status: int = 200) -> Response:
    return Response(page.replace(_ONCE.encode(), secrets.token_hex(16).encode()), status, mimetype="text/html")


def wants_fragment() -> bool:
    """Whether the script is asking, which wants only the part that it is going to show."""
    return "X-Fragment" in request.headers


def address(path: str = "", query: Mapping[str, object] | None = None, /, **more: object) -> str:
    """An address within the current link's site."""
    given = {name: value for name, value in {**(query or {}), **more}.items() if value is not None}
    pairs = (
        (name, str(each))
        for name, value in given.items()
        for each in (value if isinstance(value, list | tuple) else [value])
    )
    return f"{request.script_root}/{path}{_query(tuple(pairs))}"


def address_of_link(key: str) -> str:
    """Another link's address, under the same sub-path as the current one."""
    return f"{request.script_root.rpartition('/')[0]}/{key}/"


@lru_cache(maxsize=1024)
def _query(pairs: tuple[tuple[str, str], ...]) -> str:
    return f"?{urlencode(pairs)}" if pairs else ""


def entry_address(number: int) -> str:
    # A view has hundreds of these, which differ only in the number.
    if "entry_address" not in g:
        g.entry_address = view_address("panel/entry/#").partition("#")
    start, _number, query = g.entry_address
    return f"{start}{number}{query}"


def why_address(name: str, value: str, **more: object) -> str:
    return view_address("panel/why", who=name, value=value, **more)


def form_address(command: str, values: Values | None = None, /, **more: object) -> str:
    """The form of a request, with some of it filled in."""
    given = [pair for pair in (values or Values()).items(multi=True) if pair[0] != "command"]
    given += [("draft", base) for base in request.args.getlist("draft")]
    pairs = ((name, str(value)) for name, value in (*given, *more.items()))
    return address(f"panel/form/{quote(command)}") + _query(tuple(pairs))


def command_button(
    commands: Sequence[Command], text: str = "", style: str = "command", draft: int | None = None
) -> Markup:
    """A button that carries commands. It belongs to the layout's one form, so it may stand anywhere, even in a line.

    In a panel of History's it puts its requests in the draft. Elsewhere `draft` asks for that, and 0 rules it out.
    """
    base = request.args.get("draft") if draft is None else draft
    is_drafted = base and all(isinstance(command, Request) for command in commands)
    action = Markup(' formaction="{}"').format(address("history/change", draft=base)) if is_drafted else ""
    button = Markup('<button form="press"{} name="commands" value="{}" class="{}">{}</button>')
    return button.format(action, pack_commands(commands), style, harmless(text or sentence(commands)))


def sentence(commands: Sequence[Command]) -> str:
    info = _info()
    return _("; then: ").join(in_words(command, info) for command in commands)


def _info() -> CampaignInfo | None:
    """The campaign's info, for its calendar. None if it cannot be read: a reply is shown all the same."""
    if "info" not in g and "campaign" in g:
        with suppress(LedgerError):
            g.info = g.campaign.seen().info()
    return cast(CampaignInfo | None, g.get("info"))


def view_address(path: str, **more: object) -> str:
    """The address of a panel that shows the same ledger as the page that leads to it: as early, or with the draft."""
    terms = {name: typed for name, typed in request.args.items() if name in ("at", "known", "draft")}
    return address(path, terms | ({"draft": g.draft_base} if "draft_base" in g else {}), **more)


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
        "view_address": view_address,
        "line_markup": _line_markup,
        "wants_fragment": wants_fragment,
        "visit": g,
        "request": request,
        "once": _ONCE,
        "form_address": form_address,
        "command_button": command_button,
        "capitalized": capitalized,
        "commands": every_command(),
        "damage_types": list(dict.fromkeys(SPELLINGS.values())),
        "effect_begun_by": effect_begun_by,
        "field_asked_on_use": field_asked_on_use,
        "rules_called": rules_called,
        "sentence": sentence,
        "Remedy": Remedy,
        "pack_commands": pack_commands,
        "titles": {name: kind.about.title for name, kind in requests_with_forms().items()},
    }
    return made


def _line_markup(line: Line, *, buttons: bool, aligned: bool = False) -> Markup:
    """A line of an answer: its styles as classes, its entry numbers as links, and its suggestions as `buttons`.

    One that is `aligned` with others keeps its arrows, and so its width.
    """
    return Markup("").join(_pieces([line] if isinstance(line, str) else line, buttons=buttons, aligned=aligned))


def _suggestion(command: Command) -> Markup:
    if isinstance(command, Reconcile):
        link = Markup('<a class="button small" href="{}">{}</a>')
        return link.format(view_address(f"panel/reconcile/{quote(str(command.claim), safe='')}"), _("Find the cause"))
    can_run = isinstance(command, Help | Adopt) or (isinstance(command, DeclaredCommand) and is_allowed(command))
    return command_button([command], style="command small") if can_run else escape(sentence([command]))


def _pieces(pieces: Line, *, buttons: bool, aligned: bool) -> Iterator[Markup]:
    for piece in pieces:
        if isinstance(piece, Suggested):
            yield _suggestion(piece.command) if buttons else escape(sentence([piece.command]))
            continue
        parts = _ENTRY_NUMBER.split(harmless(piece if aligned else arrowed(piece)))
        # Markup's own format would take a quarter of a long answer's time.
        text = "".join(
            f'<a href="{escape(entry_address(int(part)))}">#{part}</a>' if index % 2 else escape(part)
            for index, part in enumerate(parts)
        )
        style = getattr(piece, "style", "")
        yield Markup(f'<span class="{escape(style)}">{text}</span>' if style else text)
