"""What a sandbox has of /etc and /sys: the system's harmless settings, and a user and a host of its own."""

import os
import stat
from functools import cache
from pathlib import Path

USER = "bot"
HOST = "arena"

_ETC = Path("/etc")
# Files that are meant to hold credentials, such as Maven's settings.xml and R's Renviron.site, are left out.
_SETTINGS = (
    *("alternatives", "ld.so.c*", "localtime", "timezone", "os-release", "locale.alias", "fonts"),
    *("protocols", "services", "mime.types", "ssl/certs", "ssl/openssl.cnf", "crypto-policies"),
    *("java*", ".java", "maven/m2.conf", "maven/logging", "groovy", "scala*", "python*", "pypy*", "perl"),
    *("R/Renviron", "R/ldpaths", "R/Makeconf", "R/repositories", "php", "php.ini", "php.d", "mono", "dotnet"),
    *("clang*", "fpc*.cfg", "ldc2.conf", "dmd.conf", "ocamlfind.conf*", "julia", "sbclrc"),
)
_NETWORK_SETTINGS = (
    *("resolv.conf", "hosts", "nsswitch.conf", "gai.conf"),
    *("pki/ca-trust", "pki/tls/certs", "pip.conf", "npmrc"),
)
_ELSEWHERE = (
    # Numerical libraries read the layout of the cores and of the memory.
    "/sys/devices/system/cpu",
    "/sys/devices/system/node",
    "/sys/kernel/mm/transparent_hugepage",
    "/var/lib/ghc",  # Haskell's list of its packages
)


@cache
def shown_settings(network: bool) -> tuple[Path, ...]:
    patterns = (*_SETTINGS, *(_NETWORK_SETTINGS if network else ()))
    return (*(path for pattern in patterns for path in _ETC.glob(pattern)), *map(Path, _ELSEWHERE))


@cache
def private_settings() -> tuple[Path, ...]:
    """The toolchains' settings that not every user may read. A bot of a referee run by root could."""
    paths = [path for pattern in _SETTINGS for path in _ETC.glob(pattern)]
    paths += [inner for path in paths if path.is_dir() for inner in path.rglob("*")]
    return tuple(path.resolve() for path in paths if not path.lstat().st_mode & stat.S_IROTH)


def own_settings(home: str, network: bool) -> dict[str, str]:
    """The text of the files of /etc that are written for each sandbox, by name."""
    user_id, group_id = os.getuid(), os.getgid()
    files = {
        "passwd": f"{USER}:x:{user_id}:{group_id}:{USER}:{home}:/bin/sh\n",
        "group": f"{USER}:x:{group_id}:\n",
        "hostname": f"{HOST}\n",
    }
    if not network:
        files["hosts"] = f"127.0.0.1 localhost {HOST}\n::1 localhost\n"
        files["host.conf"] = "multi on\n"
        files["nsswitch.conf"] = "passwd: files\ngroup: files\nhosts: files\n"
    return files
