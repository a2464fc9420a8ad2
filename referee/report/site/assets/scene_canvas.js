// The board of a scene: its squares, lines or hexagons, its labels and its areas. referee/game/scene.py describes a scene.
"use strict";

const HEXAGON_ROW = (CELL * Math.sqrt(3)) / 2;

class SceneCanvas extends Canvas {
  constructor(scene) {
    super(scene.columns, scene.rows);
    this.scene = scene;
    this.isHexagonal = scene.board === "hexagons";
    /** The columns and rows that each area spans, by its name. */
    this.spans = new Map();
    this.width = scene.columns * CELL + (this.isHexagonal ? ((scene.rows - 1) * CELL) / 2 : 0);
    this.height = this.isHexagonal ? (scene.rows - 1) * HEXAGON_ROW + CELL : scene.rows * CELL;
    this.picture.classList.add(`on-${scene.board}`);
    this.#nameSquares();
    this.#drawSurface();
    this.#drawAreas();
    this.#drawLabels();
  }

  centre(square) {
    const { columns, rows, upside_down } = this.scene;
    const [column, row] = this.named.get(square) ?? (typeof square === "string" ? square.split(",").map(Number) : square);
    const [across, down] = upside_down ? [columns - column, row - 1] : [column - 1, rows - row];
    return this.isHexagonal ? [(across + down / 2 + 0.5) * CELL, down * HEXAGON_ROW + CELL / 2] : [(across + 0.5) * CELL, (down + 0.5) * CELL];
  }

  outline(square, kind, margin = 0) {
    if (this.isHexagonal) return svg("path", { class: kind, d: `M${SceneCanvas.#corners(CELL + margin).join("L")}z` });
    const [width, height] = (this.spans.get(square) ?? [1, 1]).map((span) => span * CELL + margin);
    return svg("rect", { class: kind, x: -width / 2, y: -height / 2, width, height });
  }

  /** A move between areas is a list of pairs, each of which takes one piece from one area to another. */
  arrow(squares, kind) {
    if (squares.length <= 2 || !squares.every((square) => this.spans.has(square))) return super.arrow(squares, kind);
    super.arrow(squares.slice(0, 2), kind);
    return this.arrow(squares.slice(2), kind);
  }

