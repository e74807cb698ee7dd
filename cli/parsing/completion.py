"""What may be typed next. The prompt and the shells both ask here."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from cli.language import _, language
from cli.output import harmless
from cli.parsing.command_lookup import command_at, every_command, first_words
from cli.parsing.invocation import ProgramOptions, RecordOptions
from cli.parsing.shorthand_features import END_WORDS
from ledger import events
from ledger.calendars.loading import BUNDLED as CALENDARS
from ledger.errors import LedgerError
from ledger.name_matching import caseless, matches, names_matching, plain_name
from projections.campaign import Campaign
from projections.command_fields import DeclaredCommand, Field, spellings
from projections.command_syntax.options import flags_of, options_of, shape_of, spellings_of, with_whole_times
from projections.command_syntax.positional_arguments import arguments_of
from projections.engine.classes import class_names
from projections.engine.damage_types import DAMAGE_TYPES
from projections.engine.effect_catalogue import effect_spellings, russian_name, spell_spellings
from projections.engine.resource_names import abilities_named, ability_spellings
from projections.engine.rules import loading
from projections.episodes import DOWNTIME
from projections.queries.status import CharacterStatus, Status
from projections.queries.why import QUESTIONS
from projections.real_dates import RECENT_DAYS, WEEKDAYS
from projections.requests import Request
from projections.requests.afflictions import AFFLICTION_WORDS
from projections.requests.value_parsing import is_amount
from projections.word_forms import significant_words

GetStatus = Callable[[], Status | None]
GetCampaign = Callable[[], Campaign | None]

# Tab must be quick, and disputes are about what is recent.
_EPISODES_OFFERED = 200
_RECENT = (
    *("last session", "last fight", "last night", "last rest", "last short rest", "last long rest"),
    *("tonight", "today", "yesterday"),
    *("прошлая сессия", "последний бой", "прошлая ночь", "последний отдых", "последний короткий отдых"),
    *("последний долгий отдых", "эта ночь", "сегодня", "вчера", "позавчера"),
)
_EDGES = ("start of ", "end of ", "начало ", "конец ")


class Candidate(NamedTuple):
    """A word that may be typed, and a remark to show beside it."""

    word: str
    about: str = ""


class Completions(NamedTuple):
    """The words that fit at the cursor. `files` says that a path fits too."""

    candidates: list[Candidate]
    files: bool = False


class PartialCommand(NamedTuple):
    """How far a line has got: its innermost command, that command's arguments, and an option awaiting its value."""

    command: type[DeclaredCommand]
    arguments: list[str]
    options: dict[str, str]
    awaiting: Field | None = None

    @property
    def declarations(self) -> tuple[type[DeclaredCommand], ...]:
        return (self.command, RecordOptions) if issubclass(self.command, Request) else (self.command,)

    @property
    def wants_command(self) -> bool:
        waiting = arguments_of(self.command)[0][len(self.arguments) :]
        return self.command is ProgramOptions or (bool(waiting) and waiting[0].kind == "request")


def completions_for(
    words: list[str], partial: str, status: GetStatus, campaign: GetCampaign = lambda: None
) -> Completions:
    """What fits the word begun as `partial` after `words`. The campaign is read only if the answer depends on it."""
    try:
        so_far = read_partial_command(words)
        if so_far.awaiting:
            return _values([so_far.awaiting], so_far, partial, status, campaign)
        if partial.startswith("-"):
            return Completions(in_one_alphabet(partial, _options(so_far)))
        if so_far.wants_command:
            return Completions(in_one_alphabet(partial, _commands()))
        found = _values(_next_arguments(so_far), so_far, partial, status, campaign)
        return found._replace(candidates=in_one_alphabet(partial, _second_words(words[-1])) + found.candidates)
    except LedgerError:
        return Completions([])


def read_partial_command(words: list[str]) -> PartialCommand:
    """Reads the words typed so far. Raises BadInput for an unknown command."""
    so_far = PartialCommand(ProgramOptions, [], {})
    while words:
        command, arguments, options, awaiting = so_far
        flags = flags_of(*so_far.declarations)
        word, *words = with_whole_times(words, flags)
        if awaiting:
            so_far = PartialCommand(command, arguments, options | {awaiting.name: word})
        elif word.startswith("-"):
            field = flags.get(word)
            so_far = so_far._replace(awaiting=field if field and shape_of(field) else None)
        elif so_far.wants_command:
            inner, rest = command_at([word, *words])
            so_far, words = PartialCommand(inner, [], options), list(rest)
        else:
            arguments.append(word)
    return so_far


