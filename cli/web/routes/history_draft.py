"""The GM's History, and the panels from which changes go into its draft."""

from typing import Any

from flask import Blueprint, Response, g, request

from cli.language import _
from cli.presentation.edit import draft_consequence_lines
from cli.presentation.words.entries import entry_text
from cli.web.forms.action_menus import placing_menu
from cli.web.history.draft_marks import change_texts, draft_warnings
from cli.web.history.story import read_story
from cli.web.history.view import history_view
from cli.web.history.view_state import numbers_in, view_state
from cli.web.replies.errors import reasons
from cli.web.routes.draft_changes import MOST_VERSIONS, fingerprint
from cli.web.routes.history import show_read_only_history
from cli.web.site_context import GmSite, gm_site
from ledger import events
from ledger.errors import BadInput
from ledger.number_parsing import entry_number
from projections.queries.running_balances import Balances
from projections.queries.statement import StatementRange
from projections.reading import Reading
from projections.recording.draft_changes import Draft
from projections.recording.draft_trial import TriedDraft

_ONLY_TODAY = StatementRange(opens_latest=False, sessions=0)

blueprint = Blueprint("history_draft", __name__)


@blueprint.get("/history")
def show_history() -> Response:
    site, state = gm_site(), view_state(request.args)
    if state.known:
        return show_read_only_history()
    drafts, site.stories.state = site.drafts.current(), state
    versions = [(name, _today_in(site, draft)) for name, draft in drafts.versions]
    # The trial is a transaction of its own, so it is not made inside the page's reading.
    drafted = site.stories.drafted(drafts.draft, state) if drafts.draft.changes else None

    def view(today: Reading) -> dict[str, Any]:
        story = drafted or read_story(today, state)
        g.draft_base = story.tried.draft.base if story.tried else today.entries()
        values = history_view(story, site.stories.without_draft(story, today))
        values |= {"ledger": today, "versions": versions, "most_versions": MOST_VERSIONS}
        if story.tried:
            # If anything was recorded since the trial, the page finds itself out of date and asks again.
            values["version"] = site.opened.notifier.version_of(story.tried.result.previous_hash)
            return values | {"draft": _draft_bar(story.tried)}
        earlier = site.drafts.previous()
        was_discarded = earlier.draft.changes and earlier.versions == drafts.versions
        return values | {"draft": None, "can_bring_back": was_discarded and earlier.draft.base == g.draft_base}

    return (
        site.views.show_afresh("views/history.html", view) if drafted else site.views.show("views/history.html", view)
    )


@blueprint.get("/panel/add/<after>")
def show_what_to_add(after: str) -> Response:
    def view(today: Reading) -> dict[str, Any]:
        number, event, _undone = today.entry(entry_number(after))
        return {
            "after": number,
            "after_text": entry_text(event, today.info()),
            "then": today.after(number).status(),
            "others": placing_menu(),
        }

    return gm_site().views.show("panels/add_here.html", view)


@blueprint.get("/panel/part")
def show_part() -> Response:
    """What can be done with a whole scene, fight or rest."""

    def view(today: Reading) -> dict[str, Any]:
        items = list(map(today.entry, numbers_in(request.args.get("entries", ""))))
        if not items:
            raise BadInput("no_part", "No entries are named. Go back to History, and choose a line there.")
        rests = [item for item in items if isinstance(item.event, events.Rest | events.Downtime)]
        return {"title": request.args.get("title") or _("Entries"), "items": items, "rests": rests}

    return gm_site().views.show("panels/part.html", view)


def _draft_bar(tried: TriedDraft) -> dict[str, Any]:
    return {
        "changes": change_texts(tried),
        "left_out": [(change, " ".join(reasons(error))) for change, error in tried.left_out],
        "consequences": [*draft_consequence_lines(tried.result)] if tried.draft.changes else [],
        "warnings": list(draft_warnings(tried)),
        "deaths": tried.result.deaths,
        "fingerprint": fingerprint(tried),
    }


def _today_in(site: GmSite, draft: Draft) -> Balances:
    """Today's numbers in a kept version. They change only with the campaign."""
    campaign = site.opened.campaign
    return site.version_balances.get_or_make(
        (campaign.head_hash(), repr(draft)),
        lambda: campaign.try_draft(draft, lambda reading, _tried: reading.statement(_ONLY_TODAY).today),
    )
