"""Entries that put a rule set in force."""

from zlib import crc32

import msgspec

from ledger import events
from projections.engine.handler_registry import for_campaign
from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.hit_points import refresh_maximum
from projections.engine.mechanics.sleep import skip_passed_marks
from projections.engine.rules.model import rule_set_of


@for_campaign(events.Adoption)
def adopt_rules(game: MechanicContext, adoption: events.Adoption) -> None:
    if game.keeps_rules:
        return
    game.rules = rule_set_of(adoption.rules)
    game.state.rules_entry = game.entry
    game.state.rules_digest = crc32(msgspec.json.encode(adoption.rules, order="sorted"))
    for character in game.state.characters.values():
        refresh_maximum(game, character, "rules")
        skip_passed_marks(game, character)
    game.reset_alarms()
