from pathlib import Path

import pytest

from axioms.testing import parametrize_with_checks


@pytest.fixture
def named():
    """An entry of implementations.py, as the command line names it."""
    return lambda name: f"{Path(__file__).with_name('implementations.py')}:{name}"


@pytest.fixture
def checks():
    """The checks of an audit by name, so that a test need not run them all."""

    def by_name(implementation, **contract):
        listed = parametrize_with_checks(implementation, **contract).args[1]
        return {check.name: check for check in listed}

    return by_name
