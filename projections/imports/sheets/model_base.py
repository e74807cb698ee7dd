"""The pieces from which each format's model is built."""

import re
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from ledger import limits

MAX_NUMBER = limits.AMOUNT
MAX_LIST_LENGTH = 5_000
MAX_TEXT_LENGTH = 200

T = TypeVar("T")


def is_blank(value: object) -> bool:
    return value is None or value == {} or (isinstance(value, str) and not value.strip())


class SheetPart(BaseModel):
    """The few fields that matter, out of a large export. Numbers may come as strings."""

    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, fields: object) -> object:
        """The tools write an unfilled field as null, "" or {}, and mean the same by all three."""
        if isinstance(fields, dict):
            return {key: value for key, value in fields.items() if not is_blank(value)}
        return fields


def plain_text(text: str) -> str:
    """A sheet's text, made safe to print.

    Names reach the terminal inside remarks, so they lose control characters here.
    """
    letters = (letter if letter.isprintable() else " " for letter in text[:MAX_TEXT_LENGTH])
    return " ".join("".join(letters).split())


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("expected a number")
    return value


def _die_size(value: object) -> object:
    found = re.fullmatch(r"1?[dк]([0-9]+)", value.strip().lower()) if isinstance(value, str) else None
    return found[1] if found else value


Text = Annotated[str, AfterValidator(plain_text)]
Number = Annotated[int, Field(ge=-MAX_NUMBER, le=MAX_NUMBER), BeforeValidator(_not_boolean)]
Level = Annotated[int, Field(ge=0, le=limits.LEVEL), BeforeValidator(_not_boolean)]
DieSize = Annotated[int, Field(ge=2, le=limits.DIE_FACES), BeforeValidator(_die_size)]
Many = Annotated[list[T], Field(max_length=MAX_LIST_LENGTH, fail_fast=True)]
