import os

import pytest


def missing(program):
    """Skips, except in CI, which installs every real part."""
    reason = f"{program} is not installed, so the tests that use it cannot run."
    if os.environ.get("REQUIRE_REAL_PARTS") == "1":
        pytest.fail(reason)
    pytest.skip(reason)
