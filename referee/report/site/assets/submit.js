// Sends the form's zip, and follows its check.
// The outcome is asked for by the upload's id, so that a broken connection cannot change or hide it.
"use strict";

{
  const POLL_MS = 400;
  const CANNOT_STORE = 507;
  const NEW_BOT = "";
  const SECRET_LENGTH = 40;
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

  function showOwner({ name, teammates }) {
    const sentence = teammates.length ? say(text.token_of_team, name, teammates.join(", ")) : say(text.token_of, name);
    if (part("owner")) fill(part("owner"), html("strong", {}, sentence));
  }

  function askWhichBot({ name: owner, bots, mayAdd }, likely) {
    const option = (value, label) =>
      html("label", {}, html("input", { type: "radio", name: "replaces", value, required: true, checked: value === likely }), label);
    fill(part("replaces"), html("legend", {}, say(text.which, owner)),
      bots.map((bot) => option(bot.uploadName, say(text.replace, bot.name))), mayAdd && option(NEW_BOT, text.new_bot));
    part("replaces").hidden = false;
    (part("replaces").querySelector(":checked") ?? part("replaces").querySelector("input")).focus();
    fill(part("verdict"));
  }

  function showVerdict({ accepted, bot, version, entrant, missed_final, coming_final }, typedName) {
    part("archive").value = ""; // a browser cannot read a file that has changed since it was chosen
    if (!accepted) return tell(`${text.refused} ${say(text.previous, entrant)} ${text.choose_fixed}`, "bad");
    const meaning = missed_final ? text.missed_final : coming_final ? text.coming_final : text.accepted;
    const sentences = [say(meaning, bot, version, missed_final || coming_final), say(text.owner, entrant)];
    tell([...sentences, typedName && typedName !== bot ? say(text.other_name, typedName) : ""].join(" ").trim());
  }

  function forgetQuestion() {
    fill(part("replaces")).hidden = true;
  }

  /** Shows the check until it is over. The server may still be reading an upload that it does not know yet. */
  async function follow(id, typedName) {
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
      if (verdict) return showVerdict(verdict, typedName);
      if (postponed) return tell(text.postponed);
      tell(place ? say(text.queued, place) : text.checking);
    }
    tell(text.not_arrived, "bad");
  }

  function askForFile(reason) {
    part("archive").value = "";
    part("archive").focus();
    tell(reason, "bad");
  }

  async function lookUpOwner({ target: { value: token } }) {
    fill(part("owner"));
    const reply = token.trim().length >= SECRET_LENGTH && (await fetch("entrant.json", { headers: headers() }).catch(() => null));
    const entrant = reply?.ok && (await reply.json());
    if (entrant && part("token").value === token) showOwner(entrant);
  }

  async function send() {
    const [file] = part("archive").files;
    const [name, typedName] = [file.name.replace(/\.zip$/i, ""), part("name").value.trim().replace(/\s+/g, " ")];
    if (file.size > form.dataset.uploadMb * 2 ** 20) return askForFile(say(text.too_large, form.dataset.uploadMb));
    const bytes = await file.arrayBuffer().catch(() => null);
    if (!bytes) return askForFile(text.changed);
    const reply = await fetch("entrant.json", { headers: headers() });
    if (!reply.ok) return tell(`${text.refused} ${await reply.text()}`, "bad");
    const entrant = await reply.json();
    showOwner(entrant);
    const likely = entrant.bots.find((bot) => (typedName ? bot.name === typedName : bot.uploadName === name))?.uploadName;
    // A pasted token may be someone else's, so it replaces nothing without an answer.
    const replaces = form.querySelector("[name=replaces]:checked")?.value ?? (form.dataset.formKey ? likely : undefined);
    if (entrant.bots.length && replaces === undefined) return askWhichBot(entrant, likely);
    forgetQuestion();
    const id = [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    const address = `submit?${new URLSearchParams({ id, name, public_name: typedName, ...(replaces ? { replaces } : { new: 1 }) })}`;
    const response = await fetch(address, { method: "POST", headers: headers(), body: bytes }).catch(() => null);
    const isRefused = response && !response.ok && (response.status < 500 || response.status === CANNOT_STORE);
    if (isRefused) return tell(`${text.refused} ${await response.text()}`, "bad");
    response?.body.cancel().catch(() => {});
    await follow(id, typedName);
  }

  part("token")?.addEventListener("input", lookUpOwner);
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
