// Keeps a served page up to date, without losing the reader's place in it.
"use strict";

{
  let edition;

  async function refresh() {
    const { edition: latest } = await (await fetch("/live.json")).json();
    const main = document.getElementById("main");
    if (latest === edition || main.contains(document.activeElement)) return;
    const response = await fetch(location.href);
    if (!response.ok) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    main.replaceChildren(...page.getElementById("main").childNodes);
    edition = latest;
  }

  setInterval(() => document.hidden || refresh().catch(() => {}), 2000);
}
