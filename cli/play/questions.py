"""What the prompt asks, and which request each answer stands for.

Questions follow from the party's state, so an undo brings one back, and an answer given elsewhere settles it.
"""

import re
from collections.abc import Iterator
from operator import attrgetter
from typing import Literal, NamedTuple

from msgspec.structs import astuple, replace

from cli.commands.confirm_prompt import YES_WORDS
from cli.language import N_, _, ngettext
from cli.lines import shown_line
from cli.output import Line, Styled
from cli.presentation.hit_dice_preview import next_die, spare_warning
from cli.presentation.outcome import types_offered
from cli.presentation.status_details import stakes
from cli.presentation.words.remedies import Remedy
from cli.presentation.words.units import CAUSE_NAMES, damage_name, die, moment
from ledger.clock import DAY
from ledger.dice import normalised
from ledger.name_matching import caseless
from projections.campaign import Campaign
from projections.engine.damage_types import SPELLINGS
from projections.engine.rules.model import DEADLY_EXHAUSTION
from projections.outcome import Outcome
from projections.queries.status import CharacterStatus, Status
from projections.requests import Amend, Downtime, End, Request, Save, Spend, Use
from projections.requests.afflictions import RESULT_WORDS
from projections.requests.hit_dice_rolls import WOUND_WORDS
from projections.requests.spend_hit_dice import ALL_WORDS
from projections.requests.value_parsing import ROLL_WORDS

_DIE_WORDS = {
    **dict.fromkeys((*ROLL_WORDS, "r", "б"), "roll"),
    **dict.fromkeys((*WOUND_WORDS, "w", "р"), "wound"),
}
_ALL_WORDS = (*ALL_WORDS, "a", "в")
SAVE_WORDS = {**RESULT_WORDS, "p": "pass", "f": "fail", "у": "pass", "п": "fail"}
# For the suggestions that take numbers for an answer.
_HOW_TO_ANSWER = {
    "rest_roll": N_("Type the roll, r to roll it here, or Enter to pass."),
    "rest_amount": N_("Type the amount, y for the one shown, or Enter to pass."),
    "rest_recovery": N_("Type y for those shown, or Enter to pass. For other slots, type their levels, as in 2 1."),
}


class QuestionSubject(NamedTuple):
    """What a question is about. A subject that the GM has skipped is not raised again.

    For a suggestion, `who` is its code and `occasion` its entry. Otherwise `occasion` is a game minute, or 0.
    """

    kind: Literal["suggestion", "dice", "behind", "save"]
    who: str
    occasion: int = 0


class CharacterQuestion(NamedTuple):
    """Asks about one character: their hit dice, a save that is due, or the days that they are behind."""

    subject: QuestionSubject
    character: CharacterStatus
    lines: list[Line]
    prompt: str

    def is_outdated(self, status: Status) -> bool:
        """Whether an answer would now go to another save or die than the one that was asked about."""
        now = status.characters.get(self.character.name)
        asked = attrgetter("may_spend", "saves_due", "days_behind")
        return now is None or asked(now) != asked(self.character)

    def request_for(self, answer: str) -> Request | None:
        """The request that an answer stands for. None if this is no answer, but a command of its own."""
        name, words = self.character.name, caseless(answer).split()
        match self.subject.kind, words:
            case "dice", [word] if word in _ALL_WORDS:
                return Spend(name, ("all",))
            case "dice", _ if all(word in _DIE_WORDS or _is_die(word) for word in words):
                return Spend(name, tuple(_DIE_WORDS.get(word, word) for word in words))
            case "save", [word] if word in SAVE_WORDS or re.fullmatch(r"-?\d+", word):
                return Save(name, SAVE_WORDS.get(word, word))
            case "behind", [word] if word in YES_WORDS:
                return Downtime(self.character.days_behind * DAY, name)
        return None


class SuggestionQuestion(NamedTuple):
    """Asks whether to record a suggested request. It holds only while the campaign has just these `entries`."""

    subject: QuestionSubject
    label: str
    request: Request
    entries: int
    code: str

    @property
    def lines(self) -> list[Line]:
        how = Styled(_(_HOW_TO_ANSWER.get(self.code, N_("Type y to record it, or Enter to pass."))), "dim")
        return [[self.label, " ", shown_line(self.request)], how]

    @property
    def prompt(self) -> str:
        if self.code == "rest_recovery":
            return _("Recover what?")
        return _("Record it? y/N") if self.code not in _HOW_TO_ANSWER else _("How much?")

    def is_outdated(self, status: Status) -> bool:
        return status.entries != self.entries

    def request_for(self, answer: str) -> Request | None:
        request, words = self.request, caseless(answer).replace(",", " ").split()
        if self.code in _HOW_TO_ANSWER and all(map(str.isdecimal, words)):
            if isinstance(request, Use):
                return replace(request, regains=tuple(words))
            return replace(request, amount=answer)
        is_roll = self.code == "rest_roll" and _DIE_WORDS.get(caseless(answer)) == "roll"
        return request if is_roll or caseless(answer) in YES_WORDS else None


