"""A Fantasy Grounds campaign's chatlog.html, in the wording of the 5E ruleset before and after July 2022."""

import html
import re
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from ledger import limits
from ledger.errors import BadInput
from projections.imports.text_decoding import decoding, encoding_of
from projections.imports.vtt.fantasy_grounds_sheets import DATABASE, sheets_by_name
from projections.imports.vtt.game_files import Folder
from projections.imports.vtt.game_record import (
    ROLLS_OF_A_PLAYER,
    Actor,
    DeathRoll,
    GameRecord,
    Happening,
    Healing,
    Hit,
    HitDie,
    Levelled,
    Presence,
    Rested,
    TempGrant,
    UnreadRest,
    damage_types_in,
    plain_name,
)

CHAT_LOG = "chatlog.html"

# Nothing that the ruleset writes is longer, and the patterns below stay quick.
_LONGEST_LINE = 1000
_SECONDS_A_LINE = 10
_TAG = re.compile(r"<[^<>]*>")
_HEADER = re.compile(r"(?:<a [^<>]*>)?<b>(?:Chat log|Session) started at (\d+)[.-](\d+)[.-](\d+) / (\d+):(\d+)", re.A)
_RULESET = re.compile(r"(?:[^:]*: )?([^:]*) ruleset (?:v\d|\(\d)[^:]* for Fantasy Grounds")
_APPLIED = re.compile(
    r"\[?(Damage|Heal|Recovery|Temporary hit points)(?: #\d+)?(?: \([MR]\))?\]?(?: (.*?))?"
    r" \[(-?\d{1,5})\](?:\[HD-1\])? ?-> \[to ([^\]]+)\](.*)"
)
_LEVEL = re.compile(
    r"[\w ]*[Hh]it points for (first|additional|trait) .* added to '(.+)'\. \((-?\d{1,3})([+-]+\d{1,3})?\)$"
)
_REST = re.compile(r"(?:(.+): )?(Party t|T)aking (short|long) rest\.$")
_LIKE_A_REST = re.compile(r"(?:^|: )((?:party )?taking \w+ rest)\W*$", re.I)
_SPOKEN = re.compile(r"(?:\[GM\] )?([^:\[\]]{1,100}): (?:\[GM\] )?(?:\[([A-Z]+)[^\]]*\] ?([^\[]*))?")
_ROLL = re.compile(r"\[\d?d(\d{1,3})([^\[\]=]*) = (-?\d{1,4})\]$")
_MODIFIER = re.compile(r"[+-]\d{1,3}(?![\da-z])")
_TYPE = re.compile(r"\[TYPE: ([a-z]+)")
_EXCESS = re.compile(r"\[DAMAGE EXCEEDS HIT POINTS BY (\d{1,5})\]")
_STATUS = re.compile(r"\[STATUS: (\w+)( \(\d\))?")
# The ruleset's thresholds are not published, so these only help to guess a maximum that no sheet gives.
_SHARES = {"Light": (0.75, 1), "Wounded": (0.5, 1), "Moderate": (0.5, 0.75), "Heavy": (0, 0.5), "Critical": (0, 0.25)}


def is_chat_log(opening: bytes) -> bool:
    marks = (b"<b>Chat log started at ", b"<b>Session started at ", b" for Fantasy Grounds", b"] -&#62; [to ")
    return opening.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<") and any(mark in opening for mark in marks)


