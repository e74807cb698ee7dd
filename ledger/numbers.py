"""Numbers, as people type them."""

import re

from ledger import limits
from ledger.errors import BadInput
from ledger.text import caseless, shortened


def whole(typed: str | int, least: int = 0, most: int = limits.AMOUNT) -> int:
    try:
        number = int(typed) if isinstance(typed, int) or "_" not in typed else None
    except ValueError:
        number = None
    if number is None or not least <= number <= most:
        raise BadInput(
            "bad_number",
            '"{typed}" cannot be used here. Give a whole number from {least} to {most}.',
            typed=shortened(typed),
            least=least,
            most=most,
        )
    return number


def entry_number(typed: str | int) -> int:
    return whole(typed.lstrip("#№") if isinstance(typed, str) else typed, 1, limits.ENTRIES)


def quantity(typed: str | float | None) -> int | float | None:
    """Rations or pints: `1`, `0.5`, `0,5` or `1/2`."""
    if typed is None:
        return None
    text = caseless(str(typed)).replace(",", ".").replace("⁄", "/")
    found = re.fullmatch(r"(\d{1,9}(?:\.\d{0,20})?|\.\d{1,20})(?:/([1-9]\d?))?", text)
    if not found or float(found[1]) > limits.AMOUNT:
        raise BadInput(
            "bad_quantity",
            '"{typed}" cannot be used here. Give a number from 0 to {most}, such as 1 or 0.5.',
            typed=shortened(typed),
            most=limits.AMOUNT,
        )
    amount = float(found[1]) / int(found[2] or 1)
    return int(amount) if amount.is_integer() else amount
