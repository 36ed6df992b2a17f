/** The game that each version of the TypeScript client plays, over the transport named on the command line. */

import assert from "node:assert/strict";

type Json = Record<string, unknown>;
type State = { status: string; moves: number; solver_moves: number };
type Answer = { ok?: boolean; session?: string; state: State };
export type Server = URL | { command: string; args: string[]; env: Record<string, string> };

interface Client {
  listTools(): Promise<{ tools: { name: string; outputSchema?: unknown }[] }>;
  callTool(request: { name: string; arguments: Json }): Promise<Json>;
  close(): Promise<void>;
}

const LEVEL = 5;
const TOOLS = ["list_games", "get_rules", "new_game", "get_state", "make_move"];
const UNKNOWN_SESSION = "a0000000-0000-4000-8000-000000000000";

async function call(client: Client, name: string, args: Json): Promise<Answer> {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, JSON.stringify(result));
  return result.structuredContent as Answer;
}

async function checkTools(client: Client): Promise<void> {
  const schemas = new Map((await client.listTools()).tools.map((tool) => [tool.name, tool.outputSchema]));
  for (const name of TOOLS) assert.ok(schemas.has(name), `${name} is not listed`);
  // Without a schema the client would have nothing to hold the results against.
  assert.ok(schemas.get("make_move"), "make_move has no outputSchema");
}

async function checkGame(client: Client, path: string[]): Promise<void> {
  const { session, state: start } = await call(client, "new_game", { game: "fix-bolto", level: LEVEL });

  const refusal = await call(client, "make_move", { session, move: "0-0" });
  assert.equal(refusal.ok, false);
  assert.deepEqual(refusal.state, start);

  const { ok, state } = await call(client, "make_move", { session, moves: path });
  assert.equal(ok, true);
  assert.equal(state.status, "won");
  assert.equal(state.moves, start.solver_moves);
}

async function checkUnknownSession(client: Client): Promise<void> {
  const result = await client.callTool({ name: "get_state", arguments: { session: UNKNOWN_SESSION } });
  assert.equal(result.isError, true);
  assert.match(JSON.stringify(result.content), /new_game/);
}

export async function run(name: string, connect: (server: Server) => Promise<Client>): Promise<void> {
  const { PARLOR_URL: url, PARLOR_BIN: command } = process.env;
  const transport = process.argv[2];
  assert.ok(url && command, "set PARLOR_URL and PARLOR_BIN");
  assert.ok(transport === "http" || transport === "stdio", "name a transport: http or stdio");
  const stdio = { command, args: ["mcp"], env: { PARLOR_DATABASE: "memory" } };
  const body = JSON.stringify({ level: LEVEL });
  const solution = await fetch(`${url}/fix-bolto/solve`, { method: "POST", body });
  const { path } = (await solution.json()) as { path: string[] };

  const client = await connect(transport === "http" ? new URL(`${url}/mcp`) : stdio);
  try {
    // First, because a client validates only the results of tools that it has listed.
    await checkTools(client);
    await checkGame(client, path);
    await checkUnknownSession(client);
  } finally {
    await client.close();
  }
  console.log(`${name} won level ${LEVEL} in ${path.length} moves over ${transport}`);
}
