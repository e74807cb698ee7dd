"""The language and the look that a visitor wants."""

from werkzeug.wrappers import Request

from cli.language import LANGUAGES


def preference(request: Request, name: str, choices: tuple[str, ...]) -> str | None:
    """The visitor's choice from the address or from a cookie, if it is a valid one."""
    choice = request.args.get(name) or request.cookies.get(f"restledger_{name}")
    return choice if choice in choices else None


def language_for(request: Request, terminal_language: str) -> str:
    # English is what a terminal gives when nobody has chosen, so then the browser's wish comes first.
    wished = request.accept_languages.best_match(LANGUAGES) if terminal_language == LANGUAGES[0] else None
    return preference(request, "lang", LANGUAGES) or wished or terminal_language
