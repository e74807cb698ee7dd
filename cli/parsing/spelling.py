"""Forgives the ways in which people type a command, before click sees it."""

import re

from ledger.address import check_no_password
from ledger.text import caseless

RUSSIAN_OPTIONS = {
    **{"--в": "--at", "--после": "--after", "--до": "--before", "--тем-временем": "--meanwhile"},
    **{
        "--заметка": "--note",
        "--тайно": "--secret",
        "--проба": "--dry-run",
        "--да": "--yes",
        "--автор": "--by",
    },
    **{"--кх": "--hd", "--тел": "--con", "--оз": "--hp", "--транс": "--trance", "--имя": "--name"},
    **{"--тип": "--type", "--источник": "--source", "--крит": "--crit", "--половина": "--half"},
    **{
        "--на": "--for",
        "--опасно": "--unsafe",
        "--еда": "--food",
        "--вода": "--water",
        "--стража": "--watch",
    },
    **{
        "--уход": "--tended",
        "--в-броне": "--in-armor",
        "--когда-можно": "--when-ready",
        "--силой": "--force",
    },
    **{"--бой": "--fight", "--заклинание": "--spell", "--отдых": "--rest", "--наборы": "--kits"},
    **{"--только": "--only", "--раньше": "--earlier", "--позже": "--later", "--все": "--all"},
    **{
        "--заменить": "--replace",
        "--надолго": "--lasting",
        "--дней": "--days",
        "--раз": "--uses",
        "--за": "--per",
    },
    **{"--правила": "--rules", "--опция": "--option", "--начало": "--start", "--календарь": "--calendar"},
    **{"--известно-на": "--known-at", "--справка": "--help"},
}
_OTHER_SPELLINGS = {**RUSSIAN_OPTIONS, "--in-armour": "--in-armor"}
_TIME_OPTIONS = ("--at", "--from", "--to", "--start")
_UNQUOTED_TIME = re.compile(r"(?:day|день|d|д) ?\d+ \d{1,2}:\d\d", re.IGNORECASE)


def respelled(words: list[str]) -> list[str]:
    """Russian options become English ones, and `--at day 3 14:05` needs no quotes."""
    for word in words:
        if ":" in word:
            check_no_password(word)
    result: list[str] = []
    index = 0
    while index < len(words):
        word = words[index]
        index += 1
        if word == "--":
            return [*result, *words[index - 1 :]]
        if word.startswith("--"):
            option, equals, value = word.partition("=")
            word = _OTHER_SPELLINGS.get(caseless(option), option) + equals + value
        result.append(word)
        for count in (2, 3) if word in _TIME_OPTIONS else ():
            if _UNQUOTED_TIME.fullmatch(time := " ".join(words[index : index + count])):
                result.append(time)
                index += count
                break
    return result
