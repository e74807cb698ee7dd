"""Time that passes without a rest; food and supplies."""

from cli.commands.parameters import argument, flag, option, who
from cli.commands.recording import RecordingCommand
from cli.language import N_
from projections import requests

_SPAN = [who(required=False), argument("duration")]

sleep_command = RecordingCommand(requests.Sleep, N_("Record sleep that is no rest."), _SPAN)
awake_command = RecordingCommand(
    requests.Awake,
    N_("Record a stretch without sleep.\n\nInside a rest, it counts as watch."),
    [
        *_SPAN,
        option("--food", "N", N_("Rations for each full day. Default: up to a day's need.")),
        option("--water", "N", N_("Pints for each full day. Default: up to a day's need.")),
    ],
)
exert_command = RecordingCommand(
    requests.Exert,
    N_("Record marching, climbing or combat."),
    [*_SPAN, flag("--fight", N_("It was a fight.")), flag("--spell", N_("It was spellcasting."))],
)
wait_command = RecordingCommand(
    requests.Wait,
    N_("Let less than a day pass.\n\nExamples: wait 3h, or wait 22:00"),
    [who(required=False), argument("duration", "DURATION|HH:MM")],
)
meal_command = RecordingCommand(
    requests.Meal,
    N_("Record a meal.\n\nWith neither option, it is a day's need. With one, the other is 0."),
    [
        who(required=False),
        option("--food", "RATIONS", N_("Rations for each character.")),
        option("--water", "PINTS", N_("Pints for each character.")),
    ],
)
stock_command = RecordingCommand(
    requests.Stock,
    N_("Set the party's supplies, and start counting them."),
    [
        option("--food", "N", N_("Rations.")),
        option("--water", "N", N_("Pints of water.")),
        option("--kits", "N", N_("Uses of a healer's kit.")),
    ],
)
