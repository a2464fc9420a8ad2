// The matches in progress.
"use strict";

{
  const boards = document.getElementById("boards");
  let shown;

  function draw({ bots, page: { view, events, story } }) {
    const seats = bots.map((bot, index) => html("span", { class: "placed bot" }, token(index + 1), bot));
    return html("section", {}, html("p", {}, seats), game.board(view, events.slice(-2)).root,
      html("ul", { class: "story note" }, storyItems(story)));
  }

  async function refresh() {
    const text = await (await fetch("live.json")).text();
    if (text === shown) return;
    const { matches } = JSON.parse((shown = text));
    fill(boards, matches.length ? matches.map(draw) : html("p", {}, words.live.none));
  }

  const loop = () => refresh().catch(() => {}).then(() => setTimeout(loop, document.hidden ? 3000 : 400));
  loop();
}
