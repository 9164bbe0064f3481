from pathlib import Path

import pytest

OWN = Path(__file__).with_name("own_axioms.py")


@pytest.fixture(scope="session")
def named():
    """Axioms from one string. Those marked @ are from own_axioms.py."""
    return lambda text: [f"{OWN}:{word[1:]}" if word[0] == "@" else word for word in text.split()]
