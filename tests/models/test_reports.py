"""Where a model's tokens, cost, retries and reasoning are shown."""

import csv
import json
import re
from pathlib import Path

import pytest

from referee import api
from tests.support.accessibility import serious_violations
from tests.support.browser import browsing
from tests.support.commands import referee
from tests.support.folders import matches, quick_bot, results
from tests.support.layout import LONGEST_NAME, out_of_sight
from tests.support.model_endpoint import plays
from tests.support.models import KUHN, model_cup

REASONING = "=1+1 </script><b>private thought</b>"


def site_text():
    return "".join(path.read_text(encoding="utf-8") for path in Path("results/cup/site").rglob("*.*"))


def test_the_standings_and_the_exports_have_tokens_cost_retries_and_reasoning(endpoint):
    def script(request):
        is_first = len(endpoint.asked) == 1
        return plays(request, "Raise" if is_first else None, REASONING)

    endpoint.script = script
    referee("run", model_cup(endpoint, game=KUHN), "--jobs", 1)
    assert [row["cost"] for row in results()["standings"]] == [
        None,
        None,
    ] and "Tokens in a match" in site_text()
    assert "private thought" in site_text()

    asked = len(endpoint.requests)
    cup = model_cup(endpoint, "input_price=2", "output_price=10", game=KUHN, site={"logs": False})
    shown = referee("run", cup).stdout
    assert len(endpoint.requests) == asked
    assert "private thought" not in site_text() and "Cost of a match" in site_text()
    assert re.search(r"<td>0\.00\d\d</td>", site_text())  # decimals are not grouped as thousands are
    rows = results()["standings"]
    assert sorted(row["retries"] for row in rows) == [0, 1]
    assert sum(row["tokens"] for row in rows) == sum(n for r, n in endpoint.answered if not r.is_trial)
    table = csv.DictReader(Path("results/cup/standings.csv").read_text(encoding="utf-8-sig").splitlines())
    for row, line, own in zip(rows, table, api.open_results("results/cup").standings, strict=True):
        assert row["cost"] == pytest.approx((2 * row["input_tokens"] + 10 * row["output_tokens"]) / 1e6)
        assert (
            (int(line["tokens"]), float(line["cost"]))
            == (own.tokens, own.cost)
            == (row["tokens"], row["cost"])
        )
        assert (
            f"{row['tokens']:,}" in shown
            and f"{row['tokens']:,}" in Path("results/cup/summary.md").read_text()
        )
    assert sum(seat["retries"] for match in matches() for seat in match["usage"]) == 1

    for name in "all.jsonl", "all.csv":
        referee("export", "results/cup", "--to", name)
    assert {json.loads(line)["reasoning"] for line in Path("all.jsonl").read_text().splitlines()} == {
        REASONING
    }
    assert {row["reasoning"] for row in csv.DictReader(Path("all.csv").read_text().splitlines())} == {
        "'" + REASONING
    }


@pytest.mark.long
def test_the_plot_puts_the_dearer_model_to_the_right_and_fits_a_phone(endpoint):
    dear = endpoint.bot("input_price=200", "output_price=1000", f"name={LONGEST_NAME}")
    others = [dear, quick_bot("first", games="*")]
    referee(
        "run",
        model_cup(endpoint, "input_price=2", "output_price=10", others=others, language="fr"),
    )
    with browsing() as page:
        page.goto(Path("results/cup/site/index.html").resolve().as_uri())
        dots = page.locator(".costs .model").all()
        rightmost = max(dots, key=lambda dot: dot.locator("circle").bounding_box()["x"])
        assert len(dots) == 3 and LONGEST_NAME in rightmost.text_content()
        assert page.locator(".costs .yardstick").count() == 1
        assert not serious_violations(page) and not out_of_sight(page)
