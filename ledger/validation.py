"""Checking an event on its way into the ledger."""

from ledger.errors import BadInput
from ledger.events import Event, stored_form


def validated(event: Event) -> Event:
    """The event as it will be read back. Validation converts some values, such as "no" for a flag."""
    try:
        return event.validated(stored_form(event))
    except (ValueError, TypeError) as error:
        raise bad_value(event, error) from error


def bad_value(event: Event, error: Exception) -> BadInput:
    from pydantic_core import ValidationError

    fault = error.errors()[0] if isinstance(error, ValidationError) else None
    return BadInput(
        "bad_value",
        "A value is not of the kind that {command} takes: {reason}. Correct it, and record it again.",
        command=event.kind,
        reason=f"{'.'.join(map(str, fault['loc']))} ({fault['msg']})" if fault else str(error),
    )
