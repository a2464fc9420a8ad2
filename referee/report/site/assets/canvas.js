// A grid of squares to draw a position on, and the shapes that all games share.
"use strict";

const CELL = 40;

/** The first five seats each have a shape of their own, so that more than colour tells them apart. */
function body(seat) {
  const shapes = [
    "M-18 0a18 18 0 1 0 36 0a18 18 0 1 0-36 0",
    "M-13-17h26q4 0 4 4v26q0 4-4 4h-26q-4 0-4-4v-26q0-4 4-4z",
    "M-10-17h20l9 17l-9 17h-20l-9-17z",
    "M-17-17h34v23l-17 13l-17-13z",
    "M0-19l19 13l-7 23h-24l-7-23z",
  ];
  return svg("path", { class: "body", d: shapes[Math.max(seat - 1, 0) % shapes.length] });
}

/** Some of the board's shapes as a picture in a line of text. Without a `label`, it is only decoration. */
function icon(classes, shapes, label) {
  const meaning = label ? { role: "img", "aria-label": label } : { "aria-hidden": true };
  return svg("svg", { class: "token", viewBox: "-20 -20 40 40", ...meaning }, svg("g", { class: classes }, shapes));
}

const token = (seat) => icon(`piece seat-${seat}`, [body(seat), svg("text", { class: "number" }, seat)], say(words.seat, seat));

/** A table with a row for each seat. `cells` is given the seat's index. */
function seatTable(bots, headings, cells) {
  const rows = bots.map((bot, index) =>
    html("tr", {}, html("th", { scope: "row", class: "left bot" }, token(index + 1), botLink(bot)), cells(index)));
  const heads = headings.map((heading) => html("th", { scope: "col" }, heading));
  return html("table", {}, headings.length > 0 && html("thead", {}, html("tr", {}, html("td"), heads)), html("tbody", {}, rows));
}

/** An empty grid to put things on. A square is [column, row], counted from 1, or the two labels joined. */
class Canvas {
  /** Without `drawSquare`, nothing is drawn, not even the labels. */
  constructor(columns, rows, drawSquare, columnLabels = [], rowLabels = []) {
    this.rows = rows;
    this.named = new Map();
    /** Functions that each start one animation, given its duration. */
    this.animations = [];
    const box = `-22 -4 ${columns * CELL + 26} ${rows * CELL + 24}`;
    this.picture = svg("svg", { class: "board", viewBox: box, role: "group", "aria-label": words.viewer.board });
    /** What goes in the page: the picture, or something that holds it. */
    this.root = this.picture;
    if (!drawSquare) return;
    for (let row = 1; row <= rows; row++) {
      for (let column = 1; column <= columns; column++) {
        this.named.set(`${columnLabels[column - 1]}${rowLabels[row - 1]}`, [column, row]);
        this.put([column, row], {}, drawSquare(column, row));
      }
    }
    const label = (text, x, y) => this.add(svg("text", { class: "label", x, y }, text));
    rowLabels.forEach((text, index) => label(text, -12, (rows - index - 0.5) * CELL));
    columnLabels.forEach((text, index) => label(text, (index + 0.5) * CELL, rows * CELL + 11));
  }

  /** A grid whose squares are named as in chess, from a1. */
  static lettered(columns, rows, drawSquare) {
    const labels = (length, text) => Array.from({ length }, (_, index) => text(index));
    return new Canvas(columns, rows, drawSquare, labels(columns, (n) => String.fromCharCode(97 + n)), labels(rows, (n) => n + 1));
  }

  static tile(kind, size = CELL) {
    return svg("rect", { class: kind, x: -size / 2, y: -size / 2, width: size, height: size });
  }

  /** The outline of a square, to be put on it. It is `margin` wider than the square. */
  outline(square, kind, margin = 0) {
    return Canvas.tile(kind, CELL + margin);
  }

  centre(square) {
    const [column, row] = this.named.get(square) ?? square;
    return [(column - 0.5) * CELL, (this.rows - row + 0.5) * CELL];
  }

  add(element) {
    this.picture.append(element);
    return element;
  }

  put(square, attributes, ...children) {
    return this.add(svg("g", { ...attributes, transform: `translate(${this.centre(square)})` }, children));
  }

  cross(square) {
    return this.put(square, {}, svg("path", { class: "cross", d: "M-12-12l24 24m0-24l-24 24" }));
  }

  ring(square, kind = "") {
    return this.put(square, {}, svg("circle", { class: `ring ${kind}`, r: 21 }));
  }

  /** An arrow through these squares, which stops short of the piece on the last. */
  arrow(squares, kind = "") {
    if (squares.every((square) => square === squares[0])) return this.ring(squares[0], kind);
    const points = squares.map((square) => this.centre(square));
    const [[x0, y0], [x1, y1]] = points.slice(-2);
    const angle = Math.atan2(y1 - y0, x1 - x0);
    const back = ([x, y], length, turn = 0) => [x - length * Math.cos(angle + turn), y - length * Math.sin(angle + turn)];
    const tip = back([x1, y1], kind === "better" ? 4 : 15);
    if (kind && points.length === 2) points[0] = back(points[0], -13); // it starts at a piece that is still there
    const head = `M${back(tip, 10, 0.55)}L${tip}L${back(tip, 10, -0.55)}`;
    return this.add(svg("g", { class: `arrow ${kind}` },
      svg("path", { class: "shaft", d: `M${[...points.slice(0, -1), tip].join("L")}` }), svg("path", { d: head })));
  }

  /** When the position is animated, this piece travels through the squares. */
  travel(piece, squares) {
    const places = squares.map((square) => ({ transform: `translate(${this.centre(square).map((at) => `${at}px`)})` }));
    if (piece) this.animations.push((duration) => piece.animate(places, { duration, easing: "ease-in-out" }));
  }

  /** When the position is animated, this element changes from that opacity to its own near the end. */
  fade(element, opacity) {
    this.animations.push((duration) => element.animate([{ opacity, offset: 0 }, { opacity, offset: 0.7 }], { duration }));
    return element;
  }
}
