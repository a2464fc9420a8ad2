// The matches in progress, and the latest that are over.
"use strict";

{
  const text = words.live;
  const [boards, news] = ["boards", "playing"].map((id) => document.getElementById(id));
  const cards = new Map();

  function draw(card, id, { bots, view, events, story, outcome, hasReplay }) {
    const match = outcome && { ...outcome, bots };
    fill(card,
      html("h2", {}, outcome ? text.over : text.in_progress),
      html("p", {}, outcome ? ranking(match) : bots.map((bot, index) => html("span", { class: "placed bot" }, token(index + 1), bot))),
      game.board(view, events.slice(-2)).root,
      outcome ? game.sheet(match) : [game.panel(view, bots), html("ul", { class: "story note" }, storyItems(story))],
      outcome && html("p", {}, hasReplay ? html("a", { href: `match.html#id=${id}` }, text.replay) : text.replay_soon));
  }

  function show({ matches, playing }) {
    news.textContent = playing.length ? say(text.playing, playing.join(", ")) : matches.length ? text.resting : text.none;
    for (const [id, { card }] of cards) if (!matches.some((match) => match.id === id)) card.remove(), cards.delete(id);
    for (const { id, page } of matches) {
      if (!cards.has(id)) boards.prepend(cards.set(id, { card: html("section") }).get(id).card);
      const shown = cards.get(id);
      const content = JSON.stringify(page);
      if (content !== shown.content) draw(shown.card, id, page);
      shown.content = content;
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

  loop();
}
