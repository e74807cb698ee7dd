"""Builds the wheel, which takes its build tools from the package index, and looks inside: pytest program"""

import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

ROOT = Path(__file__).parent.parent


def test_it_carries_the_attribution_of_the_rules(tmp_path):
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT], check=True)
    with ZipFile(next(tmp_path.glob("restledger-*.whl"))) as wheel:
        [in_metadata] = [name for name in wheel.namelist() if ".dist-info/licenses/" in name]
        assert wheel.read(in_metadata) == wheel.read("cli/NOTICE.txt") == (ROOT / "cli" / "NOTICE.txt").read_bytes()
