"""Tab completion in bash, zsh and fish: click's scripts and protocol, with the prompt's candidates."""

import os
import re
from functools import cache
from typing import Any

from click import Command
from click.shell_completion import (
    BashComplete,
    CompletionItem,
    FishComplete,
    ShellComplete,
    ZshComplete,
    add_completion_class,
    shell_complete,
)

from cli.commands.dispatch import BAD_INPUT
from cli.context import Context
from cli.language import _
from cli.output import warn
from cli.parsing.completion import completions_for, read_partial_command
from projections.campaign import Campaign
from projections.queries.status import Status

VARIABLE = "_RESTLEDGER_COMPLETE"

_WORD_BREAKS = ("=", ":")
_SPECIAL_TO_BASH = re.compile(r"[^\w,=+./-]")


class _FromTheCampaign(ShellComplete):
    def get_completions(self, args: list[str], incomplete: str) -> "list[CompletionItem[Any]]":
        @cache
        def campaign() -> Campaign | None:
            # The shell has not yet expanded the words that it hands over.
            named = read_partial_command(args).options.get("campaign", "")
            place = os.path.expanduser(os.path.expandvars(named))  # noqa: PTH111
            return Context(Campaign(place) if place else None).campaign_if_any()

        @cache
        def status() -> Status | None:
            return found.status() if (found := campaign()) else None

        candidates, files = completions_for(args, incomplete, status, campaign)
        if files and not candidates:
            return [CompletionItem(incomplete, type="file")]
        return [CompletionItem(word, help=about or None) for word, about in candidates]


@add_completion_class
class _Bash(_FromTheCampaign, BashComplete):
    # A name may hold a *, and `hp=` wants its number without a space.
    source_template = BashComplete.source_template.replace(
        "COMPREPLY+=($value)", 'COMPREPLY+=("$value"); [[ $value != *= ]] || compopt -o nospace'
    )

    def get_completion_args(self) -> tuple[list[str], str]:
        """Joins the words that bash splits: it hands over `Bran=2h` and `14:05` as three words each."""
        pieces, incomplete = super().get_completion_args()
        words: list[str] = []
        for piece in [*pieces, incomplete]:
            if words and (piece in _WORD_BREAKS or words[-1].endswith(_WORD_BREAKS)):
                words[-1] += piece
            else:
                words.append(piece)
        return words[:-1], words[-1]

    def format_completion(self, item: "CompletionItem[Any]") -> str:
        """Escapes a candidate, since bash puts it on the line as it is."""
        begun = os.environ["COMP_WORDS"].split("\n")[int(os.environ["COMP_CWORD"]) :] or [""]
        if begun[0].startswith(("'", '"')):
            quote = begun[0][0]
            word = _SPECIAL_TO_BASH.sub(lambda m: m[0] if m[0] == " " else f"{quote}\\{m[0]}{quote}", item.value)
            # Bash closes the quote itself, unless the word ends in one.
            word += quote * word.endswith(quote)
        else:
            word = _SPECIAL_TO_BASH.sub(r"\\\g<0>", item.value)
        # The script's `read` takes one level of backslashes off.
        return item.type + "," + word.replace("\\", "\\\\")


@add_completion_class
class _Zsh(_FromTheCampaign, ZshComplete):
    pass


@add_completion_class
class _Fish(_FromTheCampaign, FishComplete):
    pass


def answer_shell(instruction: str) -> int:
    """Answers a shell that asks for completion. `instruction` is the value of the variable, such as `bash_source`."""
    if not shell_complete(Command("restledger"), {}, "restledger", VARIABLE, instruction):
        return 0
    warn([_("Set {variable} to bash_source, zsh_source or fish_source.").format(variable=VARIABLE)])
    return BAD_INPUT
