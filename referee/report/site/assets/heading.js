// The top of a match's page: what was played, how that is won, and how it ended.
"use strict";

/** `faultLink` makes the link to a fault, where there is a replay. */
function matchHeading(match, { game: gameName, goal, start, limits = [], tieBreaks = [] }, faultLink) {
  const text = words.viewer;
  document.title = say(words.match, match.id);
  const ties = tieBreaks.map(({ seats, level, by, values }) =>
    say(text.tie_break, ...seats.map((seat) => nameOf(match.bots, seat)), level, by, ...values.map((value) => decimal(value))));
  const resignations = (match.resignations ?? []).map(({ seat }) => say(text.resigns, nameOf(match.bots, seat)));
  const outcome = [endingOf(match) && say(text.ending, endingOf(match)), ...resignations, ...ties].filter(Boolean).join(" ");
  const forfeits = match.faults.filter(({ fault }) => fault?.forfeit).map((note) =>
    html("p", { class: "fault" }, faultSentence(note, match.bots), " ", faultLink(note)));
  return html("div", { class: "match-heading" },
    html("h1", {}, document.title),
    html("p", { class: "lead" }, gameName, " · ", say(words.deal, match.deal), " · ", ranking(match)),
    outcome && html("p", { id: "outcome" }, outcome),
    html("p", { id: "goal", class: "note" }, say(text.goal, goal)),
    limits.length > 0 && html("p", { class: "note" }, limits.join(" · ")),
    start && openingNote(start), forfeits);
}

/** Where a match began, if not at the game's beginning. A long list of steps is folded. */
function openingNote({ name, steps, isPosition }) {
  const MOST_UNFOLDED = 24;
  const text = words.viewer;
  const title = name ? say(text.named_opening, name) : isPosition || !steps.length ? text.given_position : text.opening;
  const listed = steps.join(", ");
  if (steps.length > MOST_UNFOLDED) return html("details", { id: "opening", class: "note" }, html("summary", {}, title), listed);
  return html("p", { id: "opening", class: "note" }, title, listed && ` (${listed})`);
}
