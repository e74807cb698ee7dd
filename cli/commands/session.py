"""Starting a game session."""

from cli.commands.parameters import Words
from cli.commands.recording import RecordingCommand
from cli.language import N_
from projections import requests

session_command = RecordingCommand(
    requests.Session, N_("Start the next game session."), [Words("title", " ", "[TITLE]", required=False)]
)
