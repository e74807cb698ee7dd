import compileall
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture
def build(tmp_path):
    for package in ["ledger", "projections"]:
        shutil.copytree(ROOT / package, tmp_path / "build" / package, ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path / "build"


def stamp_of(place):
    code = f"import sys; sys.path.insert(0, {str(place)!r}); import projections.snapshots.code_stamp as m"
    return subprocess.check_output([sys.executable, "-I", "-c", f"{code}; print(m.code_stamp())"])


def test_the_same_code_has_the_same_stamp_wherever_it_is(build):
    assert stamp_of(build) == stamp_of(build) == stamp_of(ROOT)


def test_an_importer_does_not_change_it(build):
    (build / "projections/imports/not_yet_written.py").write_text("CHANGED = True\n")
    assert stamp_of(build) == stamp_of(ROOT)


@pytest.mark.parametrize("form", ["source", "bytecode", "zip"])
def test_any_module_changes_it(build, tmp_path, form):
    stamps = set()
    modules = ["ledger/events.py", "projections/engine/rules/model.py", "projections/engine/not_yet_written.py"]
    for module in modules:
        with (build / module).open("a") as file:
            file.write("CHANGED = True\n")
        packed = build
        if form == "zip":
            packed = shutil.make_archive(tmp_path / "packed", "zip", build)
        elif form == "bytecode":
            packed = shutil.copytree(build, tmp_path / "packed", dirs_exist_ok=True)
            compileall.compile_dir(packed, legacy=True, quiet=1)
            for source in packed.rglob("*.py"):
                source.unlink()
        stamps.add(stamp_of(packed))
    assert len(stamps) == len(modules)
