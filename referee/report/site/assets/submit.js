// Sends the form's zip, and shows the check's steps as they come.
"use strict";

{
  const text = words.live;
  const part = (id) => document.getElementById(id);

  function show(news) {
    if ("accepted" in news) return fill(part("verdict"), html("strong", {}, news.accepted ? say(text.accepted, news.bot, news.version) : text.refused));
    part("steps").append(html("li", {}, news.name, news.problem ? " ✗" : " ✓",
      news.problem && html("div", { class: "fault" }, html("p", {}, news.problem),
        news.stderr && html("pre", { tabindex: 0 }, news.stderr), news.cause && html("p", {}, say(text.cause, news.cause)))));
  }

  async function send() {
    const [file] = part("archive").files;
    const name = part("name").value.trim() || file.name.replace(/\.zip$/i, "");
    const headers = { Authorization: `Bearer ${encodeURIComponent(part("token").value.trim())}` };
    const response = await fetch(`submit?${new URLSearchParams({ name })}`, { method: "POST", headers, body: file });
    if (!response.ok) throw new Error(await response.text());
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      const lines = (rest + read.value).split("\n");
      rest = lines.pop();
      lines.map((line) => JSON.parse(line)).forEach(show);
    }
  }

  part("form").addEventListener("submit", async (event) => {
    event.preventDefault();
    part("send").disabled = true;
    fill(part("steps"));
    fill(part("verdict"), text.sending);
    await send().catch((error) => fill(part("verdict"), html("strong", { class: "bad" }, `${text.refused} ${error.message}`)));
    part("send").disabled = false;
  });
}
