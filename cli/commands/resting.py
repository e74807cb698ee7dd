"""Rests, camps and hit dice."""

from cli.commands.parameters import Words, argument, flag, names_option, option, who
from cli.commands.recording import RecordingCommand
from cli.language import N_
from projections import requests

_TERMS = [
    flag("--unsafe", N_("The place is not safe.")),
    option("--food", "N", N_("Rations that each one eats. Default: up to a day's need.")),
    option("--water", "N", N_("Pints that each one drinks. Default: up to a day's need.")),
    option("--watch", "WHO=DURATION", N_("Time spent on watch. May be repeated."), multiple=True),
    names_option("--tended", N_("Those tended with a healer's kit.")),
    names_option("--in-armor", N_("Those who sleep in armour.")),
    option("--force", "REASON", N_("Waive every condition and limit.")),
]
_TIMING = [
    option("--for duration", "DURATION", N_("How long it lasts. Default: as long as its kind needs.")),
    flag("--when-ready -w", N_("First let time pass until the limit allows it.")),
]

rest_command = RecordingCommand(
    requests.Rest,
    N_("Record a rest.\n\nKIND is one of the rule set's, such as short or long. Example: rest long --watch Bran=2h"),
    [argument("kind"), who(required=False), *_TIMING, *_TERMS],
)
camp_command = RecordingCommand(
    requests.Camp,
    N_("Begin a night whose end is not yet known.\n\nRecord what happens as usual, then end it with wake."),
    [argument("kind", required=False), who(required=False), *_TIMING, *_TERMS],
)
wake_command = RecordingCommand(
    requests.Wake,
    N_("End the camp, and record it as a rest."),
    [
        who(required=False),
        *_TERMS,
        option("--at", "TIME", N_("When it ends. Default: now, or at its full length.")),
        option("--for duration", "DURATION", N_("How long it lasts in all.")),
    ],
    placed=False,
)
downtime_command = RecordingCommand(
    requests.Downtime,
    N_("Let whole days of routine pass: fed, watered and rested."),
    [who(required=False), argument("duration"), *_TERMS],
)
spend_command = RecordingCommand(
    requests.Spend,
    N_(
        "Spend hit dice after a rest.\n\n"
        "Each DIE is a bare roll (5), a die and its roll (d6:4), the word roll, or the word wound."
    ),
    [
        argument("who"),
        Words("dice", None, "DIE..."),
        option("--rest", "N", N_("The rest's entry. Default: their last.")),
    ],
    placed=False,
)
