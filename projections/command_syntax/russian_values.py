"""A value of a command's field as it is typed in Russian. What has no Russian spelling stays as it is."""

import re

from projections.command_fields import Field
from projections.engine.name_lookup import OTHERS, PARTY

_LETTERS_OF_TIME = str.maketrans("dhm", "дчм")


def in_russian(field: Field, text: str) -> str:
    """`text` is one word of the field's value, as `line_writer.spelled` gives it."""
    match field.kind:
        case "values":
            name, equals, number = text.rpartition("=")
            return _known_words(field).get(name, name) + equals + number
        case "duration" | "watches":
            return re.sub(r"(?<![^=])(\d+[dhm])+$", lambda found: found[0].translate(_LETTERS_OF_TIME), text)
        case "time":
            return re.sub(r"^day(?= \d)", "день", text)
        case "amount" | "pools":
            return re.sub(r"(?<![a-z])d(?=\d)", "к", text)
        case "characters":
            return {PARTY: "все", OTHERS: "остальные"}.get(text, text)
        case "list":
            known = _known_words(field) | {"none": "нет"}
            return ",".join(known.get(item, item) for item in text.split(","))
    return _known_words(field).get(text, text)


def _known_words(field: Field) -> dict[str, str]:
    """The Russian for each value that has the same word in every campaign."""
    # Each is imported only for a field that needs it, since a command that only reads has no time to spare.
    match field.among:
        case "rests":
            from projections.requests.rest_kinds import RUSSIAN_KINDS

            return RUSSIAN_KINDS
        case "types":
            from projections.engine.damage_types import RUSSIAN_TYPES

            return RUSSIAN_TYPES
        case "effects" | "running" | "spells":
            from projections.engine.effect_catalogue import EDITIONS, of_edition

            older, newer = ({name: each.russian for name, each in of_edition(edition).items()} for edition in EDITIONS)
            return {name: word for name, word in older.items() if word and newer.get(name) == word}
        case "values":
            from projections.values import EXPLAINED

            return _first_russian({value.why_name: value.words for value in EXPLAINED})
        case "abilities" if field.kind == "name":
            from projections.engine.resource_names import SLOTS

            return {name: f"ячейка{level}" for level, name in enumerate(SLOTS, 1)}
        case "commands":
            from projections.command_syntax.request_lookup import request_types

            return {kind.command: kind.about.russian for kind in request_types()}
    return _first_russian({choice.value: choice.words for choice in field.choices})


def _first_russian(spellings: dict[str, tuple[str, ...]]) -> dict[str, str]:
    return {value: word for value, words in spellings.items() for word in reversed(words) if not word.isascii()}
