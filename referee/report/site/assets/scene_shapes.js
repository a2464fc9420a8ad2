// The shapes of a scene's pieces. All are paths, so that they look the same with any fonts.
"use strict";

const pieceShapes = (() => {
  const path = (kind, d) => svg("path", { class: kind, d });
  const circle = (kind, r, cx = 0, cy = 0) => svg("circle", { class: kind, r, cx, cy });
  const box = (kind, width, height, rx) => svg("rect", { class: kind, x: -width / 2, y: -height / 2, width, height, rx });
  const writing = (text, attributes = {}) => text && svg("text", attributes, text);
  const chessman = (outline, detail, ...balls) => () =>
    [path("body", outline), balls.map(([x, y]) => circle("body", 2.2, x, y)), path("detail", detail)];

  const SUITS = {
    s: "M0-9C3-4 8-2 8 2.5C8 7 3 7.5 1 4.5L3 9h-6L-1 4.5C-3 7.5-8 7-8 2.5C-8-2-3-4 0-9z",
    h: "M0 8.5C-3 4-8 1-8-3.5C-8-9-1.5-9 0-4C1.5-9 8-9 8-3.5C8 1 3 4 0 8.5z",
    d: "M0-9Q3-4 7 0Q3 4 0 9Q-3 4-7 0Q-3-4 0-9z",
    c: "M-2.5-1.5a4.2 4.2 0 1 1 5 0a4.2 4.2 0 1 1-1.5 5.5L3 9h-6L-1 4a4.2 4.2 0 1 1-1.5-5.5z",
  };
  const PIPS = { 1: [[0, 0]], 2: [[-1, 1], [1, -1]], 4: [[-1, 1], [1, -1], [-1, -1], [1, 1]] };
  Object.assign(PIPS, { 3: [...PIPS[2], [0, 0]], 5: [...PIPS[4], [0, 0]], 6: [...PIPS[4], [-1, 0], [1, 0]] });

  /** A card's text is its rank, and then its suit's initial if it has one. */
  function card(text) {
    if (!text) return [box("face", 36, 52, 4), box("back", 30, 46, 2), path("pattern", "M0-17l10 17l-10 17l-10-17zM0-8l5 8l-5 8l-5-8z")];
    const [, rank, suit] = text.match(/^(.+?)([shdc]?)$/s);
    return [box("face", 36, 52, 4), svg("g", { class: `suit-${suit}` },
      writing(words.card_ranks[rank] ?? rank, { y: suit ? -11 : 0 }), suit && svg("path", { d: SUITS[suit], transform: "translate(0 12)" }))];
  }

  return {
    disc: (text) => [circle("body", 17.5), text ? writing(text) : path("gleam", "M-11.5-5a12.5 12.5 0 0 1 6.5-6.5")],
    crowned: () => [circle("body", 17.5), path("sign", "M-8.5 7l-2.5-13l6 5l5-9l5 9l6-5l-2.5 13z")],
    cross: () => path("stroke", "M-10-10l20 20m0-20l-20 20"),
    nought: () => circle("stroke", 11),
    dot: () => box("body", 13, 13, 2),
    card,
    die: (text) => [box("body", 32, 32, 7), PIPS[text]?.map(([x, y]) => circle("sign", 3.1, x * 8, y * 8)) ?? writing(text)],
    chips: (text) => [circle("chip", 9, 0, -8), circle("rim", 6.8, 0, -8), writing(text, { y: 11 })],
    pawn: chessman("M-9 16v-2q0-3 3-5q3.5-3 3.5-9h-3q0-3 3-3.7a5.2 5.2 0 1 1 5 0q3 .7 3 3.7h-3q0 6 3.5 9q3 2 3 5v2z", ""),
    rook: chessman("M-11 16v-3l3.5-3.5l1-13l-3.5-3v-7h4.5v3h3v-3h5v3h3v-3h4.5v7l-3.5 3l1 13l3.5 3.5v3z", "M-6.5 9.5h13M-5.5-3.5h11"),
    knight: chessman(
      "M-9 16v-3c0-6 7-8 8-14c-2 2-4 2-6 3l-2.5 2.5c-2 .5-5-1.5-4.5-4l5-8.5c.5-1.5 1.5-2.5 2.5-3l-.5-4.5l4 3l2-3.5l1.5 4c9 1.5 12 11 11.5 25v3z",
      "M-6.5-5.5l1-1.3M-7.5 12.5h18M3-8.5q5 4 5.5 14"),
    bishop: chessman("M-11 16v-1.5q0-3 6-4l1-4c-8-5-3.5-12.5 2.5-17.5a2.7 2.7 0 1 1 3 0c6 5 10.5 12.5 2.5 17.5l1 4q6 1 6 4v1.5z", "M-3 6.5h6M-4 10.5h8M2.5-5l-3 5"),
    queen: chessman("M-11 16v-2l2-4l-5-17l7 8l0-12l4.5 11l2.5-13l2.5 13l4.5-11l0 12l7-8l-5 17l2 4v2z", "M-7.5 7.5q7.5-2.5 15 0M-8 12h16",
      [-14, -8], [-7, -12], [0, -14], [7, -12], [14, -8]),
    king: chessman(
      "M-10.5 16v-2l1.5-5c-9-7-5.5-18 5-14q.5-3 2.3-4v-2.5h-3v-3.4h3v-2.6h3.4v2.6h3v3.4h-3v2.5q1.8 1 2.3 4c10.5-4 14 7 5 14l1.5 5v2z",
      "M-7.5 8.5q7.5-2.5 15 0M-8 12.5h16M-3.5-3.5q3 3 3.5 9q.5-6 3.5-9"),
  };
})();
