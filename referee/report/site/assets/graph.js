// A graph over the moments of a match. A click on it goes to that moment.
"use strict";

class Graph {
  static WIDTH = 480;
  static HEIGHT = 110;
  static MARGIN = 8;
  static SHAPES = { mistake: "M-6-5h12l-6 11z", lucky: "M0-6l5 6l-5 6l-5-6z", fault: "M-6-6h12v12h-12z", point: "M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0" };

  /**
   * lines   each has a `seat` and its `points`, which are [the moment's number, a value]
   * marks   each has an `index`, a `seat`, a `kind` and a `title`, and is drawn on that seat's line
   * range   the lowest and the highest value, and `ends` has the words for those two
   * sides   if one line tells of two sides, the seats that are ahead above and below zero
   */
  constructor({ title, lines, marks, range, ends, sides, timeline, jump }) {
    Object.assign(this, { lines, range, last: Math.max(timeline.last, 1) });
    const { WIDTH, HEIGHT, MARGIN } = Graph;
    this.cursor = svg("path", { class: "cursor", d: `M0 0V${HEIGHT}` });
    const picture = svg("svg", { class: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
      sides && this.#areas(sides),
      svg("path", { class: "zero", d: `M0 ${this.#y(0)}H${WIDTH}` }),
      lines.map(({ seat, points }) => svg("path", { class: `course ${sides ? "" : `seat-${seat}`}`, d: `M${this.#path(points)}` })),
      this.cursor, marks.map((mark) => this.#mark(mark)));
    picture.addEventListener("click", (event) => {
      const { left, width } = picture.getBoundingClientRect();
      const share = (((event.clientX - left) / width) * WIDTH - MARGIN) / (WIDTH - 2 * MARGIN);
      jump(Number(event.target.closest("[data-step]")?.dataset.step ?? Math.round(share * this.last)));
    });
    const sample = (classes, d, label) => html("span", { class: "placed" },
      svg("svg", { class: `sample ${classes}`, viewBox: "-8 -8 16 16", "aria-hidden": true }, svg("path", { d })), label);
    const legend = [
      !sides && lines.map(({ seat }) => sample(`course seat-${seat}`, "M-8 0h16", nameOf(timeline.match.bots, seat))),
      Object.entries(words.analysis.marks).filter(([kind]) => marks.some((mark) => mark.kind === kind))
        .map(([kind, label]) => sample(`mark-${kind} seat-0`, Graph.SHAPES[kind], label)),
    ];
    this.root = html("figure", {},
      html("div", { class: "graph-frame" }, html("small", {}, ends[1]), picture, html("small", {}, ends[0])),
      html("figcaption", { class: "note" }, html("span", { class: "placed" }, title), legend));
  }

  static faultMarks(timeline) {
    const { faults, bots } = timeline.match;
    return faults.map((note) => ({ index: timeline.indexOf(note.step), seat: note.seat, kind: "fault", title: faultSentence(note, bots) }));
  }

  moveCursor(index) {
    this.cursor.setAttribute("transform", `translate(${this.#x(index)})`);
  }

  #x(index) {
    return Graph.MARGIN + ((Graph.WIDTH - 2 * Graph.MARGIN) * index) / this.last;
  }

  #y(value) {
    const [lowest, highest] = this.range;
    return Graph.MARGIN + ((Graph.HEIGHT - 2 * Graph.MARGIN) * (highest - value)) / (highest - lowest);
  }

  #path(points) {
    return points.map(([index, value]) => `${this.#x(index)},${this.#y(value)}`).join("L");
  }

  /** The area between the line and zero, in the colour of the side that is ahead. */
  #areas(sides) {
    const { points } = this.lines[0];
    const [width, height] = [Graph.WIDTH, Graph.HEIGHT / 2];
    const d = `M${this.#x(points[0][0])},${height}L${this.#path(points)}V${height}z`;
    return sides.map((seat, half) =>
      svg("svg", { y: half * height, width, height, viewBox: `0 ${half * height} ${width} ${height}` }, svg("path", { class: `area seat-${seat}`, d })));
  }

  #mark({ index, seat, kind, title }) {
    const { points } = this.lines.find((line) => line.seat === seat) ?? this.lines[0];
    const [, value] = points.findLast((point) => point[0] <= index) ?? points[0];
    return svg("g", { class: `mark-${kind} seat-${seat}`, transform: `translate(${this.#x(index)},${this.#y(value)})`, "data-step": index },
      svg("title", {}, title), svg("path", { d: Graph.SHAPES[kind] }));
  }
}