  /** The corners of a hexagon of that width, clockwise from the top. */
  static #corners(width) {
    const radius = width / Math.sqrt(3);
    return [0, 1, 2, 3, 4, 5].map((turn) => [radius * Math.sin((turn * Math.PI) / 3), -radius * Math.cos((turn * Math.PI) / 3)]);
  }

  get #squares() {
    const { columns, rows } = this.scene;
    return Array.from({ length: columns * rows }, (_, index) => [(index % columns) + 1, Math.floor(index / columns) + 1]);
  }

  #nameSquares() {
    const { rows, column_labels, row_labels, areas } = this.scene;
    const wholeColumns = row_labels.length ? [] : column_labels.map((name, index) => [name, index + 1, 1, 1, rows]);
    for (const [name, column, row, across, up] of [...wholeColumns, ...areas]) {
      this.named.set(name, [column + (across - 1) / 2, row + (up - 1) / 2]);
      this.spans.set(name, [across, up]);
    }
    if (wholeColumns.length) this.picture.style.setProperty("--to-top-row", `${((1 - rows) * CELL) / 2}px`);
    column_labels.forEach((letter, column) => row_labels.forEach((number, row) => this.named.set(letter + number, [column + 1, row + 1])));
  }

  #drawSurface() {
    const { board, columns, rows } = this.scene;
    const shaded = new Set(this.scene.shaded);
    const across = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("");
    const grid = (first, inset) => this.add(svg("path", { class: "grid", d:
      across(columns + 1 - 2 * first, (index) => `M${(index + first) * CELL} ${inset}V${this.height - inset}`) +
      across(rows + 1 - 2 * first, (index) => `M${inset} ${(index + first) * CELL}H${this.width - inset}`) }));
    if (!this.isHexagonal) this.add(svg("rect", { class: "surface", x: -2, y: -2, width: this.width + 4, height: this.height + 4, rx: 5 }));
    if (board === "intersections") grid(0.5, CELL / 2);
    for (const square of this.#squares) {
      const isShaded = shaded.has(`${square}`);
      const kind = isShaded ? "shaded" : `land ${(square[0] + rows - square[1]) % 2 ? "" : "odd"}`;
      if (board === "holes") this.put(square, {}, svg("circle", { class: kind, r: 16.5 }));
      else if (board === "intersections") isShaded && this.put(square, {}, svg("circle", { class: "star", r: 4 }));
      else if (isShaded || ["plain", "chequered", "hexagons"].includes(board)) this.put(square, {}, this.outline(square, kind));
    }
    if (board === "lines" || board === "green") grid(1, board === "lines" ? 3 : 0);
    if (this.isHexagonal) this.#drawEdges();
  }

  /** The top and the bottom get the first seat's colour, and the sides get the second's. */
  #drawEdges() {
    const { columns, rows, looks, upside_down } = this.scene;
    const corners = SceneCanvas.#corners(CELL);
    const edge = (seat, isOnEdge, turns) => {
      const parts = this.#squares.filter(isOnEdge).map((square) => {
        const [x, y] = this.centre(square);
        return `M${turns.map((turn) => corners[(turn + (upside_down ? 3 : 0)) % 6]).map(([dx, dy]) => [x + dx, y + dy]).join("L")}`;
      });
      for (const kind of ["casing", "edge"]) this.add(svg("path", { class: `${kind} seat-${seat} ${looks[seat - 1].colour}`, d: parts.join("") }));
    };
    if (looks.length !== 2) return;
    edge(2, ([column]) => column === 1, [3, 4, 5]);
    edge(2, ([column]) => column === columns, [0, 1, 2]);
    edge(1, ([, row]) => row === rows, [5, 0, 1]);
    edge(1, ([, row]) => row === 1, [2, 3, 4]);
  }

  #drawAreas() {
    this.scene.areas.forEach(([name, , , across, up, shape], index) => {
      if (shape === "box") return this.put(name, {}, this.outline(name, "box"));
      const base = ((this.centre(name)[1] < this.height / 2 ? -up : up) * CELL) / 2;
      const half = (across * CELL) / 2 - 1;
      this.put(name, {}, svg("path", { class: `triangle ${index % 2 ? "odd" : ""}`, d: `M${-half} ${base}H${half}L0 ${-base}z` }));
    });
  }

  /** Labels are as large on a board of many squares as on one of few, and the picture is framed to hold them. */
  #drawLabels() {
    const { rows, columns, column_labels, row_labels, areas, upside_down } = this.scene;
    const size = Math.min(Math.max(this.width, this.height) / 25, 26);
    const gap = size * 0.9 + (this.isHexagonal ? 8 : 2);
    const margin = this.isHexagonal ? 12 : 7;
    const margins = { left: margin, top: margin, bottom: margin };
    const label = (side, text, x, y) => {
      margins[side] = gap + size * 0.8;
      this.add(svg("text", { class: "label", x, y }, text)).style.fontSize = `${size}px`;
    };
    row_labels.forEach((text, index) => {
      const [x, y] = this.centre([upside_down ? columns : 1, index + 1]);
      label("left", text, x - CELL / 2 - gap, y);
    });
    const slant = this.isHexagonal ? CELL / 4 : 0;
    column_labels.forEach((text, index) => label("bottom", text, this.centre([index + 1, upside_down ? rows : 1])[0] + slant, this.height + gap));
    for (const [name] of areas.filter((area) => area.at(-1) === "triangle")) {
      const [x, y] = this.centre(name);
      y < this.height / 2 ? label("top", name, x, -gap) : label("bottom", name, x, this.height + gap);
    }
    const { left, top, bottom } = margins;
    this.picture.setAttribute("viewBox", `${-left} ${-top} ${this.width + left + margin} ${this.height + top + bottom}`);
  }
}
