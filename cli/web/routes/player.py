"""A player's own page, and the one route by which it records."""

from contextlib import suppress
from typing import Any

from flask import Blueprint, g, request
from werkzeug.wrappers import Response

from cli.language import _
from cli.output import Line
from cli.presentation.entry_effects import effect_lines
from cli.presentation.words.entries import entry_text
from cli.presentation.words.steps import rulings_behind
from cli.presentation.words.units import printed_effect_names
from cli.web.forms.amount_signs import sign_lines
from cli.web.forms.spell_choices import slots_with_spells, spell_choices
from cli.web.player.allowed_requests import (
    CLAIMED,
    DAMAGE_TYPES,
    NotAllowed,
    PlayerState,
    allowed_request,
    needs_the_gm,
)
from cli.web.player.approval_queue import ApprovalQueue, TooFast
from cli.web.player.entry_text import entry_in_words
from cli.web.player.player_notices import notices_for
from cli.web.recording.idempotency import at_most_once, current_request_id
from cli.web.rendering import rendered, response_of, wants_fragment
from cli.web.replies.errors import http_status, reasons
from cli.web.replies.reply import PostButton, Reply
from cli.web.site_context import campaign_site
from ledger.errors import BadInput, LedgerError, Refused
from projections.engine.classes import healing_names
from projections.engine.effect_catalogue import takes_amount
from projections.engine.resource_names import PACT, SLOTS
from projections.engine.rules.model import concentration_dc
from projections.reading import Reading
from projections.requests import Amend, Cast, Damage, Effect, Request, Undo

blueprint = Blueprint("player", __name__)


@blueprint.before_app_request
def use_printed_names() -> None:
    printed_effect_names.set(True)


@blueprint.teardown_app_request
def use_typed_names(_error: BaseException | None) -> None:
    printed_effect_names.set(False)


@blueprint.get("/")
def show_page() -> Response:
    return campaign_site().views.show("player/page.html", _page_view)


@blueprint.get("/panel/own/<any(hit, effect, use, cast, slot, claim):form>")
def show_form(form: str) -> Response:
    site = campaign_site()

    def view(today: Reading) -> dict[str, Any]:
        player = site.opened.approvals.player_state(g.link, today)
        spells = spell_choices(today, player.character.name, request.args.get("name", "")) if form == "slot" else []
        values = {"types": DAMAGE_TYPES, "claimed": CLAIMED, "takes_amount": takes_amount, "spells": spells}
        return {"player": player, "form": form, "slots": (*SLOTS, PACT), "healing": healing_names(), **values}

    return site.views.show("player/form.html", view)


@blueprint.post("/own")
def submit() -> Response:
    site = campaign_site()
    try:
        reply = at_most_once(site.opened.campaign, site.recorded_replies, lambda: _submit(site.opened.approvals))
    except (BadInput, Refused) as error:
        reply = Reply("refused", [*reasons(error)], _status_of(error))
    if wants_fragment():
        return response_of(rendered("page/player/reply.html", reply=reply), reply.status)
    return site.views.show_afresh("player/page.html", lambda today: _page_view(today) | {"reply": reply}, reply.status)


def _page_view(today: Reading) -> dict[str, Any]:
    approvals = campaign_site().opened.approvals
    player = approvals.player_state(g.link, today, to_undo=True)
    status = today.status()
    return {
        "player": player,
        "status": status,
        "slots_with_spells": slots_with_spells(today, status),
        "casts": any(name in player.character.abilities for name in (*SLOTS, PACT)),
        "last": player.last and entry_text(today.entry(player.last).event, today.info()),
        "waiting": approvals.waiting(g.link),
        "notices": notices_for(g.link, approvals, today, request.args.get("read", 0, int)),
        "approves_first": approvals.approves_first,
    }


