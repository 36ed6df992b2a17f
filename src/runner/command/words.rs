//! The command that a user gives with `--command`.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use parlor_games::words::excerpt;
use regex::{Captures, Regex};
use tokio::process::Command;

use super::launch::Launch;

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{(prompt|mcp_config|mcp_url|usage)\}").expect("a valid pattern"));

/// A word that only a shell would understand.
static SHELL_SYNTAX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(\|\|?|&&?|;|<|[12&]?>\S*|(~|\$[A-Z_]+)/\S*)$").expect("a valid pattern"));
static LIKE_A_PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(\S+=)?\{[\w-]+\}$").expect("a valid pattern"));

/// Splits it as a shell would, and expands nothing.
pub fn split(line: &str) -> Result<Vec<String>> {
    let words = shlex::split(line).context("--command has a quote that is not closed")?;
    let assignment = words.first().filter(|word| word.contains('=') && !Path::new(word).exists());
    if let Some(word) = assignment.or(words.iter().find(|word| SHELL_SYNTAX.is_match(word))) {
        bail!(
            "--command runs without a shell, so \"{}\" would mean nothing; put it in a script, or write `env NAME=value PROGRAM` and full paths",
            excerpt(word)
        );
    }
    if let Some(word) =
        words.iter().find(|word| LIKE_A_PLACEHOLDER.is_match(word) && !PLACEHOLDER.is_match(word))
    {
        bail!(
            "--command has \"{}\"; the placeholders are {{prompt}}, {{mcp_config}}, {{mcp_url}} and {{usage}}",
            excerpt(word)
        );
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_would_reach_the_agent_as_nonsense_is_refused() {
        for line in [
            "KEY=1 agent",
            "agent | tee log",
            "agent 2>log",
            "cd x && agent",
            "~/agent",
            "agent {promt}",
            "agent --out={Usage}",
        ] {
            assert!(split(&format!("{line} {{mcp_url}}")).is_err(), "{line}");
        }
        assert_eq!(
            split(r#"sh -c 'agent "$0" | tee log' {mcp_url} '{"a":1}' --say={prompt}"#).unwrap().len(),
            6
        );
    }
}
