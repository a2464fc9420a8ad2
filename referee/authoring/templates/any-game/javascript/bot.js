// A starter bot. Make it yours by changing what a move is worth.

import { converse } from "./connection.js";

/** All moves are worth the same for now. The page in rules/ says what the view holds. */
function worth(move, view, seat) {
  return 0;
}

/** Called as each match starts. Returns the function that answers each of its turns. */
function startMatch({ game, seat, seed }) {
  console.error(`${game}, seat ${seat}`);
  const random = seeded(seed);
  return (turn) => {
    const view = plainObject(turn.view.plain);
    const worths = turn.moves.map((move) => worth(move, view, seat));
    const most = worths.reduce((one, other) => Math.max(one, other));
    const best = turn.moves.filter((_, index) => worths[index] === most);
    return { move: best[Math.floor(random() * best.length)], evaluation: most };
  };
}

/** A view, an event or the options come as a protobuf Struct. This makes an ordinary object of one. */
function plainObject(struct) {
  return Object.fromEntries(Object.entries(struct.fields).map(([key, value]) => [key, plainValue(value)]));
}

function plainValue(value) {
  if (value.structValue) return plainObject(value.structValue);
  if (value.listValue) return value.listValue.values.map(plainValue);
  return value.numberValue ?? value.stringValue ?? value.boolValue ?? null;
}

/** A random generator with a seed, which Math.random lacks. It makes the same match play out the same way. */
function seeded(state) {
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

await converse(startMatch);
