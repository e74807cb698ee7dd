"""What differs between systems in running a process."""

import ctypes
import os
import sys
from functools import partial

import pytest

ON_WINDOWS = sys.platform == "win32"
ON_WINE = ON_WINDOWS and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")


def not_on_windows(reason):
    return pytest.mark.skipif(ON_WINDOWS, reason=reason)


only_on_windows = pytest.mark.skipif(not ON_WINDOWS, reason="It is about Windows.")
fills_the_disk = not_on_windows("Windows cannot limit the size of one process's files, which stands for a full disk.")


def own_folders(home):
    """The variables that move the user's cache, state, settings and documents into `home`."""
    names = {
        "XDG_CACHE_HOME": "cache",
        "XDG_CONFIG_HOME": "settings",
        "XDG_DATA_HOME": "data",
        "XDG_STATE_HOME": "state",
        "XDG_DOCUMENTS_DIR": "documents",
        "WIN_PD_OVERRIDE_APPDATA": "settings",
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": "data",
        "WIN_PD_OVERRIDE_PERSONAL": "documents",
    }
    return {name: str(home.absolute() / folder) for name, folder in names.items()}


def limited(**limits):
    """Settings for `gm.process`, by the names of `resource`'s limits. Windows has none, and runs it unlimited."""
    return {} if ON_WINDOWS else {"preexec_fn": partial(_limit, limits)}


def with_room_for(size):
    """Settings for `gm.process`, under which no file grows past `size`."""
    return limited(RLIMIT_FSIZE=size) | {"env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}}


def _limit(limits):
    import resource

    for name, most in limits.items():
        resource.setrlimit(getattr(resource, name), (most, most))
