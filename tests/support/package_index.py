"""A package index on loopback, which has the package `tiny` for pip, npm, Cargo and Go, and can fail."""

import io
import json
import os
import socket
import tarfile
import threading
import zipfile
from contextlib import contextmanager, suppress
from hashlib import sha1, sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

GO_MODULE = "example.test/tiny"
_PACKAGES = (".whl", ".tgz", "/download", ".zip")


class PackageIndex(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = _files(self.url)
        self.failure = None
        """An HTTP status, "silent", or what happens to packages alone: "cut" or "packages 503"."""
        self.failures_left = float("inf")
        self.is_closing = threading.Event()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        index, is_package = self.server, self.path.endswith(_PACKAGES)
        failure, body = index.failure if index.failures_left > 0 else None, index.files.get(self.path)
        index.failures_left -= 1
        if failure == "silent":
            index.is_closing.wait(120)
        elif isinstance(failure, int):
            self.send_error(failure)
        elif failure == "packages 503" and is_package:
            self.send_error(503)
        elif body is None:
            self.send_error(404)
        else:
            self.send_response(200)
            self.send_header("Content-Type", "text/html" if "/pip/" in self.path else "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(body[: len(body) // 2] if failure == "cut" and is_package else body)

    def log_message(self, *_):
        pass


@contextmanager
def package_index(monkeypatch):
    """An index that every package manager is set to use."""
    with PackageIndex() as index:
        threading.Thread(target=index.serve_forever, args=(0.02,), daemon=True).start()
        use_index(monkeypatch, index.url)
        try:
            yield index
        finally:
            index.is_closing.set()
            index.shutdown()


@contextmanager
def dead_address():
    """An address on loopback that refuses connections."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unused.getsockname()[1]}"


def use_index(monkeypatch, url):
    """The managers' own retries are turned off, since they take up to a minute."""
    for key in list(os.environ):
        if key.upper().startswith(("PIP_", "NPM_CONFIG_")) or key.upper().endswith("_PROXY"):
            monkeypatch.delenv(key)
    (cargo := Path("cargo-home").resolve()).mkdir(exist_ok=True)
    (cargo / "config.toml").write_text(
        f'net.retry = 0\nsource.crates-io.replace-with = "own"\nsource.own.registry = "sparse+{url}/cargo/"\n'
    )
    variables = {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_INDEX_URL": f"{url}/pip",
        "PIP_RETRIES": "0",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "NPM_CONFIG_REGISTRY": f"{url}/npm/",
        "NPM_CONFIG_FETCH_RETRIES": "0",
        "NPM_CONFIG_UPDATE_NOTIFIER": "false",
        "CARGO_HOME": str(cargo),
        "GOPROXY": f"{url}/go",
        "GOSUMDB": "off",
    }
    for key, value in variables.items():
        monkeypatch.setenv(key, value)


def _files(url):
    wheel = _zip(
        {
            "tiny.py": "WORD = 'fetched'",
            "tiny-1.0.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0.0\n",
            "tiny-1.0.0.dist-info/WHEEL": "Wheel-Version: 1.0\n",
            "tiny-1.0.0.dist-info/RECORD": "",
        }
    )
    about = {"name": "tiny", "version": "1.0.0"}
    tarball = _tar({"package/package.json": json.dumps(about)})
    dist = {"tarball": f"{url}/npm/tiny/-/tiny-1.0.0.tgz", "shasum": sha1(tarball).hexdigest()}
    versions = {"dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": about | {"dist": dist}}}
    manifest = '[package]\nname = "tiny"\nversion = "1.0.0"\n'
    crate = _tar({"tiny-1.0.0/Cargo.toml": manifest, "tiny-1.0.0/src/lib.rs": ""})
    listing = {"name": "tiny", "vers": "1.0.0", "deps": [], "features": {}}
    module = f"module {GO_MODULE}\n"
    files = {
        "/pip/tiny/": '<a href="/tiny-1.0.0-py3-none-any.whl">tiny</a>',
        "/tiny-1.0.0-py3-none-any.whl": wheel,
        "/npm/tiny": json.dumps({"name": "tiny"} | versions),
        "/npm/tiny/-/tiny-1.0.0.tgz": tarball,
        "/cargo/config.json": json.dumps({"dl": f"{url}/crates"}),
        "/cargo/ti/ny/tiny": json.dumps(listing | {"cksum": sha256(crate).hexdigest()}),
        "/crates/tiny/1.0.0/download": crate,
        f"/go/{GO_MODULE}/@v/v1.0.0.info": '{"Version": "v1.0.0"}',
        f"/go/{GO_MODULE}/@v/v1.0.0.mod": module,
        f"/go/{GO_MODULE}/@v/v1.0.0.zip": _zip({f"{GO_MODULE}@v1.0.0/go.mod": module}),
    }
    return {path: body.encode() if isinstance(body, str) else body for path, body in files.items()}


def _zip(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def _tar(files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()
