// A person's seat. It offers the moves that the referee listed, and knows no rules.
"use strict";

{
  const text = words.play;
  const part = (id) => document.getElementById(id);
  let state = null;
  let clicked = [];
  let hasFocus = false;
  /** Hands a move to the waiting loop. With no move, a built-in bot plays the rest of this phase. */
  let answer;

  /** Ignores the second click of a double click, which could land on the next turn's choices. */
  const singleClick = (act) => (event) => event.detail > 1 || act();
  const button = (label, move) => html("button", { type: "button", "data-move": move, onclick: singleClick(() => answer(move)) }, label);

  function choose(squares, routes) {
    clicked = squares;
    const fitting = routes.filter(({ route }) => squares.every((square, index) => route[index] === square));
    if (squares.length && fitting.length === 1 && fitting[0].route.length === squares.length) answer(fitting[0].move);
    else draw();
  }

  function offer(canvas) {
    const routes = state.turn.moves.map((move) => ({ move, route: game.route(move) }));
    const firsts = new Set(routes.map(({ route }) => route[0]).filter(Boolean));
    if (!clicked.length && firsts.size === 1 && routes.some(({ route }) => route.length > 1)) clicked = [...firsts];
    const fitting = routes.filter(({ route }) => clicked.every((square, index) => route[index] === square));
    const next = new Set(fitting.map(({ route }) => route[clicked.length]).filter(Boolean));
    const mark = (square, kind, squares) => {
      const act = () => choose(squares, routes);
      const onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), act());
      const attributes = { role: "button", tabindex: 0, "aria-label": square, "data-choice": kind, onclick: singleClick(act), onkeydown };
      canvas.put(square, {}, build(Canvas.tile(`choice ${kind}`, CELL - 4), attributes, []));
    };
    for (const square of clicked.length ? firsts : []) if (!next.has(square) && square !== clicked[0]) mark(square, "other", [square]);
    for (const square of clicked) mark(square, "chosen", []);
    for (const square of next) mark(square, "next", [...clicked, square]);
    const delegate = game.delegateLabel?.(state.view);
    const whole = routes.filter((option) => !option.route.length || (fitting.includes(option) && option.route.length === clicked.length));
    fill(part("choices"), whole.map(({ move }) => button(game.label(move), move)), delegate && button(delegate));
    return !next.size ? text.choose : clicked.length ? text.target : text.pick;
  }

  function draw() {
    const { bots, view, events, turn, result, seat } = state;
    // Between turns there is no choice to hold the focus, and it rests on the body.
    hasFocus = document.activeElement === document.body ? hasFocus : document.activeElement.matches(".choice, #choices button");
    const canvas = game.board(view, game.eventsToDraw?.(events, seat) ?? []);
    fill(part("heading"), token(seat), `${words.play.title} · ${bots.filter((_, index) => index + 1 !== seat).join(", ")}`);
    fill(part("choices"));
    fill(part("status"), result ? say(text.over, result.ranks[seat - 1]) : turn ? offer(canvas) : text.waiting);
    fill(part("board"), canvas.root);
    fill(part("panel"), result ? game.sheet({ ...result, bots }) : game.panel(view, bots));
    fill(part("story"), storyItems(state.story.slice(-8)));
    if (hasFocus) document.querySelector(".choice.next, #choices button")?.focus({ preventScroll: true });
  }

  /** The body of the reply, or null if the referee has gone. */
  const ask = (address, options) => fetch(address, options).then((response) => response.text()).catch(() => null);

  /** If another tab answered first, this answer is refused, and the next state tells what was played. */
  async function takeTurn() {
    const { id } = state.turn;
    const move = await new Promise((resolve) => (answer = resolve));
    [state.turn, clicked] = [null, []];
    draw();
    await ask(`answer?${new URLSearchParams({ id, ...(move && { move }) })}`, { method: "POST" });
  }

  /** One request at a time, so that no reply overtakes another. */
  async function loop() {
    let shown = "null"; // the state until the match starts
    while (!state?.result) {
      const body = await ask("state");
      if (body === null) return fill(part("status"), text.gone);
      if (body === shown) {
        await new Promise((resolve) => setTimeout(resolve, 80));
        continue;
      }
      state = JSON.parse(body);
      draw();
      shown = state.turn ? null : body;
      if (state.turn) await takeTurn();
    }
  }

  loop();
}
