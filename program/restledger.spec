"""Builds the program to double-click, for the system that it runs on: pyinstaller program/restledger.spec"""

from importlib.metadata import packages_distributions, requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

ROOT = Path(SPECPATH).parent
PACKAGES = ["ledger", "projections", "cli"]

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
    # Libraries import these only if they are there, as they are beside the tests.
    excludes=["mypy", "pytest", "setuptools", "tkinter"],
)
EXE(PYZ(analysis.pure), analysis.scripts, analysis.binaries, analysis.datas, name="restledger", upx=False)
