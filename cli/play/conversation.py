"""The prompt at a terminal: it runs commands, asks the questions that they raise, and warns before dice are wasted."""

from contextlib import suppress

from cli.commands.confirm_prompt import NO_WORDS, is_yes, say_is_no_answer
from cli.language import _
from cli.output import Line, Styled, say, warn
from cli.parsing.invocation import Invocation, Record
from cli.play.death_saves import ask_for_death_saves
from cli.play.input_line import InputLine
from cli.play.night_prompts import alternative_rest, place_answer, place_question, wants_place
from cli.play.questions import (
    ConcentrationQuestion,
    PromptQuestion,
    QuestionQueue,
    QuestionSubject,
    TypeQuestion,
    concentration_questions,
    dice_subject,
    suggestion_question,
    type_question,
)
from cli.play.session import PlaySession, is_quit
from cli.presentation.hit_dice_preview import next_die, waste_warnings
from ledger.errors import LedgerError
from ledger.name_matching import caseless
from projections.queries.status import Status
from projections.requests import Request

# These answer or mend a question; anything else that gets recorded shows that the game has moved on.
_ON_TOPIC = ("spend", "save", "downtime", "undo", "redo", "amend")


class Conversation:
    """The loop that reads a line, and takes it for an answer or a command."""

    def __init__(self, session: PlaySession) -> None:
        self._session = session
        self._input = InputLine(session)
        self._questions = QuestionQueue()
        self._warned_of_spares: set[QuestionSubject] = set()
        self._moves_on = False
        self._asked_for_place = False
        self._alternative: tuple[str, Request] | None = None

    def run(self) -> None:
        say([Styled(_("Type help for the short forms, Tab to complete, and quit to leave."), "dim")])
        self._skip("dice", "suggestion")
        with suppress(EOFError):
            while True:
                try:
                    self._turn()
                except KeyboardInterrupt:
                    self._questions.follow_ups = []
                    self._skip("suggestion", "dice", "behind", "save")

    def _turn(self) -> None:
        question = self._next_question()
        text = self._input.read(question.prompt, question.lines) if question else self._input.read()
        self._session.refresh_if_changed()
        if question is None:
            # Whoever recorded a rest elsewhere is seeing to its dice.
            self._skip("dice", "suggestion")
        elif self._answered(question, text.strip()):
            return
        # A paste may hold several lines.
        for line in filter(None, map(str.strip, text.splitlines())):
            if is_quit(line):
                raise EOFError
            self._input.remember(line)
            self._play(line, interrupting=question is not None)

    def _play(self, line: str, *, interrupting: bool) -> None:
        before, self._moves_on, self._alternative = self._session.status, False, None
        self._session.play(line, self._approved)
        after = self._session.status
        if interrupting and self._moves_on and before and after and after.entries > before.entries:
            self._questions.skip_all(before, "suggestion", "dice", "behind", "save")
        self._questions.follow_ups = self._follow_ups(after) if after else []

    def _follow_ups(self, status: Status) -> list[PromptQuestion]:
        """The questions that the last line raises: a hit's type, concentration, or a rest for one that failed."""
        outcome = self._session.outcome
        about_hit = [type_question(outcome, status), *concentration_questions(outcome)] if outcome else []
        if any(about_hit):
            return list(filter(None, about_hit))
        if self._alternative is None:
            return []
        code, request = self._alternative
        return [suggestion_question(code, 0, request, status)]

    def _next_question(self) -> PromptQuestion | None:
        campaign, status = self._session.campaign, self._session.status
        # The party view says what is wrong with a campaign that cannot be read.
        with suppress(LedgerError):
            return self._questions.next_question(campaign, status) if campaign and status else None
        return None

    def _answered(self, question: PromptQuestion, answer: str) -> bool:
        """Takes a line as the answer to a question. False if it is a command instead."""
        status = self._session.status
        if status is None:
            return False
        if not answer or caseless(answer) in NO_WORDS:
            self._questions.skip(question, status, with_saves=not answer)
            self._warned_of_spares.add(question.subject)
            return True
        if isinstance(question, ConcentrationQuestion) and question.is_passed(answer):
            return True
        request = question.request_for(answer)
        if request is None:
            return False
        if question.is_outdated(status):
            warn([Styled(_("Not recorded: something else was recorded for them while this was asked."), "yellow")])
            return True
        self._session.record(request, self._approved)
        if isinstance(question, TypeQuestion) and self._session.outcome:
            # The type may have changed the DC.
            self._questions.follow_ups = [*concentration_questions(self._session.outcome)]
        return True

    def _approved(self, invocation: Invocation) -> bool:
        """Asks whatever must be settled before a command is recorded. False if the GM calls it off."""
        campaign, status = self._session.campaign, self._session.status
        if campaign is None or status is None or not isinstance(invocation, Record) or invocation.dry_run:
            return True
        request = invocation.request
        holding_spares = [
            character
            for character in status.characters.values()
            if character.spare_dice
            and dice_subject(character) not in self._warned_of_spares
            and next_die(campaign, character)
        ]
        warnings = [] if request.yes else list(waste_warnings(campaign, request, holding_spares))
        if warnings and not self._confirmed([Styled(warning, "yellow") for warning in warnings]):
            return False
        ask_for_death_saves(self._session, self._input, request)
        if status.needs_place and not self._asked_for_place and wants_place(campaign, request, status.now):
            self._ask_for_place()
        self._alternative = alternative_rest(campaign, request)
        self._moves_on = request.command not in _ON_TOPIC
        return True

    def _ask_for_place(self) -> None:
        while answer := self._input.read(*place_question()).strip():
            if place := place_answer(answer):
                self._session.record(place, lambda _invocation: True)
                break
            say_is_no_answer(answer)
        self._asked_for_place = True

    def _confirmed(self, warnings: list[Line]) -> bool:
        say(warnings)
        if is_yes(lambda: self._input.read(_("Record it anyway? y/N"))):
            return True
        say([_("Nothing was recorded.")])
        return False

    def _skip(self, *kinds: str) -> None:
        if self._session.status:
            self._questions.skip_all(self._session.status, *kinds)
