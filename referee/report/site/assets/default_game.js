// Draws a game that has no script of its own: as the scene that its Python describes, or else as text.
"use strict";

const game = (() => {
  const translated = (key) => (Object.hasOwn(words.scene, key) ? words.scene[key] : key);
  const phrase = ([key, ...values]) => say(translated(key), ...values.map((value) => (typeof value === "number" ? decimal(value) : value)));

  /** The classes and the shapes of a piece, which looks as its seat's pieces do unless it says otherwise. */
  function drawing({ seat, text = "", shape }, looks) {
    const { colour = "", shape: usual } = looks[seat - 1] ?? {};
    const kind = shape || usual || (colour && "disc");
    const shapes = kind ? pieceShapes[kind](text) : [body(seat), svg("text", {}, text)];
    return [`piece seat-${seat} ${colour} ${kind && `as-${kind}`}`, shapes];
  }

  /** What a screen reader says of a piece. */
  function description({ seat, text, shape }, looks, square) {
    const look = looks[seat - 1];
    const owner = seat > 0 && (look?.colour || look?.shape ? translated(look.colour || look.shape) : say(words.seat, seat));
    return [owner, shape && translated(shape), text, square].filter(Boolean).join(", ");
  }

  function drawScene(scene) {
    const canvas = new SceneCanvas(scene);
    const names = new Map([...canvas.named].filter(([name]) => !canvas.spans.has(name)).map(([name, place]) => [`${place}`, name]));
    const moved = scene.pieces.filter((piece) => piece.came_from);
    const isChequered = scene.board === "chequered";
    for (const square of isChequered ? moved.flatMap((piece) => [piece.came_from, piece.square]) : []) {
      canvas.put(square, {}, canvas.outline(square, "last"));
    }
    // A piece that moves is drawn last, so that it passes over the others.
    for (const piece of [...scene.pieces.filter((piece) => !piece.came_from), ...moved]) {
      const { square, came_from, faded, highlighted } = piece;
      const [classes, shapes] = drawing(piece, scene.looks);
      const meaning = faded ? { "aria-hidden": true } : { role: "img", "aria-label": description(piece, scene.looks, names.get(square)) };
      const element = canvas.put(square, { class: `${classes} ${faded ? "gone" : ""}`, "data-square": names.get(square) ?? square, ...meaning }, shapes);
      if (came_from) canvas.travel(element, [came_from, square]);
      if (highlighted) canvas.put(square, {}, svg("circle", { class: "ring latest", r: scene.board === "lines" ? 18 : 19 }));
    }
    for (const { came_from, square } of isChequered ? [] : moved) canvas.arrow([came_from, square]);
    if (scene.line.length) {
      const d = `M${scene.line.map((square) => canvas.centre(square)).join("L")}`;
      canvas.add(svg("g", { class: "winning" }, svg("path", { d }), svg("path", { d })));
    }
    return canvas;
  }

  /** Who plays with which pieces, and each seat's captions. */
  function players({ looks, seat_captions }, bots) {
    return html("ul", { class: "players" }, looks.map(({ colour, shape }, index) => {
      const side = colour || shape;
      const captions = [side && translated(side), ...seat_captions[index].map(phrase)].filter(Boolean);
      return html("li", {}, side ? icon(...drawing({ seat: index + 1 }, looks)) : token(index + 1),
        html("div", {}, html("strong", { class: "bot" }, botLink(bots[index])), html("small", {}, captions.map((caption) => html("span", {}, caption, " ")))));
    }));
  }

  /** The text shrinks a little to keep its longest line whole, and wraps if that is not enough. */
  function textView(text) {
    const lines = html("pre", { class: "position" }, text);
    lines.style.setProperty("--longest", text.split("\n").reduce((longest, line) => Math.max(longest, line.length), 1));
    return html("div", { class: "text-view" }, lines);
  }

  function board({ view }, setup, bots) {
    if (view.text) return { root: textView(view.text) };
    if (!view.columns) return { root: html("p", { class: "note" }, words.scene.nothing) };
    const canvas = drawScene(view);
    const captions = view.looks.length + view.captions.length > 0 && html("p", { class: "scene-captions" }, view.captions.map(phrase).join(" · "));
    const [seats, list] = [view.looks.length, players(view, bots)];
    // A long list of players would push the board out of sight, so it goes below.
    canvas.root = html("div", { class: "scene" }, seats > 0 && seats <= 2 && list, canvas.picture, captions, seats > 2 && list);
    return canvas;
  }

  /** A scene that has players names them beside its board. */
  const panel = ({ view }, bots) => !view.looks?.length && seatTable(bots, [], () => []);

  /** The ranks, with a column for each detail that has a value for each seat. */
  function sheet({ bots, ranks, details }) {
    const shown = (value) => (typeof value === "string" ? value : typeof value === "number" ? decimal(value, { maximumFractionDigits: 4 }) : JSON.stringify(value));
    const heading = (key) => words.details?.[key] ?? key.replaceAll("_", " ");
    const isBySeat = ([, value]) => Array.isArray(value) && value.length === bots.length;
    const bySeat = Object.entries(details).filter(isBySeat);
    const cells = (index) => [ranks[index], ...bySeat.map(([, values]) => shown(values[index]))].map((cell) => html("td", {}, cell));
    return [
      seatTable(bots, [words.rank, ...bySeat.map(([key]) => heading(key))], cells),
      Object.entries(details).filter((entry) => !isBySeat(entry)).map(([key, value]) =>
        html("p", {}, value === true ? heading(key) : say(words.viewer.cause, heading(key), shown(value)))),
    ];
  }

  return { board, panel, sheet };
})();
