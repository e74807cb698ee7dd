"""Running one command at a terminal: its answer or its failure is printed, and its exit status returned."""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from cli.commands.answer import Answer
from cli.context import Context
from cli.language import LANGUAGES, _, language
from cli.output import say, say_json, warn
from cli.parsing import read_commands, terminal_commands
from cli.parsing.invocation import Help, Invocation, Record, read_program
from ledger.errors import BadInput, LedgerError, StorageError
from ledger.name_matching import choose
from projections.campaign import Campaign

DONE, REFUSED, BAD_INPUT, UNUSABLE, INTERRUPTED = 0, 1, 2, 3, 130

# The module whose `perform` carries out each command. It is imported only then, so no command pays for another.
MODULES: dict[type[Invocation], str] = {
    Record: "cli.commands.record",
    Help: "cli.commands.help",
    read_commands.Status: "cli.commands.status",
    read_commands.Replay: "cli.commands.status",
    read_commands.Log: "cli.commands.log",
    read_commands.Show: "cli.commands.show",
    read_commands.Why: "cli.commands.why",
    read_commands.Plan: "cli.commands.plan",
    read_commands.Stats: "cli.commands.stats",
    read_commands.Recap: "cli.commands.recap",
    read_commands.Rules: "cli.commands.rules",
    read_commands.Audit: "cli.commands.audit",
    read_commands.Reconcile: "cli.commands.reconcile",
    read_commands.Diff: "cli.commands.diff",
    read_commands.Compare: "cli.commands.compare",
    read_commands.Verify: "cli.commands.verify",
    terminal_commands.Demo: "cli.commands.demo",
    terminal_commands.Run: "cli.commands.run",
    terminal_commands.Adopt: "cli.commands.adopt",
    terminal_commands.Edit: "cli.commands.edit",
    terminal_commands.Export: "cli.commands.export",
    terminal_commands.Import: "cli.commands.import_files",
    terminal_commands.Backup: "cli.commands.backup",
}


def after_program_options(words: Sequence[str], context: Context) -> list[str] | None:
    """Obeys the options that come before the command, and returns its words; None if no command is to run."""
    program, rest = read_program(words)
    if program.lang:
        language.set(choose(program.lang, {code: code for code in LANGUAGES}))
    if program.campaign:
        context.choose(Campaign(program.campaign))
    if program.version:
        from importlib.metadata import version

        say([f"restledger, version {version('restledger')}"])
        return None
    if program.licences:
        say((Path(__file__).parent.parent / "NOTICE.txt").read_text(encoding="utf-8").splitlines())
        return None
    return rest


def answer_to(invocation: Invocation, context: Context) -> Answer:
    """Carries out a command, and returns what it has to say."""
    answer: Answer = import_module(MODULES[type(invocation)]).perform(invocation, context)
    return answer


def run(invocation: Invocation, context: Context) -> int:
    answer = answer_to(invocation, context)
    warn(answer.asides)
    if getattr(invocation, "as_json", False):
        say_json(answer.json())
    else:
        say(answer.lines())
    return REFUSED if answer.found_problem else DONE


def explaining(work: Callable[[], object], context: Context) -> int:
    """The exit status of `work`. If it fails, the GM is told why."""
    try:
        status = work()
        return status if isinstance(status, int) else DONE
    except LedgerError as error:
        from cli.presentation.errors import error_lines

        warn([*error_lines(error, context), *_notes(error)])
        if isinstance(error, BadInput):
            return BAD_INPUT
        return UNUSABLE if isinstance(error, StorageError) else REFUSED
    except (KeyboardInterrupt, EOFError) as error:
        warn(["", _("Interrupted."), *_notes(error)])
        return INTERRUPTED
    except OSError as error:
        # Such as output sent to a full disk. The campaign's own failures have been named above.
        text = _("Reading or printing failed: {reason}. Use log to see what was recorded.")
        warn([text.format(reason=error.strerror or error), *_notes(error)])
        return UNUSABLE


def _notes(error: BaseException) -> list[str]:
    """What a command added with `add_note`, such as where it has kept the GM's work."""
    return getattr(error, "__notes__", [])
