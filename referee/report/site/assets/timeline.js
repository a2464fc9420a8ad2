// A match as one viewer knew it. The viewer's page is made from a timeline, never from the whole replay.
"use strict";

class Timeline {
  /** `seat` is 0 for the view of everything. */
  constructor({ match, about, setup, frames }, seat) {
    this.seat = seat;
    this.lastStep = frames.length - 1;
    this.match = { ...match, faults: match.faults.map((note) => this.#knownNote(note)) };
    this.about = seat ? { ...about, start: about.start && { steps: [] } } : about;
    // Even the number of the steps that a seat did not see can tell a secret, so they get no moment.
    const isShown = ({ step, seen, notes }) =>
      !seat || step === this.lastStep || !step || notes.length || seen[seat].some((part) => Object.keys(part).length);
    this.moments = Moments.of(frames.map((frame, step) => this.#knownFrame(frame, step)).filter(isShown), seat, setup);
    this.last = this.moments.length - 1;
  }

  knows(seat) {
    return !this.seat || seat === this.seat;
  }

  /** The number of the moment that is on show at this step of the match. */
  indexOf(step) {
    return this.seat ? this.moments.findLastIndex((moment) => moment.step <= step) : step;
  }

  /** What the page calls a moment. */
  place(index) {
    return `${this.seat ? words.viewer.moment : words.viewer.step} ${index}`;
  }

  /** The part of an analysis that rests on nothing else than what this viewer knew. */
  knownAnalysis(analysis) {
    if (!this.seat) return analysis;
    const { isEstimate, notable, lost, mistakes } = analysis;
    return {
      isEstimate, notable, course: [], rolls: [],
      lost: lost.map((points, index) => (this.knows(index + 1) ? points : null)),
      mistakes: mistakes.filter(({ seat }) => this.knows(seat)),
    };
  }

  #knownFrame({ seen, move, annotation, notes = [] }, step) {
    const knownNotes = notes.filter((note) => !("log" in note) || this.knows(note.seat)).map((note) => this.#knownNote(note));
    return { step, seen, notes: knownNotes, ...(move && this.knows(move[0]) && { move, annotation }) };
  }

  /** A fault is public, but its detail may quote the seat's move and its legal moves. */
  #knownNote(note) {
    return this.knows(note.seat) || !note.fault ? note : { ...note, fault: { ...note.fault, detail: "" } };
  }
}
