// A match's analysis, as far as the viewer may know it: the graph, the better move, and the worst moves.
"use strict";

class Analysis {
  static MOST_LISTED = 8;
  static MOST_MARKED = 24;

  constructor(wholeAnalysis, timeline, setup) {
    Object.assign(this, { data: timeline.knownAnalysis(wholeAnalysis), timeline, setup, bots: timeline.match.bots });
    this.text = words.analysis;
    const { mistakes, rolls, notable } = this.data;
    const listed = this.bots.flatMap((_, index) => this.#worstOf([index + 1]));
    const commented = [...listed, ...mistakes.filter(({ cost }) => cost >= notable / 10)];
    this.mistakeAt = new Map(commented.map((mistake) => [mistake.step, mistake]));
    this.rollAt = new Map(rolls.map((roll) => [roll.step, roll]));
  }

  static points(value, signDisplay = "exceptZero") {
    return decimal(value, { minimumFractionDigits: 2, signDisplay });
  }

  /** A line about this step's move or roll. A better move is drawn on the canvas too. */
  comment(step, canvas) {
    const [mistake, roll] = [this.mistakeAt.get(step), this.rollAt.get(step)];
    if (roll && Math.abs(roll.luck) >= this.data.notable) {
      return html("span", { class: "comment" }, say(roll.luck > 0 ? this.text.lucky : this.text.unlucky, Analysis.points(roll.luck)));
    }
    if (!mistake) return null;
    if (mistake.best.squares) canvas.arrow?.(mistake.best.squares, "better");
    return html("span", { class: "comment better" }, this.#better(mistake));
  }

  summary() {
    const { text, data } = this;
    const signed = (data.rolls.length ? ["lead", "skill", "luck"] : []);
    const cells = (index) => [
      ...signed.map((key) => Analysis.points(data[key][index])), data.lost[index] === null ? "?" : Analysis.points(data.lost[index], "never")];
    return [
      html("h2", {}, text.title),
      seatTable(this.bots, [...signed, "lost"].map((key) => text[key]), (index) => cells(index).map((cell) => html("td", {}, cell))),
      html("p", { class: "note" }, data.isEstimate ? text.estimates : text.method),
    ];
  }

  /** The worst moves of these seats, or of all if there are none. `link` makes a link to a step. */
  worstMoves(seats, link) {
    const items = this.#worstOf(seats).map((mistake) =>
      html("li", {}, link(mistake.step, this.#move(mistake)), " ", html("span", { class: "note" }, this.#better(mistake))));
    return items.length ? html("ol", { class: "worst" }, items) : html("p", { class: "note" }, words.worst.none);
  }

  /** What a `Graph` needs, if there is something to draw. */
  graph() {
    const shape = this.timeline.seat ? this.#losses() : this.data.course.length > 1 && this.#leads();
    return shape && { ...shape, marks: this.#marks() };
  }

  #leads() {
    const { course } = this.data;
    const { sides } = this.setup;
    const firstSeats = [...new Set(sides)].map((side) => sides.indexOf(side) + 1);
    const isDuel = firstSeats.length === 2; // then one line says it all
    const lines = firstSeats.slice(0, isDuel ? 1 : undefined).map((seat) => ({ seat, points: course.map((row) => [row[0], row[seat]]) }));
    const most = Math.ceil(lines.flatMap(({ points }) => points).reduce((high, [, lead]) => Math.max(high, Math.abs(lead)), 1));
    const ends = isDuel ? firstSeats.map((seat) => `${nameOf(this.bots, seat)} +${most}`).reverse() : [`−${most}`, `+${most}`];
    return { title: this.text.graph, lines, range: [-most, most], ends, sides: isDuel && firstSeats };
  }

  /** Who is ahead depends on secrets. What a seat's own decisions cost does not. */
  #losses() {
    const { timeline } = this;
    const points = [[0, 0]];
    let total = 0;
    for (const { step, cost } of this.data.mistakes.toSorted((a, b) => a.step - b.step)) {
      points.push([timeline.indexOf(step), total], [timeline.indexOf(step), (total -= cost)]);
    }
    const lowest = Math.min(Math.floor(total), -1);
    const lines = [{ seat: timeline.seat, points: [...points, [timeline.last, total]] }];
    return { title: this.text.losses_graph, lines, range: [lowest, 0], ends: [decimal(lowest), "0"] };
  }

  /** The faults, the worst mistakes and the luckiest rolls. */
  #marks() {
    const { mistakes, rolls, notable } = this.data;
    const mark = ({ step, seat }, kind, title) => ({ index: this.timeline.indexOf(step), seat, kind, title });
    const lucky = rolls.filter(({ luck }) => luck >= notable).sort((a, b) => b.luck - a.luck).slice(0, Analysis.MOST_MARKED / 2);
    const costly = mistakes.filter(({ cost }) => cost >= notable).slice(0, Analysis.MOST_MARKED);
    return [
      ...lucky.map((roll) => mark(roll, "lucky", `${nameOf(this.bots, roll.seat)} · ${say(this.text.lucky, Analysis.points(roll.luck))}`)),
      ...costly.map((mistake) => mark(mistake, "mistake", `${this.#move(mistake)} · ${Analysis.points(-mistake.cost)}`)),
      ...Graph.faultMarks(this.timeline),
    ];
  }

  #worstOf(seats) {
    return this.data.mistakes.filter(({ seat }) => !seats.length || seats.includes(seat)).slice(0, Analysis.MOST_LISTED);
  }

  #move({ seat, move }) {
    return `${nameOf(this.bots, seat)} · ${move.label}`;
  }

  #better({ best, cost }) {
    return say(this.text.better, best.label, Analysis.points(cost, "never"));
  }
}
