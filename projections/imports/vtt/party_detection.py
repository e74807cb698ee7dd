"""Who in a game's record is the party, and what the campaign calls each of them."""

from collections.abc import Mapping, Sequence

from ledger import limits
from ledger.errors import BadInput
from ledger.name_matching import caseless, matches, name_from, nearest, shortened
from projections.engine.name_lookup import PARTY_WORDS
from projections.import_origins import message_digest
from projections.imports.identity.imported_messages import ImportedMessages
from projections.imports.vtt.game_record import GameRecord, Presence


def party_in(
    record: GameRecord, chosen: Sequence[str], names: Mapping[str, str], imported: ImportedMessages
) -> dict[str, str]:
    """Chooses the party among a game's actors.

    From the record's name to the campaign's. `names` leads from every caseless name in the campaign to today's.
    """
    by_digest = {message_digest(old): name for old, name in names.items()}
    present: dict[str, str] = {}
    removed = set()
    for who, actor in record.actors.items():
        digests = [digest for key in actor.ids if (digest := imported.last_value("name", key))]
        if name := next((by_digest[each] for each in digests if each in by_digest), names.get(caseless(who))):
            present[who] = name
        elif digests:
            removed.add(who)
    if chosen:
        party = [who for typed in chosen for who in _named(typed, record)]
        imported.update_value(True, "party was chosen")
    else:
        passed_over = _seen_before(record, imported) if imported.last_value("party was chosen") else set()
        proposed = {who for who, actor in record.actors.items() if actor.is_player} - passed_over - removed
        party = [who for who in record.actors if who in present or who in proposed]
    if len(party) > limits.CHARACTERS:
        raise BadInput(
            "party_too_large", "{path} has too many characters. Name them with {field.party}.", path=record.path
        )
    called = {who: present.get(who) or name_from(who) for who in party if caseless(who) not in PARTY_WORDS}
    # Two spellings that differ only in case are one character to a campaign.
    spelling = {caseless(name): name for name in called.values()}
    return {who: spelling[caseless(name)] for who, name in called.items()}


def _named(typed: str, record: GameRecord) -> list[str]:
    spellings = {who: who for who in record.actors}
    if len(found := matches(typed, spellings)) == 1:
        return found
    if not found and "," in typed:
        return [who for piece in typed.split(",") if piece.strip() for who in _named(piece, record)]
    players = [who for who, actor in record.actors.items() if actor.is_player]
    raise BadInput(
        "not_in_game",
        '"{typed}" is not one name in {path}. Did you mean {choices}?',
        typed=shortened(typed.strip()),
        path=record.path,
        choices=", ".join((found or nearest(typed, spellings) or players or list(spellings))[:10]),
    )


def _seen_before(record: GameRecord, imported: ImportedMessages) -> set[str]:
    """Those who were there to be chosen when the GM last imported."""
    happenings = record.happenings
    known = (index for index in reversed(range(len(happenings))) if not isinstance(happenings[index], Presence))
    last = next((index for index in known if imported.entry_of([happenings[index].id]) is not None), -1)
    return {each.who for each in happenings[: last + 1]}
