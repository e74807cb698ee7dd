"""What may be typed next. The prompt and the shells both ask here."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import click

from cli.language import _, language
from cli.main import restledger
from cli.output import harmless
from cli.parsing.catalogue import COMMANDS, command_called, command_name, summary_of
from cli.parsing.spelling import RUSSIAN_OPTIONS, respelled
from ledger.calendars.loading import BUNDLED as CALENDARS
from ledger.errors import LedgerError
from ledger.events import EVENT_TYPES
from ledger.text import caseless, matches
from projections.engine.damage_types import DAMAGE_TYPES
from projections.engine.names import VALUE_WORDS
from projections.engine.rules.loading import BUNDLED as RULE_SETS
from projections.engine.rules.loading import options_of
from projections.queries.status import CharacterStatus, Status
from projections.queries.why import QUESTIONS
from projections.requests.health import AFFLICTION_WORDS, PER_WORDS, RESULT_WORDS
from projections.requests.roster import NEED_WORDS
from projections.requests.spending import WOUND_WORDS
from projections.requests.values import ROLL_WORDS

_NOT_SETTABLE = ("max_hp", "wounds")


class Candidate(NamedTuple):
    word: str
    about: str = ""


class Offer(NamedTuple):
    """`files` says that a path fits too."""

    candidates: list[Candidate]
    files: bool = False


class Progress(NamedTuple):
    """How far a line has got: its innermost command, that command's arguments, and an option awaiting its value."""

    command: click.Command
    arguments: list[str]
    options: dict[str, str]
    awaiting: click.Option | None = None


def offer(words: list[str], partial: str, status: Callable[[], Status | None]) -> Offer:
    """For the word begun as `partial` after `words`. `status` is called only if the answer depends on it."""
    try:
        progress = progress_of(words)
        command = progress.command
        if progress.awaiting:
            return _values([progress.awaiting], progress, partial, status)
        if partial.startswith("-"):
            return Offer(in_one_script(partial, _options(command)))
        if command is restledger or (command.name == "amend" and progress.arguments):
            return Offer(_commands(partial))
        if isinstance(command, click.Group):
            return Offer(
                starting(partial, (Candidate(name, summary_of(each)) for name, each in command.commands.items()))
            )
        return _values(_next_arguments(progress), progress, partial, status)
    except LedgerError:
        return Offer([])


def progress_of(words: list[str]) -> Progress:
    """Raises BadInput for an unknown command."""
    progress = Progress(restledger, [], {})
    for word in respelled(words):
        command, arguments, options, awaiting = progress
        if awaiting:
            options[awaiting.name or ""] = word
            progress = Progress(command, arguments, options)
        elif word.startswith("-"):
            valued = (param for param in command.params if isinstance(param, click.Option) and not param.is_flag)
            progress = progress._replace(awaiting=next((param for param in valued if word in param.opts), None))
        elif command is restledger or (command.name == "amend" and arguments):
            progress = Progress(command_called(word), [], options)
        elif isinstance(command, click.Group) and (inner := command.get_command(click.Context(command), word)):
            progress = Progress(inner, [], options)
        else:
            arguments.append(word)
    return progress


def starting(partial: str, candidates: Iterable[Candidate]) -> list[Candidate]:
    wanted = caseless(partial)
    fitting = {each.word: each for each in candidates if caseless(each.word).startswith(wanted)}
    # A control character would act on the terminal that lists it.
    return [each for word, each in fitting.items() if harmless(word) == word]


