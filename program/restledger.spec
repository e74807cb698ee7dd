"""Builds the program to double-click, for the system that it runs on: pyinstaller program/restledger.spec"""

import sqlite3
import sys
from importlib.metadata import packages_distributions, requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.append(SPECPATH)
from licences import CONDA_RECORDS, licences_text

ROOT = Path(SPECPATH).parent
PACKAGES = ["ledger", "projections", "cli"]
NOTICE = Path("cli", "NOTICE.txt")
ADVICE = "Build with the Python of program/environment.yml, as docs/reference/windows.md shows."

# Earlier versions can, rarely, damage a file in WAL mode that two connections write to.
if sqlite3.sqlite_version_info < (3, 51, 3):
    raise SystemExit(f"This Python has SQLite {sqlite3.sqlite_version}, and the program needs 3.51.3 or later. {ADVICE}")
if not CONDA_RECORDS.is_dir():
    raise SystemExit(f"This Python is not conda's, so the licences of its C libraries cannot be found. {ADVICE}")

# Every file of the packages goes in, since mechanics, formats and commands are found by name and never imported.
files = [path.relative_to(ROOT) for name in PACKAGES for path in (ROOT / name).rglob("*") if path.is_file()]
files = [path for path in files if "__pycache__" not in path.parts]
modules = [".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in files if path.suffix == ".py"]
data = [(str(ROOT / path), str(path.parent)) for path in files]

needed = {canonicalize_name(each.name) for each in map(Requirement, requires("restledger")) if not each.marker}
for package, distributions in packages_distributions().items():
    if needed.intersection(map(canonicalize_name, distributions)):
        data += collect_data_files(package, excludes=["**/*.pyi"])

analysis = Analysis(
    [str(ROOT / "program" / "launch.py")],
    pathex=[str(ROOT)],
    # What chardet's compiled modules import cannot be seen from outside.
    hiddenimports=modules + collect_submodules("chardet"),
    datas=data + copy_metadata("restledger"),
    # Libraries import these only if they are there, as they are beside the tests. GNU Readline is under the GPL.
    excludes=["mypy", "pytest", "readline", "setuptools", "tkinter"],
)

# The program's notice goes on with its libraries' licences. A copy lies beside it, for those with no terminal.
bundled = {Path(source) for _, source, _ in analysis.pure + analysis.scripts + analysis.binaries + analysis.datas}
notice = Path(DISTPATH) / "NOTICE.txt"
notice.write_text(f"{(ROOT / NOTICE).read_text(encoding='utf-8')}\n{licences_text(bundled)}", encoding="utf-8")
datas = [each for each in analysis.datas if Path(each[0]) != NOTICE] + [(str(NOTICE), str(notice), "DATA")]

EXE(PYZ(analysis.pure), analysis.scripts, analysis.binaries, datas, name="restledger", upx=False)
