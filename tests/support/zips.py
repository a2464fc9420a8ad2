"""Zip files as various systems make them."""

import io
import zipfile
from pathlib import Path

MANIFEST = 'run = "{python} bot.py"\n'


def bot_files(prefix="", code="", manifest=MANIFEST):
    return {f"{prefix}bot.toml": manifest, f"{prefix}bot.py": f"# {code}"}


def zip_bytes(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def member(name, mode, system=3):
    """System 0 is Windows, and 3 is Unix."""
    info = zipfile.ZipInfo(name)
    info.create_system, info.external_attr = system, mode << 16
    return info


def write_files(folder, files):
    for name, content in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)
