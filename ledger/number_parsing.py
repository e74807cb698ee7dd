"""Numbers, as people type them."""

import re

from ledger import limits
from ledger.errors import BadInput
from ledger.name_matching import caseless, shortened


def is_signed(typed: object) -> bool:
    return isinstance(typed, str) and typed.lstrip().startswith(("+", "-", "−"))


def whole(typed: str | int, least: int = 0, most: int = limits.AMOUNT, *, signed: bool = False) -> int:
    """Reads a whole number.

    A sign is taken only where it is `signed`: elsewhere `+5` would seem to add, and would not.
    """
    if is_signed(typed) and not signed:
        raise BadInput(
            "signed_number",
            '"{typed}" has a sign, and the number itself is wanted here. Give one from {least} to {most}.',
            typed=shortened(typed),
            least=least,
            most=most,
        )
    try:
        number = typed if isinstance(typed, int) else None if "_" in typed else int(typed.replace("−", "-"))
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


def is_in_words(reference: object) -> bool:
    """Whether a reference is words, and not an entry's number or a range of them."""
    return isinstance(reference, str) and not re.fullmatch(r"[-+−#№.\d\s]*", reference)


def entry_number(typed: str | int) -> int:
    return whole(typed.lstrip("#№") if isinstance(typed, str) else typed, 1, limits.ENTRIES)


def quantity(typed: str | float | None) -> int | float | None:
    """Rations or pints: `1`, `0.5`, `0,5` or `1/2`."""
    if typed is None:
        return None
    if not isinstance(typed, str):
        typed = f"{typed:.6f}"
    # `1,000` is one in Russian and a thousand in English.
    text = re.sub(r"(?<=^0),|,(?!\d{3}$)", ".", caseless(typed), count=1).replace("⁄", "/")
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
