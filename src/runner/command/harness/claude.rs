//! Claude Code.

use anyhow::Result;
use serde_json::Value;
use tokio::process::Command;

use super::{HarnessChoice, Launch, Preset, Report};

pub struct Claude;

impl Preset for Claude {
    fn command(&self, choice: &HarnessChoice, launch: &Launch) -> Result<Command> {
        let mut command = Command::new("claude");
        command.args([
            "-p",
            &launch.prompt,
            "--model",
            &choice.model,
            "--output-format",
            "stream-json",
            "--verbose",
        ]);
        command.args([
            "--tools",
            "",
            "--allowedTools",
            "mcp__parlor__*",
            "--strict-mcp-config",
            "--mcp-config",
        ]);
        command.arg(launch.mcp_config());
        Ok(command)
    }

    fn read(&self, event: &Value, report: &mut Report) {
        let mut tools = event["tools"].as_array().into_iter().flatten().filter_map(Value::as_str);
        report.other_tool = tools.find(|tool| !tool.starts_with("mcp__parlor__")).map(str::to_owned);
    }
}
