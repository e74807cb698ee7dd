"""Strain that takes no time: a hit, or a spell."""

from typing import Literal

from projections.engine.game import Game
from projections.engine.state import Character, Disturbance


def disturb_rests(game: Game, character: Character, what: Literal["fight", "spell"]) -> None:
    for span in game.state.ongoing:
        if span.activity == "rest" and character.key in span.who:
            span.disturbances.append(Disturbance(character.key, what, game.minute, game.minute, game.entry))
