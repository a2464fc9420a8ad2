// Offers a person the moves that the referee listed: as marks on the board, and as buttons.
"use strict";

/** Ignores the second click of a double click, which could land on the next turn's choices. */
const singleClick = (act) => (event) => event.detail > 1 || act();
const actionButton = (label, act, attributes = {}) => html("button", { type: "button", onclick: singleClick(act), ...attributes }, label);

/** One turn's choice as it is being made. `redraw` is called at each change, and `play` with the chosen move. */
class Choices {
  constructor(turn, { redraw, play, remove }, item) {
    Object.assign(this, { turn, redraw, play, remove });
    this.all = turn.choices.map((choice) => ({ squares: [], ...choice }));
    this.items = [...new Set(this.all.map((choice) => choice.palette_item).filter(Boolean))];
    /** In a draft: the kind of thing that a click on a square places. */
    this.item = this.items.includes(item) ? item : this.items[0];
    this.offered = this.all.filter((choice) => choice.palette_item === this.item);
    this.firsts = new Set(this.offered.map(({ squares }) => squares[0]).filter(Boolean));
    // A piece that is the only one to move is picked already, and stays picked.
    this.given = this.firsts.size === 1 && this.offered.some(({ squares }) => squares.length > 1) ? [...this.firsts] : [];
    this.clicked = this.given;
    /** A move that waits to be confirmed. */
    this.doubted = null;
  }

  get fitting() {
    return this.offered.filter(({ squares }) => this.clicked.every((square, index) => squares[index] === square));
  }

  get nextSquares() {
    return Map.groupBy(this.fitting.filter(({ squares }) => squares.length > this.clicked.length), ({ squares }) => squares[this.clicked.length]);
  }

  /** Goes back by one click. Returns whether there was one. */
  cancel() {
    if (this.doubted) this.doubted = null;
    else if (this.clicked.length > this.given.length) this.clicked = this.clicked.slice(0, -1);
    else return false;
    this.redraw();
    return true;
  }

  click(squares) {
    [this.clicked, this.doubted] = [squares, null];
    const [only, ...others] = this.fitting;
    if (only && !others.length && only.squares.length === squares.length && !only.needs_button) this.choose(only);
    else this.redraw();
  }

  choose(choice) {
    if (choice.warning && this.doubted !== choice) {
      this.doubted = choice;
      this.redraw();
    } else this.play(choice.move);
  }

  mark(canvas) {
    const add = (square, classes, label, act, ...shapes) => {
      const onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), act());
      const attributes = { class: `choice ${classes}`, role: "button", tabindex: -1, "aria-label": label, "data-at": square };
      canvas.put(square, { ...attributes, onclick: singleClick(act), onkeydown }, Canvas.tile("area", CELL - 2), shapes, Canvas.tile("focus", CELL + 2));
    };
    const next = this.nextSquares;
    for (const { move, label, squares, palette_item } of this.turn.draft?.made ?? []) {
      if (squares?.length) add(squares.at(-1), "other made", say(words.play.pick_up, label), () => this.remove(move, palette_item));
    }
    for (const square of this.clicked.length ? this.firsts : []) {
      if (!next.has(square) && !this.clicked.includes(square)) add(square, "other", square, () => this.click([square]));
    }
    for (const square of this.clicked) add(square, "chosen", say(words.play.picked, square), () => this.click(this.given));
    for (const [square, choices] of next) {
      const act = () => this.click([...this.clicked, square]);
      const ending = choices.filter(({ squares, needs_button }) => squares.length === this.clicked.length + 1 && !needs_button);
      if (!ending.length) add(square, "next movable", square, act);
      else add(square, "next", ending.map(({ label }) => label).join("; "), act, Choices.target(ending));
    }
    canvas.root.querySelector(".choice.next, .choice")?.setAttribute("tabindex", 0);
  }

  /** The mark on a square where moves end. If they are of several kinds, it takes the last. */
  static target(choices) {
    const { kind = "", badge } = choices.at(-1);
    const badges = [...new Set(choices.map((choice) => choice.badge))];
    return svg("g", { class: `target ${kind}` }, svg("circle", { r: badge ? 13 : 7 }),
      badge && svg("text", badges.length > 1 ? { class: "several" } : {}, badges.length > 2 ? `${badge}…` : badges.join("/")));
  }

  /** What the marks that are on the board now stand for. */
  legend() {
    const samples = new Map([...this.nextSquares.values()].flat().filter(({ squares }) => this.clicked.length && squares.length === this.clicked.length + 1).map((choice) => [choice.kind, choice]));
    return [...samples.values()].filter(({ kind }) => words.targets?.[kind]).map((choice) =>
      html("span", { class: "placed" }, icon("", Choices.target([choice])), words.targets[choice.kind]));
  }

  buttons() {
    const text = words.play;
    if (this.doubted) {
      return [html("p", { role: "alert" }, this.doubted.warning),
        actionButton(text.confirm, () => this.choose(this.doubted), { class: "primary" }), actionButton(text.cancel, () => this.cancel())];
    }
    const button = (choice) => actionButton(choice.label, () => this.choose(choice), { "data-move": choice.move });
    const whole = this.offered.filter((choice) => !choice.squares.length || (this.fitting.includes(choice) && choice.squares.length === this.clicked.length));
    const risky = whole.filter((choice) => choice.warning);
    return [whole.filter((choice) => !choice.warning).map(button),
      risky.length > 0 && html("details", {}, html("summary", {}, text.risky), html("div", { class: "controls tight" }, risky.map(button)))];
  }

  /** The sentence that says what to do next. */
  prompt() {
    const text = words.play;
    if (this.turn.draft?.isComplete) return text.draft_complete;
    if (this.clicked.length <= this.given.length) return this.turn.explanation || text.choose;
    return this.nextSquares.size ? text.target : text.choose;
  }
}

/** Moves the focus from one mark on the board to the nearest in an arrow key's direction. */
function moveFocus(from, key) {
  const [dx, dy] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
  const place = (mark) => mark.transform.baseVal[0].matrix;
  const cost = (mark) => {
    const [x, y] = [place(mark).e - place(from).e, place(mark).f - place(from).f];
    const ahead = x * dx + y * dy;
    return ahead > 0 ? ahead + 3 * Math.abs(x * dy + y * dx) : Infinity;
  };
  const [nearest] = [...document.querySelectorAll(".choice")].filter((mark) => cost(mark) < Infinity).sort((a, b) => cost(a) - cost(b));
  nearest?.focus({ preventScroll: true });
}
