// What the bots themselves said: their evaluations, their reasoning and their logs.
"use strict";

/** A bot's evaluation of its own chances, or the mate that it saw. */
function evaluationText({ evaluation, mateIn }) {
  const text = words.viewer;
  if (mateIn !== undefined) return say(evaluation > 0 ? text.mates : text.is_mated, mateIn);
  return evaluation !== undefined && say(text.evaluation, decimal(evaluation, { maximumSignificantDigits: 4, signDisplay: "exceptZero" }));
}

/** What the bot said of this moment's move. */
function annotationOf({ move, annotation }, bots) {
  const text = words.viewer;
  if (!annotation) return html("p", { class: "note" }, text.nothing_said);
  const { depth, marks, note, reasoning } = annotation;
  const parts = [evaluationText(annotation), depth && say(text.depth, depth), marks && say(text.marks, marks.join(" ")), note].filter(Boolean);
  return [
    html("p", {}, html("strong", {}, say(text.says, nameOf(bots, move[0]), move[1])), " ", html("span", { id: "annotation" }, parts.join(" · "))),
    reasoning && html("p", { id: "reasoning" }, reasoning),
  ];
}

function logsOf({ notes }, bots) {
  return notes.filter(({ log }) => log).map(({ seat, log, isEnd }) => html("div", { "data-seat": seat },
    html("div", { class: "note" }, say(isEnd ? words.viewer.end_of_log : words.log, nameOf(bots, seat))), html("pre", { class: "log", tabindex: 0 }, log)));
}

/** What a `Graph` of the bots' evaluations needs, if they gave any. Each is from its own bot's side. */
function evaluationGraph(timeline) {
  const MOST_POINTS_MARKED = 400;
  const { bots } = timeline.match;
  const said = timeline.moments.flatMap(({ move, annotation }, index) =>
    annotation && evaluationText(annotation) ? [{ ...annotation, isMate: "mateIn" in annotation, index, seat: move[0], label: move[1] }] : []);
  if (!said.length) return null;
  const sizes = said.filter(({ evaluation, isMate }) => evaluation && !isMate).map(({ evaluation }) => Math.abs(evaluation)).sort((a, b) => a - b);
  const [usual, most] = sizes.length ? [sizes[Math.floor(sizes.length / 2)], sizes.at(-1)] : [1, 1];
  // Large values are pressed together, or a won ending would flatten all that came before. A mate lies beyond them all.
  const edge = said.some(({ isMate }) => isMate) ? 1.2 : 1;
  const height = ({ evaluation, isMate }) => (isMate ? Math.sign(evaluation) * edge : Math.asinh(evaluation / usual) / Math.asinh(most / usual));
  const lines = [...Map.groupBy(said, ({ seat }) => seat)].map(([seat, own]) => ({ seat, points: own.map((one) => [one.index, height(one)]) }));
  const points = (said.length > MOST_POINTS_MARKED ? [] : said).map((one) =>
    ({ index: one.index, seat: one.seat, kind: "point", title: `${nameOf(bots, one.seat)} · ${one.label} · ${evaluationText(one)}` }));
  const end = (sign) => [sizes.length && decimal(sign * most, { maximumSignificantDigits: 4, signDisplay: "always" }), edge > 1 && words.viewer.mate]
    .filter(Boolean).join(", ");
  return { title: words.viewer.evaluations, lines, marks: [...points, ...Graph.faultMarks(timeline)], range: [-edge, edge], ends: [end(-1), end(1)] };
}
