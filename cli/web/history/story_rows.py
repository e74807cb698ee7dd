"""The HTML of History's lines. A view has hundreds, and a template takes several times as long over them.

Whatever a user typed goes through `_text` or `escape`. Ids, kinds, times and entry numbers are the program's own.
"""

from collections.abc import Callable, Iterable
from html import escape

from markupsafe import Markup

from cli.language import _
from cli.output import harmless
from cli.parsing.read_commands import Recap
from cli.presentation.audit import AuditRow
from cli.web.history.draft_marks import MARK_NAMES
from cli.web.history.story import Story
from cli.web.history.story_lines import StoryLine
from cli.web.history.view_state import as_text
from cli.web.rendering import address, command_button, view_address


class StoryRows:
    """Writes the rows of a table with so many `columns` of numbers.

    `base` is the last recorded entry, or 0 for a reader who cannot change anything. The two callables are templates.
    """

    def __init__(
        self,
        story: Story,
        columns: int,
        base: int,
        fixes_of: Callable[[AuditRow, int], Markup],
        dice_form: Callable[[int, list[str], int], Markup],
    ) -> None:
        self._story, self._state, self._columns, self._base = story, story.state, columns, base
        self._fixes_of, self._dice_form = fixes_of, dice_form
        self._moving = as_text(story.state.moving)
        self._panels, self._terms = escape(view_address("panel/#")).split("#")
        self._move_link = escape(story.state.link(moving=()) + ("&" if story.state.query(moving=()) else "?"))
        self._change, self._strike, self._move = map(escape, (_("Change"), _("Strike out"), _("Move")))
        self._add, self._more = (
            f'aria-label="{escape(label)}" title="{escape(label)}"'
            for label in (_("Add something after this"), _("More"))
        )

    def html(self, lines: Iterable[StoryLine]) -> Markup:
        return Markup("\n".join(map(self._row, lines)))

    def _row(self, line: StoryLine) -> str:
        if line.kind == "more":
            return self._wide_row(line.id, f'<a data-step href="{escape(line.link)}">{_text(line.text)}</a>')
        what = f'<div>{_time(line)}<div class="text">{self._title(line)}{_tags(line)}{self._findings(line)}</div></div>'
        heading = f'<th scope="row" class="what">{what}{self._gap(line)}</th>'
        row = f"<tr {self._attributes(line)}>{heading}{self._tools_and_numbers(line)}</tr>"
        if self._base and line.asks_dice and not self._moving:
            return row + self._wide_row(f"dice-{line.asks_dice[0]}", self._dice_form(*line.asks_dice, self._base))
        return row

    def _tools_and_numbers(self, line: StoryLine) -> str:
        if self._base and line.kind == "session" and line.is_open:
            return f'<td colspan="{self._columns + 1}" class="tools">{self._session_tools(line)}</td>'
        numbers = f'<td colspan="{self._columns or 1}" class="blank"></td>' if line.is_open else line.cells
        return f'<td class="tools">{self._tools(line)}</td>{numbers}' if self._base else numbers

    def _wide_row(self, id_: str, html: str) -> str:
        return f'<tr id="{id_}" class="more"><td colspan="{self._columns + 1 + bool(self._base)}">{html}</td></tr>'

    def _attributes(self, line: StoryLine) -> str:
        looks = (
            " undone" * line.undone
            + " marked" * bool(line.mark)
            + " shown" * bool(line.entry and line.entry == self._state.show)
            + " lifted" * bool(self._moving and line.entries == self._moving)
        )
        entries = f' data-entries="{line.entries}"' if self._base and line.can_move else ""
        after = f' data-after="{line.after}"' if self._base and line.after else ""
        return f'id="{line.id}" class="{line.kind} is-{line.look}{looks}"{entries}{after}'

    def _title(self, line: StoryLine) -> str:
        text, detail = _text(line.text), _text(line.detail)
        if line.kind == "row":
            who, note = line.who and f"<b>{_text(line.who)}:</b> ", detail and f" <i>{detail}</i>"
            link = self._panel("entry", line.entry)
            return f'<a class="title" href="{link}">{who}{text}{note} <small>#{line.entry}</small></a>'
        folding = f'data-step href="{escape(line.link)}" aria-expanded="{str(line.is_open).lower()}"'
        title = f'<a class="title" {folding}>{text} <small>{detail}</small></a>'
        if line.problems and not line.is_open:
            return f'{title} <span class="count" title="{escape(_("Problems"))}">! {line.problems}</span>'
        return title

    def _findings(self, line: StoryLine) -> str:
        if not line.findings:
            return ""
        html = "".join(f'<p class="{look}">{_text(text)}</p>' for look, text in line.findings)
        if self._base and line.entry in self._story.fixes:
            return f"{html}{self._fixes_of(self._story.fixes[line.entry], self._base)}"
        if self._base and line.entry in self._story.statement.problems:
            link = escape(self._state.going_to(line.entry))
            return f'{html}<a data-step href="{link}">{escape(_("How to mend it"))}</a>'
        return html

    def _gap(self, line: StoryLine) -> str:
        """What stands between this line and the next: a "+", or a place for what is being moved."""
        if not (self._base and line.after) or line.after in self._state.moving:
            return ""
        if self._moving:
            return _draft_button("move", f"{self._moving} {line.after}", escape(_("Move it here")), ' class="here"')
        return f'<a href="{self._panel("add", line.after)}" class="add" {self._add}>+</a>'

    def _tools(self, line: StoryLine) -> str:
        if line.can_restore:
            return _draft_button("restore", line.entry, escape(_("Restore")))
        if not line.entries:
            return ""
        tools = f'<a href="{self._panel("amend", line.entry)}">{self._change}</a>' if line.can_change else ""
        tools += _draft_button("strike", line.entries, self._strike) + self._handle(line)
        if line.kind == "part":
            return tools + self._more_link(escape(view_address("panel/part", entries=line.entries, title=line.text)))
        return tools + self._more_link(self._panel("entry", line.entry))

    def _session_tools(self, line: StoryLine) -> str:
        recap = command_button([Recap(line.reference)], _("Recap"), "", draft=0)
        edit = f'<a href="{escape(address("panel/edit", part=line.reference))}">{escape(_("Edit as text"))}</a>'
        own = self._handle(line) + self._more_link(self._panel("entry", line.entry)) if line.entry else ""
        return f"{recap}{edit}{own}"

    def _handle(self, line: StoryLine) -> str:
        link = f"{self._move_link}moving={line.entries}"
        return f'<a class="handle" data-step href="{link}" draggable="false">{self._move}</a>' if line.can_move else ""

    def _more_link(self, link: str) -> str:
        return f'<a href="{link}" class="others" {self._more}>⋯</a>'

    def _panel(self, name: str, entry: int) -> str:
        return f"{self._panels}{name}/{entry}{self._terms}"


def _text(typed: str) -> str:
    """Text for between tags, without control characters or marks that would reverse the text around them."""
    return escape(typed if typed.isprintable() else harmless(typed), quote=False)


def _time(line: StoryLine) -> str:
    day, old = line.day and f"<small>{_text(line.day)}</small>", line.old_time and f"<s>{_text(line.old_time)}</s>"
    return line.time and f"<time>{day}{old}{line.time}</time>"


def _tags(line: StoryLine) -> str:
    html = _tag(_("secret")) if line.secret else ""
    if line.mark:
        html += _tag(_(MARK_NAMES[line.mark]), "tag mark")
    elif line.undone or line.is_corrected:
        html += _tag(_("Struck out") if line.undone else _("corrected"))
    if line.old_text:
        html += f'<p class="quiet">{_text(_("was: {text}").format(text=line.old_text))}</p>'
    return html


def _tag(text: str, look: str = "tag") -> str:
    return f' <span class="{look}">{escape(text)}</span>'


def _draft_button(name: str, value: object, label: str, look: str = "") -> str:
    return f'<button form="draft" name="{name}" value="{value}"{look}>{label}</button>'
