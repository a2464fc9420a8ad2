// Sends the form's zip, and follows its check.
// The outcome is asked for by the upload's id, so that a broken connection cannot change or hide it.
"use strict";

{
  const POLL_MS = 400;
  const CANNOT_STORE = 507;
  const NEW_BOT = "";
  const text = words.submit;
  const part = (id) => document.getElementById(id);
  const form = part("form");
  const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const tell = (message, kind = "") => fill(part("verdict"), html("strong", { class: kind }, message));

  function headers() {
    if (form.dataset.formKey) return { "X-Form-Key": form.dataset.formKey };
    return { Authorization: `Bearer ${encodeURIComponent(part("token").value.trim())}` };
  }

  function stepItem({ name, problem, stderr, cause }) {
    return html("li", {}, name, problem ? " ✗" : " ✓",
      problem && html("div", { class: "fault" }, html("p", {}, problem),
        stderr && html("pre", { tabindex: 0 }, stderr), cause && html("p", {}, say(text.cause, cause))));
  }

  function askWhichBot({ name: owner, bots, mayAdd }, name) {
    const option = (value, label) => html("label", {}, html("input", { type: "radio", name: "replaces", value, required: true }), label);
    fill(part("replaces"), html("legend", {}, say(text.which, owner)),
      bots.map((bot) => option(bot, say(text.replace, bot))), mayAdd && option(NEW_BOT, say(text.new_bot, name)));
    part("replaces").hidden = false;
    part("replaces").querySelector("input").focus();
    fill(part("verdict"));
  }

  function forgetQuestion() {
    fill(part("replaces")).hidden = true;
  }

  /** Shows the check until it is over. The server may still be reading an upload that it does not know yet. */
  async function follow(id) {
    for (let unknown = 0; unknown < 8; await wait(POLL_MS)) {
      const response = await fetch(`uploads/${id}.json`, { headers: headers() }).catch(() => null);
      if (response?.status === 401) return tell(await response.text(), "bad");
      if (response?.status === 404) unknown++;
      const progress = response?.ok && (await response.json().catch(() => null));
      if (!progress) {
        if (response?.status !== 404) tell(text.reconnecting);
        continue;
      }
      const { place, postponed, steps, verdict } = progress;
      if (steps.length !== part("steps").children.length) fill(part("steps"), steps.map(stepItem));
      if (verdict?.accepted) return tell(`${say(text.accepted, verdict.bot, verdict.version)} ${say(text.owner, verdict.entrant)}`);
      if (verdict) return tell(`${text.refused} ${say(text.previous, verdict.entrant)}`, "bad");
      if (postponed) return tell(text.postponed);
      tell(place ? say(text.queued, place) : text.checking);
    }
    tell(text.not_arrived, "bad");
  }

  async function send() {
    const [file] = part("archive").files;
    const name = part("name").value.trim() || file.name.replace(/\.zip$/i, "");
    if (file.size > form.dataset.uploadMb * 2 ** 20) return tell(say(text.too_large, form.dataset.uploadMb), "bad");
    const reply = await fetch("entrant.json", { headers: headers() });
    if (!reply.ok) return tell(`${text.refused} ${await reply.text()}`, "bad");
    const entrant = await reply.json();
    const replaces = entrant.bots.includes(name) ? name : form.querySelector("[name=replaces]:checked")?.value;
    if (entrant.bots.length && replaces === undefined) return askWhichBot(entrant, name);
    forgetQuestion();
    const id = [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    const address = `submit?${new URLSearchParams({ id, name, ...(replaces ? { replaces } : { new: 1 }) })}`;
    const response = await fetch(address, { method: "POST", headers: headers(), body: file }).catch(() => null);
    const isRefused = response && !response.ok && (response.status < 500 || response.status === CANNOT_STORE);
    if (isRefused) return tell(`${text.refused} ${await response.text()}`, "bad");
    response?.body.cancel().catch(() => {});
    await follow(id);
  }

  form.addEventListener("change", (event) => event.target.name === "replaces" || forgetQuestion());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    part("send").disabled = true;
    fill(part("steps"));
    tell(text.sending);
    await send().catch(() => tell(text.not_arrived, "bad"));
    part("send").disabled = false;
  });
}
