"""`after` and `before` typed without their dashes, as in `rest short after the goblins`."""

from collections.abc import Sequence

from projections.command_fields import DeclaredCommand, fields_of
from projections.command_syntax.options import flag_of, flags_of, shape_of, with_whole_times
from projections.command_syntax.tokenizer import Quoted
from projections.command_syntax.unquoted_phrases import phrase_length

# Not "до", which is also "until".
_ANCHORS = {"after": "after", "before": "before", "после": "after", "перед": "before"}
_PLACING = ("at", "after", "before", "earlier", "later")


def with_plain_anchors(command: type[DeclaredCommand], words: Sequence[str]) -> Sequence[str]:
    """The words with each such anchor as an option. Its reference runs on to the next option or anchor."""
    if _ANCHORS.keys().isdisjoint(words) or "--" in words:
        return words
    fields, flags = fields_of(command), flags_of(command)
    kinds = {fields[name].kind for name in command.about.arguments}
    typed = with_whole_times(words, flags)
    is_placed = any(word in flags and flags[word].name in _PLACING for word in typed)
    # In a title or a note, they are words like any other.
    if "after" not in fields or kinds & {"text", "file"} or is_placed:
        return words
    start = phrase_length(typed, "entry") if "entry" in kinds else 2 if "name" in kinds else 0
    result, waiting = typed[:start], typed[start:]
    while waiting:
        word = waiting.pop(0)
        is_value = bool(result) and result[-1] in flags and shape_of(flags[result[-1]])
        if _is_anchor(word) and waiting and not is_value:
            end = phrase_length(waiting, "entry")
            while end < len(waiting) and not (waiting[end].startswith("-") or _is_anchor(waiting[end])):
                end += 1
            result += [flag_of(fields[_ANCHORS[word]]), " ".join(waiting[:end])]
            del waiting[:end]
        else:
            result.append(word)
    return result


def _is_anchor(word: str) -> bool:
    return word in _ANCHORS and not isinstance(word, Quoted)
