"""What a plus or a minus means in the box beside Hit and Heal."""

from cli.language import _
from cli.output import Line, Styled
from cli.web.controls import Values
from ledger.errors import BadInput
from projections.requests import Damage, Heal

_MINUS = "-−–"


def without_minus(amount: str) -> str:
    return amount[1:] if amount.startswith(tuple(_MINUS)) else amount


def command_meant(form: Values) -> str:
    """A plus heals with either button, since Enter presses Hit."""
    amount, pressed = form.get("amount", "").strip(), form.get("command", Damage.command)
    if pressed == Heal.command and amount.startswith(tuple(_MINUS)):
        raise BadInput("minus_heals", "A minus means a hit. Press Hit, or leave out the minus to heal.")
    return Heal.command if pressed == Damage.command and amount.startswith("+") else pressed


def sign_lines(form: Values) -> list[Line]:
    """For a reply to something other than its button says."""
    is_as_pressed = command_meant(form) == form.get("command", Damage.command)
    return [] if is_as_pressed else [Styled(_("The plus made this healing, not a hit."), "dim")]
