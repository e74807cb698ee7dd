"""The language and the look that a visitor wants."""

from werkzeug.wrappers import Request

from cli.language import LANGUAGES


def chosen(request: Request, name: str, choices: tuple[str, ...]) -> str | None:
    choice = request.args.get(name) or request.cookies.get(f"restledger_{name}")
    return choice if choice in choices else None


def language_for(request: Request, terminal_language: str) -> str:
    # English is what a terminal gives when nobody has chosen, so then the browser's wish comes first.
    wished = request.accept_languages.best_match(LANGUAGES) if terminal_language == LANGUAGES[0] else None
    return chosen(request, "lang", LANGUAGES) or wished or terminal_language
