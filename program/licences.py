"""Collects the licences of the libraries that PyInstaller has put into the program."""

import json
import re
import sys
from importlib.metadata import distributions
from pathlib import Path
from typing import NamedTuple

CONDA_RECORDS = Path(sys.base_prefix) / "conda-meta"
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


class Library(NamedTuple):
    name: str
    version: str
    licence_name: str
    home: str
    licence_files: list[Path]

    def text(self) -> str:
        heading = [f"{self.name} {self.version}", self.licence_name, self.home]
        texts = [path.read_text(encoding="utf-8", errors="replace").strip() for path in self.licence_files]
        return "\n\n".join(["\n".join(["=" * 79, *filter(None, heading), "=" * 79]), *texts])


def licences_text(bundled: set[Path]) -> str:
    """The licences of every package that one of these files comes from."""
    bundled = {path.resolve() for path in bundled}
    libraries = sorted([*_from_pypi(bundled), *_from_conda(bundled)], key=lambda library: library.name.lower())
    opening = "This program contains the following libraries, each under its own licence."
    return "\n\n".join([opening, *(library.text() for library in libraries)]) + "\n"


def _from_pypi(bundled: set[Path]) -> list[Library]:
    libraries = []
    for package in distributions():
        files = {file: Path(file.locate()).resolve() for file in package.files or ()}
        if package.name == "restledger" or bundled.isdisjoint(files.values()):
            continue
        about = package.metadata
        licences = [path for file, path in files.items() if _LICENCE_FILE.search(str(file)) and _is_text(path)]
        if not licences:
            raise SystemExit(f"{package.name} has no licence file to put into the program.")
        home = f"https://pypi.org/project/{package.name}/{package.version}/"
        libraries.append(Library(package.name, package.version, about.get("License-Expression", ""), home, licences))
    return libraries


def _is_text(path: Path) -> bool:
    """Whether it is plain text, and not code, or a copy of a licence for a word processor."""
    return path.is_file() and path.suffix.lower() not in (".py", ".pyc", ".pyi", ".pyd", ".so", ".docx", ".rtf")


def _from_conda(bundled: set[Path]) -> list[Library]:
    """Python itself and the C libraries. conda leaves their licences in its cache of unpacked packages."""
    libraries = []
    for path in CONDA_RECORDS.glob("*.json"):
        record = json.loads(path.read_text(encoding="utf-8"))
        if bundled.isdisjoint((CONDA_RECORDS.parent / file).resolve() for file in record["files"]):
            continue
        unpacked = Path(record["extracted_package_dir"])
        if not unpacked.is_dir():
            raise SystemExit(f"{unpacked} is gone, with the licence of {record['name']}. Create the environment anew.")
        licences = sorted(file for file in unpacked.glob("*/licenses/**/*") if _is_text(file))
        home = f"https://anaconda.org/conda-forge/{record['name']}"
        libraries.append(Library(record["name"], record["version"], record.get("license", ""), home, licences))
    return libraries
