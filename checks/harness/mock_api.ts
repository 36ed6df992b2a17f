// The model APIs of Anthropic, OpenAI and Google, as far as the three agents use them.

import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { zstdDecompressSync } from "node:zlib";

export interface Call {
  name: string;
  namespace?: string;
  /** Text is for a tool of OpenAI that takes no JSON. */
  input: object | string;
}

/** A call of a tool, the last words, or an error's status. */
export type Reply = Call | string | number;

export interface Request {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

/** Each reply takes 100 prompt tokens, 60 of them cached, and 20 completion tokens, 15 of them thoughts. */
export const TOKENS = { prompt: 100, completion: 20 };
export const RENEWED_TOKEN = "renewed-refresh-token";

function anthropic(reply: Call | string, id: string, body: string): object[] {
  const usage = { input_tokens: 30, cache_creation_input_tokens: 10, cache_read_input_tokens: 60 };
  const message = {
    id,
    type: "message",
    role: "assistant",
    model: JSON.parse(body).model,
    content: [],
    usage,
  };
  const [block, delta, stop_reason] =
    typeof reply === "string"
      ? [{ type: "text", text: "" }, { type: "text_delta", text: reply }, "end_turn"]
      : [
          { type: "tool_use", id, name: reply.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
          "tool_use",
        ];
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 20 } },
    { type: "message_stop" },
  ];
}

function openai(reply: Call | string, id: string): object[] {
  const item =
    typeof reply === "string"
      ? { type: "message", id, role: "assistant", content: [{ type: "output_text", text: reply }] }
      : typeof reply.input === "string"
        ? { type: "custom_tool_call", call_id: id, ...reply }
        : {
            type: "function_call",
            call_id: id,
            name: reply.name,
            namespace: reply.namespace,
            arguments: JSON.stringify(reply.input),
          };
  const usage = {
    input_tokens: 100,
    input_tokens_details: { cached_tokens: 60 },
    output_tokens: 20,
    output_tokens_details: { reasoning_tokens: 15 },
    total_tokens: 120,
  };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage } },
  ];
}

function google(reply: Call | string): object[] {
  const part =
    typeof reply === "string" ? { text: reply } : { functionCall: { name: reply.name, args: reply.input } };
  const usageMetadata = {
    promptTokenCount: 100,
    cachedContentTokenCount: 60,
    candidatesTokenCount: 5,
    thoughtsTokenCount: 15,
    totalTokenCount: 120,
  };
  return [
    { candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata },
  ];
}

const APIS = [
  { path: /\/v1\/messages(\?|$)/, events: anthropic },
  { path: /\/responses$/, events: openai },
  { path: /:streamGenerateContent/, events: google },
];

/** Gives the replies in order, and then repeats the last. */
export async function mockApi(
  replies: Reply[],
): Promise<{ url: string; requests: Request[]; close(): void }> {
  const requests: Request[] = [];
  const server = createServer(async (request, response) => {
    const { url: path = "", headers } = request;
    const bytes = await buffer(request);
    const json = (status: number, value: object) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    if (path === "/token")
      return json(200, { access_token: "renewed-access-token", refresh_token: RENEWED_TOKEN });
    const api = APIS.find((api) => api.path.test(path));
    // 426 turns Codex from a WebSocket to plain requests.
    if (!api || request.method !== "POST") return json(headers.upgrade ? 426 : 404, {});
    const body = (headers["content-encoding"] === "zstd" ? zstdDecompressSync(bytes) : bytes).toString();
    const reply = replies[Math.min(requests.length, replies.length - 1)];
    requests.push({ path, headers, body });
    if (typeof reply === "number") {
      return json(reply, {
        error: { code: reply, type: "invalid_request_error", message: "the mock refuses" },
      });
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.events(reply, `id_${requests.length}`, body)) {
      response.write(`${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    return response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, requests, close: () => server.close() };
}
