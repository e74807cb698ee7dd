"""What a rule does to a player's character, as the end of a sentence. Its amount is a number, or words."""

from collections.abc import Callable

from cli.language import _, ngettext
from projections.engine.rules.formulas import ALL

Outcome = Callable[[int | str], str]


def hp_regained(amount: int | str) -> str:
    if isinstance(amount, str):
        return _("you regain HP equal to {amount}").format(amount=amount)
    if amount >= ALL:
        return _("you regain all your HP")
    return _("you regain {count} HP").format(count=amount) if amount else _("you regain no HP")


def dice_regained(amount: int | str) -> str:
    if isinstance(amount, str):
        return _("you regain hit dice equal to {amount}").format(amount=amount)
    if amount >= ALL:
        return _("you regain all your hit dice")
    text = ngettext("you regain {count} hit die", "you regain {count} hit dice", amount)
    return text.format(count=amount) if amount else _("you regain no hit dice")


def dice_to_spend(amount: int | str) -> str:
    if isinstance(amount, str):
        return _("you may spend hit dice up to {amount}").format(amount=amount)
    if amount >= ALL:
        return _("you may spend any of your hit dice")
    text = ngettext("you may spend {count} hit die", "you may spend {count} hit dice", amount)
    return text.format(count=amount) if amount else _("you may spend no hit dice")


def exhaustion_lost(amount: int | str) -> str:
    if isinstance(amount, str):
        return _("you lose levels of exhaustion equal to {amount}").format(amount=amount)
    if amount >= ALL:
        return _("you lose all your exhaustion")
    text = ngettext("you lose {count} level of exhaustion", "you lose {count} levels of exhaustion", amount)
    return text.format(count=amount) if amount else _("you lose no exhaustion")


def exhaustion_gained(amount: int | str) -> str:
    if isinstance(amount, str):
        return _("you gain levels of exhaustion equal to {amount}").format(amount=amount)
    text = ngettext("you gain {count} level of exhaustion", "you gain {count} levels of exhaustion", amount)
    return text.format(count=amount) if amount else _("you gain no exhaustion")


def failed_save(amount: int | str) -> str:
    return _("{outcome} when you fail that save").format(outcome=exhaustion_gained(amount))


def save_needed(amount: int | str) -> str:
    return _("you make a Constitution save, DC {dc}").format(dc=amount) if amount else _("you make no save")


def hungry_days(amount: int | str) -> str:
    return _("your count of hungry days becomes {amount}").format(amount=amount)
