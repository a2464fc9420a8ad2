// A match's analysis in the viewer: the graph, the better move, and the worst moves.
"use strict";

class Analysis {
  static WIDTH = 480;
  static HEIGHT = 120;
  static MOST_LISTED = 8;
  static MOST_MARKED = 24;

  constructor(data, match, setup, lastStep, jump) {
    Object.assign(this, { data, match, lastStep, jump });
    this.text = words.analysis;
    this.mistakeAt = new Map(data.mistakes.map((mistake) => [mistake.step, mistake]));
    this.rollAt = new Map(data.rolls.map((roll) => [roll.step, roll]));
    // With two sides, one line says it all.
    const firstSeats = [...new Set(setup.sides)].map((side) => setup.sides.indexOf(side) + 1);
    this.plotted = firstSeats.length === 2 ? firstSeats.slice(0, 1) : firstSeats;
    this.opponent = firstSeats.length === 2 && firstSeats[1];
    this.cursor = svg("path", { class: "cursor", d: `M0 0V${Analysis.HEIGHT}` });
    this.graph = data.course.length > 1 ? this.#drawGraph() : "";
  }

  static points(value, signDisplay = "exceptZero") {
    return decimal(value, { minimumFractionDigits: 1, maximumFractionDigits: Math.abs(value) < 1 ? 2 : 1, signDisplay });
  }

  name(seat) {
    return nameOf(this.match.bots, seat);
  }

  moveCursor(step) {
    this.cursor.setAttribute("transform", `translate(${this.#x(step)})`);
  }

  /** A line about this step's move or roll. A better move is drawn on the canvas too. */
  comment(step, canvas, mayKnow) {
    const [mistake, roll] = [this.mistakeAt.get(step), this.rollAt.get(step)];
    if (roll && Math.abs(roll.luck) >= this.data.notable) {
      return html("span", { class: "comment" }, say(roll.luck > 0 ? this.text.lucky : this.text.unlucky, Analysis.points(roll.luck)));
    }
    if (!mistake || !mayKnow(mistake.seat) || mistake.cost < this.data.notable / 10) return null;
    if (mistake.best.squares) canvas.arrow?.(mistake.best.squares, "better");
    return html("span", { class: "comment better" }, say(this.text.better, mistake.best.label, Analysis.points(mistake.cost, "never")));
  }

  /** The worst moves of the reader's own seats come first. */
  summary(ownSeats) {
    const { lead, luck, lost, mistakes, rolls, isEstimate } = this.data;
    const { text } = this;
    const columns = rolls.length ? [[text.lead, lead], [text.skill, lead.map((own, index) => own - luck[index])], [text.luck, luck]] : [];
    const cells = (index) => [...columns.map(([, values]) => Analysis.points(values[index])), Analysis.points(lost[index], "never")];
    const listed = (moves) => moves.slice(0, Analysis.MOST_LISTED).map(({ step, seat, move, best, cost }) =>
      html("li", {}, html("a", { href: `#id=${this.match.id}&step=${step}` }, `${this.name(seat)} · ${move.label}`), " ",
        html("span", { class: "note" }, say(text.better, best.label, Analysis.points(cost, "never")))));
    const section = (heading, moves) => moves.length > 0 && [html("h3", {}, heading), html("ol", { class: "worst" }, listed(moves))];
    return [
      html("h2", {}, text.title),
      seatTable(this.match.bots, [...columns.map(([heading]) => heading), text.lost], (index) => cells(index).map((cell) => html("td", {}, cell))),
      html("p", { class: "note" }, isEstimate ? text.estimates : text.method),
      section(text.own_worst, mistakes.filter(({ seat }) => ownSeats.includes(seat))),
      section(ownSeats.length ? text.others_worst : text.worst, mistakes.filter(({ seat }) => !ownSeats.includes(seat))),
    ];
  }

