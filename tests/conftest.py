import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public():
    """The folder of real files, which are other people's and so are not in the repository."""
    folder = os.environ.get("THRESHOLDLAB_PUBLIC_DATA")
    if not folder:
        pytest.skip("THRESHOLDLAB_PUBLIC_DATA is not set")
    return Path(folder).resolve()
