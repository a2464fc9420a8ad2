// What every page's script shares. Text only ever enters a page as a text node.
"use strict";

// The game's own script, loaded after this one, defines `game`: {board, panel, sheet, route, label}.
const CELL = 40;

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const fill = (element, ...children) => (element.replaceChildren(), build(element, {}, children));
const say = (text, ...values) => text.replace(/\{(\d)\}/g, (_, index) => values[index]);
const locale = document.documentElement.lang;
/** A number in a text that has a form for one and a form for any other number. */
const counted = (forms, number, ...values) =>
  say(forms[words.singular.includes(number) ? "one" : "other"], number.toLocaleString(locale), ...values);
const decimal = (value, options = {}) => value.toLocaleString(locale, options).replace("-", "−");
const fragment = () => new URLSearchParams(location.hash.slice(1));

function toMatch([id, deal, names, ranks, details, faults, forfeits], known) {
  const bots = names.map((name) => known.get(name)[0]);
  const slugs = names.map((name) => known.get(name)[1]);
  return { id, deal, game: tournament.game, bots, slugs, ranks, details, faults, forfeits };
}

/** A seat's name, with its number if another seat has the same name. */
function nameOf(bots, seat) {
  const name = bots[seat - 1];
  return bots.indexOf(name) === bots.lastIndexOf(name) ? name : `${name} N°${seat}`;
}

/** The first five seats each have a shape of their own, so that more than colour tells them apart. */
function body(seat) {
  const shapes = [
    "M-17 0a17 17 0 1 0 34 0a17 17 0 1 0-34 0",
    "M-16-16h32v32h-32z",
    "M-9-17h18l9 17l-9 17h-18l-9-17z",
    "M-16-16h32v21l-16 13l-16-13z",
    "M0-18l18 13l-7 21h-22l-7-21z",
  ];
  return svg("path", { class: "body", d: shapes[Math.max(seat - 1, 0) % shapes.length] });
}

function token(seat) {
  const piece = svg("g", { class: `piece seat-${seat}` }, body(seat), svg("text", {}, seat));
  return svg("svg", { class: "token", viewBox: "-20 -20 40 40", role: "img", "aria-label": say(words.seat, seat) }, piece);
}

/** An empty grid to put things on. A square is [column, row], counted from 1, or the two labels joined. */
class Canvas {
  constructor(columns, rows, drawSquare, columnLabels = [], rowLabels = []) {
    this.rows = rows;
    this.named = new Map();
    const box = `-22 -4 ${columns * CELL + 26} ${rows * CELL + 24}`;
    this.root = svg("svg", { class: "board", viewBox: box, role: "group", "aria-label": words.viewer.board });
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

  centre(square) {
    const [column, row] = this.named.get(square) ?? square;
    return [(column - 0.5) * CELL, (this.rows - row + 0.5) * CELL];
  }

  add(element) {
    this.root.append(element);
    return element;
  }

  put(square, attributes, ...children) {
    return this.add(svg("g", { ...attributes, transform: `translate(${this.centre(square)})` }, children));
  }

  cross(square) {
    this.put(square, {}, svg("path", { class: "cross", d: "M-12-12l24 24m0-24l-24 24" }));
  }

  ring(square) {
    this.put(square, {}, svg("circle", { class: "ring", r: 21 }));
  }

  /** An arrow through these squares, which stops short of the piece on the last. */
  arrow(squares, kind = "") {
    const points = squares.map((square) => this.centre(square));
    const [[x0, y0], [x1, y1]] = points.slice(-2);
    const angle = Math.atan2(y1 - y0, x1 - x0);
    const back = ([x, y], length, turn = 0) => [x - length * Math.cos(angle + turn), y - length * Math.sin(angle + turn)];
    const tip = back([x1, y1], 16);
    if (kind) points[0] = back(points[0], -14); // an attacker stays where it is
    this.add(svg("path", { class: `path ${kind}`, d: `M${[...points.slice(0, -1), tip].join("L")}` }));
    this.add(svg("path", { class: kind ? "path hit" : "path", d: `M${back(tip, 9, 0.55)}L${tip}L${back(tip, 9, -0.55)}` }));
  }
}

/** The referee's sentences for some events, as the items of a list. */
const storyItems = (sentences) => sentences.map((sentence) => html("li", {}, sentence));

/** A table with a row for each seat. `cells` is given the seat's index. */
function seatTable(bots, headings, cells) {
  const rows = bots.map((bot, index) =>
    html("tr", {}, html("th", { scope: "row", class: "left bot" }, token(index + 1), bot), cells(index)));
  const heads = headings.map((heading) => html("th", { scope: "col" }, heading));
  return html("table", {}, html("thead", {}, html("tr", {}, html("td"), heads)), html("tbody", {}, rows));
}

function ranking(match) {
  const seats = match.bots.map((_, index) => index).sort((a, b) => match.ranks[a] - match.ranks[b]);
  const places = new Set(seats.map((index) => `${match.ranks[index]}. ${match.bots[index]}`));
  return [...places].map((place) => html("span", { class: `placed bot ${place.startsWith("1.") ? "first" : ""}` }, place));
}
