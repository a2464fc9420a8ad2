// Replays a finished match. Its address names the place, the view and the seats whose worst moves are listed.
"use strict";

function showReplay(replay) {
  const STEP_MS = 800;
  const PLAY = "M3 1l12 7l-12 7z";
  const text = words.viewer;
  const { setup, match: { id, bots } } = replay;
  const place = document.getElementById("replay") ?? document.getElementById("main");
  const stage = new Stage(setup, bots, (to) => (jump(to), revealCrashLog()));
  let timeline, wholeAnalysis, analysis, graphs, timer;
  /** The step of the match, and the number of the timeline's moment that it falls in. */
  let step = 0, index = 0;
  let worstSeats = JSON.parse(place.dataset.ownSeats ?? "[]");

  const symbol = (d) => svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d }));
  const button = (name, d, onclick) => html("button", { type: "button", id: name, title: text[name], "aria-label": text[name], onclick }, symbol(d));
  const playButton = button("play", PLAY, () => (timer ? pause() : play()));
  const slider = html("input", { type: "range", min: 0, "aria-label": text.step, oninput: () => jump(Number(slider.value)) });
  const speed = html("select", { id: "speed" }, [0.5, 1, 2, 4, 10].map((times) => html("option", { value: times, selected: times === 1 }, `×${decimal(times)}`)));
  const viewMenu = html("select", { id: "viewer", onchange: () => (chooseView(Number(viewMenu.value)), show(step)) },
    replay.frames[0].seen.map((_, seat) => html("option", { value: seat }, seat ? say(text.knew, nameOf(bots, seat)) : text.full)));
  const link = html("a", { id: "link", title: text.link });
  const [heading, graphPlace, logs, analysisPlace] = [html("div"), html("div"), html("div", { id: "notes" }), html("section", { id: "analysis" })];
  const viewNote = html("p", { class: "note" });
  const said = html("div", { class: "said", tabindex: 0, role: "region", "aria-label": text.said });

  /** In a seat's view it names the moment, since the step would tell how many the seat did not see. */
  function address(to) {
    const where = timeline.seat ? { moment: timeline.indexOf(to), view: timeline.seat } : { step: to };
    const named = { id, ...where, ...(worstSeats.length && { seat: worstSeats }) };
    return `#${new URLSearchParams(named)}`;
  }

  /** A link to the step on show changes no address, so it must reveal that step by itself. */
  const linkTo = (to, label) => html("a", { href: address(to), onclick: () => timeline.indexOf(to) === index && reveal() }, label);

  function chooseView(seat) {
    timeline = new Timeline(replay, seat);
    viewMenu.value = seat;
    slider.max = timeline.last;
    fill(viewNote, seat > 0 && say(text.seat_view, nameOf(bots, seat))).hidden = !seat;
    said.hidden = !timeline.moments.some(({ annotation }) => annotation);
    said.classList.toggle("long", timeline.moments.some(({ annotation }) => annotation?.reasoning));
    stage.listMoves(seat ? [] : timeline.moments);
    analysis = wholeAnalysis && new Analysis(wholeAnalysis, timeline, setup);
    graphs = [analysis?.graph(), evaluationGraph(timeline)].filter(Boolean).map((shape) => new Graph({ ...shape, timeline, jump: stage.onJump }));
    fill(graphPlace, graphs.map(({ root }) => root));
    drawLinks();
  }

  /** Draws the parts whose links carry the view and the chosen seats. */
  function drawLinks() {
    const faultLink = (note) => linkTo(note.step, timeline.place(timeline.seat ? timeline.indexOf(note.step) : note.replay_step));
    fill(heading, matchHeading(timeline.match, timeline.about, faultLink));
    if (!analysis) return;
    fill(analysisPlace, analysis.summary(), html("h3", {}, words.analysis.worst), !timeline.seat && seatMenu(),
      analysis.worstMoves(timeline.seat ? [] : worstSeats, linkTo));
  }

  /** It offers each seat, and each bot that has several. */
  function seatMenu() {
    const seats = bots.map((_, index) => index + 1);
    const groups = [[], ...seats.map((seat) => [seat]), ...Map.groupBy(seats, (seat) => bots[seat - 1]).values(), worstSeats];
    const label = (group) => group.map((seat) => nameOf(bots, seat)).join(", ") || words.analysis.all_seats;
    const options = [...new Map(groups.map((group) => [`${group}`, label(group)]))].map(([value, name]) =>
      html("option", { value, selected: value === `${worstSeats}` }, name));
    const onchange = ({ target }) => {
      worstSeats = seatsIn(target.value);
      drawLinks();
      show(step);
      document.getElementById(target.id).focus();
    };
    return html("div", { class: "controls" }, html("label", {}, `${words.analysis.played_by} `, html("select", { id: "worst-seat", onchange }, options)));
  }

  const seatsIn = (list) => list.split(",").map(Number).filter((seat) => bots[seat - 1] !== undefined);

  function show(to) {
    const before = index;
    step = Math.max(0, Math.min(timeline.lastStep, to || 0));
    index = timeline.indexOf(step);
    const moment = timeline.moments[index];
    stage.show(moment, { duration: index === before + 1 ? 350 / Math.max(speed.value, 1) : 0, result: index === timeline.last && timeline.match });
    for (const square of moment.annotation?.marks ?? []) if (stage.canvas.named?.has(square)) stage.canvas.ring(square, "marked");
    fill(stage.caption, caption(moment), analysis?.comment(moment.step, stage.canvas));
    fill(said, !said.hidden && annotationOf(moment, bots)).scrollTop = 0;
    fill(logs, logsOf(moment, bots));
    // Later moves would tell a seat what it did not know yet.
    if (timeline.seat) stage.listMoves(timeline.moments.slice(0, index + 1), Math.min(stage.lastListed, index) + 1);
    stage.markMove(index);
    for (const graph of graphs) graph.moveCursor(index);
    slider.value = index;
    slider.ariaValueText = timeline.place(index);
    link.textContent = `${timeline.place(index)} / ${timeline.last}`;
    link.href = address(step);
    if (!timer) remember();
  }

  /** What has just happened, and on a line of its own how the move was made. A person's moves have no time. */
  function caption(moment) {
    const [seat, label, by, ms] = moment.move ?? [];
    const sentences = stage.sentences(index ? moment : { ...moment, story: moment.story.slice(-2) }); // a given position has a long past
    const usual = seat ? say(text.move, nameOf(bots, seat), label) : !index && text.start;
    const ending = index === timeline.last && endingOf(timeline.match);
    return [html("div", {}, sentences.length ? sentences : usual, ending && html("strong", {}, say(text.ending, ending))),
      seat && (by !== "bot" || ms > 0) && html("small", {}, say(text[by], decimal(ms)))];
  }

  const showMoment = (to) => show(timeline.moments[Math.max(0, Math.min(timeline.last, to))].step);
  const jump = (to) => (pause(), showMoment(to));

  /** Returns whether this moment has a fault with a log. */
  function revealCrashLog() {
    const note = timeline.moments[index].notes.findLast(({ fault }) => fault);
    const log = note && [...logs.querySelectorAll(`[data-seat="${note.seat}"]`)].at(-1);
    log?.scrollIntoView({ block: "nearest" });
    return Boolean(log);
  }

  const reveal = () => revealCrashLog() || stage.caption.closest(".board-column").scrollIntoView({ block: "nearest" });

  function remember() {
    try {
      history.replaceState(null, "", link.href);
    } catch {} // browsers limit how often this may be done, and the link stays right
  }

  function setPlaying(name, d) {
    playButton.title = playButton.ariaLabel = text[name];
    stage.caption.ariaLive = name === "play" ? "polite" : "off";
    fill(playButton, symbol(d));
  }

  function play() {
    setPlaying("pause", "M2 1h4v14h-4zM10 1h4v14h-4z");
    const tick = () => {
      timer = setTimeout(tick, STEP_MS / speed.value);
      showMoment(index === timeline.last ? 0 : index + 1);
      if (index === timeline.last) pause();
    };
    tick();
  }

  function pause() {
    if (!timer) return;
    clearTimeout(timer);
    timer = null;
    setPlaying("play", PLAY);
    remember();
  }

  /** Goes where the address says, and returns whether it says anything. The skip link's does not. */
  function follow() {
    const wanted = fragment();
    const isNamed = ["step", "moment", "view", "seat"].some((name) => wanted.has(name));
    if (wanted.has("seat")) worstSeats = seatsIn(wanted.get("seat"));
    if (isNamed || !timeline) chooseView(viewMenu.options[wanted.get("view")] ? Number(wanted.get("view")) : 0);
    const number = (name) => Math.round(Number(wanted.get(name))) || 0;
    if (isNamed) pause();
    if (wanted.has("moment")) showMoment(number("moment"));
    else show(wanted.has("step") ? number("step") : step);
    return isNamed;
  }

  /** The left and right arrows step through the match even from a menu, whose choice the other arrows change. */
  function onKey(event) {
    const moves = { ArrowLeft: index - 1, ArrowRight: index + 1, ...(!event.target.matches("select, .said") && { Home: 0, End: timeline.last }) };
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("pre, .scroll")) return;
    if (event.key in moves) jump(moves[event.key]);
    else if (event.key === " " && !event.target.matches("button, select, summary, .said")) playButton.click();
    else return;
    event.preventDefault();
  }

  fill(stage.controls, html("div", { class: "controls tight" },
    button("first", "M1 1h3v14h-3zM15 1l-10 7l10 7z", () => jump(0)),
    button("back", "M11 1l2 2l-5 5l5 5l-2 2l-7-7z", () => jump(index - 1)),
    playButton,
    button("forward", "M5 1l-2 2l5 5l-5 5l2 2l7-7z", () => jump(index + 1)),
    button("last", "M12 1h3v14h-3zM1 1l10 7l-10 7z", () => jump(timeline.last)),
    slider));
  fill(stage.above, html("div", { class: "controls" },
    html("label", {}, `${text.speed} `, speed), viewMenu.length > 1 && html("label", {}, `${text.view} `, viewMenu), link), viewNote, said, graphPlace);
  fill(stage.below, logs, analysisPlace);
  fill(place, heading, stage.root);

  window.showAnalysis = (data) => {
    wholeAnalysis = data;
    chooseView(timeline.seat);
    show(step);
    revealCrashLog(); // the graph has pushed it down
  };
  if (place.dataset.analysis) {
    fill(analysisPlace, html("p", { class: "note" }, words.analysis.waiting));
    document.body.append(html("script", { src: place.dataset.analysis, onerror: () => fill(analysisPlace, html("p", { class: "note" }, words.analysis.failed)) }));
  } else if ("unanalysed" in place.dataset) {
    fill(analysisPlace, html("h2", {}, words.analysis.title), howToAnalyse(id));
  }
  addEventListener("hashchange", () => follow() && reveal());
  addEventListener("keydown", onKey);
  follow();
  revealCrashLog();
}

const howToAnalyse = (id) =>
  [html("p", { class: "note" }, words.analysis.missing), html("pre", {}, `referee analyse RESULTS ${id}\nreferee report RESULTS`)];
