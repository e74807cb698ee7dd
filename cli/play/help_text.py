"""What `help` says at the prompt."""

from collections.abc import Iterator

from cli.language import _
from cli.output import Line, Styled, aligned
from projections.queries.status import Status


def guide_lines(status: Status | None) -> Iterator[Line]:
    name = next(iter(status.characters), "Bran") if status else "Bran"
    forms = {
        _("{who} 14"): _("a hit; also 2d6+3, and then fire, crit or its source"),
        _("{who} 9 slashing 7 poison"): _("one hit in parts"),
        _("{who} +5"): _("healing"),
        _("{who} t5, {who} =20"): _("temporary HP; set HP"),
        _("{who} rage, {who} stunned"): _("an effect, a condition, or any ability by its name"),
        _("{who} end rage"): _("take it off"),
        _("{who} cure all 9"): _("cast a spell: on whom, and how much"),
        _("{who} s3, {who} +s3"): _("spend or regain a level 3 slot"),
        _("all 8d6"): _("a hit on everyone; or list names with commas"),
        _("sr, lr"): _("a short or a long rest; any kind by its name"),
        _("hd {who} 5 3, hd {who} all"): _("spend hit dice, or roll all that help"),
        _("place safe, place wild"): _("where they rest from now on"),
        _("split scouts {who}, regroup"): _("then scouts and others are names"),
        _("scene Ambush"): _("name what happens next"),
        _("ds {who} 12"): _("a death save"),
        _("+2h"): _("let time pass"),
        _("st, {who}"): _("the status of everyone, or of one"),
        _("log"): _("the latest entries"),
        _("u"): _("undo"),
        _("export story.html"): _("write the history to a file"),
        _("help all"): _("every command; help rest explains one"),
        _("quit"): _("leave, as does Ctrl-D; every line is already saved"),
    }
    yield _("Every command works here, and the start of a name is enough. Tab completes.")
    rows = [[Styled(form.format(who=name.split()[0].lower()), "cyan"), meaning] for form, meaning in forms.items()]
    yield from aligned(rows, indent=2)
