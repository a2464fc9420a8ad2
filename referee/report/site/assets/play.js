// A person's seat. It shows the others' moves one at a time, and then offers the person's own.
"use strict";

{
  const MOVE_MS = 400;
  const PAUSE_MS = 300;
  const BANNER_MS = 2200;
  const MOST_ANIMATED = 40;
  const MOST_SENTENCES = 8;
  const WORTH_SKIPPING = 5;
  const LONGEST_PRESS_MS = 600;
  const text = words.play;
  const part = (id) => document.getElementById(id);
  const [status, advice] = [html("p", { id: "status", role: "status" }), html("p", { id: "advice", role: "status" })];
  const [buttons, tools] = ["choices", "tools"].map((id) => html("div", { id, class: "controls tight" }));
  const [legend, notices] = [html("div", { id: "legend", class: "note" }), html("div", { id: "notices" })];
  let state, stage, moments, choices, item, timer;
  /** The moment on the board, and the last that has been on it. They differ while the person looks back. */
  let shown = 0, reached = 0;
  let isAwaitingHint = false, hasFocus = false;
  /** The action whose reply is awaited, if any. */
  let awaited = null;
  /** What the person has clicked in a draft while a reply was awaited, as functions to call in that order. */
  const queued = [];
  /** Nothing is redrawn between a press and its click, since a browser drops a click on something that has been replaced. */
  let pressTimer = null, isDrawDue = false;

  const names = (seats) => new Intl.ListFormat(locale).format(seats.map((seat) => nameOf(state.bots, seat)));

  function begin({ setup, bots, seat, goal }) {
    moments = new Moments();
    stage = new Stage(setup, bots, lookAt);
    stage.root.classList.add("playing");
    fill(stage.above, status, advice, buttons, legend, tools, notices);
    stage.list.after(stage.panel, html("p", { id: "goal", class: "note" }, goal));
    fill(part("match"), stage.root);
    const others = bots.map((_, index) => index + 1).filter((other) => other !== seat);
    const { allies, rivals = [] } = Object.groupBy(others, (other) => (setup.sides[other - 1] === setup.sides[seat - 1] ? "allies" : "rivals"));
    const title = !others.length ? text.alone : allies ? say(text.with_allies, names(allies), names(rivals)) : say(text.against, names(rivals));
    part("heading").style = stage.root.style.cssText;
    fill(part("heading"), token(seat), title);
  }

  function receive(news) {
    if (news.problem !== part("problem").textContent) fill(part("problem"), news.problem).hidden = !news.problem;
    if (!news.frames) return news.problem && fill(part("match"));
    const gist = (known) => JSON.stringify([known?.turn?.id, known?.result?.id, known?.problem]);
    const isNews = gist(news) !== gist(state);
    const isFresh = !news.firstFrame;
    state = news;
    if (isFresh) begin(news);
    for (const frame of news.frames) moments.addFrame(frame, 0, stage.setup);
    if (isNews || isFresh) {
      choices = news.turn && new Choices(news.turn, { redraw: draw, play, remove }, item);
      isAwaitingHint = false;
    }
    // Nobody wants to watch the random moves that are played for them after they have resigned.
    if (isFresh || (news.hasResigned && (isNews || news.frames.length))) skipToPresent();
    else if (!timer && (news.frames.length || isNews)) advance();
  }

  function skipToPresent() {
    clearTimeout(timer);
    timer = null;
    shown = reached = moments.length - 1;
    stage.listMoves(moments);
    draw();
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

  /** How long a moment stays on the board before the next. It is as long with reduced motion, where nothing slides. */
  function timeToSee(moment) {
    if (game.banner?.(moment)) return BANNER_MS;
    if (moment.events.some((event) => game.isQuiet?.(event))) return 0;
    if (moment === moments.at(-1)) return moment.trail === moment.events ? MOVE_MS : 0;
    return MOVE_MS + PAUSE_MS;
  }

  function lookAt(step) {
    if (timer) return;
    shown = Math.max(0, Math.min(reached, step));
    draw();
  }

  function draw(duration = 0) {
    if ((isDrawDue = Boolean(pressTimer && state.turn))) return;
    const focused = document.activeElement;
    // Between turns there is no choice to hold the focus, and it rests on the body.
    hasFocus = focused === document.body ? hasFocus : focused.matches(".choice, #choices *");
    const isNow = !timer && shown === moments.length - 1;
    const offers = isNow && (!awaited || awaited === "draft") && choices;
    const result = isNow && state.result;
    stage.show(isNow && state.turn ? momentOf(state.turn) : moments[shown], { duration, result });
    fill(stage.caption, lastActions());
    if (offers) drawMarks();
    fill(status, result ? [`${state.hasResigned ? text.resigned : text.over} `, html("strong", {}, verdict(result))] : offers ? choices.prompt() : whyNothingIsOffered());
    fill(advice, offers && (isAwaitingHint ? text.thinking : choices.advised && say(text.hint_is, choices.advised.label)));
    buttons.classList.toggle("question", Boolean(offers?.hasQuestion));
    fill(buttons, offers && (offers.hasQuestion ? choices.buttons() : [palette(), choices.buttons(), draftButtons()]), result && resultButtons(result));
    fill(legend, offers && choices.legend());
    fill(tools, toolButtons(offers));
    fill(notices, result && savingNotice(state.saved), state.faults.filter(({ fault }) => fault.forfeit).map((note) =>
      html("p", { class: "fault" }, faultSentence(note, state.bots), " ", !state.result && text.stand_in)));
    stage.markMove(shown);
    restoreFocus(focused);
  }

  function drawMarks() {
    const { canvas } = stage;
    choices.mark(canvas, (square) => {
      if (awaited) canvas.put(square, {}, canvas.outline(square, "awaited", -2));
      inOrder(() => choices.press(square));
    });
    if (choices.advised?.squares.length) canvas.arrow(choices.advised.squares, "better");
  }

  const whyNothingIsOffered = () => (shown < reached ? text.looking_back : state.problem ? text.stopped : text.waiting);

  const toolButtons = (offers) => [
    shown < reached && actionButton(text.now, () => lookAt(reached)),
    moments.length - reached > WORTH_SKIPPING && actionButton(text.skip, skipToPresent, { id: "skip" }),
    offers && state.turn.hasHint && actionButton(text.hint, askHint, { id: "hint" }),
    offers && state.mayTakeBack && actionButton(text.take_back, () => inOrder(() => send("take-back")), { id: "take-back" }),
    offers && actionButton(text.resign, () => choices.askToConfirm(text.resign_warning, text.confirm_resign, () => inOrder(() => send("resign"))))];

  const savingNotice = ({ path, error }) =>
    error ? html("p", { class: "fault", role: "alert" }, say(text.not_saved, path, error)) : html("p", { class: "note" }, say(text.saved, path));

  /** Puts the focus on what has replaced that element, or else on the first choice. */
  function restoreFocus(focused) {
    const focusedSquare = focused.dataset?.at;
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

  function verdict({ ranks }) {
    const { seat } = state;
    const { sides } = stage.setup;
    const first = ranks.map((_, index) => index + 1).filter((other) => ranks[other - 1] === 1);
    const rivals = first.filter((other) => sides[other - 1] !== sides[seat - 1]);
    if (first.includes(seat)) return !rivals.length ? text.win : first.length === ranks.length ? text.draw : say(text.shared, names(rivals));
    const place = new Set(sides).size > 2 ? ` ${say(text.place, ranks[seat - 1], ranks.length)}` : "";
    return say(text.loss[first.length === 1 ? "one" : "other"], names(first)) + place;
  }

  const resultButtons = ({ id }) => [
    html("a", { class: "button primary", href: `matches/${id}/` }, state.hasAnalysis ? text.analysed_replay : text.replay),
    html("a", { class: "button", href: "new" }, text.another),
    html("a", { href: `matches/${id}/record.json`, download: `${id}.json` }, text.download)];

  function palette() {
    const { draft } = state.turn;
    if (!draft) return null;
    const made = draft.made.map((choice) => choice.palette_item);
    const entries = game.palette?.(made, stage.setup, state.seat) ?? choices.items.map((name) => ({ name, content: name }));
    const pick = (name) => inOrder(() => {
      item = name;
      restartChoice();
    });
    const button = (name, content) => html("button",
      { type: "button", id: `item-${name}`, onclick: () => pick(name), "aria-pressed": `${name === choices.item}`, disabled: !choices.items.includes(name) }, content);
    return html("div", { class: "palette" }, entries.map(({ name, content }) => (name ? button(name, content) : content)));
  }

  function restartChoice() {
    choices = new Choices(state.turn, { redraw: draw, play, remove }, item);
    draw();
  }

  function draftButtons() {
    const { draft } = state.turn;
    return draft && (draft.isComplete
      ? actionButton(text.confirm_draft, () => inOrder(() => send("draft/confirm")), { class: "primary" })
      : actionButton(text.finish_draft, () => inOrder(() => send("draft/finish"))));
  }

  function play(move) {
    item = choices.item;
    state.turn.draft ? send("draft", { add: move }) : send("answer", { move });
  }

  function remove(move, removedItem) {
    item = removedItem;
    send("draft", { remove: move });
  }

  /** Acts at once, or else when all earlier clicks have been answered. */
  const inOrder = (act) => (awaited ? queued.push(act) : act());

  async function send(action, fields) {
    if (awaited) return;
    awaited = action;
    if (action !== "draft") draw();
    const wasDone = await connection.send(action, fields);
    awaited = null;
    // Later clicks counted on this one, and on the draft going on.
    if (!wasDone || !state.turn?.draft) queued.length = 0;
    if (!timer) draw();
    while (queued.length && !awaited) queued.shift()();
  }

  async function askHint() {
    const asked = choices;
    isAwaitingHint = true;
    draw();
    const move = await connection.hint();
    if (asked !== choices) return;
    isAwaitingHint = false;
    choices.advised = choices.all.find((choice) => choice.move === move);
    draw();
  }

  function showTrouble(sentence) {
    if (sentence !== part("trouble").textContent) fill(part("trouble"), sentence).hidden = !sentence;
  }

  function endPress() {
    clearTimeout(pressTimer);
    pressTimer = null;
    if (isDrawDue) draw();
  }

  addEventListener("pointerdown", () => {
    clearTimeout(pressTimer);
    pressTimer = setTimeout(endPress, LONGEST_PRESS_MS);
  });
  addEventListener("click", endPress);
  addEventListener("pointercancel", endPress);
  addEventListener("keydown", (event) => {
    if (!stage || event.altKey || event.ctrlKey || event.metaKey) return;
    const isOnBoard = event.target.matches(".choice");
    if (event.key === "Escape") choices?.cancel() || skipToPresent();
    else if (!event.key.startsWith("Arrow")) return;
    else if (isOnBoard) moveFocus(event.target, event.key);
    else if (event.key === "ArrowLeft" || shown < reached) lookAt(shown + (["ArrowLeft", "ArrowUp"].includes(event.key) ? -1 : 1));
    else if (document.querySelector(".choice") && !event.target.matches(".moves, .story, .scroll")) document.querySelector(".choice[tabindex='0']").focus({ preventScroll: true });
    else return;
    event.preventDefault();
  });
  const connection = new Connection(part("match").dataset.id, receive, showTrouble);
}
