/** Plays with the 1.x SDK, which opens with the `initialize` handshake. */

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { run } from "./scenario.ts";

await run("@modelcontextprotocol/sdk", async (server) => {
  const client = new Client({ name: "check", version: "1" });
  await client.connect(
    server instanceof URL ? new StreamableHTTPClientTransport(server) : new StdioClientTransport(server),
  );
  return client;
});
