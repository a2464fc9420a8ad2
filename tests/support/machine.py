"""Tests that need a program are skipped where it is missing, except in the project's own CI."""

import os
import shutil
import subprocess

import pytest


def lacking(problem):
    return pytest.mark.skipif(
        bool(problem) and not os.environ.get("REFEREE_TESTS_MAY_NOT_SKIP"), reason=str(problem)
    )


def needs(*programs):
    return lacking(
        ", ".join(f"{program} is not installed" for program in programs if not shutil.which(program))
    )


def _may_make_namespaces():
    return bool(shutil.which("unshare")) and not subprocess.run(["unshare", "-rmn", "true"]).returncode


needs_namespaces = lacking("" if _may_make_namespaces() else "unshare cannot make namespaces")
