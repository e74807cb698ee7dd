"""Short ways to declare arguments and options."""

from typing import Any

import click

from cli.language import N_


class Words(click.Argument):
    """Takes any number of words, and joins them into one value: so `Mira Bran` is `Mira,Bran`."""

    def __init__(self, name: str, joiner: str | None, metavar: str, *, required: bool = True) -> None:
        super().__init__([name], nargs=-1, required=required, metavar=metavar)
        self.joiner = joiner

    def get_error_hint(self, ctx: click.Context | None) -> str:
        """The arguments after this one take their words first, so any of them may be the one that was left out."""
        params = ctx.command.params if ctx else [self]
        suspects = [param for param in params[params.index(self) :] if isinstance(param, click.Argument)]
        return " / ".join(f"'{param.human_readable_name}'" for param in suspects)


class NamesOption(click.Option):
    """May be repeated, and gives one comma list."""

    joiner = ","


def names_option(name: str, help: str) -> NamesOption:
    return NamesOption([name], metavar="WHO", help=help, multiple=True)


def who(*, required: bool = True) -> Words:
    return Words("who", ",", "WHO" if required else "[WHO]", required=required)


def argument(name: str, metavar: str | None = None, *, required: bool = True) -> click.Argument:
    return click.Argument([name], required=required, metavar=metavar)


def option(names: str, metavar: str, help: str, **settings: Any) -> click.Option:
    return click.Option(names.split(), metavar=metavar, help=help, **settings)


def flag(names: str, help: str) -> click.Option:
    return click.Option(names.split(), is_flag=True, default=None, help=help)


DRY_RUN = flag("--dry-run -n", N_("Show what would happen, and write nothing."))
BY = option("--by", "NAME", N_("Who records it. Default: your login name."))
YES = flag("--yes -y", N_("Accept that someone dies in hindsight."))
JSON = flag("--json as_json", N_("Print JSON."))
RULE_OPTIONS = option("--option options", "NAME", N_("An option of the rule set. May be repeated."), multiple=True)