def in_one_script(partial: str, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Until a letter says which keyboard is in use, only the words of the language in use are listed."""
    found = starting(partial, candidates)
    if partial.strip("-"):
        return found
    return [each for each in found if each.word.isascii() == (language.get() == "en")] or found


def names(partial: str, status: Status | None) -> list[Candidate]:
    """Completes the last name of a comma list."""
    if status is None:
        return []
    listed, comma, last = partial.rpartition(",")
    taken = {character.name for character in _named(listed, status)}
    here_first = sorted(status.characters.values(), key=lambda character: not character.present)
    found = starting(last, (Candidate(c.name, f"{c.hp}/{c.max_hp}") for c in here_first if c.name not in taken))
    party = [] if comma else in_one_script(last, map(Candidate, ("party", "все")))
    return [Candidate(listed + comma + word, about) for word, about in found] + party


def _commands(partial: str) -> list[Candidate]:
    spellings = (Candidate(word) for name, listing in COMMANDS.items() for word in (name, listing.russian))
    return [Candidate(word, summary_of(command_called(word))) for word, _no in in_one_script(partial, spellings)]


def _options(command: click.Command) -> Iterator[Candidate]:
    about = {
        word: _(param.help) if param.help else ""
        for param in command.params
        if isinstance(param, click.Option) and not param.hidden
        for word in (*param.opts, *param.secondary_opts)
        if word.startswith("--")
    } | {"--help": ""}
    yield from map(Candidate._make, about.items())
    yield from (Candidate(russian, about[english]) for russian, english in RUSSIAN_OPTIONS.items() if english in about)


def _next_arguments(progress: Progress) -> list[click.Parameter]:
    """Those that the next word could fill. After `save Mira`, that is another name or the result."""
    declared: list[click.Parameter] = [param for param in progress.command.params if isinstance(param, click.Argument)]
    given = len(progress.arguments)
    endless = next((index for index, param in enumerate(declared) if param.nargs == -1), len(declared))
    if given > endless:
        is_past_names = declared[endless:] and declared[endless].name == "who" and progress.arguments[-1][:1].isdigit()
        return [] if is_past_names else declared[endless:]
    may_skip = given < len(declared) and not declared[given].required
    return declared[given : given + 1 + may_skip]


def _values(
    params: list[click.Parameter], progress: Progress, partial: str, status: Callable[[], Status | None]
) -> Offer:
    found: list[Candidate] = []
    for param in params:
        if param.name == "who" or param.metavar == "WHO":
            found += [each for each in names(partial, status()) if each.word not in progress.arguments]
        elif param.name == "watch":
            found += [Candidate(f"{word}=") for word, about in names(partial, status()) if about]
        else:
            found += in_one_script(partial, map(Candidate, _words_for(param, progress, status)))
            found += starting(partial, map(Candidate, _own_words(param, progress, status)))
    files = any(word in (param.metavar or param.name or "").upper() for param in params for word in ("FILE", "PATH"))
    return Offer(found, files)


def _words_for(param: click.Parameter, progress: Progress, status: Callable[[], Status | None]) -> Iterable[str]:
    """Words that have an English and a Russian spelling."""
    match progress.command.name, param.name:
        case "rest" | "camp", "kind":
            rests = party.info.rules.rests if (party := status()) else {}
            return [word for name, kind in rests.items() for word in (name, *kind.aliases)]
        case "afflict" | "cure", "kind":
            return _first_spellings(AFFLICTION_WORDS)
        case "why", "value":
            return _first_spellings(QUESTIONS) if len(progress.arguments) == 1 else ()
        case command, "values":
            spellings = _first_spellings(VALUE_WORDS)
            return [f"{word}=" for word in spellings if command != "set" or VALUE_WORDS[word] not in _NOT_SETTABLE]
        case _, "kinds":
            kinds = [kind.kind for kind in EVENT_TYPES.values() if command_name(kind.kind)]
            return [*kinds, *(COMMANDS[kind].russian for kind in kinds)]
    return {
        "result": RESULT_WORDS,
        "per": _first_spellings(PER_WORDS),
        "roll": ROLL_WORDS,
        "dice": (*ROLL_WORDS, *WOUND_WORDS),
        "needs_no": _first_spellings(NEED_WORDS),
        **dict.fromkeys(("type", "resist", "immune", "vulnerable"), DAMAGE_TYPES),
    }.get(param.name or "", ())


def _own_words(param: click.Parameter, progress: Progress, status: Callable[[], Status | None]) -> Iterable[str]:
    """Names of things, which are the same in every language."""
    arguments = progress.arguments
    match progress.command.name, param.name:
        case "use" | "ability", "name":
            return [name for character in _named(arguments[0], status()) for name in character.abilities]
        case "cure", "what" if len(arguments) == 2:
            kinds = matches(arguments[1], AFFLICTION_WORDS)
            return [a.name for c in _named(arguments[0], status()) for a in c.afflictions if a.kind in kinds]
        case "join", "name" if not arguments and (party := status()):
            return [name for name, character in party.characters.items() if not character.present]
        case _, "rules":
            return RULE_SETS
        case _, "options":
            chosen = progress.options.get("rules") or (
                arguments[0] if progress.command.name != "new" and arguments else ""
            )
            return [option for source in ([chosen] if chosen else RULE_SETS) for option in options_of(source)]
        case _, "calendar":
            return [name for name in CALENDARS if name.isascii()]
    return map(str, param.type.choices) if isinstance(param.type, click.Choice) else ()


def _first_spellings(spellings: dict[str, str]) -> list[str]:
    """One English and one Russian word for each meaning."""
    first: dict[tuple[str, bool], str] = {}
    for word, meaning in spellings.items():
        first.setdefault((meaning, word.isascii()), word)
    return list(first.values())


def _named(who: str, status: Status | None) -> list[CharacterStatus]:
    characters = status.characters if status else {}
    spellings = {name: name for name in characters}
    return [characters[found[0]] for typed in who.split(",") if len(found := matches(typed, spellings)) == 1]
