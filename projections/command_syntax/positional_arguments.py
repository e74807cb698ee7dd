"""Sharing out a line's words among the fields that are given in order."""

import re
from collections.abc import Container, Sequence
from functools import cache
from typing import Any

from ledger.errors import BadInput
from ledger.name_matching import shortened
from projections.command_fields import DeclaredCommand, Field, fields_of
from projections.command_syntax.options import shape_of
from projections.command_syntax.tokenizer import Quoted

_SEVERAL = ("words", "values", "files", "request")
# As in `wait until 22:00`. They would otherwise be taken for the start of a name.
_BEFORE_A_DURATION = ("until", "till", "to", "for", "до", "на")


@cache
def arguments_of(command: type[DeclaredCommand]) -> tuple[tuple[Field, ...], Field | None]:
    """Its arguments, and the one among them that takes any number of words."""
    fields = tuple(fields_of(command)[name] for name in command.about.arguments)
    if _goes_on_after_amount(fields):
        return fields, fields[0]
    if fields and fields[-1].kind in ("text", "entry", *_SEVERAL):
        return fields, fields[-1]
    for index, field in enumerate(fields):
        if field.kind == "characters" and all(later.required for later in fields[index + 1 :]):
            return fields, field
    return fields, None


def _with_whole_dice(words: Sequence[str]) -> list[str]:
    """Joins the words of one roll: `2d6 +3` and `2d6 + 3` are one amount."""
    joined: list[str] = []
    for word in words:
        if (
            joined
            and re.fullmatch(r"\d*[dкд]\d+[-+\ddкд]*", joined[-1], re.IGNORECASE)
            and re.fullmatch(r"\d[\ddкд]*" if joined[-1][-1] in "+-" else r"[-+][\ddкд]*", word)
        ):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _goes_on_after_amount(fields: Sequence[Field]) -> bool:
    """Whether the arguments are like a hit's: any number of names, an amount, and then any number of words."""
    return [field.kind for field in fields] == ["characters", "amount", "words"]


def _amount_at(words: Sequence[str]) -> int:
    """The index of the first amount that no other follows. In `Oda 8 5`, the 8 can only be a name."""
    from projections.requests.value_parsing import is_amount

    starts = (i for i in range(1, len(words) - 1) if is_amount(words[i]) and not is_amount(words[i + 1]))
    return next(starts, len(words) - 1)


def usage_of(command: type[DeclaredCommand], *, russian: bool = False) -> str:
    shapes = [
        (shape_of(field) + "..." * (field.kind in _SEVERAL), field.required) for field in arguments_of(command)[0]
    ]
    name = command.about.russian if russian else command.command
    return " ".join([name, *(shape if required else f"[{shape}]" for shape, required in shapes)])


def read_arguments(command: type[DeclaredCommand], words: Sequence[str]) -> dict[str, Any]:
    """The values of a command's arguments, from the words of a line that are no options."""
    fields = arguments_of(command)[0]
    given: dict[str, Any] = {}
    if any(field.kind == "amount" for field in fields):
        words = _with_whole_dice(words)
    if len(words) > 1 and fields and fields[-1].kind == "duration" and words[-2] in _BEFORE_A_DURATION:
        words = [*words[:-2], words[-1]]
    if len(words) > 2 and _goes_on_after_amount(fields) and (end := _amount_at(words) + 1) < len(words):
        given[fields[-1].name], words = _value(fields[-1], words[end:]), words[:end]
    return given | {field.name: _value(field, own) for field, own in words_by_argument(command, words)}


def words_by_argument(
    command: type[DeclaredCommand], words: Sequence[str], already_given: Container[str] = ()
) -> list[tuple[Field, Sequence[str]]]:
    """Shares words out, in order, among the arguments that are still open. Refuses too few, and too many."""
    arguments, endless = arguments_of(command)
    fields = [field for field in arguments if field.name not in already_given]
    shares = []
    spare = len(words) - sum(field.required for field in fields)
    if spare < 0:
        raise BadInput("bad_usage", "Something is missing. Write it like: {usage}", usage=usage_of(command))
    for field in fields:
        extra = spare if field is endless else min(spare, not field.required)
        count, spare = field.required + extra, spare - extra
        own, words = words[:count], words[count:]
        if own:
            shares.append((field, own))
    if words:
        raise BadInput(
            "bad_usage",
            'This command does not expect "{typed}". Write it like: {usage}',
            typed=shortened(" ".join(words)),
            usage=usage_of(command),
        )
    return shares


def _value(field: Field, words: Sequence[str]) -> object:
    if field.kind in _SEVERAL or (field.kind == "characters" and len(words) > 1):
        return tuple(map(str, words))
    if len(words) == 1:
        return str(words[0])
    return " ".join(word.as_typed if isinstance(word, Quoted) else word for word in words)
