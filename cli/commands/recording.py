"""What all recording commands share: their options, and the path from words to a printed outcome."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import click
from msgspec.structs import fields, replace

from cli.commands.asking import agrees
from cli.commands.parameters import BY, DRY_RUN, JSON, YES, flag, option
from cli.context import Context
from cli.language import N_, _
from cli.output import say, say_json
from cli.presentation.outcome import outcome_json, outcome_lines
from ledger.errors import BadInput, Refused
from projections.campaign import Campaign
from projections.outcome import DiesInHindsight, Outcome
from projections.requests import Request

# What click's parser yields for a parameter that was typed.
_GIVEN = (str, bool, tuple, list)


class Parsed(NamedTuple):
    request: Request
    dry_run: bool
    as_json: bool


PLACING = [
    option("--at", "TIME", N_('When it happened, such as 14:05 or "day 3 14:05". Default: now.')),
    option("--after", "N", N_("Right after entry N.")),
    option("--before", "N", N_("Right before entry N. A span then ends there.")),
    flag("--meanwhile", N_("Where these characters' own latest entry ended.")),
]
COMMON = [
    option("--note", "TEXT", N_("A remark to keep with the entry.")),
    flag("--secret", N_("Keep the entry's text from the players.")),
    BY,
    YES,
    DRY_RUN,
    JSON,
]


class RecordingCommand(click.Command):
    """A command whose parameters are the fields of a request. Values stay text; the request checks them."""

    def __init__(
        self,
        request: type[Request],
        help: str,
        params: Sequence[click.Parameter] = (),
        *,
        placed: bool = True,
        shape: Callable[[dict[str, Any]], None] | None = None,
        **settings: Any,
    ) -> None:
        every = [*params, *(PLACING if placed else ()), *COMMON]
        super().__init__(request.command.split()[-1], params=every, help=help, **settings)
        self.request = request
        self._shape = shape

    def parse(self, words: list[str], typed: str) -> Parsed:
        """Click's own parser without a context for each line, which would cost a long run most of its time."""
        try:
            values, extra, _order = self._parser.parse_args(list(words))
            given = {key: value for key, value in values.items() if isinstance(value, _GIVEN) and value != ()}
            if extra or "help" in given or not self._required <= given.keys():
                given = self.make_context(self.request.command, list(words), help_option_names=[]).params
        except click.ClickException as error:
            raise BadInput(
                "bad_usage",
                "{reason}",
                remedies=[f"{self.request.command} --help"],
                reason=error.format_message(),
            ) from error
        return self._parsed(given, typed)

    def invoke(self, ctx: click.Context) -> None:
        table = ctx.ensure_object(Context)
        given = {key: value for key, value in ctx.params.items() if value is not None and value != ()}
        parsed = self._parsed(given, table.typed)
        self.report(record(self.campaign_for(parsed.request, table), parsed), parsed, table)

    def campaign_for(self, request: Request, table: Context) -> Campaign:
        return table.campaign

    def report(self, outcome: Outcome, parsed: Parsed, table: Context) -> None:
        if parsed.as_json:
            say_json(outcome_json(outcome))
        else:
            say(outcome_lines(outcome, table.prefix))

    def spelled(self, request: Request) -> Iterator[str]:
        """The arguments and options that would give this request."""
        defaults = self._defaults
        arguments: list[str] = []
        options: list[str] = []
        for param in self.params:
            value = getattr(request, param.name or "", None)
            if value is None or isinstance(value, Request) or value == defaults[param.name or ""]:
                continue
            pairs = [f"{key}={each}" for key, each in value.items()] if isinstance(value, dict) else value
            for each in pairs if isinstance(pairs, tuple | list) else [value]:
                if isinstance(param, click.Argument):
                    arguments.append(str(each))
                elif isinstance(each, bool):
                    options.append(param.opts[0] if each else param.secondary_opts[0])
                else:
                    options += [param.opts[0], str(each)]
        if any(word.startswith("-") for word in arguments):
            return iter([*options, "--", *arguments])
        return iter([*arguments, *options])

    def _parsed(self, given: dict[str, Any], typed: str) -> Parsed:
        for name, joiner in self._several:
            if name in given:
                given[name] = tuple(given[name]) if joiner is None else joiner.join(given[name])
        if self._shape:
            self._shape(given)
        dry_run, as_json = given.pop("dry_run", False), given.pop("as_json", False)
        return Parsed(self.request(**given, typed=typed), dry_run, as_json)

    @cached_property
    def _defaults(self) -> dict[str, Any]:
        return {field.name: field.default for field in fields(self.request)}

    @cached_property
    def _parser(self) -> Any:
        return self.make_parser(self.context_class(self, **self.context_settings))

    @cached_property
    def _required(self) -> set[str | None]:
        return {param.name for param in self.params if param.required}

    @cached_property
    def _several(self) -> list[tuple[str, str | None]]:
        several = (param for param in self.params if param.nargs == -1 or param.multiple)
        return [(param.name or "", getattr(param, "joiner", None)) for param in several]


def record(campaign: Campaign, parsed: Parsed) -> Outcome:
    """Asks before anyone dies in hindsight, if there is someone to ask."""
    try:
        return campaign.record(parsed.request, dry_run=parsed.dry_run)
    except DiesInHindsight as refusal:
        if parsed.dry_run or parsed.as_json or not sys.stdin.isatty():
            raise
        say(outcome_lines(refusal.outcome, "", footer=False))
        names = ", ".join(map(refusal.outcome.info.name, refusal.outcome.deaths))
        return campaign.record(replace(parsed.request, yes=consents_to_deaths(names)), previewed=refusal.outcome)


def consents_to_deaths(names: str) -> bool:
    """Raises Refused unless the GM says yes."""
    if not agrees(_("This would leave {names} dead. Record it?").format(names=names)):
        raise Refused("declined", "Nothing was recorded.") from None
    return True
