// The page of the match that the URL names.
// Its replay is loaded as a script, because a page opened from disk is not allowed to fetch files.
"use strict";

{
  const id = fragment().get("id");
  const row = matchRows.find((match) => match[0] === id);
  const main = document.getElementById("main");

  function showResult() {
    if (!row) return fill(main, html("p", {}, words.no_match));
    const match = toMatch(row, new Map(tournament.bots));
    const faults = match.faults.map(([seat, reason, step]) =>
      html("p", { class: "fault" }, `${nameOf(match.bots, seat)} · ${words.reasons[reason] ?? reason} · ${words.viewer.step} ${step}`));
    fill(main, matchHeading(match, tournament.about), game.sheet(match), faults,
      html("p", { class: "note" }, tournament.hasEvaluator ? words.no_analysed_replay : words.no_replay),
      html("pre", {}, `referee replay RESULTS ${id} --html match.html`));
  }

  // An arena has every match that it has ever published, whether or not the list still holds it.
  const mayBeServed = isServed() && /^[0-9a-f]{12}$/.test(id);
  if (isAnalysed(id)) main.dataset.analysis = `analysis/${id}.js`;
  else if (tournament.hasEvaluator) main.dataset.unanalysed = "";
  const loadReplay = () => document.body.append(html("script", { src: `replays/${id}.js`, onerror: showResult }));

  /** An entrant who played the match goes to their own page of it, which has their log. */
  async function openOwnPageOrReplay() {
    const hasPlayed = await fetch(`/me/played/${id}.json`).then((response) => response.json()).catch(() => false);
    if (hasPlayed === true) location.replace(`/me/matches/${id}${location.hash}`);
    else loadReplay();
  }

  if (mayBeServed && location.search !== "?public") openOwnPageOrReplay();
  else if (mayBeServed || tournament.replays.includes(id)) loadReplay();
  else showResult();
  addEventListener("hashchange", () => fragment().has("id") && fragment().get("id") !== id && location.reload());
}
