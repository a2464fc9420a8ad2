// The matches in progress, and the latest that are over.
"use strict";

{
  const text = words.live;
  const [boards, news] = ["boards", "playing"].map((id) => document.getElementById(id));
  const setup = JSON.parse(boards.dataset.setup);
  const cards = new Map();

  function newCard(bots) {
    const [stage, heading] = [new Stage(setup, bots), html("div")];
    stage.caption.ariaLive = "off";
    return { stage, heading, moments: new Moments(), root: html("section", {}, heading, stage.root) };
  }

  function draw({ stage, heading, moments }, id, { bots, view, events, story, outcome, hasReplay }) {
    const result = outcome && { ...outcome, bots };
    moments.add({ view, events, story });
    moments.splice(0, moments.length - 1);
    stage.show(moments[0], { duration: outcome ? 0 : 300, result });
    fill(stage.caption, stage.sentences({ story: story.slice(-2) }));
    fill(heading, html("h2", {}, outcome ? text.over : text.in_progress), html("p", {}, outcome ? ranking(result) : bots.join(" · ")));
    fill(stage.below, outcome && html("p", {}, hasReplay ? html("a", { href: `match.html#id=${id}` }, text.replay) : text.replay_soon));
  }

  function show({ matches, playing, final }) {
    news.textContent = final ? say(text.final, final) : playing.length ? say(text.playing, playing.join(", ")) : matches.length ? text.resting : text.none;
    for (const [id, { root }] of cards) if (!matches.some((match) => match.id === id)) root.remove(), cards.delete(id);
    for (const { id, page } of matches) {
      if (!cards.has(id)) boards.prepend(cards.set(id, newCard(page.bots)).get(id).root);
      const card = cards.get(id);
      const content = JSON.stringify(page);
      if (content !== card.content) draw(card, id, page);
      card.content = content;
    }
  }

  function showUnreachable() {
    show({ matches: [], playing: [] });
    news.textContent = text.unreachable;
  }

  async function loop() {
    const feed = await fetch("live.json").then((response) => response.json()).catch(() => null);
    feed ? show(feed) : showUnreachable();
    setTimeout(loop, document.hidden ? 3000 : 400);
  }

  if (game.key) boards.after(html("details", { class: "key" }, html("summary", {}, words.viewer.key), game.key(setup)));
  loop();
}