def starting_with(partial: str, candidates: Iterable[Candidate]) -> list[Candidate]:
    wanted = caseless(partial)
    fitting = {each.word: each for each in candidates if caseless(each.word).startswith(wanted)}
    # A control character would act on the terminal that lists it.
    return [each for word, each in fitting.items() if harmless(word) == word]


def in_one_alphabet(partial: str, candidates: Iterable[Candidate]) -> list[Candidate]:
    """The candidates that start with `partial`. Until a letter is typed, only those of the language in use."""
    found = starting_with(partial, candidates)
    if partial.strip("-"):
        return found
    return [each for each in found if each.word.isascii() == (language.get() == "en")] or found


_OTHERS = (Candidate("others"), Candidate("остальные"))


def names(partial: str, status: Status | None) -> list[Candidate]:
    """Completes the last name of a comma list."""
    if status is None:
        return []
    listed, comma, last = partial.rpartition(",")
    taken = {character.name for character in _characters_named(listed, status)}
    here_first = sorted(status.characters.values(), key=lambda character: not character.present)
    found = starting_with(last, (Candidate(c.name, f"{c.hp}/{c.max_hp}") for c in here_first if c.name not in taken))
    for group in status.groups:
        found += starting_with(last, [Candidate(group.name)]) if group.name else in_one_alphabet(last, _OTHERS)
    party = [] if comma else in_one_alphabet(last, map(Candidate, ("party", "все")))
    return [Candidate(listed + comma + word, about) for word, about in found] + party


def feature_candidates(who: str, partial: str, status: Status) -> list[Candidate]:
    """What may follow names at the prompt: `end`, their abilities, and the known effects."""
    abilities = {
        name: each for character in _characters_named(who, status) for name, each in character.abilities.items()
    }
    effects = effect_spellings(status.info.rules)
    also_effects = set(map(plain_name, effects))
    own = [
        Candidate(word, f"{abilities[name].left}/{abilities[name].uses}")
        for word in _with_russian(abilities, partial)
        if plain_name(word) not in also_effects and (name := abilities_named(word, abilities)[0])
    ]
    return starting_with(partial, own) + in_one_alphabet(partial, map(Candidate, [*END_WORDS, *effects]))


def _with_russian(names: Iterable[str], partial: str) -> list[str]:
    """These names, and their Russian spellings too once a Russian letter is typed."""
    names = list(names)
    if partial.isascii():
        return names
    return [*ability_spellings(names, russian=True), *(russian_name(name, None) for name in names)]


def _commands() -> Iterator[Candidate]:
    return (Candidate(word, _(command_at([word])[0].about.summary)) for word in first_words())


def _second_words(word: str) -> Iterator[Candidate]:
    for name, kind in every_command().items():
        for first, *second in (name.split(), kind.about.russian.split()):
            if second and first == caseless(word):
                yield Candidate(second[0], _(kind.about.summary))


def _options(so_far: PartialCommand) -> Iterator[Candidate]:
    for field in options_of(*so_far.declarations):
        yield from (Candidate(flag, _(field.hint)) for flag in spellings_of(field) if flag.startswith("--"))


def _next_arguments(so_far: PartialCommand) -> list[Field]:
    """The arguments that the next word could fill. After `save Mira`, that is another name or the result."""
    declared, endless = arguments_of(so_far.command)
    given = len(so_far.arguments)
    if endless and given > (index := declared.index(endless)):
        is_past_names = endless.kind == "characters" and so_far.arguments[-1][:1].isdigit()
        if endless.kind == "characters" and declared[-1].kind == "words":
            if not any(map(is_amount, so_far.arguments[1:])):
                return list(declared[:-1])
            return [declared[-1]] if is_amount(so_far.arguments[-1]) else []
        return [] if is_past_names or endless.kind == "text" else list(declared[index:])
    may_skip = given < len(declared) and not declared[given].required
    return list(declared[given : given + (2 if may_skip else 1)])


def _values(
    fields: list[Field], so_far: PartialCommand, partial: str, status: GetStatus, campaign: GetCampaign
) -> Completions:
    found: list[Candidate] = []
    for field in fields:
        if field.kind in ("characters", "character"):
            found += [each for each in names(partial, status()) if each.word not in so_far.arguments]
        elif field.kind in ("entry", "time") or field.name == "entries":
            found += _references(partial, campaign())
        elif field.kind == "watches":
            found += [Candidate(f"{word}=") for word, about in names(partial, status()) if about]
        else:
            found += in_one_alphabet(partial, map(Candidate, _translated_words(field, status)))
            found += starting_with(
                partial, map(Candidate, _with_russian(_untranslated_words(field, so_far, status), partial))
            )
    return Completions(found, any(field.kind in ("file", "files") for field in fields))