class ConcentrationQuestion(NamedTuple):
    """Asks whether a caster who was hit has lost their spell. Silence means that it held."""

    subject: QuestionSubject
    ending: End
    dc: int
    entries: int

    @property
    def lines(self) -> list[Line]:
        return [Styled(_("Type f if the save failed, or its total. If it held, just go on."), "dim")]

    @property
    def prompt(self) -> str:
        return _("{name}, DC {dc}").format(name=self.ending.who, dc=self.dc)

    def is_outdated(self, status: Status) -> bool:
        return status.entries != self.entries

    def is_passed(self, answer: str) -> bool:
        return SAVE_WORDS.get(caseless(answer)) == "pass" or (answer.isdecimal() and int(answer[:9]) >= self.dc)

    def request_for(self, answer: str) -> Request | None:
        return self.ending if answer.isdecimal() or SAVE_WORDS.get(caseless(answer)) == "fail" else None


class TypeQuestion(NamedTuple):
    """Asks for the type of the hit that was just recorded. It stands while the campaign has just these `entries`."""

    subject: QuestionSubject
    amendments: dict[str, Amend]
    entries: int

    @property
    def lines(self) -> list[Line]:
        keys = "  ".join(f"{key} {damage_name(kind)}" for key, kind in enumerate(self.amendments, 1))
        return [keys, Styled(_("Type its number, or Enter to leave the hit as it is."), "dim")]

    @property
    def prompt(self) -> str:
        return _("Which type?")

    def is_outdated(self, status: Status) -> bool:
        return status.entries != self.entries

    def request_for(self, answer: str) -> Request | None:
        by_number = {str(key): each for key, each in enumerate(self.amendments.values(), 1)}
        return by_number.get(answer) or self.amendments.get(SPELLINGS.get(caseless(answer), caseless(answer)))


PromptQuestion = CharacterQuestion | SuggestionQuestion | TypeQuestion | ConcentrationQuestion


def concentration_questions(outcome: Outcome) -> list[ConcentrationQuestion]:
    dcs = {step.who: step.data["dc"] for step in outcome.steps if step.rule == "concentration_save"}
    return [
        ConcentrationQuestion(QuestionSubject("suggestion", code, entry), ending, dcs[key], outcome.entry)
        for code, entry, ending, key in map(astuple, outcome.offers if outcome.recorded else ())
        if code == "concentration_failed"
    ]


def type_question(outcome: Outcome, status: Status) -> TypeQuestion | None:
    amendments = types_offered(outcome.offers) if outcome.recorded and outcome.entry == status.entries else {}
    return (
        TypeQuestion(QuestionSubject("suggestion", "resisted", outcome.entry), amendments, status.entries)
        if amendments
        else None
    )


def suggestion_question(code: str, entry: int, request: Request, status: Status, about: str = "") -> SuggestionQuestion:
    subject = QuestionSubject("suggestion", f"{code} {about}", entry)
    return SuggestionQuestion(subject, Remedy(code, request).label, request, status.entries, code)


class QuestionQueue:
    """Chooses the next question, and remembers those that were skipped.

    `follow_ups` are the questions that come of the line just typed, and not of the party's state.
    """

    def __init__(self) -> None:
        self._skipped: set[QuestionSubject] = set()
        self.follow_ups: list[PromptQuestion] = []

    def next_question(self, campaign: Campaign, status: Status) -> PromptQuestion | None:
        if self.follow_ups:
            follow_up = self.follow_ups.pop(0)
            # The answers for other casters do not make it out of date.
            if isinstance(follow_up, ConcentrationQuestion):
                return follow_up._replace(entries=status.entries)
            return follow_up
        subjects, suggestions = list(_character_subjects(status)), _suggestion_questions(status)
        self._skipped.intersection_update(_open_subjects(status))
        for each in suggestions:
            if each.subject not in self._skipped:
                return each
        for subject, character in subjects:
            if subject in self._skipped:
                continue
            if question := _QUESTION_BUILDERS[subject.kind](subject, character, campaign, status):
                return question
        return None

    def skip(self, question: PromptQuestion, status: Status, *, with_saves: bool = True) -> None:
        """Puts a question off. Saves are answered oldest first, so with one go all of that character's."""
        self._skipped.add(question.subject)
        if with_saves and question.subject.kind in ("behind", "save"):
            self._skipped.update(
                m for m, _c in _character_subjects(status) if m.who == question.subject.who and m.kind == "save"
            )

    def skip_all(self, status: Status, *kinds: str) -> None:
        self._skipped.update(subject for subject in _open_subjects(status) if subject.kind in kinds)


