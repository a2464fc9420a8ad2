// The board component of the viewer, the Live page and `referee play`. It knows no rules.
//
// It shows moments. A moment is what one viewer saw after one step:
//   view, events, story   the position, what has just happened, and the sentences that say so
//   trail                 the latest events that the game draws, which may be an earlier moment's
//   latest                the latest event of each kind so far
// The game's own script defines `game`:
//   board(moment, setup, bots)    a Canvas with the position
//   panel(moment, bots, setup)    the score so far
//   sheet(match)                  the result
//   and, if it likes:
//   key(setup)                    what the pieces and the marks mean
//   glance(moment)                a small picture beside the last action, such as the dice
//   banner(moment)                a text to show over the board, such as the end of a round
//   isDrawn(event)                whether `board` draws that event; by default all are
//   isQuiet(event)                whether a player needs no pause to see it
//   palette(made, setup, seat)    the things to place in a draft, each with its `name` and a button's `content`
"use strict";

/** A list of one viewer's moments, which grows as frames are added. */
class Moments extends Array {
  #lists = new Map();

  static of(frames, viewer, setup) {
    const moments = new Moments();
    for (const frame of frames) moments.addFrame(frame, viewer, setup);
    return moments;
  }

  static get [Symbol.species]() {
    return Array;
  }

  /** A frame holds only what changed, so the whole view is rebuilt from the last. */
  addFrame({ seen, ...rest }, viewer, { keyedLists }) {
    const [changes, events, story] = seen[viewer];
    const view = { ...this.at(-1)?.view, ...changes };
    for (const key of Object.keys(keyedLists).filter((key) => key in changes)) {
      const items = this.#lists.get(key) ?? this.#lists.set(key, new Map()).get(key);
      for (const [name, item] of Object.entries(changes[key])) item ? items.set(name, item) : items.delete(name);
      view[key] = [...items.values()];
    }
    this.add({ ...rest, view, events, story });
  }

  add(moment) {
    const before = this.at(-1);
    const isDrawn = moment.events.some(game.isDrawn ?? Boolean);
    const latest = Object.assign({}, before?.latest, ...moment.events);
    this.push({ ...moment, latest, trail: isDrawn ? moment.events : (before?.trail ?? []) });
  }
}

function faultSentence({ seat, fault }, bots) {
  const reason = words.reasons[fault.reason] ?? fault.reason;
  const cause = fault.detail ? say(words.viewer.cause, reason, fault.detail) : reason;
  return say(fault.forfeit ? words.viewer.forfeit : words.viewer.fault, nameOf(bots, seat), cause);
}

/** The board with the last action under it, and beside them the score, the list of moves and the key. */
class Stage {
  /** With `onJump`, there is a list of moves, and a click on one calls it with that moment's number. */
  constructor(setup, bots, onJump) {
    Object.assign(this, { setup, bots, onJump });
    this.boardPlace = html("div", { class: "board-place" });
    this.glance = html("div", { class: "glance" });
    this.caption = html("div", { class: "story", tabindex: 0, role: "log", "aria-label": words.viewer.last_action });
    this.controls = html("div");
    this.above = html("div");
    this.panel = html("div", { class: "panel" });
    this.below = html("div");
    this.list = html("ol", { class: "moves", tabindex: 0, "aria-label": words.viewer.moves, onclick: (event) => this.#jump(event) });
    const key = onJump && game.key && html("details", { class: "key", open: true }, html("summary", {}, words.viewer.key), game.key(setup));
    this.root = html("div", { class: "stage" },
      html("div", { class: "board-column" }, this.boardPlace, this.controls, html("div", { class: "caption" }, this.glance, this.caption)),
      html("div", { class: "side-column" }, this.above, this.panel, onJump && [html("h2", {}, words.viewer.moves), this.list], this.below, key));
    // Allies share a colour, and keep their own shapes.
    setup.sides.forEach((side, index) => side !== index + 1 && this.root.style.setProperty(`--seat-${index + 1}`, `var(--side-${side})`));
  }

  /** Draws a moment. Its moves take `duration` milliseconds. With a `result`, that replaces the score. */
  show(moment, { duration = 0, result = null } = {}) {
    this.canvas = game.board(moment, this.setup, this.bots);
    const banner = game.banner?.(moment);
    fill(this.boardPlace, this.canvas.root, banner && html("p", { class: "banner" }, banner));
    if (duration && moment.trail === moment.events && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      for (const start of this.canvas.animations ?? []) start(duration);
    }
    fill(this.glance, game.glance?.(moment));
    fill(this.panel, result ? game.sheet(result) : game.panel(moment, this.bots, this.setup));
  }

  /** The sentences of a moment, with its faults and resignations. One that ended the match came after the last step. */
  sentences({ step, story, notes = [] }) {
    const incidents = notes.filter((note) => note.fault || note.resigns);
    const isLater = (note) => note.replay_step > step;
    const told = (note) => html("strong", { class: note.fault && "bad" },
      note.fault ? faultSentence(note, this.bots) : say(words.viewer.resigns, nameOf(this.bots, note.seat)), " ");
    return [...incidents.filter((note) => !isLater(note)).map(told), ...story.map((sentence) => html("span", {}, sentence, " ")),
      ...incidents.filter(isLater).map(told)];
  }

  /** The number of the last moment in the list, or -1. */
  get lastListed() {
    return Number(this.list.lastElementChild?.dataset.step ?? -1);
  }

  /** Lists the moments from number `first` on, in place of any that were listed from there. */
  listMoves(moments, first = 0) {
    while (this.lastListed >= first) this.list.lastElementChild.remove();
    for (let step = first; step < moments.length; step++) {
      const sentences = this.sentences(moments[step]);
      if (sentences.length) this.list.append(html("li", { "data-step": step }, html("small", {}, step), html("div", {}, sentences)));
    }
  }

  /** Marks the last listed move up to that step, and scrolls the list to it, but not the page. */
  markMove(step) {
    this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const item = [...this.list.children].findLast((item) => Number(item.dataset.step) <= step);
    item?.setAttribute("aria-current", "step");
    this.list.scrollTop = item ? item.offsetTop - (this.list.clientHeight - item.offsetHeight) / 2 : 0;
  }

  #jump(event) {
    const item = event.target.closest("[data-step]");
    if (item) this.onJump(Number(item.dataset.step));
  }
}
