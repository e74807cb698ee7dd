"""Quoting for Windows' shells, which share only plain double quotes with the others."""

import re
import sys
from collections.abc import Callable
from functools import cache

# What expands or ends a quote in one of them, and the bare words that PowerShell takes for a list or splits.
NEEDS_OWN_QUOTING = r'["“”„$`\\!%]|^$|^,|,,|,$|^-\w.*[.:]'


def for_cmd(word: str) -> str:
    # %NAME% expands even inside quotes, but no variable has quotes in its name.
    if word.count("%") > 1:
        return "%".join(part and _for_program(part) for part in word.split("%"))
    return _for_program(word)


def for_pwsh(word: str) -> str:
    """Quotes a word for PowerShell 7.3 and later. Curly quotes count as quotes there."""
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def for_powershell(word: str) -> str:
    """Quotes a word for Windows PowerShell 5, which passes it on without escaping it, and drops an empty one."""
    return for_pwsh(_for_program(word) if re.search(r'"|\\$|^$', word) else word)


def _for_program(word: str) -> str:
    """Quotes a word as Windows programs read it. A quote is doubled, which leaves the shell inside the quotes."""
    return '"' + re.sub(r'\\+(?="|\Z)', r"\g<0>\g<0>", word).replace('"', '""') + '"'


@cache
def shells_quoting() -> Callable[[str], str] | None:
    """The quoting function for the shell that started this process. None for a POSIX one, such as Git's bash."""
    if sys.platform != "win32":
        return None
    from shellingham import detect_shell

    try:
        name, _path = detect_shell()
    except OSError:
        name = "cmd"
    return {"cmd": for_cmd, "powershell": for_powershell, "pwsh": for_pwsh}.get(name)
