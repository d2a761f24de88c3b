import pytest
from hypothesis import HealthCheck, settings
from support import Repo

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path.resolve())


@pytest.fixture
def folder(tmp_path):
    """A project outside git, which is quicker where history plays no part."""
    return Repo(tmp_path.resolve(), git=False)