def _suggestion_questions(status: Status) -> list[SuggestionQuestion]:
    return [suggestion_question(offer.code, offer.entry, offer.request, status, offer.about) for offer in status.offers]


def _open_subjects(status: Status) -> list[QuestionSubject]:
    return [each.subject for each in _suggestion_questions(status)] + [
        subject for subject, _character in _character_subjects(status)
    ]


def dice_subject(character: CharacterStatus) -> QuestionSubject:
    return QuestionSubject("dice", character.key, character.dice_offered_at or 0)


def _character_subjects(status: Status) -> Iterator[tuple[QuestionSubject, CharacterStatus]]:
    party = [c for c in status.characters.values() if c.is_in_play]
    yield from ((dice_subject(c), c) for c in party if c.may_spend)
    for character in party:
        if character.days_behind:
            yield QuestionSubject("behind", character.key), character
        if character.saves_due:
            # Someone who is behind collects a save a day, and to ask each day would be to nag.
            newest = 0 if character.days_behind else character.saves_due[-1].at
            yield QuestionSubject("save", character.key, newest), character


def _about_dice(
    subject: QuestionSubject, character: CharacterStatus, campaign: Campaign, status: Status
) -> CharacterQuestion | None:
    upcoming = next_die(campaign, character)
    if upcoming is None:
        return None
    count = character.may_spend
    allowed = ngettext("{name} may spend {count} hit die.", "{name} may spend {count} hit dice.", count)
    lines: list[Line] = [allowed.format(name=character.name, count=count)]
    if character.spare_dice:
        lines.append(Styled(spare_warning(character), "yellow"))
    elif upcoming.room is not None:
        text = _("Only {count} HP can be regained, so the rest of any roll is wasted.")
        lines.append(Styled(text.format(count=upcoming.room), "yellow"))
    how = (
        _("Type the bare roll, r to roll it here, a for all that help, w to close a wound, or Enter to stop.")
        if character.wounds
        else _("Type the bare roll, r to roll it here, a for all that help, or Enter to stop.")
    )
    lines.append(Styled(how, "dim"))
    prompt = _("{name} {hp}/{max_hp}, {die}").format(
        name=character.name, hp=character.hp, max_hp=character.max_hp, die=die(upcoming.faces)
    )
    return CharacterQuestion(subject, character, lines, prompt)


def _about_downtime(
    subject: QuestionSubject, character: CharacterStatus, campaign: Campaign, status: Status
) -> CharacterQuestion:
    days = character.days_behind
    text = ngettext(
        "{name} is {count} day behind the others. Was it downtime: fed, watered and rested?",
        "{name} is {count} days behind the others. Were they downtime: fed, watered and rested?",
        days,
    )
    lines: list[Line] = [
        text.format(name=character.name, count=days),
        Styled(_("Type y or n, or Enter to leave it for later."), "dim"),
    ]
    return CharacterQuestion(subject, character, lines, _("{name}, downtime?").format(name=character.name))


def _about_save(
    subject: QuestionSubject, character: CharacterStatus, campaign: Campaign, status: Status
) -> CharacterQuestion:
    save = character.saves_due[0]
    text = _("{name} has a Constitution save due since {time} ({cause}): {stakes}.").format(
        name=character.name,
        time=moment(save.at, status.info),
        cause=_(CAUSE_NAMES[save.cause]),
        stakes=stakes(character),
    )
    after = character.exhaustion + character.levels_at_stake
    lines: list[Line] = [Styled(text, "bold red") if after >= DEADLY_EXHAUSTION else text]
    if character.levels_at_stake > 1 and after < DEADLY_EXHAUSTION and not character.has_rested_since_save:
        warning = _("Warning: on a failure, exhaustion does not stop at {skipped}. It jumps to {after}.")
        lines.append(Styled(warning.format(skipped=character.exhaustion + 1, after=after), "bold red"))
    lines.append(Styled(_("Type the total, pass or fail, or Enter to leave it for later."), "dim"))
    return CharacterQuestion(subject, character, lines, _("{name}, DC {dc}").format(name=character.name, dc=save.dc))


_QUESTION_BUILDERS = {"dice": _about_dice, "behind": _about_downtime, "save": _about_save}


def _is_die(word: str) -> bool:
    return bool(re.fullmatch(r"\d+|d\d+(:\w+)?", normalised(word)))
