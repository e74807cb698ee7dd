"""A player's own page, and the one route by which it records."""

from contextlib import suppress
from typing import Any

from flask import Flask, g, request
from werkzeug.wrappers import Response

from cli.language import _
from cli.output import Line
from cli.presentation.steps_by_character import effect_lines
from cli.presentation.words.entries import entry_text
from cli.web.expiring_store import Memory
from cli.web.forms.amount_signs import sign_lines
from cli.web.player.allowed_requests import CLAIMED, DAMAGE_TYPES, NotYours, Seat, permitted
from cli.web.player.approval_queue import Desk, TooFast
from cli.web.player.entry_text import told
from cli.web.recording.idempotency import at_most_once, intention_of_request
from cli.web.rendering import rendered, response_of, wants_fragment
from cli.web.replies.errors import http_status, reasons
from cli.web.replies.reply import Reply
from cli.web.view_cache import Pages
from ledger.errors import BadInput, LedgerError, Refused
from projections.engine.effect_catalogue import takes_amount
from projections.reading import Reading
from projections.requests import Amend, Damage, Effect, Undo

_REPLIES_KEPT = 1_000


def add_playing(app: Flask, pages: Pages, desk: Desk) -> None:
    seen = desk.campaign.seen(players=True)
    recorded: Memory[Reply] = Memory(_REPLIES_KEPT)

    def view(today: Reading) -> dict[str, Any]:
        seat = desk.seat(g.link, today, to_undo=True)
        return {
            "seat": seat,
            "status": today.status(),
            "last": seat.last and entry_text(today.entry(seat.last).event, today.info()),
            "waiting": desk.waiting(g.link),
            "approves_first": desk.approves_first,
        }

    def form_view(today: Reading) -> dict[str, Any]:
        offers = {"types": DAMAGE_TYPES, "claimed": CLAIMED, "takes_amount": takes_amount}
        return {"seat": desk.seat(g.link, today), **offers}

    def seat_for_request(today: Reading) -> Seat:
        command = request.form.get("command")
        seat = desk.seat(g.link, today, to_undo=command in (Undo.command, Amend.command))
        return seat._replace(types=_types_for(today, seat.last)) if seat.last and command == Amend.command else seat

    def act() -> Reply:
        intention = intention_of_request()
        if earlier := next((each for each in desk.waiting(g.link) if each.intention == intention), None):
            return Reply("refused", [_("The GM declined it.")], 409) if earlier.declined else _waits()
        # The GM may have approved an earlier try since this one began.
        if entries := desk.campaign.recorded_for(intention):
            return Reply("recorded", [], entries=entries)
        desk.count(g.link)
        if request.files or request.args:
            raise NotYours
        seat = seen.read(seat_for_request)
        asked = permitted(request.form, seat)
        if isinstance(asked, Effect) and any(
            asked == each.request for each in desk.waiting(g.link) if not each.declined
        ):
            raise Refused("own_waits", "That waits for the GM already.")
        if (entry := desk.take(g.link, asked, intention)) is None:
            return _waits()
        lines: list[Line] = []
        types: tuple[str, ...] = ()
        # The entry stands even if it cannot be read back.
        with suppress(LedgerError):
            lines = [*seen.read(lambda today: _told(today, entry)), *sign_lines(request.form)]
            types = _types_for(seen, entry)
        is_hurt = seat.character.hp < seat.character.max_hp
        loses_spares = isinstance(asked, Damage) and seat.character.spare_dice and is_hurt
        warnings = (
            [_("That ended your chance to spend spare hit dice. To spend them first, undo it.")] if loses_spares else []
        )
        amendments = {kind: Amend(entry, options={"type": kind}) for kind in types}
        return Reply("recorded", lines, warnings=warnings, entries=range(entry, entry + 1), types=amendments)

    @app.post("/own")
    def record() -> Response:
        try:
            reply = at_most_once(recorded, act)
        except (BadInput, Refused) as error:
            status = 403 if isinstance(error, NotYours) else 429 if isinstance(error, TooFast) else http_status(error)
            reply = Reply("refused", [*reasons(error)], status)
        if wants_fragment():
            return response_of(rendered("page/own_reply.html", reply=reply), reply.status)
        return pages.show_afresh("own.html", lambda today: view(today) | {"reply": reply}, reply.status)

    app.add_url_rule("/", "own", lambda: pages.show("own.html", view))
    app.add_url_rule(
        "/panel/own/<any(hit, effect, use, claim):form>",
        "own form",
        lambda form: pages.show("own_form.html", lambda today: form_view(today) | {"form": form}),
    )


def _waits() -> Reply:
    return Reply("preview", [_("It is not recorded until the GM approves it.")], 202)


def _types_for(seen_by_players: Reading, entry: int) -> tuple[str, ...]:
    return tuple(kind for kind in seen_by_players.types_that_matter(entry) if kind in DAMAGE_TYPES)


def _told(seen_by_players: Reading, entry: int) -> list[Line]:
    """Read back as the players see it: an outcome is the GM's, and holds secrets."""
    found = seen_by_players.show(entry)
    row, info = found.row, found.info
    return [told(row.event, seen_by_players), *effect_lines(row.event, row.steps, row.findings, info)]
