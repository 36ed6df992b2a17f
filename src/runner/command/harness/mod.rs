//! Presets of a command, for the agents that most people have.

mod claude;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::process::Command;

use super::launch::{Launch, Spent};
use crate::bench::Harness;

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
}

trait Preset {
    /// It may write files under the launch's root.
    fn command(&self, choice: &HarnessChoice, launch: &Launch) -> Result<Command>;
    /// Takes in one line of its output.
    fn read(&self, event: &Value, report: &mut Report);
}

impl HarnessChoice {
    fn preset(&self) -> &'static dyn Preset {
        &claude::Claude
    }

    /// Fails if this harness cannot be run as chosen, and otherwise returns its version.
    pub async fn check(&self) -> Result<String> {
        let program = parlor_games::words::wire_name(self.name);
        let output = Command::new(&program).arg("--version").output().await;
        let output =
            output.with_context(|| format!("cannot run {program}; install it, or put it on PATH"))?;
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    pub fn command(&self, launch: &Launch) -> Result<Command> {
        self.preset().command(self, launch)
    }

    pub fn read(&self, line: &[u8], report: &mut Report) {
        if let Ok(event) = serde_json::from_slice(line) {
            self.preset().read(&event, report);
        }
    }
}
