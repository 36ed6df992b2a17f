//! Codex. It always reads the instructions in its home, so each task gets a new home with the user's login.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};
use tokio::process::Command;

use super::{CALL_TIMEOUT, HarnessChoice, Launch, NO_SANDBOX, Report, answer, home, items, text};

/// Of the user's settings, those that say how to reach the model.
const LOGIN_SETTINGS: [&str; 6] = [
    "chatgpt_base_url",
    "forced_chatgpt_workspace_id",
    "forced_login_method",
    "model_provider",
    "model_providers",
    "openai_base_url",
];
/// Features that bring in what the user has installed. The last would wait for ever for a lost network.
const ALWAYS_OFF: [&str; 7] = [
    "apps",
    "hooks",
    "memories",
    "plugins",
    "shell_snapshot",
    "tool_suggest",
    "unbounded_connection_retries",
];
const OWN_TOOLS: [&str; 9] = [
    "browser_use",
    "code_mode_host",
    "computer_use",
    "goals",
    "image_generation",
    "shell_tool",
    "sleep_tool",
    "unified_exec",
    "view_image",
];
/// Codex offers these beside any MCP server. They reach only the task's, which has no resources.
const RESOURCE_TOOLS: [&str; 3] = ["list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"];

pub async fn check(choice: &HarnessChoice) -> Result<()> {
    let users = home::of_user("CODEX_HOME", ".codex")?;
    let store = users_settings(&users)?["cli_auth_credentials_store"].take();
    let has_key = std::env::var_os("CODEX_API_KEY").is_some();
    ensure!(
        has_key || store != "keyring" && (store != "auto" || users.join("auth.json").is_file()),
        "Codex cannot use a login in the keyring without also reading your instructions; set CODEX_API_KEY, \
         or set cli_auth_credentials_store = \"file\" in its config.toml and log in again"
    );
    let launch = Launch::new(String::new(), String::new())?;
    let (home, _) = new_home(&launch)?;
    let catalog = catalog(&home, &launch).await?;
    if let Some(model) = items(&catalog["models"]).find(|model| model["slug"] == choice.model) {
        let levels = items(&model["supported_reasoning_levels"]).filter_map(|level| level["effort"].as_str());
        choice.check_effort(&levels.collect::<Vec<_>>())?;
    }
    if choice.may_run_code {
        answer(codex(&home, &launch).args(["sandbox", "--", "true"])).await.context(NO_SANDBOX)?;
    }
    Ok(())
}

pub async fn command(choice: &HarnessChoice, launch: &Launch) -> Result<Command> {
    let (home, mut settings) = new_home(launch)?;
    settings["mcp_servers"]["parlor"] = json!({
        "url": launch.mcp_url,
        "required": true,
        "default_tools_approval_mode": "approve",
        "tool_timeout_sec": CALL_TIMEOUT.as_secs(),
    });
    if let Some(effort) = &choice.effort {
        settings["model_reasoning_effort"] = json!(effort);
    }
    if choice.may_run_code {
        // Its own home is there, and so are the folders of other tasks.
        settings["sandbox_workspace_write"] =
            json!({ "exclude_slash_tmp": true, "exclude_tmpdir_env_var": true });
    } else {
        let path = home.join("models.json");
        std::fs::write(&path, without_tools(catalog(&home, launch).await?).to_string())?;
        settings["model_catalog_json"] = serde_json::to_value(path)?;
        settings["web_search"] = json!("disabled");
        settings["agents"]["enabled"] = json!(false);
        settings["tools"]["experimental_request_user_input"]["enabled"] = json!(false);
        OWN_TOOLS.into_iter().for_each(|feature| settings["features"][feature] = json!(false));
    }
    write_settings(&home, &settings)?;
    let mut command = codex(&home, launch);
    command.args(["exec", "--json", "--ephemeral", "--skip-git-repo-check"]);
    command.args(["--sandbox", if choice.may_run_code { "workspace-write" } else { "read-only" }]);
    command.arg(format!("--model={}", choice.model)).arg(&launch.prompt);
    Ok(command)
}

fn codex(home: &Path, launch: &Launch) -> Command {
    let mut command = Command::new("codex");
    launch.confine(command.env("CODEX_HOME", home));
    command
}

fn users_settings(users: &Path) -> Result<Value> {
    // The whole error would quote a line, which may hold a key.
    let parse = |text: &str| toml::from_str(text).map_err(|cause| anyhow!("{}", cause.message()));
    home::settings(&users.join("config.toml"), parse)
}

fn write_settings(home: &Path, settings: &Value) -> Result<()> {
    Ok(std::fs::write(home.join("config.toml"), toml::to_string(settings)?)?)
}

/// Also returns the settings that it holds.
fn new_home(launch: &Launch) -> Result<(PathBuf, Value)> {
    let (users, home) = (home::of_user("CODEX_HOME", ".codex")?, home::of_task(launch)?);
    ["auth.json", ".env"].into_iter().try_for_each(|file| home::lend(file, &users, &home))?;
    let mut settings = json!({ "project_doc_max_bytes": 0, "skills": { "include_instructions": false } });
    ALWAYS_OFF.into_iter().for_each(|feature| settings["features"][feature] = json!(false));
    let users = users_settings(&users)?;
    for name in LOGIN_SETTINGS.into_iter().filter(|name| !users[name].is_null()) {
        settings[name] = users[name].clone();
    }
    write_settings(&home, &settings)?;
    Ok((home, settings))
}

async fn catalog(home: &Path, launch: &Launch) -> Result<Value> {
    let printed = answer(codex(home, launch).args(["debug", "models"])).await?;
    let catalog =
        serde_json::from_str(&printed).ok().filter(|catalog: &Value| catalog["models"][0].is_object());
    catalog
        .context("this version of Codex does not list its models, so its tools cannot be set; update Parlor")
}

/// A model's entry in the catalog gives it tools that no setting takes away, among them one for JavaScript.
fn without_tools(mut catalog: Value) -> Value {
    for model in catalog["models"].as_array_mut().into_iter().flatten() {
        for field in ["apply_patch_tool_type", "multi_agent_version", "tool_mode"] {
            model[field] = Value::Null;
        }
        model["experimental_supported_tools"] = json!([]);
        model["supports_search_tool"] = json!(false);
    }
    catalog
}

pub fn read(event: &Value, report: &mut Report) {
    let item = &event["item"];
    match event["type"].as_str() {
        Some("item.started" | "item.completed") => match item["type"].as_str() {
            Some("agent_message" | "reasoning" | "error") => {}
            Some("mcp_tool_call") => {
                if item["server"] != "parlor" && !RESOURCE_TOOLS.iter().any(|tool| item["tool"] == *tool) {
                    report.other_tool = text(&item["tool"]);
                }
            }
            _ => report.other_tool = text(&item["type"]),
        },
        Some("turn.completed") => {
            // Cached tokens are among the first, and reasoning is among the second.
            report.spent.prompt_tokens = event["usage"]["input_tokens"].as_u64();
            report.spent.completion_tokens = event["usage"]["output_tokens"].as_u64();
            report.failure = None;
        }
        // It may try again after this.
        Some("error") => report.failure = text(&event["message"]),
        Some("turn.failed") => report.failure = Some(text(&event["error"]["message"]).unwrap_or_default()),
        _ => {}
    }
}
