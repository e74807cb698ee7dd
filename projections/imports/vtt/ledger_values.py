"""What the ledger holds at a game minute, for the import of a game to compare with its log."""

from typing import NamedTuple

from ledger import game_order
from projections.recording.writer import Writer


class LedgerValues(NamedTuple):
    """A character's values in the ledger at one minute.

    `sheet_max_hp` is before any drain or bonus. `dice` and `held` map faces to a count.
    """

    hp: int
    temp_hp: int
    max_hp: int
    sheet_max_hp: int
    con: int
    dice: dict[int, int]
    held: dict[int, int]
    exhaustion: int
    life: str
    has_death_saves: bool
    is_away: bool


def values_at(writer: Writer, name: str, minute: int) -> LedgerValues | None:
    """Someone's values after every entry of a minute; None if they have not joined. `name` is today's."""
    if minute >= writer.state.now:
        writer.projector.catch_up()
    key = next((key for key, character in writer.state.characters.items() if character.name == name), "")
    fold = writer.projector.fold
    if minute < fold.state.now:
        fold = writer.so_far().fold_to((minute, game_order.CLOSING))
    if minute >= fold.next_due:
        fold = fold.copy()
        fold.advance(minute)
    if (found := fold.state.characters.get(key)) is None:
        return None
    return LedgerValues(
        found.hp,
        found.temp_hp,
        found.max_hp,
        found.sheet_max_hp,
        found.con_score,
        dict(found.dice),
        dict(found.held),
        found.exhaustion,
        found.life,
        bool(found.death_successes or found.death_failures),
        found.left_at is not None,
    )


def calls_for_save(writer: Writer, minute: int) -> bool:
    """Whether a save would fall due for anyone, if time ran on to that minute."""
    fold = writer.projector.fold
    if minute < max(fold.next_due, fold.state.now):
        return False
    later = fold.copy()
    later.advance(minute)
    return any(len(each.saves) > len(fold.state.characters[key].saves) for key, each in later.state.characters.items())
