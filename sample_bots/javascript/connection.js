// The bot's end of the stream. The files in proto/ describe every message.

import { fileURLToPath } from "node:url";
import { credentials, loadPackageDefinition } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const { RefereeService } = loadPackageDefinition(
  loadSync("referee/v1/referee.proto", {
    includeDirs: [fileURLToPath(new URL("proto", import.meta.url))],
    keepCase: true, // time_left_ms, as in the protos
    defaults: true, // 0, "" and [] rather than undefined
  }),
).referee.v1;

/** Plays match after match, until the referee ends the stream. */
export async function converse(startMatch) {
  const { REFEREE_ADDRESS: address, REFEREE_TOKEN: token } = process.env;
  if (!address) {
    console.error(
      "REFEREE_ADDRESS is not set. The referee starts bots: try `referee match epervier . random`.",
    );
    process.exit(1);
  }
  const referee = new RefereeService(address, credentials.createInsecure(), { "grpc.enable_http_proxy": 0 });
  const stream = referee.play();
  stream.write({ hello: { token } });

  let choose;
  for await (const { match_start: start, turn } of stream) {
    if (start) choose = startMatch(start);
    if (turn) stream.write({ answer: { id: turn.id, ...(await choose(turn)) } });
  }
  referee.close();
}
