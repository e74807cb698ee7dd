"""The process around one command. A GM waits for all of it, so it does only what the command needs."""

import gc
import io
import os
import sys
from collections.abc import Callable

COMPLETION = "_RESTLEDGER_COMPLETE"
INTERRUPTED = 130


def main(work: Callable[[], int] | None = None) -> None:
    """Exits with the status of `work`, or of the command that the arguments give."""
    # Start-up makes many objects and no garbage; pydantic would search every installed package for plugins.
    gc.set_threshold(200_000)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        from cli.language import language, language_of_environment

        language.set(language_of_environment())
        status = (work or _run)()
    except KeyboardInterrupt:
        status = INTERRUPTED
    # Spares the collection that Python runs at exit.
    gc.freeze()
    sys.exit(status)


def _run() -> int:
    from cli.context import Context
    from cli.main import execute

    if instruction := os.environ.get(COMPLETION):
        from cli.shell_completion import answer_shell

        return answer_shell(instruction)
    return execute(sys.argv[1:], Context())
