"""The free-form boxes of a Long Story Short sheet, which are the only place for its traits and defences."""

import re
from collections.abc import Iterable, Iterator

from ledger.name_matching import shortened
from projections.imports.messages import Message
from projections.imports.sheets.defences import PHYSICAL, Defence, Kind, types_in
from projections.imports.sheets.model_base import plain_text

STEMS: dict[Kind, str] = {
    "resist": "resist|сопротивлени",
    "immune": "immun|иммунитет",
    "vulnerable": "vulnerab|уязвимост",
}
MENTION = re.compile("|".join(STEMS.values()), re.IGNORECASE)
MAX_QUOTED = 5


def lines_of(rich_text: object) -> Iterator[str]:
    """Each line, whatever its formatting. The boxes are trees of any depth."""
    pending = [rich_text]
    while pending:
        match pending.pop():
            case {"text": str(line)} | {"data": str(line)}:
                yield from re.sub(r"<[^<>]*>", "\n", line).splitlines()
            case {"type": "paragraph" | "heading", "content": list(runs)}:
                yield from "".join(str(run.get("text", "\n")) for run in runs if isinstance(run, dict)).splitlines()
            case dict(node):
                pending.extend(reversed(node.values()))
            case list(nodes):
                pending.extend(node for node in reversed(nodes) if isinstance(node, dict))


def defences_in(lines: Iterable[str], remarks: list[Message]) -> Iterator[Defence]:
    """The defences that a sheet's text lists.

    Only a plain list, such as `Resistances: fire, cold`, is read. Prose is quoted for the GM to judge.
    """
    unread = []
    for line in lines:
        if mention := MENTION.search(line):
            if listed := _listed(plain_text(line)):
                yield listed
            else:
                start = line.rfind(".", 0, mention.start()) + 1
                unread.append(f'"{shortened(plain_text(line[max(start, mention.start() - 20) :]))}"')
    if unread:
        remarks.append(
            Message(
                "The sheet's text mentions defences, which are not read from prose: {quotes}.",
                quotes=", ".join(list(dict.fromkeys(unread))[:MAX_QUOTED]),
            )
        )


def _listed(line: str) -> Defence | None:
    for kind, stems in STEMS.items():
        found = re.fullmatch(rf"\W*(?:damage )?(?:{stems})\w*\b(.+)", line, re.IGNORECASE)
        # Plain weapon damage in such a list is nearly always a line of Rage.
        if found and (types := types_in(found[1])) and not {*PHYSICAL, "all"}.intersection(types):
            return Defence(kind, found[1])
    return None
