// Draws Épervier's views and events. It knows no rules.
"use strict";

const game = (() => {
  const text = words.epervier;
  const WINGS = "M0-11q2.6 1 2.6 5q6-4 13.4-2q-2 5-6 6.5q-3 2.5-7.5 3l-.5 3l3.5 6.5q-5.5 2.5-11 0l3.5-6.5l-.5-3q-4.5-.5-7.5-3q-4-1.5-6-6.5q7.4-2 13.4 2q0-4 2.6-5z";
  const PAWN = "M0-12a5 5 0 0 1 3 9l2.5 1.5h-3q0 6 6 9.5v3h-17v-3q6-3.5 6-9.5h-3l2.5-1.5a5 5 0 0 1 3-9z";
  const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

  const pawn = (seat) => [body(seat), svg("path", { class: "sign", d: PAWN })];
  const hawk = () => [svg("circle", { class: "body", r: 18 }), svg("path", { class: "sign", d: WINGS })];

  function die(value, isUsed) {
    const pips = PIPS[value - 1].map((at) => svg("circle", { cx: 9 + (at % 3) * 9, cy: 9 + Math.floor(at / 3) * 9, r: 3.2 }));
    const face = svg("rect", { x: 1, y: 1, width: 34, height: 34, rx: 6 });
    return svg("svg", { class: `die ${isUsed ? "used" : ""}`, viewBox: "0 0 36 36", role: "img", "aria-label": value }, face, pips);
  }

  /** The last roll stays in sight while it is played. A die that has been played is faded. */
  function glance({ view, latest }) {
    if (!["walk", "over"].includes(view.phase) || !(latest.roll || view.dice.length)) return null;
    const left = [...view.dice];
    const isUsed = (value) => !(left.includes(value) && left.splice(left.indexOf(value), 1));
    return (latest.roll?.dice ?? view.dice).map((value) => die(value, isUsed(value)));
  }

  /** A move gives its ends and its captures, not its way, so the arrow goes to the nearest capture first. */
  function way(canvas, { origin, target, captures }) {
    const distance = (a, b) => Math.hypot(...canvas.centre(a).map((value, axis) => value - canvas.centre(b)[axis]));
    const squares = [origin];
    const left = captures.filter((square) => square !== target);
    while (left.length) squares.push(left.sort((a, b) => distance(squares.at(-1), b) - distance(squares.at(-1), a)).pop());
    return [...squares, target];
  }

  /** A list of events may hold many turns. Only the last that has a walk is drawn, and only in its own round. */
  function lastTurn(events, round) {
    const ofRound = events.slice(events.findLastIndex((event) => event.round_start?.round === round) + 1);
    const lastWalk = ofRound.findLastIndex((event) => event.walk);
    return ofRound.slice(ofRound.findLastIndex((event, index) => event.roll && index < lastWalk) + 1);
  }

  function board({ view, trail }) {
    const canvas = Canvas.lettered(8, 13, (column, row) =>
      Canvas.tile(row === 13 ? "line finish" : row === 1 ? "line" : `land ${(column + row) % 2 ? "" : "odd"}`));
    const turn = lastTurn(trail, view.round);
    const walks = turn.filter((event) => event.walk).map((event) => event.walk);
    const blockouts = turn.filter((event) => event.blockout).map((event) => event.blockout.square);
    for (const walk of walks) canvas.arrow(way(canvas, walk));
    for (const square of [...walks.flatMap((walk) => walk.captures), ...blockouts]) {
      canvas.fade(canvas.put(square, { class: "piece gone seat-0" }, pawn(0)), 1);
      canvas.fade(canvas.cross(square), 0);
    }
    const pieces = new Map();
    const put = (square, classes, title, shapes) =>
      pieces.set(square, canvas.put(square, { class: `piece ${classes}`, "data-square": square }, svg("title", {}, `${square} · ${title}`), shapes));
    for (const { seat, square } of view.attackers) put(square, `seat-${seat}`, say(words.seat, seat), pawn(seat));
    if (view.hawk) put(view.hawk, `hawk seat-${view.hawk_seat}`, words.roles.hawk, hawk());
    for (const walk of walks) canvas.travel(pieces.get(walk.target), way(canvas, walk));
    return canvas;
  }

  /** The rule book's grid: a row a round, a column a seat, X for the hawk, and both totals. */
  function grid(bots, rows, hawkTotal, attackerTotal, current) {
    const seats = bots.map((_, index) => index);
    const heads = seats.map((seat) => html("th", { scope: "col", title: bots[seat] }, token(seat + 1)));
    const lines = seats.map((round) => html("tr", { class: round + 1 === current && "now" },
      html("th", { scope: "row" }, say(text.round, round + 1)),
      seats.map((seat) => html("td", {}, seat === round ? "X" : rows[round]?.[seat])),
      html("td", { class: "sum" }, rows[round] && hawkTotal(round))));
    const totals = seats.map((seat) => html("td", {}, attackerTotal(seat)));
    return [
      html("p", { class: "seats" }, bots.map((bot, seat) => html("span", { class: "placed bot" }, token(seat + 1), botLink(bot)))),
      html("table", { class: "grid" },
        html("thead", {}, html("tr", {}, html("td"), heads, html("th", { scope: "col" }, words.totals.hawk))),
        html("tbody", {}, lines),
        html("tfoot", {}, html("tr", {}, html("th", { scope: "row" }, words.totals.attacker), totals, html("td")))),
    ];
  }

  /** The view's grid has only the finished rounds. The round in play is counted from the finish line. */
  function panel({ view }, bots, { options }) {
    const sum = (points) => points.reduce((a, b) => a + b, 0);
    const worth = ({ square }) => (square.slice(1) === "13" ? options.finish_points["abcdefgh".indexOf(square[0])] : 0);
    const rows = view.grid.map((row) => row.points);
    if (rows.length < view.round) rows.push(bots.map((_, index) => sum(view.attackers.filter(({ seat }) => seat === index + 1).map(worth))));
    return grid(bots, rows, (round) => sum(rows[round]), (seat) => sum(rows.map((row) => row[seat])), view.phase !== "over" && view.round);
  }

  function sheet({ bots, details, forfeits, resigned = [] }) {
    const star = (seat) => (forfeits.includes(seat) ? "*" : resigned.includes(seat) ? "†" : "");
    const total = (totals) => (index) => totals[index] + star(index + 1);
    return [
      grid(bots, details.grid, total(details.hawk_totals), total(details.attacker_totals)),
      forfeits.length > 0 && html("p", { class: "note" }, words.by_forfeit),
      resigned.length > 0 && html("p", { class: "note" }, text.by_resignation),
    ];
  }

  function key() {
    const entry = (picture, name) => html("li", {}, picture, html("span", {}, text.key[name]));
    return html("ul", {},
      entry(icon("piece seat-1", pawn(1)), "pawn"), entry(icon("piece hawk seat-2", hawk()), "hawk"),
      entry(icon("", Canvas.tile("line finish")), "finish"), entry(icon("", Canvas.tile("line")), "start"),
      entry(icon("", svg("path", { class: "cross", d: "M-12-12l24 24m0-24l-24 24" })), "capture"));
  }

  const isDrawn = (event) => event.walk || event.block || event.pick || event.round_start;
  const isQuiet = (event) => event.pick;
  const banner = ({ view, events }) =>
    view.phase !== "over" && events.some((event) => event.round_end?.round === view.round) && say(text.round_over, view.round);

  return { board, panel, sheet, key, glance, banner, isDrawn, isQuiet };
})();
