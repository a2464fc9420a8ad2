// Draws Épervier's views and events. It knows no rules.
"use strict";

const game = (() => {
  const text = words.epervier;
  const WINGS = "M0-7l3 3l11-5l-3 8l-8 4l2 9l-5-3l-5 3l2-9l-8-4l-3-8l11 5z";
  const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

  function die(value) {
    const pips = PIPS[value - 1].map((at) => svg("circle", { cx: 9 + (at % 3) * 9, cy: 9 + Math.floor(at / 3) * 9, r: 3.2 }));
    const face = svg("rect", { x: 1, y: 1, width: 34, height: 34, rx: 6 });
    return svg("svg", { class: "die", viewBox: "0 0 36 36", role: "img", "aria-label": value }, face, pips);
  }

  /** A move gives its ends and its captures, not its way, so the arrow goes to the nearest capture first. */
  function way(canvas, { origin, target, captures }) {
    const distance = (a, b) => Math.hypot(...canvas.centre(a).map((value, axis) => value - canvas.centre(b)[axis]));
    const squares = [origin];
    const left = captures.filter((square) => square !== target);
    while (left.length) squares.push(left.sort((a, b) => distance(squares.at(-1), b) - distance(squares.at(-1), a)).pop());
    return [...squares, target];
  }

  /** A move that ends a round is drawn on that round's board, and not on the next one's empty one. */
  function board(now, events, before) {
    const view = before && events.some((event) => event.round_start) ? before : now;
    const canvas = Canvas.lettered(8, 13, (column, row) =>
      Canvas.tile(row === 1 || row === 13 ? "line" : `land ${(column + row) % 2 ? "" : "odd"}`));
    for (const { walk } of events.filter((event) => event.walk)) {
      const squares = way(canvas, walk);
      if (squares.length === 2 && walk.origin === walk.target) canvas.ring(walk.origin);
      else canvas.arrow(squares);
    }
    for (const { seat, square } of view.attackers) {
      canvas.put(square, { class: `piece seat-${seat}`, "data-square": square }, body(seat), svg("text", {}, seat));
    }
    if (view.hawk) {
      const parts = [svg("circle", { class: "body", r: 17 }), svg("path", { class: "sign", d: WINGS })];
      canvas.put(view.hawk, { class: `piece hawk seat-${view.hawk_seat}`, "data-square": view.hawk }, parts);
    }
    for (const { walk, blockout } of events) {
      for (const square of walk?.captures ?? (blockout ? [blockout.square] : [])) canvas.cross(square);
    }
    return canvas;
  }

  /** The rule book's grid: a row a round, a column a seat, X for the hawk, and both totals. */
  function grid(bots, rows, hawkTotal, attackerTotal, current) {
    const seats = bots.map((_, index) => index);
    const heads = seats.map((seat) => html("th", { scope: "col" }, token(seat + 1), html("div", { class: "bot" }, bots[seat])));
    const lines = seats.map((round) => html("tr", { class: round + 1 === current && "now" },
      html("th", { scope: "row" }, say(text.round, round + 1)),
      seats.map((seat) => html("td", {}, seat === round ? "X" : rows[round]?.[seat])),
      html("td", { class: "sum" }, rows[round] && hawkTotal(round))));
    const totals = seats.map((seat) => html("td", {}, attackerTotal(seat)));
    return html("table", { class: "grid" },
      html("thead", {}, html("tr", {}, html("td"), heads, html("th", { scope: "col" }, words.totals.hawk))),
      html("tbody", {}, lines),
      html("tfoot", {}, html("tr", {}, html("th", { scope: "row" }, words.totals.attacker), totals, html("td"))));
  }

  function panel(view, bots) {
    const rows = view.grid.map((row) => row.points);
    const sum = (points) => points.reduce((a, b) => a + b, 0);
    const current = view.phase !== "over" && view.round;
    return [
      html("p", { class: "dice" }, view.dice.map(die)),
      grid(bots, rows, (round) => sum(rows[round]), (seat) => sum(rows.map((row) => row[seat])), current),
    ];
  }

  function sheet({ bots, details, forfeits }) {
    const total = (totals) => (index) => totals[index] + (forfeits.includes(index + 1) ? "*" : "");
    return [
      grid(bots, details.grid, total(details.hawk_totals), total(details.attacker_totals)),
      forfeits.length > 0 && html("p", { class: "note" }, words.by_forfeit),
    ];
  }

  /** The squares that a person clicks for a move. */
  const route = (move) => move.split(":")[0].match(/[a-h]\d+/g) ?? [];
  const label = (move) => (route(move).length ? move : say(words.play.colour, ...move));

  /** What a person has not seen drawn yet: all that came after their own last move. */
  function eventsToDraw(events, seat) {
    const ownLast = events.findLastIndex((event) => !event.roll && Object.values(event)[0].seat === seat);
    return events.slice(ownLast + 1).filter((event) => !event.round_start);
  }

  return { board, panel, sheet, route, label, eventsToDraw };
})();
