/** Runs in the browser: a chat client that shows an MCP App through the official bridge. */

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import {
  AppBridge,
  getToolUiResourceUri,
  PostMessageTransport,
  RESOURCE_MIME_TYPE,
} from "@modelcontextprotocol/ext-apps/app-bridge";

/** What a host allows an app that declares no domains. */
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

export async function showTool(name: string, input: Record<string, unknown>) {
  const info = { name: "check", version: "1" };
  const client = new Client(info);
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", location.href)));
  const uri = getToolUiResourceUri((await client.listTools()).tools.find((tool) => tool.name === name) ?? {});
  const [app] = uri ? (await client.readResource({ uri })).contents : [];
  if (app?.mimeType !== RESOURCE_MIME_TYPE || !("text" in app)) throw new Error(`${name} offers no app`);

  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.title = name;
  frame.width = "600";
  document.querySelector("main")?.replaceChildren(frame);
  const view = frame.contentWindow as Window;
  const bridge = new AppBridge(
    client,
    info,
    { serverTools: {}, openLinks: {} },
    { hostContext: { theme: "dark" } },
  );
  bridge.onsizechange = ({ height }) => frame.setAttribute("height", String(height));
  const initialized = new Promise((resolve) => {
    bridge.oninitialized = resolve;
  });
  await bridge.connect(new PostMessageTransport(view, view));
  frame.srcdoc = app.text.replace(
    "<head>",
    `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
  );
  await initialized;

  const result = await client.callTool({ name, arguments: input });
  await bridge.sendToolInput({ arguments: input });
  await bridge.sendToolResult(result);
  return result.structuredContent as { session: string };
}
