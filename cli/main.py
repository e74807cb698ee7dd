"""The `restledger` command."""

import shlex
from typing import Any

import click

from cli.click_language import translate_click
from cli.context import Context
from cli.language import LANGUAGES, N_, _, language, with_russian
from cli.output import warn
from cli.parsing.catalogue import COMMANDS, SECTIONS, command_called, summary_of
from cli.parsing.spelling import respelled
from cli.start import INTERRUPTED
from ledger.errors import LedgerError, StorageError

translate_click()


class Commands(click.Group):
    """Imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return command_called(cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        ctx.ensure_object(Context).typed = shlex.join(args)
        return super().resolve_command(ctx, respelled(args))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in SECTIONS.items():
            with formatter.section(_(title)):
                formatter.write_dl(
                    [
                        (with_russian(name, each.russian), summary_of(command_called(name)))
                        for name, each in section.items()
                    ]
                )


def _choose_campaign(ctx: click.Context, _option: click.Parameter, named: str | None) -> None:
    if named:
        ctx.ensure_object(Context).choose(named)


def _choose_language(_ctx: click.Context, _option: click.Parameter, code: str | None) -> None:
    if code:
        language.set(code)


@click.group(
    "restledger",
    cls=Commands,
    help=N_("A campaign ledger for game masters: record rests and hits, take anything back, explain any number."),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option(
    "-c",
    "--campaign",
    metavar="PATH",
    expose_value=False,
    callback=_choose_campaign,
    help=N_("The campaign. Default: RESTLEDGER_CAMPAIGN, or the only one in this folder."),
)
@click.option(
    "--lang",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    is_eager=True,
    expose_value=False,
    callback=_choose_language,
    help=N_("The language. Default: RESTLEDGER_LANG, or the locale."),
)
@click.version_option(package_name="restledger", help=N_("Show the version and exit."))
def restledger() -> None:
    pass


def execute(words: list[str], table: Context, **settings: Any) -> int:
    """Runs one command, prints what it has to say, and returns its exit status."""
    try:
        status = restledger.main(
            words, "restledger", standalone_mode=False, obj=table, windows_expand_args=False, **settings
        )
    except click.ClickException as error:
        from cli.presentation.errors import usage_lines

        warn(usage_lines(error, table))
        return error.exit_code
    except click.Abort:
        warn([_("Interrupted.")])
        return INTERRUPTED
    except LedgerError as error:
        from cli.presentation.errors import error_lines

        warn(error_lines(error, table))
        return error.exit_status
    except OSError as error:
        # Such as output sent to a full disk. The campaign's own failures have been named above.
        text = _("Reading or printing failed: {reason}. See with log what was recorded.")
        warn([text.format(reason=error.strerror or error)])
        return StorageError.exit_status
    return status if isinstance(status, int) else 0
