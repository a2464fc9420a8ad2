// Draws Stratégie's views and events. It knows no rules: the armies and what beats what come with the options.
"use strict";

const game = (() => {
  const text = words.strategie;
  const kindName = (kind) => text.kinds[kind] ?? text.hidden;
  const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
  const STAR = "M0-15l4.4 8.4l9.4 1.6l-6.7 6.8l1.4 9.4l-8.5-4.2l-8.5 4.2l1.4-9.4l-6.7-6.8l9.4-1.6z";
  const SIGNS = {
    flag: "M-7-12h2.5v1h15l-4 5.5l4 5.5h-15v12h-2.5z",
    mine: `${ring(-1, 3, 9)}M3-6l3-3l2.5 2.5l-3 3zM8-10l1-3l1 3l3 1l-3 1l-1 3l-1-3l-3-1z`,
    soldier: "M-10 2q0-12 10-12t10 12l3 2v2h-26v-2zM-6 7.5h2q4 4 8 0h2q-6 8-12 0z",
    lieutenant: "M0-11l10 7v5l-10-7l-10 7v-5zM0-2l10 7v5l-10-7l-10 7v-5z",
    cavalier: "M-7 12q0-7 6-11q-3 0-6 3l-4-3l7-10v-4l4 3q11 2 10 22zM-4-4l2-1l-1-1z",
    scout: `M-13 0q13-16 26 0q-13 16-26 0z${ring(0, 0, 5.5)}${ring(0, 0, 2.8)}`,
    sniper: `${ring(0, 0, 10)}${ring(0, 0, 7.5)}${ring(0, 0, 2)}M-1.2-14h2.4v4h-2.4zM-1.2 10h2.4v4h-2.4zM-14-1.2h4v2.4h-4zM10-1.2h4v2.4h-4z`,
    spy: `M-7-4l2-8l5 2l5-2l2 8l6 1v2h-26v-2z${ring(-5, 5, 4)}${ring(5, 5, 4)}M-1 3.5h2v1.5h-2z`,
  };

  /** A general is a star with its rank in it. */
  function sign(kind) {
    if (kind.startsWith("general")) return [svg("path", { class: "sign", d: STAR, transform: "translate(0 2) scale(1.12)" }), svg("text", { class: "rank", y: 1 }, kind.at(-1))];
    return SIGNS[kind] ? svg("path", { class: "sign", d: SIGNS[kind] }) : svg("text", { class: "number unknown" }, "?");
  }

  const picture = (kind, seat = 0, label = kindName(kind)) => icon(`piece seat-${seat}`, [svg("title", {}, kindName(kind)), body(seat), sign(kind)], label);

  function square(terrain, column, row) {
    if (terrain === "~") return [Canvas.tile("river"), svg("path", { class: "texture", d: "M-14 0q3.5-5 7 0t7 0t7 0t7 0" })];
    if (terrain === "=") return [Canvas.tile("bridge"), svg("path", { class: "texture", d: "M-20-10h40M-20 0h40M-20 10h40" })];
    return Canvas.tile(`land ${(column + row) % 2 ? "" : "odd"}`);
  }

  function put(canvas, { square, seat, kind, revealed }, extra = "") {
    return canvas.put(square, { class: `piece seat-${seat} ${extra}`, "data-square": square, "data-kind": kind },
      svg("title", {}, `${square} · ${kindName(kind)} · ${say(words.seat, seat)}`), body(seat), sign(kind),
      revealed && svg("circle", { class: "known", cx: 14, cy: -14, r: 4 }));
  }

  function board({ view, trail }) {
    const { terrain } = view;
    const canvas = Canvas.lettered(terrain[0].length, terrain.length, (column, row) => square(terrain[row - 1][column - 1], column, row));
    // A list of events may hold many turns. Only the last that has an action is drawn.
    const lastAction = trail.findLastIndex(isDrawn);
    const turn = trail.slice(trail.findLastIndex((event, index) => event.turn_end && index < lastAction) + 1);
    const all = (kind) => turn.filter((event) => event[kind]).map((event) => event[kind]);
    const pieces = new Map();
    const isFree = ({ square }) => view.pieces.every((piece) => piece.square !== square);
    const steps = all("step");
    const way = steps.length ? [steps[0].origin, ...steps.map((step) => step.target)] : [];
    for (const { square } of all("blast")) canvas.fade(canvas.put(square, {}, Canvas.tile("blast", 3 * CELL)), 0);
    if (way.length) canvas.arrow(way);
    for (const piece of all("removal").filter(isFree)) {
      pieces.set(piece.square, canvas.fade(put(canvas, piece, "gone"), 1));
      canvas.fade(canvas.cross(piece.square), 0);
    }
    for (const piece of [...view.pieces, ...(view.phase === "deploy" ? all("place").filter((piece) => piece.seat === view.to_move && isFree(piece)) : [])]) {
      pieces.set(piece.square, put(canvas, piece));
    }
    canvas.travel(pieces.get(way.at(-1)), way);
    for (const { origin, target, attacker } of all("attack")) canvas.fade(canvas.arrow([origin, target], attacker === "sniper" ? "hit shot" : "hit"), 0);
    for (const { found } of all("sacrifice")) if (found) canvas.ring(found);
    return canvas;
  }

  /** The two pieces of the attack that is drawn, since one of them may be gone or covered. */
  function glance({ trail }) {
    const attack = trail.findLast((event) => event.attack)?.attack;
    return attack && [picture(attack.attacker, attack.seat), "→", picture(attack.defender, attack.defender_seat)];
  }

  function panel({ view }, bots) {
    function losses(index) {
      const counted = [...Map.groupBy(view.lost[index].kinds, (kind) => kind)].map(([kind, { length }]) =>
        html("span", { class: "lost" }, picture(kind, index + 1), length > 1 && `×${length}`));
      return html("td", { class: "losses" }, counted);
    }
    return seatTable(bots, [text.lost], losses);
  }

  function sheet({ bots, ranks, details, forfeits }) {
    // With more than two seats, the rules take a resignation for a forfeit.
    const ending = details.ending === "forfeit" && !forfeits.length ? "resignation" : details.ending;
    const alsoLost = (bot) => bots.some((other, index) => other === bot && !details.winners.includes(index + 1));
    const names = details.winners.map((seat) => (alsoLost(bots[seat - 1]) ? nameOf(bots, seat) : bots[seat - 1]));
    const winners = new Intl.ListFormat(locale).format(new Set(names));
    const outcome = winners ? text.won : ranks.includes(1) ? text.drawn : text.lost_by_all;
    return [
      seatTable(bots, [words.rank, text.lost], (index) => [html("td", {}, ranks[index]), html("td", {}, details.lost[index])]),
      html("p", {}, say(outcome, counted(text.turns, details.turns), text.endings[ending], winners)),
    ];
  }

  function key({ options }) {
    const rows = options.kinds.map(({ name, beats }) => html("tr", {},
      html("th", { scope: "row", class: "left" }, picture(name, 1, ""), kindName(name)),
      html("td", { class: "left" }, beats.map((other) => picture(other, 2)), text.traits[name] && html("div", { class: "note" }, text.traits[name]))));
    return [
      html("table", {}, html("thead", {}, html("tr", {}, html("td"), html("th", { scope: "col", class: "left" }, text.beats))), html("tbody", {}, rows)),
      html("p", { class: "note" }, text.legend),
    ];
  }

  /** For each kind, a button's content with how many are placed. The specials share one allowance. */
  function palette(made, { options }, seat) {
    const placed = (kind) => made.filter((other) => other === kind).length;
    const entry = ({ name, count }) => ({ name, content: [picture(name, seat, ""), html("span", {}, kindName(name), " ", html("small", {}, `${placed(name)}/${count}`))] });
    const specials = options.kinds.filter((kind) => kind.special);
    const chosen = specials.reduce((sum, { name }) => sum + placed(name), 0);
    return [...options.kinds.filter((kind) => !kind.special).map(entry),
      { content: html("p", { class: "note" }, say(text.specials, chosen, options.specials)) }, ...specials.map(entry)];
  }

  const isDrawn = (event) => !event.turn_end && !event.skip;
  const isQuiet = (event) => event.place;

  return { board, panel, sheet, key, glance, palette, isDrawn, isQuiet };
})();
