//! Claude Code. It keeps its own home, and so its login, but loads none of the settings there.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use tokio::process::Command;

use super::{CALL_TIMEOUT, HarnessChoice, Launch, NO_SANDBOX, Report, Spent, answer, home, items, text};

const TASK_TOOLS: &str = "mcp__parlor__";
const NO_SUCH_TOOL: &str = "<tool_use_error>Error: No such tool available";
/// Of the user's settings, those that say how to reach the model.
const LOGIN_SETTINGS: [&str; 4] = ["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"];
/// The same, for the beginnings of the variables that those settings set.
const LOGIN_VARIABLES: [&str; 13] = [
    "ANTHROPIC_",
    "AWS_",
    "CLAUDE_CODE_CLIENT_",
    "CLAUDE_CODE_OAUTH_",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_VERTEX",
    "CLOUD_ML_",
    "GOOGLE_",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NODE_EXTRA_CA_CERTS",
    "VERTEX_",
];

pub async fn check(choice: &HarnessChoice) -> Result<()> {
    choice.check_effort(&["low", "medium", "high", "xhigh", "max"])?;
    if choice.may_run_code { check_sandbox().await.context(NO_SANDBOX) } else { Ok(()) }
}

/// Tries the programs that its sandbox is made of.
async fn check_sandbox() -> Result<()> {
    match std::env::consts::OS {
        "linux" => {
            let walls = ["--unshare-all", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"];
            answer(Command::new("bwrap").args(walls).args(["socat", "-V"]))
                .await
                .context("it needs bubblewrap and socat")?
        }
        "macos" => {
            answer(Command::new("sandbox-exec").args(["-p", "(version 1) (allow default)", "true"])).await?
        }
        _ => bail!("it needs Linux or macOS"),
    };
    Ok(())
}

pub fn command(choice: &HarnessChoice, launch: &Launch) -> Result<Command> {
    let users = home::of_user("CLAUDE_CONFIG_DIR", ".claude")?.join("settings.json");
    let users: Value = home::settings(&users, |text| Ok(serde_json::from_str(text)?))?;
    let mut settings = json!({ "disableAllHooks": true });
    for name in LOGIN_SETTINGS.into_iter().filter(|name| users[name].is_string()) {
        settings[name] = users[name].clone();
    }
    let mut command = Command::new("claude");
    for (name, value) in users["env"].as_object().into_iter().flatten() {
        if LOGIN_VARIABLES.iter().any(|start| name.starts_with(start)) {
            command.env(name, text(value).unwrap_or_else(|| value.to_string()));
        }
    }
    command.args(["-p", &launch.prompt, "--output-format", "stream-json", "--verbose"]);
    command.arg(format!("--model={}", choice.model));
    command.args(choice.effort.iter().flat_map(|effort| ["--effort", effort]));
    command.args(["--setting-sources", "", "--disable-slash-commands", "--no-session-persistence"]);
    command.args(["--strict-mcp-config", "--mcp-config"]).arg(launch.mcp_config());
    command.args(["--allowedTools", &format!("{TASK_TOOLS}*")]);
    if choice.may_run_code {
        settings["sandbox"] = json!({
            "enabled": true,
            "failIfUnavailable": true,
            "allowUnsandboxedCommands": false,
            "autoAllowBashIfSandboxed": true,
        });
        command.args(["--permission-mode", "acceptEdits"]);
    } else {
        command.args(["--tools", "", "--permission-mode", "dontAsk"]);
    }
    let path = home::of_task(launch)?.join("settings.json");
    std::fs::write(&path, settings.to_string())?;
    command.arg("--settings").arg(path);
    command.env("MCP_TOOL_TIMEOUT", CALL_TIMEOUT.as_millis().to_string()).env("ENABLE_TOOL_SEARCH", "false");
    for part in ["CLAUDE_MDS", "AUTO_MEMORY", "ATTACHMENTS"] {
        command.env(format!("CLAUDE_CODE_DISABLE_{part}"), "1");
    }
    // It would outrank the flag.
    command.env_remove("CLAUDE_CODE_EFFORT_LEVEL");
    Ok(command)
}

fn read_part(part: &Value, report: &mut Report) {
    match part["type"].as_str() {
        Some("tool_use") => report.open_call(&part["id"], &part["name"]),
        Some("server_tool_use" | "mcp_tool_use") => report.note_tool(&part["name"], TASK_TOOLS),
        Some("tool_result") => {
            let is_missing = part["content"].as_str().is_some_and(|text| text.starts_with(NO_SUCH_TOOL));
            report.close_call(&part["tool_use_id"], !is_missing, TASK_TOOLS);
        }
        _ => {}
    }
}

pub fn read(event: &Value, report: &mut Report) {
    match event["type"].as_str() {
        Some("system") if event["subtype"] == "init" => {
            report.model = text(&event["model"]);
            items(&event["tools"]).for_each(|tool| report.note_tool(tool, TASK_TOOLS));
        }
        Some("assistant" | "user") => {
            items(&event["message"]["content"]).for_each(|part| read_part(part, report))
        }
        Some("result") => {
            // Unlike `usage`, this also counts subagents and the calls that shorten a conversation.
            let sum = |fields: &[&str]| {
                let models = event["modelUsage"].as_object()?.values();
                Some(models.flat_map(|usage| fields.iter().filter_map(|field| usage[field].as_u64())).sum())
            };
            report.spent = Spent {
                prompt_tokens: sum(&["inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"]),
                completion_tokens: sum(&["outputTokens"]),
                cost: event["total_cost_usd"].as_f64(),
            };
            // An API's error has the subtype "success".
            report.failure = (event["is_error"] == true).then(|| {
                [&event["result"], &event["errors"][0], &event["subtype"]]
                    .into_iter()
                    .find_map(text)
                    .unwrap_or_default()
            });
        }
        _ => {}
    }
}
