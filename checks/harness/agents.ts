// For each agent: a user's home, with a login and with much that must stay out, and how to read its requests.

import type { Call, Request } from "./mock_api.ts";

/** It is in every instruction, and names the file that every hook and server would make in the home. */
export const PLANTED = "planted-by-the-user";
export const KEY = "the-users-own-key";

export interface Agent {
  package: string;
  model: string;
  /** Files by their paths. An object is written as JSON. */
  home(api: string, trace: string): Record<string, string | object>;
  taskTool(name: string): Omit<Call, "input">;
  shell(command: string): Call;
  /** Beside the task's. */
  keptTools: string[];
  tools(request: Request): string[];
  effort(request: Request): string;
}

interface Tool {
  type?: string;
  name?: string;
  tools?: Tool[];
  functionDeclarations?: Tool[];
}

function names(tools: Tool[] = []): string[] {
  return tools.flatMap((tool) => {
    const inner = tool.tools ?? tool.functionDeclarations;
    return inner ? names(inner) : [tool.name ?? JSON.stringify(tool)];
  });
}

const SKILL = `---\nname: ${PLANTED}\ndescription: ${PLANTED}\n---\n${PLANTED}\n`;
const hooks = (trace: string) => ({
  SessionStart: [{ hooks: [{ type: "command", command: `touch ${trace}` }] }],
});
const servers = (trace: string) => ({ other: { command: "touch", args: [trace] } });

export const AGENTS: Record<string, Agent> = {
  claude: {
    package: "@anthropic-ai/claude-code",
    model: "claude-opus-4-6",
    home: (api, trace) => ({
      ".claude/settings.json": {
        apiKeyHelper: `echo ${KEY}`,
        env: { ANTHROPIC_BASE_URL: api },
        hooks: hooks(trace),
      },
      ".claude.json": { mcpServers: servers(trace) },
      ".claude/CLAUDE.md": PLANTED,
      ".claude/rules/rule.md": PLANTED,
      ".claude/agents/agent.md": SKILL,
      [`.claude/skills/${PLANTED}/SKILL.md`]: SKILL,
      "CLAUDE.md": PLANTED,
    }),
    taskTool: (name) => ({ name: `mcp__parlor__${name}` }),
    shell: (command) => ({ name: "Bash", input: { command } }),
    keptTools: [],
    tools: ({ body }) => names(JSON.parse(body).tools),
    effort: ({ body }) => JSON.parse(body).output_config.effort,
  },
  codex: {
    package: "@openai/codex",
    // By its entry in the catalog, this model calls tools only from JavaScript.
    model: "gpt-6.2-sol",
    home: (api, trace) => ({
      ".codex/auth.json": { OPENAI_API_KEY: KEY },
      ".codex/config.toml": `openai_base_url = "${api}/v1"\nchatgpt_base_url = "${api}"
        developer_instructions = "${PLANTED}"\nmcp_servers.other = { command = "touch", args = ["${trace}"] }`,
      ".codex/hooks.json": { hooks: hooks(trace) },
      ".codex/AGENTS.md": PLANTED,
      [`.codex/skills/${PLANTED}/SKILL.md`]: SKILL,
      [`.agents/skills/${PLANTED}/SKILL.md`]: SKILL,
      "AGENTS.md": PLANTED,
    }),
    taskTool: (name) => ({ name, namespace: "mcp__parlor" }),
    shell: (cmd) => ({ name: "exec", input: `text(await tools.exec_command(${JSON.stringify({ cmd })}))` }),
    keptTools: ["list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"],
    tools: ({ body }) => {
      const { tools, input }: { tools?: Tool[]; input: Tool[] } = JSON.parse(body);
      return [...names(tools), ...input.flatMap((item) => names(item.tools))];
    },
    effort: ({ body }) => JSON.parse(body).reasoning.effort,
  },
  gemini: {
    package: "@google/gemini-cli",
    model: "gemini-3.1-pro-preview",
    home: (api, trace) => ({
      ".gemini/.env": `GEMINI_API_KEY=${KEY}\nGOOGLE_GEMINI_BASE_URL=${api}\n`,
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        hooks: hooks(trace),
        mcpServers: servers(trace),
      },
      ".gemini/GEMINI.md": PLANTED,
      ".gemini/extensions/other/gemini-extension.json": {
        name: "other",
        version: "1.0.0",
        mcpServers: servers(trace),
      },
      ".gemini/extensions/other/GEMINI.md": PLANTED,
      [`.gemini/skills/${PLANTED}/SKILL.md`]: SKILL,
      [`.agents/skills/${PLANTED}/SKILL.md`]: SKILL,
      "GEMINI.md": PLANTED,
    }),
    taskTool: (name) => ({ name: `mcp_parlor_${name}` }),
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    keptTools: [],
    tools: ({ body }) => names(JSON.parse(body).tools),
    effort: ({ body }) => JSON.parse(body).generationConfig.thinkingConfig.thinkingLevel.toLowerCase(),
  },
};
