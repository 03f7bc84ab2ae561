import os

import pytest

from tests.exports import databases


@pytest.fixture(scope="session")
def on_postgres():
    if databases.postgres_folder() is None:
        (pytest.fail if os.environ.get("THRESHOLDLAB_REQUIRE_POSTGRES") else pytest.skip)("No PostgreSQL")
    with databases.postgres() as run:
        yield run
