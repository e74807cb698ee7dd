"""What the import of a game read, assumed and left out, in a few lines."""

from collections import Counter
from collections.abc import Iterator

from cli.language import _, ngettext
from cli.output import Line, Styled
from cli.presentation.json_rows import Json
from cli.presentation.words.units import with_details
from projections.imports.vtt.game_import_result import ImportedGame
from projections.imports.vtt.game_record import DeathRoll, Healing, Hit, HitDie, Rested

_MOST_NAMES = 5


def game_lines(game: ImportedGame) -> Iterator[Line]:
    record = game.record
    text = ngettext("{path}: {count} message from {tool}", "{path}: {count} messages from {tool}", record.messages)
    known = _("already imported: {count}").format(count=game.known) if game.known else ""
    yield Styled(with_details(text.format(path=record.path, count=record.messages, tool=record.tool), [known]), "bold")
    if game.joined:
        text = _("The party: {names}. To choose others, undo this and give --party.")
        text = _("New in the party: {names}.") if game.known else text
        yield "  " + text.format(names=", ".join(game.joined))
    if not (game.added or game.sessions):
        yield "  " + _("Nothing new has happened in it.")
    labels = {
        "sessions": _("sessions: {count}"),
        "hits": _("hits: {count}"),
        "heals": _("heals: {count}"),
        "rests": _("rests, one for each character: {count}"),
        "hit_dice": _("hit dice: {count}"),
        "death_saves": _("death saves: {count}"),
    }
    if counts := [labels[kind].format(count=count) for kind, count in _counts(game).items() if count]:
        yield "  " + _("Read: {counts}.").format(counts="; ".join(counts))
    # Later imports would only say the same again.
    remarks = list(_remarks(game)) if game.joined or not game.known else []
    if game.unread_rests:
        text = _(
            'Left out: messages that look like rests and cannot be read ({count}), such as "{text}". '
            "Add those rests yourself."
        )
        remarks.append(text.format(count=len(game.unread_rests), text=game.unread_rests[0].text))
    if game.passed_over:
        text = _(
            "Left out: earlier hits and rests that an older restledger could not read ({count}). "
            "To have them, import the game into a new campaign."
        )
        remarks.append(text.format(count=game.passed_over))
    yield from (Styled(f"  ! {remark}", "yellow") for remark in remarks)


def gap_lines(gaps: int) -> Iterator[Line]:
    if gaps:
        text = ngettext(
            "In {count} place the log shows HP that its hits and healing do not explain. The ledger uses the "
            "log's numbers, and audit lists that place.",
            "In {count} places the log shows HP that its hits and healing do not explain. The ledger uses the"
            " log's numbers, and audit lists those places.",
            gaps,
        )
        yield Styled("  ! " + text.format(count=gaps), "yellow")


def game_json(game: ImportedGame) -> Json:
    nights = {"compared": game.nights, "hp": game.nights_agreeing_on_hp, "hit_dice": game.nights_agreeing_on_dice}
    return {
        "tool": game.record.tool,
        "party": list(game.party.values()),
        **_counts(game),
        "unread_rests": len(game.unread_rests),
        "long_rests_agreeing": nights,
    }


def _counts(game: ImportedGame) -> dict[str, int]:
    added = Counter(map(type, game.added))
    kinds = {"hits": Hit, "heals": Healing, "rests": Rested, "hit_dice": HitDie, "death_saves": DeathRoll}
    return {"sessions": game.sessions} | {name: added[kind] for name, kind in kinds.items()}


def _remarks(game: ImportedGame) -> Iterator[str]:
    record = game.record
    if game.has_clock:
        yield _("Game time follows the log's calendar where that moves. The other times are estimates.")
    elif game.added:
        yield _("The log has no usable game time. Each long rest ends a day, and the times are estimates.")
    if game.guessed:
        text = _("No sheet was found for {names}: their levels and maximums are guesses. Put them right with sheet.")
        yield text.format(names=_some(game.guessed))
    if len(game.guessed) < len(game.joined):
        yield _(
            "The sheets show the characters as they are today. Their earlier levels and maximum HP are worked"
            " out from the log."
        )
    hits = Counter(each.who for each in record.happenings if isinstance(each, Hit))
    is_unhurt = not hits.keys() & game.party.keys()
    if is_unhurt and (record.sheets_lag or hits):
        yield _(
            "The log has no hits on the party. Damage that was typed straight onto a sheet does not get into the log."
        )
    elif is_unhurt:
        yield _("The log does not say who took damage. Foundry keeps that only with the module Damage Log or midi-qol.")
    elif game.nights:
        text = _("Long rests whose figures in the log match the ledger's: {hp} of {count} on HP, {dice} on hit dice.")
        yield text.format(count=game.nights, hp=game.nights_agreeing_on_hp, dice=game.nights_agreeing_on_dice)
    if proposals := sum(record.proposals[who] for who in game.party):
        yield _("Left out: damage cards that do not say they were applied ({count}).").format(count=proposals)
    if unreadable := sum(record.unreadable[who] for who in game.party):
        yield _("Left out: rolls and cards whose figures cannot be read ({count}).").format(count=unreadable)
    if others := [who for who, _count in hits.most_common() if who not in game.party]:
        yield _("Left out: hits on others, such as {names}.").format(names=", ".join(others[:_MOST_NAMES]))


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMES]) + "..." * (len(names) > _MOST_NAMES)
