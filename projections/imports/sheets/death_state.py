"""Whether a sheet's character is dying, stable or dead."""

from typing import NamedTuple

from projections.imports.messages import Message

DEATH_SAVES = 3


class DeathState(NamedTuple):
    successes: int = 0
    failures: int = 0
    stable: bool = False
    dead: bool = False


def settled_death_state(marked: DeathState, hp: int, remarks: list[Message]) -> DeathState:
    """One state out of a sheet's marks, which people forget to clear."""
    successes, failures = max(marked.successes, 0), max(marked.failures, 0)
    if hp:
        if successes or failures or marked.dead:
            remarks.append(Message("The sheet has HP left, so its death saves or mark of death are left out."))
        return DeathState()
    if failures >= DEATH_SAVES:
        return DeathState(dead=True)
    # Real worlds have the mark on characters who are still rolling their saves.
    if marked.dead and not (successes or failures or marked.stable):
        remarks.append(
            Message("The sheet is marked dead without three failed death saves. The character is taken as dead.")
        )
        return DeathState(dead=True)
    if marked.dead:
        remarks.append(
            Message("The sheet is marked dead, but its death saves say otherwise. The ledger goes by the death saves.")
        )
    return DeathState(stable=True) if marked.stable or successes >= DEATH_SAVES else DeathState(successes, failures)
