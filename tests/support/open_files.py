"""A file that another program has open."""

import errno
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch


@contextmanager
def held_open(path):
    """Windows refuses to replace an open file. On other systems that refusal is imitated."""
    replace = Path.replace

    def replace_unless_open(draft, target):
        if sys.platform != "win32" and not file.closed and target.resolve() == path.resolve():
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    with path.open("rb") as file, patch.object(Path, "replace", replace_unless_open):
        yield file
