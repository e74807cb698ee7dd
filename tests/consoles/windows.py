"""A process in a Windows pseudo-console. pywinpty brings a console host of its own, which Wine cannot run."""

import _winapi
import ctypes
import msvcrt
import os
import subprocess
import sys
from ctypes import byref, c_size_t, wintypes
from queue import Empty, Queue
from threading import Thread

from tests.processes import ON_WINE

_PSEUDO_CONSOLE, _EXTENDED_STARTUP, _UNICODE_ENVIRONMENT = 0x20016, 0x80000, 0x400
_LAST_WORDS_SECONDS = 5
# Wine gives the first process of a pseudo-console no streams, so that one opens them for the command.
_OPENER = (
    "import os, subprocess, sys; keys, screen = (os.open(name, os.O_RDWR) for name in ['CONIN$', 'CONOUT$']);"
    " sys.exit(subprocess.call(sys.argv[1:], stdin=keys, stdout=screen, stderr=screen))"
)
_kernel = ctypes.WinDLL("kernel32", use_last_error=True)

# Wine's console claims to know escape sequences, and prints them. There the prompt is told to use the console's calls.
_WITHOUT_ESCAPES = (
    "from prompt_toolkit.input import win32; from prompt_toolkit.output import windows10;"
    " win32._is_win_vt100_input_enabled = windows10.is_win_vt100_enabled = lambda: False; import cli.__main__"
)
PROGRAM = ["-c", _WITHOUT_ESCAPES] if ON_WINE else ["-m", "cli"]


class _Startup(ctypes.Structure):
    """STARTUPINFOEXW."""

    _fields_ = (
        ("size", wintypes.DWORD),
        ("names", wintypes.LPWSTR * 3),
        ("window", wintypes.DWORD * 7),
        ("flags", wintypes.DWORD),
        ("unused", wintypes.WORD * 2),
        ("reserved", wintypes.LPVOID),
        ("streams", wintypes.HANDLE * 3),
        ("attributes", wintypes.LPVOID),
    )


class Console:
    def __init__(self, command, rows, columns, env):
        (keys_in, self._keys), (screen, screen_out) = os.pipe(), os.pipe()
        console, ends = wintypes.HANDLE(), [wintypes.HANDLE(msvcrt.get_osfhandle(end)) for end in (keys_in, screen_out)]
        assert _kernel.CreatePseudoConsole(wintypes._COORD(columns, rows), *ends, 0, byref(console)) == 0
        os.close(keys_in)
        os.close(screen_out)
        self._process, self._shown = _started(command, os.environ if env is None else env, console), Queue()
        self._listener = Thread(target=self._listen, args=[screen], daemon=True)
        self._listener.start()
        Thread(target=self._outlive, args=[console], daemon=True).start()

    def send(self, keys):
        os.write(self._keys, keys)

    def read(self, seconds):
        """The bytes that came within the time, or None once the process has ended and all are read."""
        try:
            return self._shown.get(timeout=seconds)
        except Empty:
            return b""

    def exit_status(self):
        return _winapi.GetExitCodeProcess(self._process)

    def close(self):
        _kernel.TerminateProcess(wintypes.HANDLE(self._process), 1)
        os.close(self._keys)
        self._listener.join(_LAST_WORDS_SECONDS)
        _winapi.CloseHandle(self._process)

    def _listen(self, screen):
        with os.fdopen(screen, "rb", buffering=0) as pipe:
            while shown := pipe.read(65536):
                self._shown.put(shown)

    def _outlive(self, console):
        """A pseudo-console keeps its pipe open until it is closed, whether or not anything runs in it."""
        _winapi.WaitForSingleObject(self._process, _winapi.INFINITE)
        Thread(target=_kernel.ClosePseudoConsole, args=[console], daemon=True).start()
        # Wine's host does not always end.
        self._listener.join(_LAST_WORDS_SECONDS)
        self._shown.put(None)


def _started(command, env, console):
    size = c_size_t()
    _kernel.InitializeProcThreadAttributeList(None, 1, 0, byref(size))
    attributes = ctypes.create_string_buffer(size.value)
    assert _kernel.InitializeProcThreadAttributeList(attributes, 1, 0, byref(size))
    console_size = c_size_t(ctypes.sizeof(console))
    assert _kernel.UpdateProcThreadAttribute(
        attributes, 0, c_size_t(_PSEUDO_CONSOLE), console, console_size, None, None
    )
    # It must not take the streams that pytest has redirected.
    startup = _Startup(
        ctypes.sizeof(_Startup), flags=subprocess.STARTF_USESTDHANDLES, attributes=ctypes.addressof(attributes)
    )
    line = ctypes.create_unicode_buffer(subprocess.list2cmdline([sys.executable, "-c", _OPENER, *command]))
    variables = ctypes.create_unicode_buffer("".join(f"{name}={value}\0" for name, value in env.items()))
    flags, handles = _EXTENDED_STARTUP | _UNICODE_ENVIRONMENT, (wintypes.HANDLE * 3)()
    if not _kernel.CreateProcessW(None, line, None, None, False, flags, variables, None, byref(startup), handles):
        raise ctypes.WinError(ctypes.get_last_error())
    _winapi.CloseHandle(handles[1])
    return handles[0]
