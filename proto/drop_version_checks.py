"""Takes the version checks out of the generated Python stubs: `python drop_version_checks.py FOLDER`.

A stub refuses any protobuf or grpcio that is older than its generator. But a bot's own requirements may bring
an older one, which the SDK then has to use. The tests play a bot that brings older versions of both.
"""

import re
import sys
from pathlib import Path

CHECKS = {
    "*_pb2.py": [
        r"from google.protobuf import runtime_version as _runtime_version\n",
        r"_runtime_version\.ValidateProtobufRuntimeVersion\(\n(    .*\n)+\)\n",
    ],
    "*_pb2_grpc.py": [r"if _version_not_supported:\n(    .*\n?)+"],
}

for pattern, checks in CHECKS.items():
    for path in Path(sys.argv[1]).glob(pattern):
        text = path.read_text(encoding="utf-8")
        for check in checks:
            text, found = re.subn(check, "", text)
            if found != 1:
                sys.exit(f"{path}: the generator has changed its version check")
        path.write_text(text, encoding="utf-8")
