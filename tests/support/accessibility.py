"""Checks a page with axe-core, which the package axe-playwright-python carries."""

from importlib.resources import files

AXE = files("axe_playwright_python").joinpath("axe.min.js").read_text("utf-8")
# Without `preload: false` axe fetches the style sheets again, which a page's security policy may forbid.
RUN = "() => axe.run({ resultTypes: ['violations'], preload: false }).then((found) => found.violations)"


def serious_violations(page):
    """Returns a line for each element of the page, as it is now, with a serious or critical violation."""
    if not page.evaluate("() => 'axe' in window"):
        page.evaluate(f"() => {{ {AXE}\n}}")  # unlike a script element, this works under any security policy
    return [
        f"{violation['id']}: {node['html'][:200]}: {node.get('failureSummary', '')}"
        for violation in page.evaluate(RUN)
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
