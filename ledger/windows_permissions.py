"""Who may read a file on Windows, where the mode says nothing of it and a new file has its folder's list."""

import ctypes
import sys
from ctypes import wintypes
from pathlib import Path

# Tells the type checker to pass over the rest on other systems.
assert sys.platform == "win32"

# Only the owner, the system and administrators; the P keeps out what the folder would add.
_OWNERS_LIST = "D:P(A;;FA;;;OW)(A;;FA;;;SY)(A;;FA;;;BA)"
_DACL, _REVISION = 4, 1
_advapi, _kernel = ctypes.WinDLL("advapi32"), ctypes.WinDLL("kernel32")


def list_of(path: Path) -> str:
    """The file's list in SDDL. It is empty on a disk that keeps none."""
    size, text = wintypes.DWORD(), wintypes.LPWSTR()
    _advapi.GetFileSecurityW(str(path), _DACL, None, 0, ctypes.byref(size))
    descriptor = ctypes.create_string_buffer(size.value)
    if _advapi.GetFileSecurityW(str(path), _DACL, descriptor, size, ctypes.byref(size)):
        _advapi.ConvertSecurityDescriptorToStringSecurityDescriptorW(
            descriptor, _REVISION, _DACL, ctypes.byref(text), None
        )
    found = text.value or ""
    _kernel.LocalFree(text)
    return found


def is_set_apart(path: Path) -> bool:
    """Whether someone chose a list for this file, in place of its folder's."""
    return list_of(path).startswith("D:P")


def keep_to_owner(path: Path) -> None:
    """Lets only its owner use the file. Does nothing on a memory stick, which keeps no lists."""
    descriptor = wintypes.LPVOID()
    _advapi.ConvertStringSecurityDescriptorToSecurityDescriptorW(
        _OWNERS_LIST, _REVISION, ctypes.byref(descriptor), None
    )
    _advapi.SetFileSecurityW(str(path), _DACL, descriptor)
    _kernel.LocalFree(descriptor)
