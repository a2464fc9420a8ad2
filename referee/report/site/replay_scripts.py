"""The two scripts that a site has for a match. Helpers make them, so this loads no template."""

from typing import NamedTuple

from referee.analysis.match_analysis import MatchAnalysis
from referee.match.config import MatchConfig
from referee.report.site.analysis import analysis_script
from referee.report.site.frames import replay_script
from referee.store.stored_match import StoredMatch, unpack


class ReplayScripts(NamedTuple):
    replay: str
    analysis: str
    """Empty if the match is not analysed."""


def replay_scripts(
    stored: StoredMatch, config: MatchConfig, analysis: MatchAnalysis | None, language: str, is_public: bool
) -> ReplayScripts:
    record = unpack(stored, config)
    if is_public:
        from referee.tournament.public_view import public_record  # it loads pydantic

        record = public_record(record)
    return ReplayScripts(
        replay_script(record, language), analysis_script(analysis, record, language) if analysis else ""
    )
