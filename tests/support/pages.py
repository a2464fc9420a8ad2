"""The code in the docs, for tests that run it."""

import re


def code_blocks(page, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [code for kind, code in found if kind == language]
