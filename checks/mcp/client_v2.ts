/** Plays with the 2.x client, held to the stateless protocol so that it cannot fall back. */

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { run } from "./scenario.ts";

await run("@modelcontextprotocol/client", async (server) => {
  const versionNegotiation = { mode: { pin: "2026-07-28" } };
  const client = new Client({ name: "check", version: "1" }, { versionNegotiation });
  await client.connect(
    server instanceof URL ? new StreamableHTTPClientTransport(server) : new StdioClientTransport(server),
  );
  return client;
});
