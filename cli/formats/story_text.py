"""A part of the story as text for the GM to edit, and that text read back into lines."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import asdict, replace

from cli.language import _
from cli.lines import empty_line, words_of
from cli.output import harmless
from cli.parsing.invocation import parse_record
from cli.parsing.shorthand import expanded
from cli.presentation.words.units import moment
from ledger import events
from ledger.errors import BadInput
from ledger.name_matching import shortened
from projections.campaign import Campaign
from projections.campaign_info import CampaignInfo
from projections.command_fields import fields_of
from projections.command_syntax.options import spellings_of
from projections.command_syntax.tokenizer import quoted, split_script_line
from projections.queries.editable_story import MOST_LINES, HitPointsAt, StoryLine, StoryPart, is_wake
from projections.queries.status import Status
from projections.recording.editing.concurrent_changes import other_campaign
from projections.recording.editing.lines import EditedLine, naming_line
from projections.requests import Amend, Request

# Stands for a line break inside a note, since each entry has one line.
LINE_BREAK = "↵"

_HASH_CHARACTERS = 12
# It reads the same in every language, so that any run of the program can take the text back.
_HEADER = "# restledger edit: entries {entries} as of #{known_at} ({hash})"
_HEADER_START = re.compile(r"#\s*restledger\s+edit:\s*")
_HEADER_PATTERN = re.compile(
    _HEADER_START.pattern + r"entries\s+(\d{1,8}(?:[-,]\d{1,8})*)\s+as\s+of\s+#(\d{1,8})\s+\((\w+)\)"
)
_NUMBERED = re.compile(r"(\d{1,9})\s*:\s*(.*)", re.DOTALL)
_REVEAL = frozenset(spellings_of(fields_of(Amend)["reveal"]))
_HAVE_HEADINGS = (events.Span, events.Camp, events.Scene, events.Session)


class EditedStory(NamedTuple):
    """The part that a text was made from, and the lines that it has now."""

    part: StoryPart
    lines: list[EditedLine]


def story_text(part: StoryPart) -> str:
    return "".join(f"{harmless(line)}\n" for line in _text_lines(part))


def command_text(request: Request) -> str:
    """The command on an entry's line."""
    return harmless(" ".join(quoted(re.sub(r"\r?\n", LINE_BREAK, word)) for word in words_of(request)))


def _text_lines(part: StoryPart) -> Iterator[str]:
    entries = _ranges(sorted(line.entry for line in part.lines))
    yield _HEADER.format(entries=entries, known_at=part.known_at, hash=part.head_hash[:_HASH_CHARACTERS])
    yield "# " + _("Change a line to correct it, move it to reorder it, or delete it to undo it.")
    yield "# " + _("A line with no number is a new entry. Lines that start with # are only for you to read.")
    shown = None
    for line in part.lines:
        is_new_time = shown is None or line.before.minute != shown.minute or isinstance(line.event, _HAVE_HEADINGS)
        follows = isinstance(line.event, events.Spend | events.Save) or is_wake(line.event)
        if is_new_time and not follows and line.before != shown:
            shown = line.before
            yield from ("", _moment_comment(shown, part.info))
        yield f"{line.entry}: {command_text(line.request)}"
        if isinstance(line.event, events.Rolled) and _was_rolled(line.event):
            yield "#   " + _("The dice came to {amount}.").format(amount=line.event.amount)
    yield from ("", _moment_comment(part.end, part.info))


def _was_rolled(event: events.Rolled) -> bool:
    return bool(event.dice) or (isinstance(event, events.Damage) and any(each.dice for each in event.parts))


def _moment_comment(when: HitPointsAt, info: CampaignInfo) -> str:
    hp = ", ".join(f"{info.name(key)} {hp}/{most}" for key, (hp, most) in when.hp.items())
    return f"# {moment(when.minute, info)}  {hp}".rstrip()


def _ranges(numbers: list[int]) -> str:
    """Sorted numbers as `1-4,7`."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def read_story_text(text: str, campaign: Campaign, reference: str | None) -> EditedStory:
    """Reads a text against the part that its header names; with no header, against `reference` as it is today."""
    rows = [row.strip().lstrip("\ufeff") for row in re.split(r"\r\n|\r|\n", text)]
    if not any(rows):
        raise BadInput("empty_story", "The text is empty, so nothing was changed. To take entries back, use undo.")
    part, status = _original_part(rows, campaign, reference), campaign.status()
    known = {line.entry: line for line in part.lines}
    lines = []
    for number, row in enumerate(rows, 1):
        if row and not row.startswith("#"):
            numbered = _NUMBERED.fullmatch(row)
            line = EditedLine(int(numbered[1]) if numbered else None, line=number)
            with naming_line(line):
                _read_command(numbered[2] if numbered else row, line, known.get(line.entry or 0), status)
            lines.append(line)
    return EditedStory(part, lines)


def _original_part(rows: list[str], campaign: Campaign, reference: str | None) -> StoryPart:
    """The part of the story that the text was made from, as its header says."""
    headers = {row for row in rows if _HEADER_START.match(row)}
    if not headers:
        return campaign.seen().story(reference)
    header = _HEADER_PATTERN.fullmatch(headers.pop())
    if headers or not header:
        raise BadInput(
            "bad_header",
            'The line that starts with "# restledger edit:" is changed, or there are two. Put it back as it was.',
        )
    entries, known_at, digest = header.groups()
    then = campaign.seen(known_at=int(known_at))
    if not 0 < int(known_at) <= campaign.seen().entries() or not then.head_hash().startswith(digest.lower()):
        raise other_campaign()
    ends = ([int(end) for end in run.split("-")] for run in entries.split(",")[:MOST_LINES])
    part = then.story({number for run in ends for number in range(run[0], run[-1] + 1)[: MOST_LINES + 1]})
    if reference is not None and then.story(reference).lines != part.lines:
        raise BadInput(
            "other_part",
            'This text was made from another part of the story than "{typed}". Leave that name out.',
            typed=shortened(reference),
        )
    return part


def _read_command(command: str, line: EditedLine, was: StoryLine | None, status: Status) -> None:
    """Fills in a line's request, unless its command is as it was printed."""
    if was and command == command_text(was.request):
        return
    request, line.reveal = _parsed(command, status, is_numbered=line.entry is not None)
    if was and type(request) is type(was.request):
        # What the GM has left alone keeps its exact value, which the text may not be able to spell.
        with suppress(BadInput):
            printed, exact = asdict(_parsed(command_text(was.request), status)[0]), asdict(was.request)
            request = replace(
                request, **{name: exact[name] for name, own in asdict(request).items() if own == printed[name]}
            )
    line.request = replace(request, typed=command)


def _parsed(command: str, status: Status, *, is_numbered: bool = False) -> tuple[Request, bool]:
    """The request on a line, and whether the line says to reveal its entry."""
    words = [word.replace(LINE_BREAK, "\n") for word in split_script_line(command)]
    if not words:
        raise empty_line()
    reveals = is_numbered and not _REVEAL.isdisjoint(words)
    record = parse_record(expanded([word for word in words if not (reveals and word in _REVEAL)], status))
    if record.dry_run:
        raise BadInput("dry_line", "One line cannot be a preview. Leave out --dry-run, or delete the line.")
    return record.request, reveals
