"""Linux namespaces, in which a test has a disk or a network of its own."""

import shutil
import subprocess

import pytest


def run_apart(kind, setup, *command):
    """Runs the shell line `setup`, then the command, with a `mount` table or a `net` that nobody else sees."""
    apart = ["unshare", "--map-root-user", f"--{kind}", "sh", "-ec"]
    if not shutil.which("unshare") or subprocess.run([*apart, setup], capture_output=True, check=False).returncode:
        pytest.skip(f"No {kind} namespace can be set up here.")
    return subprocess.run(
        [*apart, f'{setup}; exec "$@"', "sh", *command], capture_output=True, encoding="utf-8", timeout=300, check=False
    )
