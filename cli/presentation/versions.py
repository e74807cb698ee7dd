"""Other accounts of what happened, beside the record."""

from collections.abc import Callable, Iterator

from cli.language import _
from cli.lines import Command, command_line, shown_line, suggested
from cli.output import Line, Styled, aligned
from cli.parsing.terminal_commands import Adopt
from cli.presentation.audit import side_effects
from cli.presentation.compare import party_table, problem_lines
from cli.presentation.correction_impact import impact_json, impact_texts
from cli.presentation.entry_effects import character_columns
from cli.presentation.json_rows import Json, finding_json
from cli.presentation.status_json import status_json
from cli.presentation.words.entries import entry_text
from cli.presentation.words.units import moment
from cli.version_syntax import account_line
from ledger.clock import time_text
from projections.queries.correction_impact import MOST_ENTRIES_FOLLOWED
from projections.queries.versions import Dispute, Version


def adopt_command(version: Version, line_of: Callable[[Command], str] = shown_line) -> Adopt:
    return Adopt(account_line(version.requests, line_of), yes=bool(version.deaths))


def titles_of(dispute: Dispute) -> list[str]:
    return [_("as recorded"), *(_("version {number}").format(number=n) for n in range(1, len(dispute.versions)))]


def dispute_lines(dispute: Dispute, prefix: str) -> Iterator[Line]:
    versions, titles = dispute.versions, titles_of(dispute)
    info = versions[0].today.info
    for heading, statuses in (
        (_("At the disputed moment, {time}:").format(time=moment(dispute.moment[0], info)), [v.then for v in versions]),
        (_("Today, {time}:").format(time=moment(info.now, info)), [version.today for version in versions]),
    ):
        yield Styled(heading, "bold")
        table = list(party_table(statuses, titles, only_differing=True))
        yield from table if len(table) > 1 else ["  " + _("Everyone is the same.")]
    yield from _claims(dispute, titles)
    for number, version in enumerate(versions[1:], 1):
        own, story = version.today.info, version.aftermath
        text = _("Version {number}: {commands}").format(number=number, commands=account_line(version.requests))
        yield Styled(text, "bold")
        texts = impact_texts(story, own) if story else {}
        yield from (
            character_columns(texts, own)
            if texts
            else ["  " + _("It gives the same numbers as the record throughout.")]
        )
        if story and story.cut:
            yield "  " + _("It still differs {count} entries later. The rest were not compared.").format(
                count=MOST_ENTRIES_FOLLOWED
            )
        if own.now != info.now:
            yield "  " + _("Now: {before} -> {after}").format(before=moment(info.now, info), after=moment(own.now, own))
        yield from problem_lines([each for each in version.problems if each.code != "claim_fails"], own)
        yield from (Styled(f"  {text}", "yellow") for text in side_effects([], version.deaths, own))
        yield ["  ", _("To adopt it:"), " ", suggested(adopt_command(version), prefix)]
    yield Styled(_("Nothing was written."), "dim")


def _claims(dispute: Dispute, titles: list[str]) -> Iterator[Line]:
    # Two accounts may each add a claim of their own under one number.
    verdicts = [
        {f"#{claim.entry} {entry_text(claim.event, version.today.info)}": claim.holds for claim in version.claims}
        for version in dispute.versions
    ]
    words = {True: Styled(_("agrees"), "green"), False: Styled(_("differs"), "red"), None: "-"}
    claims = dict.fromkeys(claim for each in verdicts for claim in each)
    if rows := [[claim, *(words[each.get(claim)] for each in verdicts)] for claim in claims]:
        yield Styled(_("Claims:"), "bold")
        yield from aligned([["", *titles], *rows], indent=2)


def dispute_json(dispute: Dispute) -> Json:
    def version_json(version: Version) -> Json:
        info = version.today.info
        return {
            "commands": list(map(command_line, version.requests)),
            **status_json(version.today),
            "at_the_moment": status_json(version.then)["characters"],
            **impact_json(version.aftermath, info),
            "claims": [{"entry": claim.entry, "holds": claim.holds} for claim in version.claims],
            "new_problems": [finding_json(finding, info) for finding in version.problems if version.requests],
            "deaths": list(map(info.name, version.deaths)),
            "adopt": command_line(adopt_command(version, command_line)) if version.requests else None,
        }

    return {"moment": time_text(dispute.moment[0]), "versions": list(map(version_json, dispute.versions))}
