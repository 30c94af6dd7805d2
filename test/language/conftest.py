import pytest
from sentences import PSEUDO, write_pseudo_language

from pps_core.language.catalogue import Catalogue


@pytest.fixture(scope="session")
def pseudo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pseudo")
    write_pseudo_language(folder)
    return Catalogue(PSEUDO, folder)
