"""Every command: its section of the help, the module that holds it, and its Russian name."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from cli.language import N_, _
from ledger.errors import BadInput
from ledger.text import caseless, nearest, shortened

if TYPE_CHECKING:
    import click


class Listing(NamedTuple):
    module: str
    russian: str


SECTIONS: dict[str, dict[str, Listing]] = {
    N_("Starting"): {
        "demo": Listing("demo", "демо"),
        "new": Listing("campaign", "новая"),
        "join": Listing("roster", "вступить"),
        "sheet": Listing("roster", "лист"),
        "leave": Listing("roster", "уйти"),
        "rules": Listing("rules", "правила"),
        "play": Listing("play", "играть"),
        "serve": Listing("serve", "страница"),
    },
    N_("Harm and healing"): {
        "damage": Listing("health", "урон"),
        "heal": Listing("health", "лечение"),
        "temp": Listing("health", "временные"),
        "deathsave": Listing("health", "смерть"),
        "stabilize": Listing("health", "стабилизировать"),
        "revive": Listing("health", "воскресить"),
        "afflict": Listing("health", "наложить"),
        "cure": Listing("health", "снять"),
        "save": Listing("health", "спасбросок"),
        "ability": Listing("health", "умение"),
        "use": Listing("health", "применить"),
        "set": Listing("roster", "задать"),
    },
    N_("Rests and time"): {
        "rest": Listing("resting", "отдых"),
        "spend": Listing("resting", "потратить"),
        "camp": Listing("resting", "лагерь"),
        "wake": Listing("resting", "подъём"),
        "downtime": Listing("resting", "простой"),
        "sleep": Listing("passing", "сон"),
        "awake": Listing("passing", "бодрствование"),
        "exert": Listing("passing", "нагрузка"),
        "wait": Listing("passing", "ждать"),
        "meal": Listing("passing", "еда"),
        "stock": Listing("passing", "запасы"),
        "note": Listing("campaign", "заметка"),
        "session": Listing("session", "сессия"),
    },
    N_("Looking"): {
        "status": Listing("status", "статус"),
        "log": Listing("looking", "журнал"),
        "show": Listing("looking", "показать"),
        "why": Listing("looking", "почему"),
        "plan": Listing("planning", "план"),
        "stats": Listing("stats", "статистика"),
        "replay": Listing("status", "пересчёт"),
    },
    N_("Correcting and settling disputes"): {
        "undo": Listing("correcting", "отменить"),
        "redo": Listing("correcting", "вернуть"),
        "amend": Listing("correcting", "исправить"),
        "move": Listing("correcting", "перенести"),
        "claim": Listing("roster", "заявка"),
        "audit": Listing("looking", "аудит"),
        "reconcile": Listing("disputes", "сверить"),
        "diff": Listing("looking", "разница"),
        "compare": Listing("disputes", "сравнить"),
        "verify": Listing("disputes", "проверить"),
    },
    N_("Files"): {
        "run": Listing("run", "выполнить"),
        "export": Listing("exporting", "экспорт"),
        "import": Listing("importing", "импорт"),
        "backup": Listing("backup", "копия"),
    },
}
COMMANDS = {name: listing for section in SECTIONS.values() for name, listing in section.items()}


def command_name(typed: str) -> str | None:
    if typed in COMMANDS:
        return typed
    wanted = caseless(typed)
    return next((name for name, listing in COMMANDS.items() if wanted in (name, caseless(listing.russian))), None)


def summary_of(command: "click.Command") -> str:
    return _(command.help).partition("\n")[0] if command.help else ""


@cache
def command_called(typed: str) -> "click.Command":
    name = command_name(typed)
    if name is None:
        spellings = [*COMMANDS, *(listing.russian for listing in COMMANDS.values())]
        raise BadInput(
            "unknown_command",
            'There is no command "{typed}".',
            remedies=[*(f"{close} --help" for close in nearest(typed, spellings)[:2]), "--help"],
            typed=shortened(typed),
        )
    module = import_module(f"cli.commands.{COMMANDS[name].module}")
    command: click.Command = getattr(module, f"{name}_command")
    return command
