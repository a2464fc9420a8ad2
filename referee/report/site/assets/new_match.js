// The form that starts a match: its choices depend on the game and the mode.
"use strict";

{
  const text = words.play;
  const form = document.getElementById("new");
  const { games, before } = JSON.parse(form.dataset.menu);
  const [gameField, modeField, seatField] = ["game", "mode", "seat"].map((name) => form.elements[name]);
  const options = (pairs) => pairs.map(([value, label]) => html("option", { value }, label));
  const game = () => games.find(({ name }) => name === gameField.value);
  const mode = () => game().modes.find(({ name }) => name === modeField.value);

  const seatName = (seat) => [say(words.seat, seat), mode().colours[seat - 1]].filter(Boolean).join(" · ");
  const chosenOpponents = () => [...form.querySelectorAll("[name=opponent]")].map((field) => field.value);

  /** Each of the `chosen` opponents keeps its place, if this game has it. */
  function showOpponents(chosen) {
    const { seats, sides } = mode();
    const own = Number(seatField.value);
    const fields = Array.from({ length: seats - 1 }, (_, index) => {
      const seat = index + 1 + (index + 1 >= (own || 1));
      const field = html("select", { name: "opponent" }, options(game().opponents));
      if (game().opponents.some(([bot]) => bot === chosen[index])) field.value = chosen[index];
      const role = sides[seat - 1] === sides[(own || 1) - 1] ? text.ally : text.opponent;
      return html("label", {}, own ? `${role} · ${seatName(seat)} ` : `${role} ${index + 1} `, field);
    });
    fill(document.getElementById("opponents"), fields);
  }

  function showMode(seat, opponents) {
    const seats = Array.from({ length: mode().seats }, (_, index) => [index + 1, seatName(index + 1)]);
    fill(seatField, options([...seats, [0, text.any_seat]]));
    if (Number(seat) <= seats.length) seatField.value = seat;
    fill(document.getElementById("goal"), mode().goal);
    showOpponents(opponents);
  }

  function showGame(seat, opponents) {
    const label = ({ label, seats }) => [label, counted(text.players, seats)].filter(Boolean).join(" · ");
    fill(modeField, options(game().modes.map((own) => [own.name, label(own)])));
    const last = before?.game === game().name && game().modes.find(({ name }) => [before.mode, `${before.seats}`].includes(name));
    if (last) modeField.value = last.name;
    document.getElementById("rules").href = `${form.dataset.app}games/${game().name}/rules`;
    showMode(seat, opponents);
  }

  fill(gameField, options(games.map(({ name, label }) => [name, label])));
  if (before) gameField.value = before.game;
  gameField.addEventListener("change", () => showGame(seatField.value, chosenOpponents()));
  modeField.addEventListener("change", () => showMode(seatField.value, chosenOpponents()));
  seatField.addEventListener("change", () => showOpponents(chosenOpponents()));
  showGame(before?.seat ?? 1, before?.opponents ?? []);
}
