"""A failure: its cause, and a command that would work."""

from collections.abc import Iterator

import click

from cli.context import Context
from cli.language import N_, _
from cli.output import Line, Styled, padded, width
from ledger.errors import FieldNames, LedgerError
from projections.campaign import Campaign
from projections.outcome import DiesInHindsight, Forbidden

_REMEDIES = {
    "when_ready": N_("To wait until it is allowed:"),
    "longer": N_("To rest for long enough:"),
    "short_instead": N_("For a short rest instead:"),
    "force": N_("To allow it anyway:"),
    "fewer": N_("For as many as are allowed:"),
    "go_without": N_("To go without:"),
    "restock": N_("If they have more:"),
    "first": N_("First:"),
    "by_hand": N_("To do it by the GM's word:"),
}


def reason_lines(error: LedgerError) -> list[str]:
    if not isinstance(error, Forbidden):
        causes = (f"  {part}: {reason}" for part, cause in error.causes for reason in reason_lines(cause))
        return [_(error.template).format_map({"field": FieldNames(lambda name: "--" + name)} | error.data), *causes]
    from cli.presentation.words.findings import finding_lines

    problems = [finding for finding in error.outcome.findings if finding.problem]
    return [
        _("Not recorded. {reason}.").format(reason=text) for _f, text in finding_lines(problems, error.outcome.info)
    ]


def remedies_of(error: LedgerError, campaign: Campaign | None) -> list[tuple[str, str]]:
    """A label and a command line for each. Those of a forbidden entry have been tried against `campaign`."""
    if not isinstance(error, Forbidden):
        return [(_("Or:") if index else _("Try:"), command) for index, command in enumerate(error.remedies)]
    from cli.lines import command_line
    from projections.recording.remedies import candidates

    found = campaign.remedies(error) if campaign else list(candidates(error))
    return list(dict.fromkeys((_(_REMEDIES[code]), command_line(request)) for code, request in found))


def error_lines(error: LedgerError, table: Context) -> Iterator[Line]:
    if isinstance(error, DiesInHindsight):
        from cli.presentation.outcome import outcome_lines

        yield _("Not recorded. It would do this:")
        yield from outcome_lines(error.outcome, table.prefix, footer=False)
    where = "" if error.line is None else _("Line {line}: ").format(line=error.line)
    for reason in reason_lines(error):
        yield Styled(where + reason, "red")
    # The lines before a failed one are not in the campaign, so nothing can be tried against it.
    remedies = remedies_of(error, table.campaign if isinstance(error, Forbidden) and not where else None)
    label_width = max((width(label) for label, _command in remedies), default=0)
    for label, command in remedies:
        yield ["  ", padded(label, label_width), "  ", Styled(table.prefix + command, "cyan")]
    if where:
        yield _("Nothing from the file was recorded.")


def usage_lines(error: click.ClickException, table: Context) -> Iterator[Line]:
    yield Styled(error.format_message(), "red")
    if isinstance(error, click.UsageError) and error.ctx:
        command = error.ctx.command_path.removeprefix("restledger").strip()
        arguments = error.ctx.command.collect_usage_pieces(error.ctx)[1:]
        yield ["  ", _("Usage:"), " ", Styled(" ".join([table.prefix + command, *arguments]), "cyan")]
        yield ["  ", _("Help:"), " ", Styled(f"{table.prefix}{command} --help".replace("  ", " "), "cyan")]
