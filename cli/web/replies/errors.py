"""An error as a reply: its cause in the page's own words, and its remedies as things to press."""

from collections.abc import Iterator

from msgspec.structs import replace

from cli.language import _
from cli.parsing.invocation import Help
from cli.presentation.errors import reason_lines, remedies_of
from cli.presentation.words.remedies import Remedy
from cli.web.access.allowed_commands import is_allowed
from cli.web.forms.button_commands import pack_commands
from cli.web.forms.controls import label_of
from cli.web.forms.request_form import values_of
from cli.web.replies.reply import RemedyButton, Reply
from ledger.errors import BadInput, LedgerError, Refused
from projections.campaign import Campaign
from projections.command_fields import Field, fields_of
from projections.outcome import Forbidden
from projections.recording.remedies import REASON
from projections.recording.remedy_checks import COME_FIRST
from projections.requests import Amend, Request
from projections.requests.common_fields import PLACING


def refusal(error: LedgerError, campaign: Campaign, open_form: str = "") -> Reply:
    """The reply to an error, with buttons for its remedies.

    `open_form` is the command whose form the GM is looking at, and so needs no example of.
    """
    offers = [offer for remedy in remedies_of(error, campaign) for offer in offers_for(remedy, error, open_form)]
    return replace(plain_refusal(error), offers=offers)


def plain_refusal(error: LedgerError) -> Reply:
    """The reply to an error, with no remedies."""
    named: list[str] = []

    def noted(field: Field) -> str:
        named.append(field.name)
        return label_of(field)

    return Reply("refused", [*reason_lines(_for_the_page(error), noted)], http_status(error), fields=named)


def reasons(error: LedgerError) -> list[str]:
    return reason_lines(_for_the_page(error), label_of)


def http_status(error: LedgerError) -> int:
    return 400 if isinstance(error, BadInput) else 409 if isinstance(error, Refused) else 503


def with_reason(request: Request, reason: str) -> Request:
    """A remedy, with the GM's own reason where it holds a stand-in."""
    if isinstance(request, Amend) and request.request:
        return replace(request, request=with_reason(request.request, reason))
    return replace(request, force=reason) if getattr(request, "force", None) == REASON else request


def _for_the_page(error: LedgerError) -> LedgerError:
    """The error without words that only a terminal needs, since a card has buttons for those."""
    if error.code != "bad_die":
        return error
    return BadInput("bad_die", 'A d{faces} cannot show "{typed}". Type the bare roll, without Con.', **error.data)


def offers_for(remedy: Remedy, error: LedgerError, open_form: str = "") -> Iterator[RemedyButton]:
    """The remedy as the page offers it, unless the page cannot run it."""
    command = remedy.command
    if not isinstance(command, Help) and not is_allowed(command):
        return
    then = error.request if isinstance(error, Forbidden) and remedy.code in COME_FIRST else None
    if not isinstance(command, Request) or not remedy.is_to_be_filled_in:
        yield RemedyButton(remedy.label, command, then=then)
    elif with_reason(command, "") != command:
        yield RemedyButton(_("To allow it anyway:"), command, needs_reason=True)
    elif command.command != open_form:
        # Only its characters, its place and what the error itself quotes are real.
        quoted = list(error.data.values())
        real = ["who", *PLACING, *(name for name in fields_of(type(command)) if getattr(command, name) in quoted)]
        label = _("Fill in the form:") if remedy.code == "example" else remedy.label
        form = values_of(command, real)
        if then:
            form["then"] = pack_commands([then])
        yield RemedyButton(label, command, form=form)
