"""An Obsidian vault: a note for the campaign, for each session and for each character, linked to each other."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from cli.formats.exports.markdown import chapters, escaped_markdown, standing_text, story_lines, told_text
from cli.formats.exports.selection import Selection
from cli.formats.exports.vault_notes import Link, Note, Notes
from cli.formats.exports.vault_sessions import session_notes
from cli.language import _
from cli.presentation.chronicle.entries import ChronicleEntry, place_and_supplies
from cli.presentation.chronicle.summary import Importance, SummarySection
from cli.presentation.scenes import session_title
from cli.presentation.words.units import class_name, moment
from projections.episodes import GameSession
from projections.queries.status import CharacterStatus


class Vault:
    """Writes a campaign's notes into an Obsidian vault."""

    def __init__(self, selection: Selection, notes: Notes) -> None:
        self._selection, self._notes, self._info = selection, notes, selection.info
        self._sessions = session_notes(selection, notes)
        self._home_note = Note.named("", self._info.campaign)
        self._home = notes.link(self._home_note)
        self._contents: list[str] = []
        self._lives: defaultdict[str, list[str]] = defaultdict(list)

    def write(self) -> None:
        for session, told in chapters(self._selection):
            self._write_session(session, list(told))
        party = self._selection.party.characters.values()
        for character in party:
            self._write_character(character)
        lines = [
            f"# {escaped_markdown(self._info.campaign)}\n\n{escaped_markdown(' · '.join(self._selection.remarks()))}",
            f"\n## {_('The party')}\n",
            *(f"- {self._character(each.key)}: {standing_text(each, self._selection.party.info)}" for each in party),
            *(f"\n{escaped_markdown(text)}" for text in place_and_supplies(self._selection.party)),
            f"\n## {_('Sessions')}\n",
            *self._contents,
            f"\n{self._selection.seal()} `{self._selection.head_hash}`",
        ]
        self._notes.write(self._home_note, {"title": self._info.campaign}, "\n".join(lines))
        self._notes.remove(self._notes.found)

    def _session(self, number: int) -> Link:
        return self._notes.link(self._sessions[number])

    def _character(self, key: str) -> Link:
        return self._notes.link(Note.named(_("Characters"), self._info.name(key), key))

    def _write_session(self, session: GameSession, told: list[tuple[SummarySection, list[ChronicleEntry]]]) -> None:
        rows, known = [row for beat, _passages in told for row in beat.rows], self._selection.party.characters
        keys = [key for key in dict.fromkeys(k for row in rows for k in row.event.who) if self._info.name(key) in known]
        played, link = self._selection.played(session), self._session(session.number)
        heading = f"{link}: {escaped_markdown(session.title)}" if session.title else link
        self._contents.append(f"- {heading} ({played})" if played else f"- {heading}")
        for key in keys:
            self._lives[key] += self._life(key, heading, [beat for beat, _passages in told])
        beside = [self._session(n) for n in (session.number - 1, session.number + 1) if n in self._sessions]
        lines = [
            f"# {escaped_markdown(session_title(session.number, session.title))}\n",
            ", ".join(map(self._character, keys)),
            *story_lines(told, self._info, 2),
            "\n" + " · ".join([self._home, *beside]),
        ]
        properties: dict[str, str | int | list[Link]] = {
            "campaign": self._home,
            "session": session.number,
            "title": session.title,
            "played": played,
            "from": moment(rows[0].event.at, self._info),
            "to": moment(max(row.event.end for row in rows), self._info),
            "characters": list(map(self._character, keys)),
        }
        self._notes.write(self._sessions[session.number], properties, "\n".join(lines))

    def _life(self, key: str, heading: str, beats: list[SummarySection]) -> Iterator[str]:
        """One character's session: what they took, and each time that they fell."""
        damage = sum((beat.totals.damage for beat in beats), Counter[str]())[key]
        yield f"- {heading}" + f" — {_('took {amount} damage').format(amount=damage)}" * bool(damage)
        for beat in beats:
            if key in beat.totals.dropped | beat.totals.died | beat.totals.revived:
                falls = (line._replace(details="") for line in beat.lines if line.weight == Importance.FALL)
                yield from (f"  - {escaped_markdown(moment(line.at, self._info))} {told_text(line)}" for line in falls)

    def _write_character(self, character: CharacterStatus) -> None:
        properties: dict[str, str | int | list[Link]] = {
            "campaign": self._home,
            "name": character.name,
            "level": character.level,
            "class": ", ".join(f"{class_name(name)} {level}" for name, level in character.classes.items()),
            "hp": character.hp,
            "max_hp": character.max_hp,
            "life": character.life,
        }
        lines = [
            f"# {escaped_markdown(character.name)}\n\n{standing_text(character, self._selection.party.info)}",
            f"\n## {_('Sessions')}\n",
            *self._lives[character.key],
            f"\n{self._home}",
        ]
        self._notes.write(Note.named(_("Characters"), character.name, character.key), properties, "\n".join(lines))
