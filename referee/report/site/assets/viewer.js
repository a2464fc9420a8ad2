// Plays the frames that the referee's rules produced.
"use strict";

function matchHeading(match) {
  document.title = say(words.match, match.id);
  return [html("h1", {}, document.title), html("p", { class: "lead" }, say(words.deal, match.deal), " · ", ranking(match))];
}

/** One viewer's whole view at each frame, rebuilt from the changes that the frames hold. */
function unfold(frames, viewer, keyedLists) {
  let view = {};
  const lists = Object.keys(keyedLists).map((key) => [key, new Map()]);
  return frames.map(({ seen }) => {
    const [changes, events, story] = seen[viewer];
    view = { ...view, ...changes };
    for (const [key, items] of lists.filter(([key]) => key in changes)) {
      for (const [name, item] of Object.entries(changes[key])) item ? items.set(name, item) : items.delete(name);
      view[key] = [...items.values()];
    }
    return { view, events, story };
  });
}

function showReplay({ match, frames, keyedLists }) {
  const text = words.viewer;
  const last = frames.length - 1;
  const views = frames[0].seen.map((_, viewer) => unfold(frames, viewer, keyedLists));
  let step = 0;
  let timer = null;

  const icon = (d) => svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d }));
  const button = (name, d, onclick) => html("button", { type: "button", id: name, title: text[name], "aria-label": text[name], onclick }, icon(d));
  const jump = (to) => (pause(), show(to));
  const PLAY = "M3 1l12 7l-12 7z";
  const playButton = button("play", PLAY, () => (timer ? pause() : play()));
  const slider = html("input", { type: "range", min: 0, max: last, "aria-label": text.step, oninput: () => jump(Number(slider.value)) });
  const speed = html("select", { id: "speed" }, [0.5, 1, 2, 4, 10].map((times) => html("option", { value: times, selected: times === 1 }, `×${times}`)));
  const viewer = html("select", { id: "viewer", onchange: () => show(step) },
    views.map((_, seat) => html("option", { value: seat }, seat ? say(text.knew, nameOf(match.bots, seat)) : text.full)));
  const link = html("a", { id: "link", title: text.link });
  const [board, panel, notes] = [html("div"), html("div"), html("div", { id: "notes" })];
  const lines = html("ul", { class: "story", "aria-live": "polite" });

  function note({ seat, log, fault }) {
    const name = nameOf(match.bots, seat);
    if (log) return [html("div", { class: "note" }, say(words.log, name)), html("pre", { tabindex: 0 }, log)];
    const reason = `${name} · ${words.reasons[fault.reason] ?? fault.reason}${fault.forfeit ? `, ${words.forfeit}` : ""}`;
    return html("div", { class: "fault" }, html("strong", {}, reason), html("p", {}, fault.detail));
  }

  function annotationItem({ evaluation, depth, marks, note }) {
    const parts = [evaluation !== undefined && say(text.evaluation, Number(evaluation.toPrecision(4))),
      depth && say(text.depth, depth), marks && say(text.marks, marks.join(" ")), note];
    return html("li", { class: "note", id: "annotation" }, parts.filter(Boolean).join(" · "));
  }

  function show(to) {
    step = Math.max(0, Math.min(last, to || 0));
    const seat = Number(viewer.value);
    const { view, events, story } = views[seat][step];
    const { move, chance, annotation, notes: told = [] } = frames[step];
    const mayKnow = (other) => !seat || other === seat;
    fill(board, game.board(view, events, views[seat][step - 1]?.view).root);
    fill(panel, step === last ? [html("h2", {}, words.result), game.sheet(match)] : game.panel(view, match.bots));
    const how = move && mayKnow(move[0]) && html("li", { class: "note" }, html("code", {}, move[1]), ` · ${say(text[move[2]], move[3])}`);
    fill(lines, storyItems(story), how, how && annotation && annotationItem(annotation), chance && !seat && html("li", { class: "note" }, say(text.chance, chance)));
    fill(notes, told.filter((entry) => mayKnow(entry.seat)).map(note));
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
    lines.ariaLive = name === "play" ? "polite" : "off";
    fill(playButton, icon(d));
  }

  function play() {
    setPlaying("pause", "M2 1h4v14h-4zM10 1h4v14h-4z");
    const tick = () => {
      timer = setTimeout(tick, 700 / speed.value);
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

  function follow() {
    const wanted = fragment();
    viewer.value = views[wanted.get("view")] ? wanted.get("view") : 0;
    jump(Math.round(Number(wanted.get("step"))));
  }

  const transport = html("div", { class: "controls tight" },
    button("first", "M1 1h3v14h-3zM15 1l-10 7l10 7z", () => jump(0)),
    button("back", "M11 1l2 2l-5 5l5 5l-2 2l-7-7z", () => jump(step - 1)),
    playButton,
    button("forward", "M5 1l-2 2l5 5l-5 5l2 2l7-7z", () => jump(step + 1)),
    button("last", "M12 1h3v14h-3zM1 1l10 7l-10 7z", () => jump(last)),
    slider);
  const settings = html("div", { class: "controls" },
    html("label", {}, `${text.speed} `, speed), views.length > 1 && html("label", {}, `${text.view} `, viewer), link);
  const place = document.getElementById("replay") ?? document.getElementById("main");
  fill(place, matchHeading(match),
    html("div", { class: "stage" }, html("div", {}, board, transport), html("div", {}, settings, panel, lines, notes)), html("section", { id: "analysis" }));
  window.showAnalysis = ({ lead, luck, mistakes }) => {
    const points = (value) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(1);
    fill(document.getElementById("analysis"), html("h2", {}, words.analysis.title),
      lead.map((own, index) => html("p", {}, say(words.analysis.split, nameOf(match.bots, index + 1), points(own), points(own - luck[index]), points(luck[index])))),
      html("ol", {}, mistakes.slice(0, 10).map(({ step, seat, move, best, cost }) => html("li", {},
        html("a", { href: `#id=${match.id}&step=${step}` }, say(words.analysis.mistake, nameOf(match.bots, seat), move, best, cost.toFixed(2)))))));
  };
  if (place.dataset.analysis) document.body.append(html("script", { src: place.dataset.analysis }));

  addEventListener("hashchange", follow);
  addEventListener("keydown", (event) => {
    const moves = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: last };
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select, input, pre")) return;
    if (event.key in moves) jump(moves[event.key]);
    else if (event.key === " " && !event.target.matches("button")) playButton.click();
    else return;
    event.preventDefault();
  });
  follow();
}
