//! Presets of a command, for the agents that most people have.

mod claude;
mod codex;
mod gemini;
mod home;

use std::collections::HashMap;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use parlor_games::words::{clipped, excerpt, wire_name};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::process::Command;

use super::launch::{Launch, Spent};
use crate::bench::Harness;

/// So long that only the task's own timeout ends a call.
const CALL_TIMEOUT: Duration = Duration::from_hours(24);
/// For a question that needs no model, such as its version.
const ANSWER_TIMEOUT: Duration = Duration::from_mins(2);
const NO_SANDBOX: &str = "--tools code needs a sandbox, and none works on this machine";

/// What the user chose. A run keeps it.
#[derive(Clone, Serialize, Deserialize)]
pub struct HarnessChoice {
    pub name: Harness,
    pub model: String,
    /// In the harness's own words.
    pub effort: Option<String>,
    /// Its own tools stay on, in its own sandbox.
    pub may_run_code: bool,
}

/// What a harness has said of itself while it played.
#[derive(Default)]
pub struct Report {
    pub spent: Spent,
    pub model: Option<String>,
    /// Some failures end with status 0.
    pub failure: Option<String>,
    /// A tool that it has or has called, and that is not the task's.
    pub other_tool: Option<String>,
    /// The names of the tools in calls that have no result yet, by the id of the call.
    open_calls: HashMap<String, Value>,
}

impl HarnessChoice {
    /// Fails if this harness cannot be run as chosen, and otherwise returns its version.
    pub async fn check(&self) -> Result<String> {
        let program = wire_name(self.name);
        let printed = answer(Command::new(&program).arg("--version")).await?;
        let version = version(&printed).with_context(|| format!("{program} --version gave no version"))?;
        match self.name {
            Harness::Claude => claude::check(self).await?,
            Harness::Codex => codex::check(self).await?,
            Harness::Gemini => gemini::check(self)?,
        }
        Ok(version.to_owned())
    }

    /// It may write files under the launch's root.
    pub async fn command(&self, launch: &Launch) -> Result<Command> {
        match self.name {
            Harness::Claude => claude::command(self, launch),
            Harness::Codex => codex::command(self, launch).await,
            Harness::Gemini => gemini::command(self, launch),
        }
    }

    /// Takes in one line of its output.
    pub fn read(&self, line: &[u8], report: &mut Report) {
        let Ok(event) = serde_json::from_slice(line) else { return };
        match self.name {
            Harness::Claude => claude::read(&event, report),
            Harness::Codex => codex::read(&event, report),
            Harness::Gemini => gemini::read(&event, report),
        }
    }

    /// A harness may ignore a level that it does not know, and the run would then record a false one.
    fn check_effort(&self, levels: &[&str]) -> Result<()> {
        match self.effort.as_deref() {
            Some(effort) if !levels.contains(&effort) => bail!(
                "{} has no effort \"{}\" for this model; leave out --effort{}",
                wire_name(self.name),
                excerpt(effort),
                if levels.is_empty() {
                    String::new()
                } else {
                    format!(", or choose from {}", levels.join(", "))
                },
            ),
            _ => Ok(()),
        }
    }
}

impl Report {
    /// The names of the task's tools begin with `prefix`.
    fn note_tool(&mut self, name: &Value, prefix: &str) {
        let name = name.as_str().unwrap_or("unnamed");
        if !name.starts_with(prefix) {
            self.other_tool.get_or_insert_with(|| name.to_owned());
        }
    }

    fn open_call(&mut self, id: &Value, name: &Value) {
        self.open_calls.insert(id.to_string(), name.clone());
    }

    /// A model may call a tool that it does not have, which gains it nothing and must not spoil the run.
    fn close_call(&mut self, id: &Value, tool_exists: bool, prefix: &str) {
        if let Some(name) = self.open_calls.remove(&id.to_string()).filter(|_| tool_exists) {
            self.note_tool(&name, prefix);
        }
    }
}

/// What a short command prints.
async fn answer(command: &mut Command) -> Result<String> {
    let program = command.as_std().get_program().display().to_string();
    let output =
        tokio::time::timeout(ANSWER_TIMEOUT, command.stdin(Stdio::null()).kill_on_drop(true).output());
    let output = output.await.with_context(|| format!("{program} does not answer"))?;
    let output = output.with_context(|| format!("cannot run {program}; install it, or put it on PATH"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{program} failed ({}): {}",
        output.status,
        clipped(complaint.trim(), 500)
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn version(printed: &str) -> Option<&str> {
    printed
        .split_whitespace()
        .find(|word| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.'))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

#[cfg(test)]
mod tests;
