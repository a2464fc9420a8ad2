// Draws a game that has no script of its own: as the scene that its Python describes, or else as text.
"use strict";

const game = (() => {
  const place = (square) => square.split(",").map(Number);

  function board({ view }) {
    if ("text" in view) return { root: html("pre", { class: "position", tabindex: 0 }, view.text) };
    const shaded = new Set(view.shaded);
    const tile = (column, row) =>
      Canvas.tile(shaded.has(`${column},${row}`) ? "shaded" : `land ${(column + row) % 2 ? "" : "odd"}`);
    const canvas = new Canvas(view.columns, view.rows, tile, view.column_labels, view.row_labels);
    for (const { square, seat, text, highlighted } of view.pieces) {
      canvas.put(place(square), { class: `piece seat-${seat}`, "data-square": square }, body(seat), svg("text", {}, text));
      if (highlighted) canvas.ring(place(square));
    }
    return canvas;
  }

  const panel = (moment, bots) => seatTable(bots, [], () => []);

  /** The ranks, with a column for each detail that has a value for each seat. */
  function sheet({ bots, ranks, details }) {
    const shown = (value) => (typeof value === "string" ? value : JSON.stringify(value));
    const heading = (key) => words.details?.[key] ?? key.replaceAll("_", " ");
    const isBySeat = ([, value]) => Array.isArray(value) && value.length === bots.length;
    const bySeat = Object.entries(details).filter(isBySeat);
    const cells = (index) => [ranks[index], ...bySeat.map(([, values]) => shown(values[index]))].map((cell) => html("td", {}, cell));
    return [
      seatTable(bots, [words.rank, ...bySeat.map(([key]) => heading(key))], cells),
      Object.entries(details).filter((entry) => !isBySeat(entry)).map(([key, value]) => html("p", {}, `${heading(key)}: ${shown(value)}`)),
    ];
  }

  return { board, panel, sheet };
})();
