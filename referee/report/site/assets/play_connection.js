// The play page's requests to the referee. None of them fails without the person being told.
"use strict";

class Connection {
  static POLL_MS = 150;
  static IDLE_POLL_MS = 700;
  static REPLY_MS = 10_000;

  #latestRefresh = Promise.resolve();
  #timer;
  #state;
  #frames = 0;
  #isReachable = true;
  /** What went wrong with the person's last request. */
  #failure = "";

  /** `onState` is given each state with the frames that are new, and `onTrouble` a sentence, or else nothing. */
  constructor(matchId, onState, onTrouble) {
    Object.assign(this, { matchId, onState, onTrouble });
    // Back can restore a page just as it was left, however far the match has gone since.
    addEventListener("pageshow", (event) => event.persisted && Connection.#reload());
    this.#refresh();
  }

  /** Acts on the present turn, and waits for the state that follows. Returns whether the referee did it. */
  async send(action, fields) {
    const turn = this.#state.turn.id;
    const response = await this.#post(action, fields);
    while (!(await this.#refresh())) await new Promise((resolve) => setTimeout(resolve, Connection.IDLE_POLL_MS));
    // A request can arrive although its reply is lost, so the state decides.
    if (this.#state.turn?.id === turn) return this.#fail(words.play.lost);
    return response?.status === 409 ? this.#fail(words.play.stale) : true;
  }

  /** The move that is advised, or false. */
  async hint() {
    const response = await this.#post("hint");
    const move = response?.ok && (await response.text().catch(() => ""));
    return move || this.#fail(words.play.no_hint);
  }

  static #reload() {
    fill(document.getElementById("match"));
    location.reload();
  }

  #request(path, fields, method) {
    const options = { method, signal: AbortSignal.timeout(Connection.REPLY_MS) };
    return fetch(`${path}?${new URLSearchParams(fields)}`, options).catch(() => null);
  }

  #post(action, fields) {
    this.#fail("");
    return this.#request(action, { match: this.matchId, id: this.#state.turn.id, ...fields }, "POST");
  }

  #fail(sentence) {
    this.#failure = sentence;
    this.#showTrouble();
    return false;
  }

  #showTrouble() {
    this.onTrouble(this.#isReachable || this.#state?.result ? this.#failure : words.play.unreachable);
  }

  /** One request for the state at a time, so that no reply overtakes another. */
  #refresh() {
    return (this.#latestRefresh = this.#latestRefresh.then(() => this.#fetchState()));
  }

  /** Returns whether a state came. It also sets the time of the next request. */
  async #fetchState() {
    clearTimeout(this.#timer);
    const response = await this.#request("state", { edition: this.#state?.edition ?? "", frames: this.#frames }, "GET");
    const state = await response?.json().catch(() => null);
    if (state && state.id !== this.matchId) return Connection.#reload();
    this.#isReachable = Boolean(state);
    if (state) {
      this.#state = state;
      this.#frames = state.frames ? state.firstFrame + state.frames.length : 0;
      this.onState(state);
    }
    this.#showTrouble();
    const areOthersPlaying = state && !state.turn && !state.result && !state.problem;
    this.#timer = setTimeout(() => this.#refresh(), areOthersPlaying ? Connection.POLL_MS : Connection.IDLE_POLL_MS);
    return this.#isReachable;
  }
}
