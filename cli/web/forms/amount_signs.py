"""How the box beside Hit and Heal is read: its button, a plus or a minus, and the words after its amount."""

import re

from cli.language import _
from cli.output import Line, Styled
from cli.web.forms.controls import Values
from ledger.errors import BadInput
from projections.requests import Damage, Heal

_MINUS = "-−–"
# Dice may have spaces in them, and single letters: 2d6 + d4.
_BEFORE_A_WORD = re.compile(r"\s+(?=[^\W\d]{2})")


def amount_and_words(typed: str) -> tuple[str, list[str]]:
    amount, *words = _BEFORE_A_WORD.split(typed.strip(), maxsplit=1)
    return amount, "".join(words).split()


def without_minus(amount: str) -> str:
    return amount[1:] if amount.startswith(tuple(_MINUS)) else amount


def command_meant(form: Values) -> str:
    """The command that the box stands for: damage or heal. A plus heals with either button, since Enter presses Hit."""
    amount, pressed = form.get("amount", "").strip(), form.get("command")
    if pressed not in (Damage.command, Heal.command):
        raise no_button()
    if pressed == Heal.command and amount.startswith(tuple(_MINUS)):
        raise BadInput("minus_heals", "A minus means a hit. Press Hit, or leave out the minus to heal.")
    return Heal.command if pressed == Damage.command and amount.startswith("+") else pressed


def no_button() -> BadInput:
    return BadInput(
        "no_button",
        "Nothing was recorded: the browser did not say whether Hit or Heal was pressed. Reload the page, and if it"
        " happens again, update the browser.",
    )


def sign_lines(form: Values) -> list[Line]:
    """A remark for the reply, if a plus has turned Hit into healing."""
    is_as_pressed = form.get("command") != Damage.command or command_meant(form) == Damage.command
    return [] if is_as_pressed else [Styled(_("The plus made this healing, not a hit."), "dim")]
