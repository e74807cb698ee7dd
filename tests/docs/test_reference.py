from cli.catalogue import COMMANDS, command_called
from tests.docs.reference import PAGE, reference


def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run: python -m tests.docs.reference"


def test_every_command_and_option_has_help():
    for name in COMMANDS:
        command = command_called(name)
        assert command.help, name
        assert [p.name for p in command.params if p.param_type_name == "option" and not p.help] == [], name
