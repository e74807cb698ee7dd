"""The built program. Double-clicked, it serves the user's folder of campaigns; given words, it is the command."""

import os
import sys
import traceback
from contextlib import suppress

from cli import start
from cli.language import _


def main() -> None:
    _restore_library_path()
    if sys.argv[1:] or start.COMPLETION in os.environ:
        start.main()
    try:
        start.main(_serve_campaign_folder)
    except SystemExit as ending:
        if ending.code not in (0, start.INTERRUPTED):
            _keep_window_open()
        raise
    except Exception:
        traceback.print_exc()
        _keep_window_open()
        sys.exit(1)


def _keep_window_open() -> None:
    """Waits for Enter after a failure, since the window would close with the program and take the reason with it."""
    if sys.stdin.isatty():
        with suppress(EOFError, KeyboardInterrupt):
            input(_("Press Enter to close this window."))


def _serve_campaign_folder() -> int:
    from cli.commands.dispatch import UNUSABLE
    from cli.context import Context
    from cli.main import execute
    from cli.output import say, warn
    from cli.web.home.campaign_folder import CampaignFolders

    folder = CampaignFolders().folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        os.chdir(folder)
    except OSError as error:
        text = _("The folder for campaigns, {path}, cannot be used: {reason}. Check its permissions.")
        warn([text.format(path=folder, reason=error.strerror)])
        return UNUSABLE
    say([_("Your campaigns are in {path}. Keep this window open while you play.").format(path=folder)])
    return execute(["serve"], Context())


def _restore_library_path() -> None:
    """Undoes PyInstaller's library path, with which the user's browser would fail to start."""
    if (original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None)) is not None:
        os.environ["LD_LIBRARY_PATH"] = original
    else:
        os.environ.pop("LD_LIBRARY_PATH", None)
