// A starter bot. Make it yours by changing what a move is worth in each game.

import { converse } from "./connection.js";

const row = (square) => Number(square.slice(1));

/** How many steps the hawk needs to reach the square, up to 12. It never reaches row 1. */
function safety(square, hawk) {
  const steps = Math.abs(square.charCodeAt(0) - hawk.charCodeAt(0)) + Math.abs(row(square) - row(hawk));
  return row(square) === 1 ? 12 : Math.min(steps, 12);
}

/** The hawk captures all it can. An attacker runs for row 13, and may keep clear of the hawk. */
function epervier(move, view, seat, caution) {
  if (view.phase !== "walk") return 0;
  if (view.hawk_seat === seat) return move.split("x").length - 1; // d13-c7:7xc9xd10
  const [origin, target] = move.split(/[-:]/); // c1-e5:6
  if (row(target) === 13) return 100;
  return row(target) - row(origin) + caution * (safety(target, view.hawk) - safety(origin, view.hawk));
}

/** Attack when it can, and leave the flag where it is. */
function strategie(move, view) {
  if (move.includes("x")) return 2; // c5xc9
  if (!move.includes("-")) return 0; // sniper@c3, c9?flag or end
  const [origin] = move.split("-"); // c4-c5
  const piece = view.pieces.find((piece) => piece.square === origin);
  return piece.kind === "flag" ? -1 : 1;
}

/** Called as each match starts. Returns the function that answers each of its turns. */
function startMatch({ game, seat, seed, parameters }) {
  const caution = parameters?.caution ?? 0; // bot.toml declares it
  console.error(`${game}, seat ${seat}, caution ${caution}`);
  const worth = { epervier, strategie }[game];
  const random = seeded(seed);
  return ({ moves, view }) => {
    const worths = moves.map((move) => worth(move, view[game], seat, caution));
    const most = Math.max(...worths);
    const best = moves.filter((_, index) => worths[index] === most);
    return { move: best[Math.floor(random() * best.length)], evaluation: most };
  };
}

/** A random generator with a seed, which Math.random lacks. It makes the same match play out the same way. */
function seeded(state) {
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

await converse(startMatch);
