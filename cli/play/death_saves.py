"""The death saves that the prompt asks for, before time passes and makes the dying stable."""

from contextlib import suppress

from cli.commands.confirm_prompt import NO_WORDS
from cli.language import _
from cli.output import Styled
from cli.play.input_line import InputLine
from cli.play.questions import SAVE_WORDS
from cli.play.session import PlaySession
from ledger.errors import LedgerError
from ledger.name_matching import caseless
from projections.requests import DeathSave, Request


def ask_for_death_saves(session: PlaySession, input_line: InputLine, request: Request) -> None:
    """Records the saves of each one whom this request would make stable, until they are settled or passed over."""
    for name in _made_stable(session, request):
        while session.status and (character := session.status.characters.get(name)) and character.life == "dying":
            passed, failed = character.death_successes, character.death_failures
            why = _("{name} is still dying (passed: {passed}, failed: {failed}), and death saves come first.")
            how = _("Type what the d20 shows, r to roll it here, pass or fail, or Enter to count them as stable.")
            lines = [Styled(why.format(name=name, passed=passed, failed=failed), "bold red"), Styled(how, "dim")]
            answer = caseless(input_line.read(_("{name}, death save").format(name=name), [*lines]).strip())
            if not answer or answer in NO_WORDS:
                break
            roll = "roll" if answer in ("r", "б") else SAVE_WORDS.get(answer, answer)
            session.record(DeathSave(name, roll), lambda _invocation: True)


def _made_stable(session: PlaySession, request: Request) -> list[str]:
    campaign, status = session.campaign, session.status
    if campaign and status and not request.yes and any(each.life == "dying" for each in status.characters.values()):
        with suppress(LedgerError):
            outcome = campaign.preview(request)
            # A save that is typed now would come after an entry that is put in the past.
            if not outcome.hindsight:
                return [outcome.info.name(step.who) for step in outcome.steps if step.rule == "saves_over"]
    return []
