// What every page's script shares. Text only ever enters a page as a text node.
"use strict";

/** Each game adds itself: {board, narrate, panel, sheet, route, label}. */
const games = {};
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
const fragment = () => new URLSearchParams(location.hash.slice(1));

function toMatch([id, deal, names, ranks, details, faults, forfeits], known) {
  const bots = names.map((name) => known.get(name)[0]);
  const slugs = names.map((name) => known.get(name)[1]);
  return { id, deal, game: tournament.game, bots, slugs, ranks, details, faults, forfeits };
}

/** A seat's name, told apart from a namesake's. */
function nameOf(bots, seat) {
  const name = bots[seat - 1];
  return bots.indexOf(name) === bots.lastIndexOf(name) ? name : `${name} N°${seat}`;
}

/** Each seat has its own shape, so that colour is never all that tells them apart. */
function body(seat) {
  const shapes = [
    "M-17 0a17 17 0 1 0 34 0a17 17 0 1 0-34 0",
    "M-16-16h32v32h-32z",
    "M-9-17h18l9 17l-9 17h-18l-9-17z",
    "M-16-16h32v21l-16 13l-16-13z",
    "M0-18l18 13l-7 21h-22l-7-21z",
  ];
  return svg("path", { class: "body", d: shapes[seat - 1] });
}

function token(seat) {
  const piece = svg("g", { class: `piece seat-${seat}` }, body(seat), svg("text", {}, seat));
  return svg("svg", { class: "token", viewBox: "-20 -20 40 40", role: "img", "aria-label": say(words.seat, seat) }, piece);
}

/** An empty board, with the means to put things on it by the names of squares. */
class Canvas {
  constructor(columns, rows, drawSquare) {
    this.rows = rows;
    const box = `-22 -4 ${columns * CELL + 26} ${rows * CELL + 24}`;
    this.root = svg("svg", { class: "board", viewBox: box, role: "group", "aria-label": words.viewer.board });
    const letters = [..."abcdefghijklmnopqrst".slice(0, columns)];
    for (let row = 1; row <= rows; row++) {
      this.add(svg("text", { class: "label", x: -12, y: (rows - row + 0.5) * CELL }, row));
      letters.forEach((letter, column) => this.put(letter + row, {}, drawSquare(column, row)));
    }
    letters.forEach((letter, column) =>
      this.add(svg("text", { class: "label", x: (column + 0.5) * CELL, y: rows * CELL + 11 }, letter)));
  }

  static tile(kind, size = CELL) {
    return svg("rect", { class: kind, x: -size / 2, y: -size / 2, width: size, height: size });
  }

  centre(square) {
    return [(square.charCodeAt(0) - 96.5) * CELL, (this.rows - Number(square.slice(1)) + 0.5) * CELL];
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

/** The sentences for some events. */
function story(game, events, bots) {
  const lines = events.map((event) => game.narrate(...Object.entries(event)[0], (seat) => nameOf(bots, seat)));
  return lines.filter(Boolean).map((line) => html("li", {}, line));
}

function ranking(match) {
  const seats = match.bots.map((_, index) => index).sort((a, b) => match.ranks[a] - match.ranks[b]);
  const places = new Set(seats.map((index) => `${match.ranks[index]}. ${match.bots[index]}`));
  return [...places].map((place) => html("span", { class: `placed bot ${place.startsWith("1.") ? "first" : ""}` }, place));
}
