"""The table: the party's cards and the latest entries, for the GM and for the players' shared link."""

from typing import Any

from flask import Blueprint, Response, g

from cli.presentation.chronicle.entries import chronicle_entries
from cli.presentation.words.steps import rulings_behind
from cli.web.forms.past_rest_dice import dice_of_past_rest
from cli.web.forms.spell_choices import slots_with_spells
from cli.web.site_context import campaign_site
from projections.reading import Reading

ENTRIES_ON_THE_TABLE = 7

blueprint = Blueprint("table", __name__)


@blueprint.get("/")
def show_table() -> Response:
    return campaign_site().views.show("views/table.html", _table)


def _table(today: Reading) -> dict[str, Any]:
    status = today.status()
    passages = list(chronicle_entries(today.latest(ENTRIES_ON_THE_TABLE), status.info))[::-1]
    g.slots_with_spells = set() if g.players else slots_with_spells(today, status)
    return {
        "status": status,
        "passages": passages,
        "rulings_of_passages": rulings_behind((step for each in passages for step in each.row.steps), status.info),
        "past_dice": {} if g.players else dice_of_past_rest(today, status),
    }
