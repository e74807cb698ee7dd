"""Hit points, afflictions, abilities and saves."""

from cli.commands.parameters import Words, argument, flag, names_option, option, who
from cli.commands.recording import RecordingCommand
from cli.language import N_
from projections import requests

damage_command = RecordingCommand(
    requests.Damage,
    N_("Record a hit.\n\nAMOUNT is a number or dice. Example: damage party 8d6 --type fire --half Mira"),
    [
        who(),
        argument("amount"),
        option("--type -t", "TYPE", N_("The damage type, for resistances.")),
        option("--source -s", "TEXT", N_("What dealt it.")),
        flag("--crit", N_("A critical hit: two failed death saves for someone at 0 HP.")),
        names_option("--half", N_("Those who take half.")),
    ],
)
heal_command = RecordingCommand(
    requests.Heal, N_("Record healing.\n\nExample: heal Mira 2d4+2"), [who(), argument("amount")]
)
temp_command = RecordingCommand(
    requests.Temp,
    N_("Grant temporary hit points."),
    [who(), argument("amount"), flag("--replace", N_("Take the new ones even if they are fewer."))],
)
deathsave_command = RecordingCommand(
    requests.DeathSave,
    N_("Record a death save.\n\nROLL is what the d20 shows, or the word roll."),
    [who(), argument("roll")],
)
stabilize_command = RecordingCommand(requests.Stabilize, N_("Make someone who is dying stable."), [who()])
revive_command = RecordingCommand(
    requests.Revive,
    N_("Bring someone back from the dead."),
    [who(), option("--hp", "N", N_("Their hit points. Default: 1."))],
)
afflict_command = RecordingCommand(
    requests.Afflict,
    N_(
        "Add exhaustion, a wound, a drain or another affliction.\n\n"
        "KIND is one of: exhaustion [N], wound [N], drain N, injury NAME, disease NAME, poison NAME, no-healing NAME."
    ),
    [
        argument("who"),
        argument("kind"),
        Words("what", " ", "[N|NAME]", required=False),
        flag("--lasting", N_("A drain that a night's rest does not lift.")),
        option("--days", "N", N_("The days of full rest that an injury needs. Default: 1.")),
    ],
)
cure_command = RecordingCommand(
    requests.Cure,
    N_("Lift an affliction.\n\nWithout N or NAME: one level, one wound, all drains, or the oldest of that kind."),
    [argument("who"), argument("kind"), Words("what", " ", "[N|NAME]", required=False)],
)
ability_command = RecordingCommand(
    requests.Ability,
    N_("Define an ability with limited uses.\n\nExample: ability Bran Rage --uses 3 --per long"),
    [
        argument("who"),
        Words("name", " ", "NAME"),
        option("--uses", "N", N_("How many uses it has. 0 removes it."), required=True),
        option("--per", "short|long", N_("The rest that restores it."), required=True),
    ],
)
use_command = RecordingCommand(
    requests.Use,
    N_("Use an ability."),
    [argument("who"), argument("name"), argument("count", "[N]", required=False)],
)
save_command = RecordingCommand(
    requests.Save,
    N_("Answer the oldest Constitution save due."),
    [who(), argument("result", "TOTAL|pass|fail")],
    # A total may be below zero.
    context_settings={"ignore_unknown_options": True},
)
