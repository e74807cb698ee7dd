"""A GM's own log or roster in a spreadsheet. It takes any file that no other importer knows, and says what it lacks."""

from collections.abc import Iterator
from functools import lru_cache, partial

from ledger.errors import BadInput
from ledger.name_matching import caseless, shortened
from projections.campaign_info import CampaignInfo
from projections.imports.importer import BadRow, Importable, Importer, LogFile, SourceFile
from projections.imports.log_rows import RowLocation, TimedRow
from projections.imports.messages import Message
from projections.imports.spreadsheet.estimated_times import TimeEstimator, has_game_days, lacks_clock
from projections.imports.spreadsheet.row_requests import request_of_row, with_dice_counted
from projections.imports.spreadsheet.rows import LogTable, Row, read_log
from projections.imports.spreadsheet.table_detection import party_beside_log, read_other_table
from projections.imports.spreadsheet.time_columns import RowClock
from projections.imports.text_decoding import is_code_page


def _extract(source: SourceFile) -> Iterator[Importable]:
    content = source.content()
    if log := read_log(content, source.path, source.encoding):
        read = partial(_read, log, is_guessed=not source.encoding)
        party = partial(party_beside_log, content, source.path, source.encoding)
        yield LogFile(source.path, read, len(log.rows), log.marks_secrets, log.encoding, party)
    else:
        yield from read_other_table(content, source.path, source.encoding)


def _read(log: LogTable, info: CampaignInfo, *, is_guessed: bool) -> Iterator[TimedRow | BadRow | Message]:
    clock, captions = RowClock(info.now, info.calendar), []
    layout = TimeEstimator(info, has_game_days=has_game_days(log.rows, info)) if lacks_clock(log.rows) else None
    names = frozenset(map(caseless, info.names.values()))
    # A table's rows repeat: the same few rests, names and amounts.
    request_of = lru_cache(maxsize=4096)(partial(request_of_row, rules=info.rules, names=names))
    for row in log.rows:
        place = RowLocation(row.sheet, row.number)
        try:
            minute = _minute_of(row, layout or clock)
            if minute is None:
                captions += [str(place)] * _is_caption(row)
                continue
            if not row.amount and caseless(row.what) in ("", "note", "заметка"):
                timed = TimedRow(minute, request_of("note", row.who, row.note, row.others), place)
            else:
                request = request_of(row.what, row.who, row.amount, row.others)
                timed = TimedRow(minute, with_dice_counted(request, row.note), place, row.note)
            if layout:
                layout.add(timed)
            else:
                yield timed
        except BadInput as error:
            yield BadRow(place, error.with_traceback(None))
    if layout and log.rows:
        yield from layout.dated()
        yield Message("The log has no times of day. They are estimated from its rests, and break no rule.")
    if is_guessed and is_code_page(log.encoding):
        yield Message(
            "The file does not state its encoding, and was read as {encoding}. If notes look wrong, save it as UTF-8.",
            encoding=log.encoding,
        )
    if log.unread:
        yield Message("Columns that were not read: {columns}.", columns=", ".join(log.unread))
    if captions:
        yield Message("Rows skipped because they look like captions: {rows}.", rows=shortened(", ".join(captions)))


def _minute_of(row: Row, clock: RowClock | TimeEstimator) -> int | None:
    """The game minute of a row.

    None for a row that says nothing happened. It may still give the day for those below it.
    """
    if row.overflows:
        raise BadInput("long_row", "It has more cells than the header. Put quotes round a cell's text.")
    if not row.what and (row.who or row.amount) and not _is_caption(row):
        raise BadInput("no_what", "It does not say what happened. Fill that in, or remove the row.")
    is_event = bool(row.what or row.note)
    try:
        minute = clock.minute_of(row)
    except BadInput:
        if is_event:
            raise
        return None
    return minute if is_event else None


def _is_caption(row: Row) -> bool:
    return not (row.what or row.note or row.amount) and sum(map(bool, (row.when, row.day, row.time, row.who))) == 1


IMPORTER = Importer(lambda _source: True, _extract, rank=3)
