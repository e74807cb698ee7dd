"""A process in a POSIX pseudo-terminal."""

import pexpect

PROGRAM = ["-m", "cli"]


class Console:
    def __init__(self, command, rows, columns, env):
        self._child = pexpect.spawn(command[0], list(command[1:]), dimensions=(rows, columns), env=env)
        self._child.delaybeforesend = None

    def send(self, keys):
        self._child.send(keys)

    def read(self, seconds):
        """The bytes that came within the time, or None once the process has ended and all are read."""
        try:
            return self._child.read_nonblocking(65536, seconds)
        except pexpect.TIMEOUT:
            return b""
        except pexpect.EOF:
            return None

    def exit_status(self):
        return self._child.wait()

    def close(self):
        self._child.close(force=True)
