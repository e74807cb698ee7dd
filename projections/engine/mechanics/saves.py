"""Constitution saves that fall due, and their answers."""

from ledger import events, limits
from projections.engine.handler_registry import for_each
from projections.engine.mechanic_context import MechanicContext, values_of
from projections.engine.mechanics.exhaustion import shift_exhaustion
from projections.engine.rules.formulas import evaluate
from projections.engine.rules.model import RuleSet
from projections.engine.state import Cause, Character, SaveDue


def make_due(game: MechanicContext, character: Character, dc: int, cause: Cause) -> None:
    if character.life != "dead" and len(character.saves) < limits.SAVES_DUE:
        character.saves.append(SaveDue(game.minute, dc, cause, game.entry))
        game.tell(character.key, "save_due", dc=dc, cause=cause)


def levels_at_stake(rules: RuleSet, character: Character, cause: str) -> int:
    formulas = {
        "sleep": rules.sleep.failed_save_levels,
        "thirst": rules.sustenance.thirst_save_levels,
        "hunger": rules.sustenance.hunger_save_levels,
    }
    return evaluate(formulas.get(cause, "1"), values_of(character))


@for_each(events.Save)
def answer(game: MechanicContext, character: Character, save: events.Save) -> None:
    if not character.saves:
        game.reject(character.key, "no_save_due")
        return
    due = character.saves.pop(0)
    if save.result == "pass" or (save.result != "fail" and save.result >= due.dc):
        game.tell(character.key, "save_passed", dc=due.dc, cause=due.cause, called_by=due.entry)
        return
    levels = levels_at_stake(game.rules, character, due.cause)
    character.thirst_levels += levels if due.cause == "thirst" else 0
    character.hunger_levels += levels if due.cause == "hunger" else 0
    shift_exhaustion(game, character, levels, "save_failed", dc=due.dc, cause=due.cause, called_by=due.entry)
