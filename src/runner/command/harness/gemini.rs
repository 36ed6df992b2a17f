//! Gemini CLI. It cannot skip the settings in its home, so each task gets a new home with the user's login.

use anyhow::{Result, ensure};
use regex::Regex;
use serde_json::{Value, json};
use tokio::process::Command;

use super::{CALL_TIMEOUT, HarnessChoice, Launch, Report, home, text};

const TASK_TOOLS: &str = "mcp_parlor_";
const LOGIN_FILES: [&str; 5] = [
    ".env",
    ".gemini/.env",
    ".gemini/gemini-credentials.json",
    ".gemini/google_accounts.json",
    ".gemini/oauth_creds.json",
];

pub fn check(choice: &HarnessChoice) -> Result<()> {
    ensure!(
        !choice.may_run_code,
        "Gemini CLI cannot run code both confined and unattended, since its sandbox waits for a person when it \
         stops a command; leave out --tools code, or run it in a container of your own with --command"
    );
    // Older models take a number of tokens, not a level.
    let has_levels = !choice.model.starts_with("gemini-2");
    choice.check_effort(if has_levels { &["minimal", "low", "medium", "high"] } else { &[] })
}

pub fn command(choice: &HarnessChoice, launch: &Launch) -> Result<Command> {
    let (users, home) = (home::of_user("GEMINI_CLI_HOME", "")?, home::of_task(launch)?);
    std::fs::create_dir(home.join(".gemini"))?;
    LOGIN_FILES.into_iter().try_for_each(|file| home::lend(file, &users, &home))?;
    let users = home::settings(&users.join(".gemini/settings.json"), parse_with_comments)?;
    let timeout = CALL_TIMEOUT.as_millis();
    let mut settings = json!({
        "mcpServers": { "parlor": { "type": "http", "url": launch.mcp_url, "trust": true, "timeout": timeout } },
        "advanced": { "ignoreLocalEnv": true },
        "context": { "memoryBoundaryMarkers": [] },
        // An empty list would take the task's tools too.
        "tools": { "core": [format!("{TASK_TOOLS}*")] },
        "experimental": { "enableAgents": false },
        "hooksConfig": { "enabled": false },
        "skills": { "enabled": false },
        // By default it gives up on a model that thinks for a minute.
        "model": { "requestTimeoutMs": timeout },
    });
    if users["security"]["auth"].is_object() {
        settings["security"]["auth"] = users["security"]["auth"].clone();
    }
    if let Some(effort) = &choice.effort {
        let config = json!({ "thinkingConfig": { "thinkingLevel": effort.to_uppercase() } });
        settings["modelConfigs"]["customOverrides"] = json!([{ "match": { "overrideScope": "core" }, "modelConfig": { "generateContentConfig": config } }]);
    }
    std::fs::write(home.join(".gemini/settings.json"), settings.to_string())?;
    let mut command = Command::new("gemini");
    // It would put a file in the place of `@path`.
    command.args(["-p", &launch.prompt.replace('@', r"\@"), "--output-format", "stream-json"]);
    command.args(["--extensions", "none", "--allowed-mcp-server-names", "parlor"]);
    command.arg(format!("--model={}", choice.model));
    // It starts no MCP server in a folder that it does not trust. This one is empty.
    command
        .env("GEMINI_CLI_HOME", home)
        .env("GEMINI_CLI_TRUST_WORKSPACE", "true")
        .env("GEMINI_SYSTEM_MD", "0");
    Ok(command)
}

pub(super) fn parse_with_comments(text: &str) -> Result<Value> {
    let string_or_comment = Regex::new(r#"("(?:\\.|[^"\\])*")|//.*|/\*(?s:.*?)\*/"#)?;
    Ok(serde_json::from_str(&string_or_comment.replace_all(text, "$1"))?)
}

pub fn read(event: &Value, report: &mut Report) {
    match event["type"].as_str() {
        Some("init") => report.model = text(&event["model"]),
        Some("tool_use") => report.open_call(&event["tool_id"], &event["tool_name"]),
        Some("tool_result") => {
            report.close_call(&event["tool_id"], event["error"]["type"] != "tool_not_registered", TASK_TOOLS)
        }
        Some("error") if event["severity"] == "error" => report.failure = text(&event["message"]),
        Some("result") => {
            let stats = &event["stats"];
            let prompt = stats["input_tokens"].as_u64();
            report.spent.prompt_tokens = prompt;
            // Its `output_tokens` leave out the model's thoughts.
            report.spent.completion_tokens = stats["total_tokens"]
                .as_u64()
                .zip(prompt)
                .map(|(total, prompt)| total.saturating_sub(prompt));
            // The model that it was asked for may be an alias, or may have been replaced by another.
            let models = stats["models"].as_object().into_iter().flatten();
            let used = models.filter(|(_, usage)| usage["total_tokens"] != 0).map(|(name, _)| name.as_str());
            let used = used.collect::<Vec<_>>().join(", ");
            report.model = Some(used).filter(|used| !used.is_empty()).or(report.model.take());
            if event["status"] != "success" {
                report.failure =
                    Some(text(&event["error"]["message"]).or(report.failure.take()).unwrap_or_default());
            }
        }
        _ => {}
    }
}
