"""The built-in `expert` and the evaluator, which share a value network trained by self-play."""

import importlib
import os

_THREAD_SETTINGS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def _load_numpy_with_one_thread() -> None:
    """The matrices are small, so more threads would only take cores from other bots.

    BLAS reads these settings as it loads. They are then removed, so that no child process inherits them.
    """
    unset = [name for name in _THREAD_SETTINGS if name not in os.environ]
    os.environ.update(dict.fromkeys(unset, "1"))
    importlib.import_module("numpy")
    for name in unset:
        del os.environ[name]


_load_numpy_with_one_thread()
