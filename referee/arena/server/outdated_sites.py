"""Replaces the sites that an earlier release left in an arena's folder, since they show private things."""

import logging
import shutil
from pathlib import Path

from referee.arena.server.report_worker import ReportWorker
from referee.report.files import SITE
from referee.report.site.pages import shows_only_public_view
from referee.store.finals import FINAL, finished_finals

log = logging.getLogger(__name__)


async def replace_outdated_sites(arena: Path, report_worker: ReportWorker) -> None:
    """Each site is emptied first, so that it shows nothing even if the new one cannot be written."""
    for folder in dict.fromkeys([arena, *finished_finals(arena).values(), arena / FINAL]):
        if (site := folder / SITE).is_dir() and not shows_only_public_view(site):
            log.info("Writing the pages in %s again", site)
            shutil.rmtree(site)
            site.mkdir()
            if folder != arena:  # the ladder is published at every start
                await report_worker.publish(folder, at_once=True)
