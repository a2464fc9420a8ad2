"""Makes viewer.gif: `python docs/pictures/animate.py`. It needs Chromium, Playwright and Pillow."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from referee.analysis.match_analysis import analyse_match
from referee.api import play_match
from referee.report.site.rendering import replay_page
from referee.store.record_lookup import load_record

STEPS = range(22, 36)
FRAMES_A_MOVE = 5
# Stops every animation at that share of its length, so that each picture is exact.
SEEK = """share => document.getAnimations().map((own) => {
    own.pause();
    own.currentTime = share * own.effect.getTiming().duration - 1;
}).length"""

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    path = Path(folder, "match.json")
    play_match("epervier", ["greedy,name=mine", "greedy"], seed=3).save(path)
    record = load_record(path)
    path.with_suffix(".html").write_text(replay_page(record, "en", analyse_match(record)), encoding="utf-8")
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 900, "height": 720})
    page.goto(f"{path.with_suffix('.html').as_uri()}#step={STEPS[0] - 1}")
    pictures, durations_ms = [], []
    for _ in STEPS:
        is_animated = page.evaluate(f"document.getElementById('forward').click(), ({SEEK})(0.1)")
        for frame in range(1 if is_animated else FRAMES_A_MOVE, FRAMES_A_MOVE + 1):
            page.evaluate(SEEK, frame / FRAMES_A_MOVE)
            pictures.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
            durations_ms.append(70 if frame < FRAMES_A_MOVE else 1300 if is_animated else 600)

first, *rest = (picture.quantize(128, Image.Quantize.FASTOCTREE) for picture in pictures)
first.save(
    Path(__file__).with_name("viewer.gif"), save_all=True, append_images=rest, duration=durations_ms, loop=0
)
