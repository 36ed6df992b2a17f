//! The command that a user gives with `--command`.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::{Captures, Regex};
use tokio::process::Command;

use super::launch::Launch;

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{(prompt|mcp_config|mcp_url|usage)\}").expect("a valid pattern"));

/// Splits it as a shell would, and expands nothing.
pub fn split(line: &str) -> Result<Vec<String>> {
    let words = shlex::split(line).context("--command has a quote that is not closed")?;
    ensure!(
        words.iter().any(|word| word.contains("{mcp_config}") || word.contains("{mcp_url}")),
        "--command needs {{mcp_config}} or {{mcp_url}}, or its agent could never connect to its task"
    );
    Ok(words.into_iter().map(anchored).collect())
}

/// The command runs in an empty folder, where a relative path such as `agent.py` would lead nowhere.
fn anchored(word: String) -> String {
    let is_path = word.contains(['/', '\\', '.']) && word != "." && Path::new(&word).exists();
    let path = is_path.then(|| std::path::absolute(&word).ok()).flatten();
    path.and_then(|path| path.into_os_string().into_string().ok()).unwrap_or(word)
}

pub fn command(words: &[String], launch: &Launch) -> Result<Command> {
    let mut words = words.iter().map(|word| {
        PLACEHOLDER.replace_all(word, |placeholder: &Captures| match &placeholder[1] {
            "prompt" => launch.prompt.clone(),
            "mcp_url" => launch.mcp_url.clone(),
            "mcp_config" => launch.mcp_config().display().to_string(),
            _ => launch.usage().display().to_string(),
        })
    });
    let mut command = Command::new(&*words.next().context("the command is empty")?);
    words.for_each(|word| _ = command.arg(&*word));
    Ok(command)
}
