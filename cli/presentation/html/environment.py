"""The templates, with the words and views that they call."""

from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from cli.language import _, language, ngettext
from cli.output import harmless
from cli.presentation import status_details
from cli.presentation.audit import audit_rows
from cli.presentation.html.cards import alerts_of, chips_of, conditions_of, pips_of, place_names
from cli.presentation.html.charts import chart_of
from cli.presentation.words import units

STYLE = Path(__file__).parent / "style.css"
TEMPLATES = Path(__file__).parent / "templates"


@cache
def environment() -> jinja2.Environment:
    """The Jinja environment. It is shared: to add templates, take an `overlay` of it with another loader."""
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_without_controls,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals.update(
        _=_,
        ngettext=ngettext,
        language=language.get,
        arrowed=arrowed,
        units=units,
        conditions=status_details,
        alerts_of=alerts_of,
        place_names=place_names,
        conditions_of=conditions_of,
        pips_of=pips_of,
        chips_of=chips_of,
        chart_of=chart_of,
        audit_rows=audit_rows,
    )
    return made


def arrowed(text: str) -> str:
    """Replaces the terminal's `->`, in the middle of which a browser may break a line."""
    return text.replace(" -> ", " → ")


def _without_controls(value: object) -> object:
    """Removes control characters, and marks that would reverse the text around them. Escaping leaves both."""
    return (
        harmless(value)
        if isinstance(value, str) and not isinstance(value, Markup) and not value.isprintable()
        else value
    )