  #x(step) {
    return 6 + ((Analysis.WIDTH - 12) * step) / Math.max(this.lastStep, 1);
  }

  #drawGraph() {
    const { WIDTH, HEIGHT } = Analysis;
    const { course } = this.data;
    const most = Math.ceil(course.reduce((high, row) => Math.max(high, ...this.plotted.map((seat) => Math.abs(row[seat]))), 1));
    const y = (value) => HEIGHT / 2 - ((HEIGHT / 2 - 8) * value) / most;
    const line = (seat) => course.map((row) => `${this.#x(row[0])},${y(row[seat])}`).join("L");
    const area = (seat) => `M${this.#x(course[0][0])},${y(0)}L${line(seat)}V${y(0)}z`;
    const half = (seat, top) => svg("svg", { y: top, width: WIDTH, height: HEIGHT / 2, viewBox: `0 ${top} ${WIDTH} ${HEIGHT / 2}` },
      svg("path", { class: `area seat-${seat}`, d: area(this.plotted[0]) }));
    const heightAt = (step, seat) => y((course.find((row) => row[0] >= step) ?? course.at(-1))[this.plotted.includes(seat) ? seat : this.plotted[0]]);
    const marks = this.#marks().map(({ step, seat, kind, title }) =>
      svg("g", { class: `mark-${kind} seat-${seat}`, transform: `translate(${this.#x(step)},${heightAt(step, seat)})`, "data-step": step },
        svg("title", {}, title), Analysis.markShape(kind)));
    const picture = svg("svg", { class: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": this.text.graph },
      this.opponent && [half(this.plotted[0], 0), half(this.opponent, HEIGHT / 2)],
      svg("path", { class: "zero", d: `M0 ${y(0)}H${WIDTH}` }),
      this.plotted.map((seat) => svg("path", { class: `course ${this.opponent ? "" : `seat-${seat}`}`, d: `M${line(seat)}` })),
      svg("text", { x: 4, y: 14 }, `${this.opponent ? `${this.name(this.plotted[0])} ` : ""}+${most}`),
      svg("text", { x: 4, y: HEIGHT - 5 }, this.opponent ? `${this.name(this.opponent)} +${most}` : `−${most}`),
      this.cursor, marks);
    picture.addEventListener("click", (event) => {
      const { left, width } = picture.getBoundingClientRect();
      const share = (((event.clientX - left) / width) * WIDTH - 6) / (WIDTH - 12);
      this.jump(Number(event.target.closest("[data-step]")?.dataset.step ?? Math.round(share * this.lastStep)));
    });
    const kinds = ["mistake", "lucky", "fault"].filter((kind) => picture.querySelector(`.mark-${kind}`));
    const legend = kinds.map((kind) => html("span", { class: "placed" },
      svg("svg", { class: `sample mark-${kind} seat-0`, viewBox: "-8 -8 16 16", "aria-hidden": true }, Analysis.markShape(kind)), this.text.marks[kind]));
    return html("figure", {}, picture, html("figcaption", { class: "note" }, html("span", { class: "placed" }, this.text.graph), legend));
  }

  static markShape(kind) {
    return svg("path", { d: { mistake: "M-6-5h12l-6 11z", lucky: "M0-6l5 6l-5 6l-5-6z", fault: "M-6-6h12v12h-12z" }[kind] });
  }

  /** The faults, the worst mistakes and the luckiest rolls. */
  #marks() {
    const { mistakes, rolls, notable } = this.data;
    const { text } = this;
    const lucky = rolls.filter(({ luck }) => luck >= notable).sort((a, b) => b.luck - a.luck);
    return [
      ...lucky.slice(0, Analysis.MOST_MARKED / 2).map(({ step, seat, luck }) =>
        ({ step, seat, kind: "lucky", title: `${this.name(seat)} · ${say(text.lucky, Analysis.points(luck))}` })),
      ...mistakes.filter(({ cost }) => cost >= notable).slice(0, Analysis.MOST_MARKED).map(({ step, seat, move, cost }) =>
        ({ step, seat, kind: "mistake", title: `${this.name(seat)} · ${move.label} · ${Analysis.points(-cost)}` })),
      ...this.match.faults.map((note) => ({ ...note, kind: "fault", title: faultSentence(note, this.match.bots) })),
    ];
  }
}
