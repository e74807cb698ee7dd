"""Roll20's chat and D&D Beyond's game log, which are known only to be named: they hold rolls, and no hit or rest."""

import re
from typing import NoReturn

from projections.imports.importer import Importer, SourceFile
from projections.imports.spreadsheet.table_detection import roll_log

_MARKS = re.compile(
    rb"<div[^<>]{0,200} data-messageid=|class=\"inlinerollresult|var msgdata ?="  # Roll20's archive, saved as a page.
    rb'|"(?:rollresult|gmrollresult)"|"inlinerolls"'  # The same, as JSON.
    rb'|"dice/roll/fulfilled"'  # D&D Beyond.
)
# Roll20's archive, pasted as text.
_PASTED = re.compile(rb"(?m)^(?:[^\n,;\t]{1,80}: ?)?rolling \d*d\d+|^(?:HIT DICE \(D\d|DEATH SAVE \(-?\d)")


def _refuse(source: SourceFile) -> NoReturn:
    raise roll_log(source.path)


def _identify(source: SourceFile) -> bool:
    opening = source.opening()
    is_plain_text = source.path.suffix.lower() in ("", ".txt", ".log", ".md")
    return bool(_MARKS.search(opening) or (is_plain_text and _PASTED.search(opening)))


IMPORTER = Importer(_identify, _refuse, rank=1)
