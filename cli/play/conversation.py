"""The evening at a terminal: commands, the questions that they raise, and a second thought before dice are lost."""

from contextlib import suppress

from cli.commands.confirm_prompt import NO_WORDS, is_yes, say_is_no_answer
from cli.language import _
from cli.output import Line, Styled, say, warn
from cli.parsing.invocation import Invocation, Record
from cli.play.death_saves import ask_for_death_saves
from cli.play.input_line import Terminal
from cli.play.night_prompts import night_instead, place_answer, place_question, wants_place
from cli.play.questions import Agenda, Asked, Matter, dice_matter, proposal, type_question
from cli.play.session import PlaySession, is_quit
from cli.presentation.hit_dice_preview import losses, next_die
from ledger.errors import LedgerError
from ledger.name_matching import caseless
from projections.requests import Request

# These answer or mend a question; anything else that gets recorded shows that the game has moved on.
_ON_TOPIC = ("spend", "save", "downtime", "undo", "redo", "amend")


class Conversation:
    def __init__(self, session: PlaySession) -> None:
        self._session = session
        self._terminal = Terminal(session)
        self._agenda = Agenda()
        self._warned_of_spares: set[Matter] = set()
        self._moves_on = False
        self._asked_for_place = False
        self._instead: tuple[str, Request] | None = None

    def hold(self) -> None:
        say([Styled(_("Type help for the short forms, Tab to complete, and quit to leave."), "dim")])
        self._pass_over("dice", "offer")
        with suppress(EOFError):
            while True:
                try:
                    self._turn()
                except KeyboardInterrupt:
                    self._pass_over("offer", "dice", "behind", "save")

    def _turn(self) -> None:
        question = self._next_question()
        text = self._terminal.read(question.prompt, question.lines) if question else self._terminal.read()
        self._session.look_if_changed()
        if question is None:
            # Whoever recorded a rest elsewhere is seeing to its dice.
            self._pass_over("dice", "offer")
        elif self._answered(question, text.strip()):
            return
        # A paste may hold several lines.
        for line in filter(None, map(str.strip, text.splitlines())):
            if is_quit(line):
                raise EOFError
            self._terminal.remember(line)
            self._play(line, interrupting=question is not None)

    def _play(self, line: str, *, interrupting: bool) -> None:
        before, self._moves_on, self._instead = self._session.status, False, None
        self._session.play(line, self._approved)
        after = self._session.status
        if interrupting and self._moves_on and before and after and after.entries > before.entries:
            self._agenda.pass_over_all(before, "offer", "dice", "behind", "save")
        self._agenda.last_word = self._instead and after and proposal(self._instead[0], 0, self._instead[1], after)
        if after and (outcome := self._session.outcome) and (question := type_question(outcome, after)):
            self._agenda.last_word = question

    def _next_question(self) -> Asked | None:
        campaign, status = self._session.campaign, self._session.status
        # The party view says what is wrong with a campaign that cannot be read.
        with suppress(LedgerError):
            return self._agenda.next_question(campaign, status) if campaign and status else None
        return None

    def _answered(self, question: Asked, answer: str) -> bool:
        status = self._session.status
        if status is None:
            return False
        if not answer or caseless(answer) in NO_WORDS:
            self._agenda.pass_over(question, status, with_saves=not answer)
            self._warned_of_spares.add(question.matter)
            return True
        request = question.request_for(answer)
        if request is None:
            return False
        if question.is_outdated(status):
            warn([Styled(_("Not recorded: something else was recorded for them while this was asked."), "yellow")])
            return True
        self._session.record(request, self._approved)
        return True

    def _approved(self, invocation: Invocation) -> bool:
        campaign, status = self._session.campaign, self._session.status
        if campaign is None or status is None or not isinstance(invocation, Record) or invocation.dry_run:
            return True
        request = invocation.request
        holding_spares = [
            character
            for character in status.characters.values()
            if character.spare_dice
            and dice_matter(character) not in self._warned_of_spares
            and next_die(campaign, character)
        ]
        warnings = [] if request.yes else list(losses(campaign, request, holding_spares))
        if warnings and not self._confirmed([Styled(warning, "yellow") for warning in warnings]):
            return False
        ask_for_death_saves(self._session, self._terminal, request)
        if status.needs_place and not self._asked_for_place and wants_place(campaign, request, status.now):
            self._ask_for_place()
        self._instead = night_instead(campaign, request)
        self._moves_on = request.command not in _ON_TOPIC
        return True

    def _ask_for_place(self) -> None:
        while answer := self._terminal.read(*place_question()).strip():
            if place := place_answer(answer):
                self._session.record(place, lambda _invocation: True)
                break
            say_is_no_answer(answer)
        self._asked_for_place = True

    def _confirmed(self, warnings: list[Line]) -> bool:
        say(warnings)
        if is_yes(lambda: self._terminal.read(_("Record it anyway? y/N"))):
            return True
        say([_("Nothing was recorded.")])
        return False

    def _pass_over(self, *kinds: str) -> None:
        if self._session.status:
            self._agenda.pass_over_all(self._session.status, *kinds)
