import pytest

import svw
from svw.rules import RULES


@pytest.fixture(scope="session")
def checker(stub_model):
    """Reports and fixes every match of the lexicon, whatever its score."""
    return svw.Checker(stub_model, threshold=1, always=RULES.keys() - {"spoken-style"})