def read_campaign(folder: Folder, encoding: str = "") -> GameRecord:
    content, label = folder.read(CHAT_LOG), folder.named(CHAT_LOG)
    encoding = encoding_of(content, encoding) or "utf-8"
    with decoding(Path(label), encoding):
        lines = [line.strip() for line in re.split(r"\r\n?|\n", content.decode(encoding).rstrip())]
    if len(lines) > limits.LOG_ROWS:
        raise BadInput(
            "chat_too_long",
            "{path} has more than {limit} lines. Import it in parts.",
            path=label,
            limit=limits.LOG_ROWS,
        )
    record = GameRecord(folder.label, "Fantasy Grounds", "", 0, [], {}, sheets_lag=True)
    if re.match("<[a-z]|<$", lines[-1]) and not re.search("(<br ?/?>|</b>|</html>)$", lines[-1][-10:]):
        record.cut_short = label
        lines.pop()
    reader = _Reader(record)
    for line in lines:
        reader.read(line)
    if reader.rulesets and not any("5E" in name for name in reader.rulesets):
        raise BadInput(
            "other_system",
            "{path} is a game of {system}, and only fifth edition (dnd5e) is read. Add the characters by hand.",
            path=label,
            system=next((name for name in reader.rulesets if not name.startswith("Core")), "CoreRPG"),
        )
    sheets = sheets_by_name(folder) if folder.has(DATABASE) else {}
    mentions = Counter(each.who for each in record.happenings if each.who and not isinstance(each, Levelled))
    for name, count in mentions.items():
        has_sheet, has_played = name in sheets or name in reader.levelled, count >= ROLLS_OF_A_PLAYER
        is_player = name in reader.players or (has_sheet and (has_played or name in reader.targets))
        record.actors[name] = Actor([name], is_player, partial(sheets.get, name))
    return record


