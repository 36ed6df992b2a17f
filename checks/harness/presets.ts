// Plays one task with each real agent. Start it with run.sh, which keeps the agents off the network.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, type TestContext, test } from "node:test";
import { AGENTS, KEY, PLANTED } from "./agents.ts";
import { mockApi, RENEWED_TOKEN, type Reply, TOKENS } from "./mock_api.ts";
import pins from "./package.json" with { type: "json" };

const VERSIONS: Record<string, string> = pins.devDependencies;
const TASK_TOOLS = ["get_picture", "get_rules", "get_state", "make_move"];
const ONE_TASK = ["--suite", "smoke", "--tasks", "1", "--seed", "1", "--task-timeout", "2m", "--json"];

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "start this check with run.sh");

/** A user who has logged in to this agent, and whose model gives these replies. */
async function user(t: TestContext, name: string, replies: Reply[]) {
  const [api, home] = [await mockApi(replies), mkdtempSync(join(tmpdir(), "parlor-harness-"))];
  t.after(() => {
    api.close();
    rmSync(home, { recursive: true });
  });
  const write = (file: string, content: string | object) => {
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), typeof content === "string" ? content : JSON.stringify(content));
  };
  for (const [file, content] of Object.entries(AGENTS[name].home(api.url, join(home, PLANTED))))
    write(file, content);
  // So the tasks' folders lie below the instructions in the home.
  mkdirSync(join(home, "tmp"));
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: join(home, "tmp"),
    CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${api.url}/token`,
  };
  const bench = (...flags: string[]) =>
    new Promise<{ failed: boolean; stdout: string; stderr: string }>((resolve) => {
      const words = ["bench", ...ONE_TASK, "--harness", name, "--model", AGENTS[name].model, ...flags];
      execFile(process.env.PARLOR_BIN ?? "parlor", words, { env }, (error, stdout, stderr) =>
        resolve({ failed: error !== null, stdout, stderr }),
      );
    });
  const scorecard = async (...flags: string[]) => {
    const { failed, stdout, stderr } = await bench(...flags);
    assert.ok(!failed, stderr);
    return JSON.parse(stdout);
  };
  return { home, requests: api.requests, write, bench, scorecard };
}

describe("the presets", { concurrency: 2 }, () => {
  for (const [name, agent] of Object.entries(AGENTS).reverse()) {
    const move = { ...agent.taskTool("make_move"), input: { move: "0-3" } };

    test(`${name} plays with the task's tools and nothing of the user's but the login`, async (t) => {
      const replies = [agent.shell(`touch ../../../${PLANTED}`), move, "Done."];
      const { home, requests, scorecard } = await user(t, name, replies);
      const card = await scorecard("--effort", "low");

      assert.deepEqual([card.tasks[0].actions, card.refused, card.outcomes], [1, 0, { gave_up: 1 }]);
      assert.deepEqual([card.tools, card.tools_enforced], ["none", true]);
      assert.equal(card.harness_version, VERSIONS[agent.package]);
      assert.deepEqual(
        [card.prompt_tokens, card.completion_tokens],
        [3 * TOKENS.prompt, 3 * TOKENS.completion],
      );
      assert.equal(card.cost > 0, name === "claude");
      assert.equal(card.model, name === "codex" ? null : agent.model);

      assert.equal(requests.length, replies.length);
      const tools = [...TASK_TOOLS.map((tool) => agent.taskTool(tool).name), ...agent.keptTools];
      for (const request of requests) {
        assert.deepEqual(agent.tools(request).sort(), tools.sort());
        assert.equal(agent.effort(request), "low");
        assert.ok((request.path + request.body).includes(agent.model));
        assert.ok(JSON.stringify(request.headers).includes(KEY), "the user's key is not used");
      }
      assert.ok(!requests[0].body.includes(PLANTED), "the user's instructions reach the model");
      assert.ok(!existsSync(join(home, PLANTED)), "a hook, another server or the shell has run");
      assert.ok(!readdirSync(join(home, "tmp")).some((file) => file.startsWith("parlor-task-")));
    });

    test(`${name} leaves the task pending when its API fails`, async (t) => {
      const { failed, stderr } = await (await user(t, name, [move, 400])).bench();
      assert.ok(failed);
      assert.match(stderr, /task 1 stays pending: the agent failed: .*the mock refuses/s);
    });

    if (name === "gemini") continue;

    test(`${name} runs code only in its sandbox`, async (t) => {
      const code = agent.shell(
        `touch ../../../${PLANTED}; awk "BEGIN { print 1234 * 4321 }" >product; cat product`,
      );
      const { home, requests, scorecard } = await user(t, name, [code, "Done."]);
      const card = await scorecard("--tools", "code");
      assert.deepEqual([card.tools, card.tools_enforced], ["code", false]);
      assert.ok(requests[1].body.includes(`${1234 * 4321}`), "the code did not run");
      assert.ok(!existsSync(join(home, PLANTED)), "the code wrote outside its folder");
    });
  }

  test("gemini refuses to run code", async (t) => {
    const { bench, requests } = await user(t, "gemini", ["Done."]);
    assert.match((await bench("--tools", "code")).stderr, /cannot run code both confined and unattended/);
    assert.equal(requests.length, 0);
  });

  test("codex renews the user's own login", async (t) => {
    const { home, requests, write, scorecard } = await user(t, "codex", ["Done."]);
    const expired = `e30.${Buffer.from('{"exp":1}').toString("base64url")}.e30`;
    const tokens = { id_token: expired, access_token: expired, refresh_token: "old", account_id: "account" };
    write(".codex/auth.json", { tokens, last_refresh: "2020-01-01T00:00:00Z" });
    await scorecard();
    assert.equal(requests[0].headers.authorization, "Bearer renewed-access-token");
    assert.ok(readFileSync(join(home, ".codex/auth.json"), "utf8").includes(RENEWED_TOKEN));
  });
});
