"""The `show` command."""

from cli.commands import log
from cli.commands.answer import Answer
from cli.commands.moment_options import reading_of
from cli.context import Context
from cli.language import _
from cli.parsing import read_commands
from cli.presentation.evidence import evidence_json, evidence_lines


def perform(question: read_commands.Show, context: Context) -> Answer:
    reading = reading_of(question, context)
    episode = reading.episode(question.entry)
    if episode.first != episode.last:
        clocks = {name: getattr(question, name) for name in read_commands.MomentOptions.__struct_fields__}
        listed = log.perform(read_commands.Log(during=question.entry, **clocks), context)
        return listed._replace(asides=[_("It has several entries. For one in full, give its number.")])
    evidence = reading.show(episode.first)
    return Answer(lambda: evidence_lines(evidence), lambda: evidence_json(evidence))
