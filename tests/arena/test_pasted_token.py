"""`referee submit` says whose token it was given before it replaces anything."""

import os
import sys

import pytest

from tests.support.arenas import invite, serving
from tests.support.commands import running
from tests.support.folders import quick_bot


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_at_a_terminal_a_pasted_token_replaces_nothing_unasked():
    token = invite("Ada")
    with serving("--jobs", "1", bots=[]) as arena:
        assert "Submitting for Ada." in arena.submit(quick_bot("mine"), token)
        keyboard, terminal = os.openpty()
        words = ("submit", "mine", "--to", arena.address, "--token", token)
        with running(*words, stdin=terminal, stdout=terminal, stderr=terminal) as process:
            os.write(keyboard, b"n\n")
            assert process.wait(60) != 0
        assert "This may replace mine" in os.read(keyboard, 4096).decode()
        os.close(keyboard)
        os.close(terminal)
        assert "plays as version 2." in arena.submit("mine", token)
