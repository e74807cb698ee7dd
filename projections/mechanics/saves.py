"""Constitution saves that fall due, and their answers."""

from typing import Literal

from ledger import events, limits
from projections.mechanics.exhaustion import shift_exhaustion
from projections.rules.formulas import evaluate
from projections.rules.model import RuleSet
from projections.scene import Scene, values_of
from projections.state import Character, SaveDue


def make_due(scene: Scene, character: Character, dc: int, cause: Literal["sleep", "thirst", "hunger"]) -> None:
    if character.life != "dead" and len(character.saves) < limits.SAVES_DUE:
        character.saves.append(SaveDue(scene.minute, dc, cause, scene.entry))
        scene.tell(character.key, "save_due", dc=dc, cause=cause)


def levels_at_stake(rules: RuleSet, character: Character, cause: str) -> int:
    formulas = {
        "sleep": rules.sleep.failed_save_levels,
        "thirst": rules.sustenance.thirst_save_levels,
        "hunger": rules.sustenance.hunger_save_levels,
    }
    return evaluate(formulas[cause], values_of(character))


def answer(scene: Scene, character: Character, save: events.Save) -> None:
    if not character.saves:
        scene.reject(character.key, "no_save_due")
        return
    due = character.saves.pop(0)
    if save.result == "pass" or (save.result != "fail" and save.result >= due.dc):
        scene.tell(character.key, "save_passed", dc=due.dc, cause=due.cause)
        return
    levels = levels_at_stake(scene.rules, character, due.cause)
    character.thirst_levels += levels if due.cause == "thirst" else 0
    character.hunger_levels += levels if due.cause == "hunger" else 0
    shift_exhaustion(scene, character, levels, "save_failed", dc=due.dc, cause=due.cause)
