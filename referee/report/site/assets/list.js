// The match list. Only a page of rows is in the document, however many matches there are.
"use strict";

{
  const PAGE = 100;
  const known = new Map(tournament.bots);
  const replays = new Set(tournament.replays);
  const matches = matchRows.map((row) => toMatch(row, known));
  if (tournament.latestFirst) matches.reverse();
  const [form, rows, more, found] = ["filters", "rows", "more", "found"].map((id) => document.getElementById(id));
  let shown = [];

  function fits(match) {
    const [bot, rival] = [form.bot.value, form.rival.value];
    if ([bot, rival].some((slug) => slug && !match.slugs.includes(slug))) return false;
    const own = match.ranks[match.slugs.indexOf(bot)];
    const others = match.ranks.filter((_, seat) => (rival ? match.slugs[seat] === rival : match.slugs[seat] !== bot));
    switch (form.only.value) {
      case "won": return own < Math.min(...others);
      case "lost": return own > Math.min(...others);
      case "faults": return match.faults.some(([seat]) => !bot || match.slugs[seat - 1] === bot);
      case "replays": return replays.has(match.id);
      case "analysed": return isAnalysed(match.id);
      default: return true;
    }
  }

  function row(match) {
    const seats = match.slugs.flatMap((slug, index) => (slug === form.bot.value ? [index + 1] : []));
    const address = `match.html#id=${match.id}${seats.length ? `&seat=${seats}` : ""}`;
    const link = html("a", { href: address }, html("code", {}, match.id), replays.has(match.id) && "\u00a0▶\ufe0e");
    const faults = match.faults.map(([seat, reason, step]) =>
      html("a", { class: "placed bad", href: `${address}&step=${step}` }, `${match.bots[seat - 1]} · ${words.reasons[reason] ?? reason}`));
    return html("tr", {},
      html("td", { class: "match" }, link, isAnalysed(match.id) && [" ", html("span", { class: "tag" }, words.analysed)]),
      html("td", { class: "rank", "data-heading": say(words.deal, "") }, decimal(match.deal)),
      html("td", { class: "left wide" }, ranking(match), faults.slice(0, 3), !match.forfeits.length && html("span", { class: "note" }, endingOf(match))));
  }

  function showMore() {
    rows.append(...shown.slice(rows.children.length, rows.children.length + PAGE).map(row));
    more.hidden = rows.children.length >= shown.length;
  }

  function filter() {
    const lacksBot = !form.bot.value && ["won", "lost"].includes(form.only.value);
    shown = lacksBot ? [] : matches.filter(fits);
    found.value = lacksBot ? words.choose_bot : counted(words.matches_count, shown.length);
    rows.replaceChildren();
    showMore();
  }

  for (const name of ["bot", "rival", "only"]) form[name].value = fragment().get(name) ?? "";
  form.addEventListener("change", () => {
    history.replaceState(null, "", `#${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`);
    filter();
  });
  more.addEventListener("click", showMore);
  filter();
}
