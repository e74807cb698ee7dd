"""The process around one command. A GM waits for all of it, so it does only what the command needs."""

import gc
import io
import os
import sys

INTERRUPTED = 130


def main() -> None:
    # Start-up makes many objects and no garbage; pydantic would search every installed package for plugins.
    gc.set_threshold(200_000)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        status = _run(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    # Spares the collection that Python runs at exit.
    gc.freeze()
    sys.exit(status)


def _run(words: list[str]) -> int:
    from cli.context import Context
    from cli.language import language, language_of_environment
    from cli.main import execute

    language.set(language_of_environment())
    if instruction := os.environ.get("_RESTLEDGER_COMPLETE"):
        from cli.shell_completion import answer_shell

        return answer_shell(instruction)
    return execute(words, Context())
