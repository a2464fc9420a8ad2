// Offers a person the moves that the referee listed: as marks on the board, and as buttons.
"use strict";

let lastClickedSquare;

/** Ignores the second click of a double click, which could land on the next turn's choices. A phone counts quick taps on two squares as one. */
const singleClick = (act, square) => (event) => {
  const isOtherSquare = square && square !== lastClickedSquare;
  lastClickedSquare = square;
  if (event.detail <= 1 || isOtherSquare) act();
};
const actionButton = (label, act, attributes = {}) => html("button", { type: "button", onclick: singleClick(act), ...attributes }, label);

/** One turn's choice as it is being made. `redraw` is called at each change, and `play` with the chosen move. */
class Choices {
  static MOST_BUTTONS_OF_A_PIECE = 2;
  static NARROWEST_SURE_TAP_PX = 22;

  constructor(turn, { redraw, play, remove }, item) {
    Object.assign(this, { turn, redraw, play, remove });
    this.all = turn.choices.map((choice) => ({ squares: [], priority: 0, ...choice })).sort((a, b) => b.priority - a.priority);
    this.items = [...new Set(this.all.map((choice) => choice.palette_item).filter(Boolean))];
    /** In a draft: the kind of thing that a click on a square places. */
    this.item = this.items.includes(item) ? item : this.items[0];
    // A game may list one move twice, and a person could not tell the two apart.
    const alike = Map.groupBy(this.all.filter((choice) => choice.palette_item === this.item), ({ label, squares }) => `${label} ${squares}`);
    this.offered = [...alike.values()].map(([first]) => first);
    this.firsts = new Set(this.offered.map(({ squares }) => squares[0]).filter(Boolean));
    // A piece that is the only one to move is picked already, and stays picked.
    this.given = this.firsts.size === 1 && this.offered.some(({ squares }) => squares.length > 1) ? [...this.firsts] : [];
    /** The move that a hint has advised. */
    this.advised = null;
    /** Whether the squares are so small that a finger may hit the wrong one. A move of one tap is then confirmed. */
    this.tapsMayMiss = false;
    this.#startAgain();
  }