class _Reader:
    """Reads a chat log's lines into happenings.

    `players` have done what only a player character does: rolled a hit die, or rested alone.
    """

    def __init__(self, record: GameRecord) -> None:
        self._record = record
        self.rulesets: dict[str, None] = {}
        self.players: set[str] = set()
        self.levelled: set[str] = set()
        self.targets: set[str] = set()
        self._header, self._tick = "", 0.0
        self._real: float | None = None
        self._times_seen: Counter[tuple[str, str]] = Counter()
        # The latest roll of each kind: a result does not say who rolled it, nor what the die showed.
        self._rolls: dict[str, tuple[str, str, str, float]] = {}
        self._dice: dict[str, tuple[int, int, int] | None] = {}

    def read(self, line: str) -> None:
        if header := _HEADER.match(line):
            self._begin_session(header)
        elif len(line) <= _LONGEST_LINE and (text := " ".join(html.unescape(_TAG.sub("", line)).split())):
            self._record.messages += 1
            self._tick += _SECONDS_A_LINE
            if happening := self._happening(text):
                self._record.happenings.append(happening)

    def _begin_session(self, header: re.Match[str]) -> None:
        first, month, third, hour, minute = map(int, header.groups())
        self._header, self._rolls, self._dice = " ".join(header.groups()), {}, {}
        with suppress(ValueError, OverflowError, OSError):
            start = datetime(max(first, third), month, min(first, third), hour, minute)
            if 1971 <= start.year < 2200:
                # The log keeps the GM's own clock, which is taken to be this computer's.
                self._real, self._tick = start.timestamp(), start.replace(tzinfo=UTC).timestamp()

    def _common(self, who: str, text: str) -> dict[str, Any]:
        self._times_seen[self._header, text] += 1
        identity = f"{self._header} {self._times_seen[self._header, text]} {text}"
        return {"id": identity, "who": plain_name(who), "real": self._real, "tick": self._tick}

    def _happening(self, text: str) -> Happening | None:
        # Each pattern starts with the line: a result that was pasted back into the chat has a speaker before it.
        if applied := "-> [to " in text and _APPLIED.fullmatch(text):
            kind, weapon, amount, who, tags = applied.groups()
            return (
                self._applied(kind, weapon or "", int(amount), tags, self._common(who, text))
                if plain_name(who)
                else None
            )
        if (rest := text.endswith(" rest.") and _REST.match(text)) and (rest[2] != "T" or plain_name(rest[1])):
            common = self._common(rest[1] if rest[2] == "T" else "", text)
            self.players.add(common["who"])
            return Rested(**common, long=rest[3] == "long")
        if like := " rest" in text.lower() and _LIKE_A_REST.search(text):
            self._record.unread_rests.append(UnreadRest(**self._common("", text), text=plain_name(like[1])))
        if level := " added to '" in text and _LEVEL.match(text):
            common = self._common(level[2], text)
            self.levelled.add(common["who"])
            hp = int(level[3]) + int((level[4] or "0").replace("+", "").replace("--", "-") or 0)
            return Levelled(**common, hp=hp, levels=int(level[1] != "trait"), first=level[1] == "first")
        if ruleset := " ruleset " in text and _RULESET.match(text):
            self.rulesets[plain_name(ruleset[1])] = None
        elif (spoken := not text.startswith("->") and _SPOKEN.match(text)) and plain_name(spoken[1]):
            return self._spoken(plain_name(spoken[1]), spoken[2] or "", spoken[3] or "", text)
        return None

    def _spoken(self, who: str, kind: str, title: str, text: str) -> Happening:
        self._rolls[kind] = who, title.strip(), text, self._tick
        die = _die(text) if kind in ("RECOVERY", "DEATH") else None
        if kind == "RECOVERY":
            self._dice[who] = die
        elif die and die[0] == 20:
            shown = 20 if "[CRITICAL SUCCESS]" in text else 1 if "[CRITICAL FAILURE]" in text else die[1]
            return DeathRoll(**self._common(who, text), roll=shown, bonus=die[1] + die[2] - shown)
        return Presence(id="", who=who, real=self._real, tick=self._tick, acting=kind == "ATTACK")

    def _applied(self, kind: str, weapon: str, amount: int, tags: str, common: dict[str, Any]) -> Happening | None:
        self.targets.add(common["who"])
        status = _STATUS.search(tags)
        word = status[1] if status else ""
        common["share"] = _SHARES.get(word)
        die = self._dice.pop(common["who"], None) if kind == "Recovery" else None
        if "[NOT WOUNDED]" in tags:
            return Presence(**common, full=True)
        if die and "[INSUFFICIENT" not in tags:
            self.players.add(common["who"])
            full = word == "Healthy" or 0 < amount < die[1] + die[2]
            return HitDie(**common, faces=die[0], roll=die[1], modifier=die[2], full=full)
        if amount <= 0 or "[INSUFFICIENT" in tags:
            return None
        if kind == "Temporary hit points":
            return TempGrant(**common, amount=amount)
        roller, title, roll, tick = self._rolls.get(kind.upper(), ("", "", "", 0.0))
        if self._tick - tick > 30 * _SECONDS_A_LINE or kind == "Recovery":
            roller = title = roll = ""
        common |= {"secret": "[GM]" in roll, "source": plain_name(", ".join(filter(None, [roller, weapon or title])))}
        if kind != "Damage":
            return Healing(**common, amount=amount, full=word == "Healthy")
        hit = Hit(**common, amount=amount, types=damage_types_in(_TYPE.findall(roll)), past_temp=True)
        hit.crit = "[CRITICAL]" in roll
        if excess := _EXCESS.search(tags):
            hit.before, hit.after = max(amount - int(excess[1]), 0), 0
        elif word in ("Dying", "Dead"):
            hit.before, hit.after = amount if word == "Dying" and status and not status[2] else None, 0
        else:
            hit.leaves_standing = True
        return hit


def _die(text: str) -> tuple[int, int, int] | None:
    """Its faces, what it showed, and what was added. Any other dice in the roll count towards what it showed."""
    if not (roll := _ROLL.search(text)) or not 2 <= int(roll[1]) <= limits.DIE_FACES:
        return None
    faces, total = int(roll[1]), int(roll[3])
    shown = total - sum(map(int, _MODIFIER.findall(roll[2])))
    # Another die may have made it 20, which only the line's own tag can call natural.
    shown = max(1, min(shown, faces - bool(faces == 20 and re.search("[a-z]", roll[2]))))
    return faces, shown, total - shown