def _submit(approvals: ApprovalQueue) -> Reply:
    """Records the request that the player's form stands for, or queues it for the GM."""
    request_id = current_request_id()
    if reply := _reply_to_earlier_try(approvals, request_id):
        return reply
    approvals.check_rate(g.link)
    if request.files or request.args:
        raise NotAllowed
    seen = approvals.campaign.seen(players=True)
    player = seen.read(lambda today: _state_for_request(approvals, today))
    asked = allowed_request(request.form, player)
    if isinstance(asked, Effect | Cast) and any(
        asked == each.request for each in approvals.waiting(g.link) if not each.declined
    ):
        raise Refused("own_waits", "That waits for the GM already.")
    entry = approvals.submit(g.link, asked, request_id, needs_the_gm=needs_the_gm(asked, player))
    return _waiting_reply() if entry is None else _recorded_reply(seen, entry, asked, player)


def _reply_to_earlier_try(approvals: ApprovalQueue, request_id: str) -> Reply | None:
    for earlier in approvals.waiting(g.link):
        if earlier.request_id == request_id:
            return Reply("refused", [_("The GM declined it.")], 409) if earlier.declined else _waiting_reply()
    # The GM may have approved an earlier try since this one began.
    entries = approvals.campaign.recorded_for(request_id)
    return Reply("recorded", [], entries=entries) if entries else None


def _state_for_request(approvals: ApprovalQueue, today: Reading) -> PlayerState:
    """The player's state, with their last entry and its possible types only if the request needs those."""
    command = request.form.get("command")
    player = approvals.player_state(g.link, today, to_undo=command in (Undo.command, Amend.command))
    if player.last and command == Amend.command:
        return player._replace(types=_types_for(today, player.last))
    return player


def _recorded_reply(seen_by_players: Reading, entry: int, asked: Request, before: PlayerState) -> Reply:
    reply = Reply("recorded", [], entries=range(entry, entry + 1))
    # The entry stands even if it cannot be read back.
    with suppress(LedgerError):
        reply.lines = [*seen_by_players.read(lambda today: _lines_for(today, entry)), *sign_lines(request.form)]
        reply.rulings = seen_by_players.read(lambda today: rulings_behind(today.show(entry).row.steps, today.info()))
        reply.types = {kind: Amend(entry, options={"type": kind}) for kind in _types_for(seen_by_players, entry)}
        reply.post_buttons = _failed_save_button(seen_by_players, entry, before)
    character = before.character
    if isinstance(asked, Damage) and character.spare_dice and character.hp < character.max_hp:
        reply.warnings = [_("That ended your chance to spend spare hit dice. To spend them first, undo it.")]
    return reply


def _failed_save_button(seen_by_players: Reading, entry: int, before: PlayerState) -> list[PostButton]:
    """The button that ends their spell, if the entry is a hit that calls for a save. It goes by what they know."""
    spell, key = before.character.concentrating, before.character.key
    steps = seen_by_players.show(entry).row.steps if spell else ()
    hit = next((step for step in steps if step.rule == "damage" and step.who == key), None)
    if not (spell and hit and hit.after and hit.data["amount"]):
        return []
    label = _("I failed the DC {dc} save").format(dc=concentration_dc(before.rules, hit.data["amount"]))
    return [PostButton(label, "own", {"command": "end", "name": spell})]


def _status_of(error: LedgerError) -> int:
    if isinstance(error, NotAllowed):
        return 403
    return 429 if isinstance(error, TooFast) else http_status(error)


def _waiting_reply() -> Reply:
    return Reply("preview", [_("It is not recorded until the GM approves it.")], 202)


def _types_for(seen_by_players: Reading, entry: int) -> tuple[str, ...]:
    return tuple(kind for kind in seen_by_players.types_that_matter(entry) if kind in DAMAGE_TYPES)


def _lines_for(seen_by_players: Reading, entry: int) -> list[Line]:
    """What an entry did, read back as the players see it: an outcome is the GM's, and holds secrets."""
    found = seen_by_players.show(entry)
    row, info = found.row, found.info
    return [entry_in_words(row.event, seen_by_players), *effect_lines(row.event, row.steps, row.findings, info)]
