"""`junit.xml`: a test case for each bot, which fails if it faulted or was not entered."""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from referee.inputs.text import count, printable, printable_lines
from referee.report.match_index import MatchFault
from referee.tournament.results import Results


def junit(results: Results, faults: Mapping[str, Sequence[MatchFault]]) -> str:
    name = printable(results.name)
    counts = {
        "tests": len(results.standings) + len(results.not_entered),
        "failures": sum(row.faults > 0 for row in results.standings) + len(results.not_entered),
    }
    root = Element("testsuites")
    suite = SubElement(
        root, "testsuite", {key: str(value) for key, value in counts.items()}, name=name, errors="0"
    )

    def add_case(bot: str, seconds: float, message: str, details: str) -> None:
        case = SubElement(suite, "testcase", classname=name, name=printable(bot), time=f"{seconds:.3f}")
        if message:
            SubElement(case, "failure", message=printable(message)).text = printable_lines(details)

    for row in results.standings:
        timing = results.timings[row.bot]
        message = f"{count(row.faults, 'fault')}: {', '.join(row.fault_reasons)}" if row.faults else ""
        details = (
            f"match {match}, step {f.replay_step}, {f.reason}: {f.detail}\n{f.stderr}"
            for match, f in faults.get(row.bot, ())
        )
        add_case(row.bot, timing.decisions * timing.mean_ms / 1000, message, "\n".join(details))
    for excluded_bot in results.not_entered:
        add_case(excluded_bot.bot, 0, "not entered", excluded_bot.cause)
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, encoding="unicode") + "\n"
