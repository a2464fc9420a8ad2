// Draws Stratégie's views and events. It knows no rules.
"use strict";

const game = (() => {
  const text = words.strategie;
  const kindName = (kind) => text.kinds[kind]?.[0] ?? text.hidden;
  const SIGNS = {
    flag: "M-7-11h2.5v1h14l-4 5l4 5h-14v11h-2.5z",
    mine: "M0-12l2.5 5.5l6-2l-2 6l5.5 2.5l-5.5 2.5l2 6l-6-2l-2.5 5.5l-2.5-5.5l-6 2l2-6l-5.5-2.5l5.5-2.5l-2-6l6 2z",
  };

  function square(terrain, column, row) {
    if (terrain === "~") return [Canvas.tile("river"), svg("path", { class: "texture", d: "M-14 0q3.5-5 7 0t7 0t7 0t7 0" })];
    if (terrain === "=") return [Canvas.tile("bridge"), svg("path", { class: "texture", d: "M-20-10h40M-20 0h40M-20 10h40" })];
    return Canvas.tile(`land ${(column + row) % 2 ? "" : "odd"}`);
  }

  function put(canvas, { square, seat, kind, revealed }, extra = "") {
    const sign = SIGNS[kind] ? svg("path", { class: "sign", d: SIGNS[kind] }) : svg("text", {}, text.kinds[kind]?.[1] ?? "?");
    canvas.put(square, { class: `piece seat-${seat} ${extra}`, "data-square": square, "data-kind": kind },
      svg("title", {}, `${square}: ${kindName(kind)}, ${say(words.seat, seat)}`), body(seat), sign,
      revealed && svg("circle", { class: "known", cx: 13, cy: -13, r: 4.5 }));
  }

  function board(view, events) {
    const { terrain } = view;
    const canvas = Canvas.lettered(terrain[0].length, terrain.length, (column, row) => square(terrain[row - 1][column - 1], column, row));
    const each = (kind, draw) => events.filter((event) => event[kind]).forEach((event) => draw(event[kind]));
    const standing = new Set(view.pieces.map((piece) => piece.square));
    each("blast", ({ square }) => canvas.put(square, {}, Canvas.tile("blast", 3 * CELL)));
    each("step", ({ origin, target }) => canvas.arrow([origin, target]));
    each("removal", (piece) => {
      if (!standing.has(piece.square)) put(canvas, piece, "gone"), canvas.cross(piece.square);
    });
    view.pieces.forEach((piece) => put(canvas, piece));
    each("attack", ({ origin, target, attacker }) => canvas.arrow([origin, target], attacker === "sniper" ? "shot" : "hit"));
    each("sacrifice", ({ found }) => found && canvas.ring(found));
    return canvas;
  }

  function panel(view, bots) {
    function losses(index) {
      const { kinds } = view.lost[index];
      const counted = [...new Set(kinds)].map((kind) => `${kindName(kind)}\u00a0×${kinds.filter((k) => k === kind).length}`);
      return html("td", { style: "white-space: normal" }, counted.join(", "));
    }
    return [seatTable(bots, [text.lost], losses), html("p", { class: "note" }, text.legend)];
  }

  function sheet({ bots, ranks, details }) {
    return [
      seatTable(bots, [words.rank, text.lost], (index) => [html("td", {}, ranks[index]), html("td", {}, details.lost[index])]),
      html("p", {}, say(details.winners.length ? text.won : ranks.includes(1) ? text.drawn : text.lost_by_all, details.turns, text.endings[details.ending])),
    ];
  }

  /** The squares that a person clicks for a move. */
  const route = (move) => (move.includes("@") ? [move.split("@")[1]] : move.split("?")[0].match(/[a-t]\d+/g) ?? []);

  function label(move) {
    if (move.includes("?")) return say(words.play.sacrifice, kindName(move.split("?")[1]));
    return move === "end" ? words.play.end : kindName(move.split("@")[0]);
  }

  /** What a person has not seen drawn yet: all that came after their own last action. */
  const eventsToDraw = (events, seat) => events.slice(events.findLastIndex((event) => Object.values(event)[0].seat === seat) + 1);

  /** The button that lets a bot play the rest of this phase for a person. */
  const delegateLabel = (view) => view.phase === "deploy" && words.play.deploy;

  return { board, panel, sheet, route, label, eventsToDraw, delegateLabel };
})();