  #startAgain() {
    this.clicked = this.given;
    /** What waits to be confirmed: its warning, the label of the button that confirms it, and what that does. */
    this.doubted = null;
    /** Whether the last click has left only buttons to choose from. */
    this.isAsking = false;
  }

  get fitting() {
    return this.offered.filter(({ squares }) => this.clicked.every((square, index) => squares[index] === square));
  }

  /** The moves whose squares have all been clicked. */
  get complete() {
    return this.fitting.filter(({ squares }) => squares.length && squares.length === this.clicked.length);
  }

  get nextSquares() {
    return Map.groupBy(this.fitting.filter(({ squares }) => squares.length > this.clicked.length), ({ squares }) => squares[this.clicked.length]);
  }

  /** Goes back by one click. Returns whether there was one. */
  cancel() {
    if (this.doubted) this.doubted = null;
    else if (this.clicked.length > this.given.length) [this.clicked, this.isAsking] = [this.clicked.slice(0, -1), false];
    else if (this.isAsking) this.isAsking = false;
    else return false;
    this.redraw();
    return true;
  }

  /** Does what the mark on that square stands for, if it has one. */
  press(square) {
    this.#marks().get(square)?.act();
  }

  #click(squares) {
    const isSame = `${squares}` === `${this.clicked}`;
    [this.clicked, this.doubted] = [squares, null];
    const [only, ...others] = this.fitting;
    const needsButton = only?.needs_button || (this.tapsMayMiss && squares.length === 1);
    if (only && !others.length && only.squares.length === squares.length && !needsButton) return this.#choose(only);
    this.isAsking = this.complete.length > 0 && (isSame ? !this.isAsking : !this.nextSquares.size);
    this.redraw();
  }

  askToConfirm(warning, label, act) {
    this.doubted = { warning, label, act };
    this.redraw();
  }

  #choose({ move, warning }) {
    const play = () => {
      this.#startAgain();
      this.play(move);
    };
    warning ? this.askToConfirm(warning, words.play.confirm, play) : play();
  }

  /** For each square that can be clicked: how it looks, and what a click does. A later mark replaces an earlier one. */
  #marks() {
    const marks = new Map();
    const add = (square, classes, label, act, ending = []) => marks.set(square, { classes, label, act, ending });
    for (const { move, label, squares, palette_item } of this.turn.draft?.made ?? []) {
      if (squares?.length) add(squares.at(-1), "other made", say(words.play.pick_up, label), () => this.remove(move, palette_item));
    }
    for (const square of this.clicked.length ? this.firsts : []) add(square, "other", square, () => this.#click([square]));
    for (const square of this.clicked) add(square, "chosen", say(words.play.picked, square), () => this.#click(this.given));
    for (const [square, choices] of this.nextSquares) {
      const act = () => this.#click([...this.clicked, square]);
      const ending = choices.filter(({ squares, needs_button }) => squares.length === this.clicked.length + 1 && !needs_button);
      if (!ending.length) add(square, "next movable", square, act);
      else add(square, "next", ending.map(({ label }) => label).join("; "), act, ending);
    }
    return marks;
  }

  /** Draws the marks. `onPress` is given the square of a mark that is clicked. */
  mark(canvas, onPress) {
    const marks = this.#marks();
    const occupied = new Set([...canvas.root.querySelectorAll(".piece[data-square]:not(.gone)")].map((piece) => piece.dataset.square));
    this.tapsMayMiss = !this.turn.draft && marks.size > 0 && matchMedia("(pointer: coarse)").matches
      && canvas.picture.getScreenCTM().a * CELL < Choices.NARROWEST_SURE_TAP_PX;
    if (this.clicked.length > 1) canvas.arrow(this.clicked.slice(0, 2));
    // In a draft, a click may be meant for a mark that the referee's next reply will bring.
    for (const square of this.turn.draft ? (canvas.named?.keys() ?? []) : []) {
      if (!marks.has(square)) canvas.put(square, { onclick: singleClick(() => onPress(square), square) }, canvas.outline(square, "unmarked"));
    }
    for (const [square, { classes, label, ending }] of marks) {
      const act = () => onPress(square);
      const onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), act());
      const attributes = { class: `choice ${classes}`, role: "button", tabindex: -1, "aria-label": label, "data-at": square };
      const target = ending.length > 0 && Choices.#target(ending[0], ending.length > 1);
      if (target && occupied.has(square)) target.classList.add("on-piece");
      canvas.put(square, { ...attributes, onclick: singleClick(act, square), onkeydown }, canvas.outline(square, "area", -2), target, canvas.outline(square, "focus", 2));
    }
    (canvas.root.querySelector(".choice.next") ?? canvas.root.querySelector(".choice"))?.setAttribute("tabindex", 0);
  }

  /** The mark of a move's last square. It has a ring if other moves end there too. */
  static #target({ kind = "", badge }, hasOthers) {
    const radius = badge ? 13 : 7;
    return svg("g", { class: `target ${kind}` }, svg("circle", { r: radius }), badge && svg("text", {}, badge),
      hasOthers && svg("rect", { class: "several", x: -radius - 4, y: -radius - 4, width: 2 * radius + 8, height: 2 * radius + 8, rx: radius + 4 }));
  }

  /** What the marks that are on the board now stand for. */
  legend() {
    const endings = [...this.#marks().values()].map(({ ending }) => ending).filter((ending) => ending.length);
    const samples = new Map(endings.map(([first]) => [first.kind, first]));
    const entry = (target, meaning) => meaning && html("span", { class: "placed" }, icon("", target), meaning);
    const shared = endings.find((ending) => ending.length > 1);
    return [[...samples.values()].map((choice) => entry(Choices.#target(choice), words.targets?.[choice.kind])),
      shared && entry(Choices.#target(shared[0], true), words.play.several)];
  }

  get hasQuestion() {
    return Boolean(this.doubted) || this.isAsking;
  }

  buttons() {
    const text = words.play;
    const cancel = actionButton(text.cancel, () => this.cancel(), { class: "cancel" });
    if (this.doubted) {
      const { warning, label, act } = this.doubted;
      return [html("p", { role: "alert" }, warning), actionButton(label, act, { class: "primary" }), cancel];
    }
    const button = (choice) => actionButton(choice.label, () => this.#choose(choice), { "data-move": choice.move, class: choice.move === this.advised?.move && "advised" });
    const folded = (summary, choices) => choices.length > 0 &&
      html("details", { open: choices.includes(this.advised) }, html("summary", {}, summary), html("div", { class: "controls tight" }, choices.map(button)));
    const complete = this.complete.sort((a, b) => (b === this.advised) - (a === this.advised));
    const isSafe = (choice) => !choice.warning;
    if (this.isAsking) return [html("p", { class: "repeated" }, text.choose), complete.map(button), cancel];
    const [ofPiece, squareless] = [complete.filter(isSafe), this.offered.filter(({ squares }) => !squares.length)];
    return [[...ofPiece.slice(0, Choices.MOST_BUTTONS_OF_A_PIECE), ...squareless.filter(isSafe)].map(button),
      folded(text.more, ofPiece.slice(Choices.MOST_BUTTONS_OF_A_PIECE)),
      folded(text.risky, [...complete, ...squareless].filter((choice) => !isSafe(choice)))];
  }

  /** The sentence that says what to do next. A move of many squares is taken to be pairs of a piece and its target. */
  prompt() {
    const text = words.play;
    if (this.turn.draft?.isComplete) return text.draft_complete;
    if (this.isAsking) return text.choose;
    if (this.clicked.length > this.given.length && this.clicked.length % 2) return text.target;
    return this.turn.explanation || (this.firsts.size ? text.choose_square : text.choose);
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
