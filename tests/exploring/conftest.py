import pytest

from tests.exploring.graphs import CLINIC, store_of


@pytest.fixture(scope="session")
def clinic(tmp_path_factory):
    """The path of a store with role groups, synonyms and redirects. Tests save nothing in it."""
    return store_of(CLINIC, tmp_path_factory.mktemp("clinic") / "store")