def _references(partial: str, campaign: Campaign | None) -> list[Candidate]:
    """Titles and sources, the latest first, then rests and days. Once a word is begun, any word that it begins."""
    if campaign is None or partial[:1].isdigit():
        return []
    for edge in _EDGES:
        if caseless(partial + "_").startswith(edge):
            wholes = _references(partial[len(edge) :], campaign)
            return [Candidate(partial[: len(edge)] + word, about) for word, about in wholes]
    episodes = campaign.seen().scenes(limit=_EPISODES_OFFERED)[::-1]
    texts = dict.fromkeys(text for episode in episodes for text in (episode.title, *episode.sources) if text)
    found = starting_with(partial, map(Candidate, texts))
    others = [text for text in texts if Candidate(text) not in found]
    found += starting_with(
        partial, (Candidate(word, harmless(text)) for text in others for word in significant_words(text))
    )
    kinds = dict.fromkeys(kind for episode in episodes for kind in episode.rests)
    rests = [f"last {kind}" + " rest" * (kind != DOWNTIME) for kind in kinds]
    return found + in_one_alphabet(partial, map(Candidate, [*_RECENT, *rests]))


def _translated_words(field: Field, status: GetStatus) -> Iterable[str]:
    """Words that have an English and a Russian spelling."""
    match field.among:
        case "rests":
            rests = party.info.rules.rests if (party := status()) else {}
            return [word for name, kind in rests.items() for word in (name, *kind.aliases)]
        case "types":
            return DAMAGE_TYPES
        case "effects":
            return effect_spellings(party.info.rules) if (party := status()) else ()
        case "spells":
            return spell_spellings(party.info.rules) if (party := status()) else ()
        case "classes":
            return _first_spellings(class_names())
        case "values":
            return _first_spellings(QUESTIONS)
        case "days":
            return [word for names in (*RECENT_DAYS, *WEEKDAYS) for word in names[:2]]
        case "commands":
            return [word for word, name in first_words().items() if name in events.KINDS]
    return [word + "=" * (field.kind == "values") for word in _first_spellings(spellings(field.choices))]


def _untranslated_words(field: Field, so_far: PartialCommand, status: GetStatus) -> Iterable[str]:
    """Names of things, which are the same in every language."""
    arguments = so_far.arguments
    match field.among:
        case "abilities":
            return [name for character in _characters_named(arguments[0], status()) for name in character.abilities]
        case "running" | "values" if party := status():
            characters = _characters_named(arguments[0], party) or list(party.characters.values())
            abilities = [name for each in characters for name in each.abilities if field.among == "values"]
            return [*abilities, *(name for each in characters for name in _running(each, field.among == "running"))]
        case "types" if party := status():
            return party.own_types
        case "afflictions":
            kinds = matches(arguments[1], AFFLICTION_WORDS)
            return [a.name for c in _characters_named(arguments[0], status()) for a in c.afflictions if a.kind in kinds]
        case "absent" if party := status():
            return [name for name, character in party.characters.items() if not character.present]
        case "rules":
            return loading.BUNDLED
        case "options":
            given = dict(zip(so_far.command.about.arguments, arguments, strict=False)) | so_far.options
            sources = [given["rules"]] if "rules" in given else loading.BUNDLED
            return [option for source in sources for option in loading.options_of(source)]
        case "calendars":
            return [name for name in CALENDARS if name.isascii()]
    return ()


def _running(character: CharacterStatus, with_others: bool) -> list[str]:
    """Their effects, and `with_others` all else that can be taken off them."""
    counted = {"exhaustion": character.exhaustion, "wound": character.wounds, "drain": character.drained}
    others = [character.concentrating, *(each.name for each in character.afflictions)]
    others += (kind for kind, amount in counted.items() if amount)
    return [*character.effects, *filter(None, others if with_others else ())]


def _first_spellings(meanings: dict[str, str]) -> list[str]:
    """One English and one Russian word for each meaning."""
    first: dict[tuple[str, bool], str] = {}
    for word, meaning in meanings.items():
        first.setdefault((meaning, word.isascii()), word)
    return list(first.values())


def _characters_named(who: str, status: Status | None) -> list[CharacterStatus]:
    characters = status.characters if status else {}
    spelled = {name: name for name in characters}
    return [characters[found[0]] for typed in who.split(",") if len(found := names_matching(typed, spelled)) == 1]
