// A person's seat. It shows the others' moves one at a time, and then offers the person's own.
"use strict";

{
  const POLL_MS = 150;
  const IDLE_POLL_MS = 700;
  const MOVE_MS = 400;
  const PAUSE_MS = 300;
  const BANNER_MS = 2200;
  const MOST_ANIMATED = 40;
  const MOST_SENTENCES = 8;
  const text = words.play;
  const part = (id) => document.getElementById(id);
  const [status, buttons, tools, legend] = [html("p", { id: "status", role: "status" }),
    html("div", { id: "choices", class: "controls tight" }), html("div", { class: "controls tight" }), html("div", { class: "note" })];
  const forfeits = html("div");
  let state, stage, moments, choices, hint, item, timer;
  /** The moment on the board, and the last that has been on it. They differ while the person looks back. */
  let shown = 0, reached = 0;
  let isSending = false;
  let hasFocus = false;
  let wake = () => {};

  function begin({ setup, bots, seat, goal }) {
    moments = new Moments();
    stage = new Stage(setup, bots, lookAt);
    stage.root.classList.add("playing");
    fill(stage.above, status, buttons, legend, tools, forfeits, html("p", { id: "goal", class: "note" }, goal));
    fill(part("match"), stage.root);
    part("heading").style = stage.root.style.cssText;
    fill(part("heading"), token(seat), say(text.against, bots.filter((_, index) => index + 1 !== seat).join(", ")));
  }

  function receive(news) {
    const isNews = JSON.stringify([news.turn?.id, news.result?.id]) !== JSON.stringify([state?.turn?.id, state?.result?.id]);
    const isFresh = !news.firstFrame;
    state = news;
    if (isFresh) begin(news);
    for (const frame of news.frames) moments.addFrame(frame, 0, stage.setup);
    if (isNews || isFresh) {
      choices = news.turn && new Choices(news.turn, { redraw: draw, play, remove }, item);
      hint = null;
    }
    if (isFresh) {
      clearTimeout(timer);
      timer = null;
      shown = reached = moments.length - 1;
      stage.listMoves(moments);
      draw();
    } else if (!timer && (news.frames.length || isNews)) advance();
  }

  /** Shows the next moment, and comes back once it has been seen. A long backlog is skipped. */
  function advance() {
    timer = null;
    if (reached === moments.length - 1) return draw();
    const first = reached + 1;
    shown = reached = Math.max(first, moments.length - MOST_ANIMATED);
    stage.listMoves(moments.slice(0, reached + 1), first);
    timer = setTimeout(advance, timeToSee(moments[shown]));
    draw(MOVE_MS);
  }

  /** How long a moment stays on the board before the next. */
  function timeToSee(moment) {
    if (game.banner?.(moment)) return BANNER_MS;
    if (matchMedia("(prefers-reduced-motion: reduce)").matches || moment.events.some((event) => game.isQuiet?.(event))) return 0;
    if (moment === moments.at(-1)) return moment.trail === moment.events ? MOVE_MS : 0;
    return MOVE_MS + PAUSE_MS;
  }

  function lookAt(step) {
    if (timer) return;
    shown = Math.max(0, Math.min(reached, step));
    draw();
  }

  function draw(duration = 0) {
    const focused = document.activeElement;
    const focusedSquare = focused.dataset?.at;
    // Between turns there is no choice to hold the focus, and it rests on the body.
    hasFocus = focused === document.body ? hasFocus : focused.matches(".choice, #choices *");
    const isNow = !timer && shown === moments.length - 1;
    const offers = isNow && !isSending && choices;
    const result = isNow && state.result;
    stage.show(isNow && state.turn ? momentOf(state.turn) : moments[shown], { duration, result });
    stage.markMove(shown);
    fill(stage.caption, lastActions());
    if (offers) choices.mark(stage.canvas);
    if (offers && hint?.squares.length) stage.canvas.arrow(hint.squares, "better");
    fill(status, result ? [`${text.over} `, html("strong", {}, verdict(result))] : offers ? prompt() : shown < reached ? text.looking_back : text.waiting);
    fill(buttons, offers && [palette(), choices.buttons(), draftButtons()], result && resultButtons(result));
    fill(legend, offers && choices.legend(), result && state.saved && say(text.saved, state.saved));
    fill(tools, shown < reached && actionButton(text.now, () => lookAt(reached)),
      offers && state.turn.hasHint && actionButton(text.hint, askHint, { id: "hint" }),
      offers && state.mayTakeBack && actionButton(text.take_back, () => send("take-back"), { id: "take-back" }));
    fill(forfeits, state.faults.filter(({ fault }) => fault.forfeit).map((note) =>
      html("p", { class: "fault" }, faultSentence(note, state.bots), " ", !state.result && text.stand_in)));
    const marks = [...document.querySelectorAll(".choice")];
    const wanted = focused.id && !focused.isConnected ? part(focused.id) : hasFocus &&
      (buttons.querySelector("[role=alert] ~ button:last-child") ?? marks.find((mark) => mark.dataset.at === focusedSquare && !mark.matches(".chosen"))
        ?? document.querySelector(".choice.next, #choices button"));
    if (wanted) wanted.focus({ preventScroll: true });
  }

  /** The position to choose in. After a round's end or in a draft, it is not that of the last moment. */
  function momentOf({ view, draft }) {
    const last = moments.at(-1);
    return draft || game.banner?.(last) ? { view, events: [], trail: draft?.events ?? [], latest: {} } : { ...last, view };
  }

  /** The sentences of the move that is drawn on the board, and of whatever has happened since. */
  function lastActions() {
    const drawn = moments.findLastIndex((moment, step) => step <= shown && moment.trail === moment.events);
    return moments.slice(Math.max(drawn, shown - 2, 0), shown + 1).flatMap((moment) => stage.sentences(moment)).slice(-MOST_SENTENCES);
  }

  const prompt = () => (hint ? html("span", { class: "comment better" }, say(text.hint_is, hint.label)) : choices.prompt());

  function verdict({ ranks, bots }) {
    const { seat } = state;
    const { sides } = stage.setup;
    const first = ranks.map((_, index) => index + 1).filter((other) => ranks[other - 1] === 1);
    const names = (seats) => new Intl.ListFormat(locale).format(seats.map((other) => nameOf(bots, other)));
    const rivals = first.filter((other) => sides[other - 1] !== sides[seat - 1]);
    if (first.includes(seat)) return !rivals.length ? text.win : first.length === ranks.length ? text.draw : say(text.shared, names(rivals));
    const place = new Set(sides).size > 2 ? ` ${say(text.place, ranks[seat - 1], ranks.length)}` : "";
    return say(text.loss[first.length === 1 ? "one" : "other"], names(first)) + place;
  }

  const resultButtons = ({ id }) => [
    html("a", { class: "button primary", href: `matches/${id}/` }, text.replay),
    html("a", { class: "button", href: "new" }, text.another),
    html("a", { href: `matches/${id}/record.json`, download: `${id}.json` }, text.download)];

  function palette() {
    const { draft } = state.turn;
    if (!draft) return null;
    const made = draft.made.map((choice) => choice.palette_item);
    const entries = game.palette?.(made, stage.setup, state.seat) ?? choices.items.map((name) => ({ name, content: name }));
    return html("div", { class: "palette" }, entries.map(({ name, content }) => !name ? content : actionButton(content, () => {
      item = name;
      restartChoice();
    }, { id: `item-${name}`, "aria-pressed": `${name === choices.item}`, disabled: !choices.items.includes(name) })));
  }

  function restartChoice() {
    choices = new Choices(state.turn, { redraw: draw, play, remove }, item);
    draw();
  }

  function draftButtons() {
    const { draft } = state.turn;
    return draft && (draft.isComplete
      ? actionButton(text.confirm_draft, () => send("draft/confirm"), { class: "primary" })
      : actionButton(text.finish_draft, () => send("draft/finish")));
  }

  function play(move) {
    item = choices.item;
    state.turn.draft ? send("draft", { add: move }) : send("answer", { move });
  }

  function remove(move, removedItem) {
    item = removedItem;
    send("draft", { remove: move });
  }

  const post = (action, fields) =>
    fetch(`${action}?${new URLSearchParams({ match: state.id, id: state.turn.id, ...fields })}`, { method: "POST" }).catch(() => null);

  /** If another tab was first, or the request is lost, the next state tells how things stand. */
  async function send(action, fields) {
    if (isSending) return;
    isSending = true;
    if (!state.turn.draft || action === "draft/confirm") draw();
    await post(action, fields);
    isSending = "sent";
    wake();
  }

  async function askHint() {
    const asked = choices;
    fill(status, text.thinking);
    const response = await post("hint");
    const move = response?.ok && (await response.text());
    if (asked !== choices) return;
    hint = choices.all.find((choice) => choice.move === move);
    draw();
  }

  /** One request for the state at a time, so that no reply overtakes another. */
  async function poll() {
    const wasSent = isSending === "sent";
    const asked = new URLSearchParams({ edition: state?.edition ?? "", frames: moments?.length ?? 0 });
    const news = await fetch(`state?${asked}`).then((response) => response.json()).catch(() => null);
    if (news && news.id !== part("match").dataset.id) return location.reload();
    const trouble = news ? news.problem : state?.result ? "" : text.unreachable;
    fill(part("trouble"), trouble).hidden = !trouble;
    if (news?.frames) {
      const wasNotTaken = wasSent && news.turn?.id === state.turn?.id;
      if (wasSent) isSending = false;
      receive(news);
      if (wasNotTaken && news.turn) restartChoice();
    }
    const isWaiting = news && !news.turn && !news.result;
    if (isSending !== "sent" || !news) await new Promise((resolve) => setTimeout((wake = resolve), isWaiting ? POLL_MS : IDLE_POLL_MS));
    poll();
  }

  addEventListener("keydown", (event) => {
    if (!stage || event.altKey || event.ctrlKey || event.metaKey) return;
    const isOnBoard = event.target.matches(".choice");
    if (event.key === "Escape") choices?.cancel() || lookAt(reached);
    else if (!event.key.startsWith("Arrow")) return;
    else if (isOnBoard) moveFocus(event.target, event.key);
    else if (event.key === "ArrowLeft" || shown < reached) lookAt(shown + (["ArrowLeft", "ArrowUp"].includes(event.key) ? -1 : 1));
    else if (document.querySelector(".choice") && !event.target.matches(".moves, .story, .scroll")) document.querySelector(".choice[tabindex='0']").focus({ preventScroll: true });
    else return;
    event.preventDefault();
  });
  poll();
}
