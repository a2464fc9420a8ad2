// Replays a finished match.
"use strict";

/** A match's title, with its ranking and the reason for any forfeit. */
function matchHeading(match) {
  document.title = say(words.match, match.id);
  const forfeits = match.faults.filter(({ fault }) => fault?.forfeit).map((note) =>
    html("p", { class: "fault" }, faultSentence(note, match.bots), " ",
      html("a", { href: `#id=${match.id}&step=${note.step}` }, `${words.viewer.step} ${note.replay_step}`)));
  return html("div", { class: "match-heading" },
    html("h1", {}, document.title), html("p", { class: "lead" }, say(words.deal, match.deal), " · ", ranking(match)), forfeits);
}

/** What the bot wrote or said at a step. */
function botReports({ move, annotation, notes = [] }, bots, mayKnow) {
  const text = words.viewer;
  const logs = notes.filter(({ seat, log }) => log && mayKnow(seat)).map(({ seat, log, isEnd }) =>
    [html("div", { class: "note" }, say(isEnd ? text.end_of_log : words.log, nameOf(bots, seat))), html("pre", { tabindex: 0 }, log)]);
  if (!annotation || !mayKnow(move[0])) return logs;
  const { evaluation, depth, marks, note } = annotation;
  const parts = [evaluation !== undefined && say(text.evaluation, decimal(evaluation, { maximumSignificantDigits: 4, signDisplay: "exceptZero" })),
    depth && say(text.depth, depth), marks && say(text.marks, marks.join(" ")), note];
  return [html("p", { class: "said" }, say(text.says, nameOf(bots, move[0])), " ", html("span", { id: "annotation" }, parts.filter(Boolean).join(" · "))), logs];
}

function showReplay({ match, setup, frames }) {
  const STEP_MS = 800;
  const PLAY = "M3 1l12 7l-12 7z";
  const text = words.viewer;
  const last = frames.length - 1;
  const views = frames[0].seen.map((_, viewer) => Moments.of(frames, viewer, setup));
  const jump = (to) => (pause(), show(to));
  const stage = new Stage(setup, match.bots, jump);
  let analysis = null;
  let step = 0;
  let timer = null;

  const symbol = (d) => svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d }));
  const button = (name, d, onclick) => html("button", { type: "button", id: name, title: text[name], "aria-label": text[name], onclick }, symbol(d));
  const playButton = button("play", PLAY, () => (timer ? pause() : play()));
  const slider = html("input", { type: "range", min: 0, max: last, "aria-label": text.step, oninput: () => jump(Number(slider.value)) });
  const speed = html("select", { id: "speed" }, [0.5, 1, 2, 4, 10].map((times) => html("option", { value: times, selected: times === 1 }, `×${decimal(times)}`)));
  const viewer = html("select", { id: "viewer", onchange: () => (stage.listMoves(views[viewer.value]), show(step)) },
    views.map((_, seat) => html("option", { value: seat }, seat ? say(text.knew, nameOf(match.bots, seat)) : text.full)));
  const link = html("a", { id: "link", title: text.link });
  const [notes, analysisPlace] = [html("div", { id: "notes" }), html("section", { id: "analysis" })];

  function show(to) {
    const before = step;
    step = Math.max(0, Math.min(last, to || 0));
    const seat = Number(viewer.value);
    const moment = views[seat][step];
    const { move, chance, annotation } = moment;
    const mayKnow = (other) => !seat || other === seat;
    stage.show(moment, { duration: step === before + 1 ? 350 / Math.max(speed.value, 1) : 0, result: step === last && match });
    const isKnown = move && mayKnow(move[0]);
    for (const square of (isKnown && annotation?.marks) || []) if (stage.canvas.named?.has(square)) stage.canvas.ring(square, "marked");
    const sentences = stage.sentences(step ? moment : { ...moment, story: moment.story.slice(-2) }); // a given position has a long past
    const unseen = move && !isKnown ? say(text.unseen, nameOf(match.bots, move[0])) : step ? "" : text.start;
    fill(stage.caption, sentences.length ? sentences : html("span", {}, isKnown ? `${nameOf(match.bots, move[0])} · ${move[1]}` : unseen),
      chance && !seat && html("span", {}, say(text.chance, chance)),
      isKnown && html("small", {}, " ", say(text[move[2]], decimal(move[3]))), analysis?.comment(step, stage.canvas, mayKnow));
    fill(notes, botReports(moment, match.bots, mayKnow));
    for (const log of notes.querySelectorAll("pre")) log.scrollTop = log.scrollHeight;
    stage.markMove(step);
    analysis?.moveCursor(step);
    slider.value = step;
    link.textContent = `${text.step} ${step} / ${last}`;
    link.href = `#${new URLSearchParams({ id: match.id, step, ...(seat && { view: seat }) })}`;
    if (!timer) remember();
  }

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
      show(step === last ? 0 : step + 1);
      if (step === last) pause();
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

  /** Goes to the step that the address names. An address that names none, such as the skip link's, moves nothing. */
  function follow() {
    const wanted = fragment();
    if (!wanted.has("step")) return show(step);
    viewer.value = views[wanted.get("view")] ? wanted.get("view") : 0;
    stage.listMoves(views[viewer.value]);
    jump(Math.round(Number(wanted.get("step"))));
  }

  /** The left and right arrows step through the match even from a menu, whose choice the other arrows change. */
  function onKey(event) {
    const steps = { ArrowLeft: step - 1, ArrowRight: step + 1, ...(!event.target.matches("select") && { Home: 0, End: last }) };
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, pre, .scroll")) return;
    if (event.key in steps) jump(steps[event.key]);
    else if (event.key === " " && !event.target.matches("button, select, summary")) playButton.click();
    else return;
    event.preventDefault();
  }

  fill(stage.controls, html("div", { class: "controls tight" },
    button("first", "M1 1h3v14h-3zM15 1l-10 7l10 7z", () => jump(0)),
    button("back", "M11 1l2 2l-5 5l5 5l-2 2l-7-7z", () => jump(step - 1)),
    playButton,
    button("forward", "M5 1l-2 2l5 5l-5 5l2 2l7-7z", () => jump(step + 1)),
    button("last", "M12 1h3v14h-3zM1 1l10 7l-10 7z", () => jump(last)),
    slider));
  fill(stage.above, html("div", { class: "controls" },
    html("label", {}, `${text.speed} `, speed), views.length > 1 && html("label", {}, `${text.view} `, viewer), link));
  fill(stage.below, notes, analysisPlace);
  const place = document.getElementById("replay") ?? document.getElementById("main");
  fill(place, matchHeading(match), stage.root);
  stage.listMoves(views[0]);

  window.showAnalysis = (data) => {
    analysis = new Analysis(data, match, setup, last, jump);
    stage.above.append(analysis.graph);
    fill(analysisPlace, analysis.summary(JSON.parse(place.dataset.ownSeats ?? "[]")));
    show(step);
  };
  if (place.dataset.analysis) {
    fill(analysisPlace, html("p", { class: "note" }, words.analysis.waiting));
    document.body.append(html("script", { src: place.dataset.analysis, onerror: () => fill(analysisPlace) }));
  }
  addEventListener("hashchange", follow);
  addEventListener("keydown", onKey);
  follow();
}
