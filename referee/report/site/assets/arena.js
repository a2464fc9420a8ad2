// Keeps a page that an arena serves up to date, without losing the reader's place in it.
"use strict";

{
  const PERIOD_MS = 2000;
  const FOCUSABLE = "a, button, select, input, summary, [tabindex]";
  const banner = document.getElementById("arena-status");
  const shownMarkup = new Map();
  let edition;

  function showStatus(lines) {
    const items = lines.map(({ text, link }) =>
      Object.assign(document.createElement(link ? "a" : "span"), { textContent: text }, link && { href: link }));
    if (items.map((item) => item.textContent).join("") !== banner.textContent) banner.replaceChildren(...items);
  }

  /** Gives a part of the page its new content, and puts back the focus and the scrolling. */
  function update(part, fresh) {
    const markup = fresh.innerHTML;
    if (markup === shownMarkup.get(part.id) || part.querySelector("[data-asking]")) return;
    shownMarkup.set(part.id, markup);
    const all = (selector) => [...part.querySelectorAll(selector)];
    const focused = document.activeElement;
    const likeFocused = () => all(FOCUSABLE).filter((other) => other.textContent === focused.textContent).reverse();
    const place = likeFocused().indexOf(focused);
    const scrolls = all(".scroll").map((box) => box.scrollLeft);
    part.replaceChildren(...fresh.childNodes);
    part.toggleAttribute("data-changing", fresh.hasAttribute("data-changing"));
    all(".scroll").forEach((box, index) => (box.scrollLeft = scrolls[index] ?? 0));
    likeFocused()[place]?.focus({ preventScroll: true });
  }

  /** The standings change with each edition. A part marked `data-changing` may change at any time. */
  async function refresh() {
    const status = await (await fetch("/status.json")).json();
    showStatus(status.lines);
    banner.classList.remove("bad");
    const hasStandings = document.querySelector("[data-standings]") && status.edition !== edition;
    const parts = hasStandings ? [document.getElementById("main")] : [...document.querySelectorAll("[data-changing]")];
    if (!parts.length) return;
    const response = await fetch(location.href);
    if (response.redirected) return location.replace(response.url);
    if (!response.ok) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of parts) update(part, page.getElementById(part.id) ?? part.cloneNode(true));
    edition = status.edition;
  }

  function showUnreachable() {
    showStatus([{ text: banner.dataset.unreachable }]);
    banner.classList.add("bad");
  }

  /** A form with a question is sent only when its button is pressed a second time. */
  function askFirst(event) {
    const form = event.target;
    if (!form.dataset.question || "asking" in form.dataset) return;
    event.preventDefault();
    const question = Object.assign(document.createElement("strong"), { textContent: `${form.dataset.question} `, role: "alert" });
    form.dataset.asking = "";
    form.prepend(question);
    form.querySelector("button").addEventListener("blur", () => setTimeout(() => (question.remove(), delete form.dataset.asking), 300), { once: true });
  }

  if (location.protocol === "file:") {
    for (const part of [banner, ...document.querySelectorAll("[data-served]")]) part.hidden = true;
  } else {
    const loop = async () => {
      if (!document.hidden) await refresh().catch(showUnreachable);
      setTimeout(loop, PERIOD_MS);
    };
    loop();
    addEventListener("submit", askFirst);
  }
}
