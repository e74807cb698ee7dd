"""Strain that takes no time: a hit, or a spell."""

from typing import Literal

from projections.engine.mechanic_context import MechanicContext
from projections.engine.state import Character, Disturbance, OngoingSpan


def strain_by_spell(game: MechanicContext, caster: Character) -> None:
    game.state.last_strain = max(game.state.last_strain, game.minute)
    disturb_rests(game, caster, "spell")


def disturb_rests(game: MechanicContext, character: Character, what: Literal["fight", "spell"]) -> None:
    for span in game.state.ongoing:
        if span.activity == "rest" and character.key in span.who:
            span.disturbances.append(Disturbance(character.key, what, game.minute, game.minute, game.entry))
        elif span.activity == "camp" and what == "fight":
            note_fight(span, (character.key,), game.minute)


def note_fight(camp: OngoingSpan, who: tuple[str, ...], minute: int) -> None:
    """Notes who fought in a camp, which breaks their night whichever fight it was."""
    if fighters := tuple(key for key in who if key in camp.who and key not in camp.fought):
        camp.fight_at = minute
        camp.fought += fighters
