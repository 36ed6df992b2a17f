//! What one process of an agent is given: an empty folder to work in, and its files beside that.

use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use parlor_games::lenient;
use serde::Deserialize;
use serde_json::json;
use tempfile::TempDir;
use tokio::process::Command;

const MAX_USAGE_BYTES: u64 = 64 * 1024;

pub struct Launch {
    /// Only the user can read it, and it is deleted with the launch.
    root: TempDir,
    pub prompt: String,
    pub mcp_url: String,
}

/// What an agent says that it has spent.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Spent {
    #[serde(deserialize_with = "lenient::optional_whole")]
    pub prompt_tokens: Option<u64>,
    #[serde(deserialize_with = "lenient::optional_whole")]
    pub completion_tokens: Option<u64>,
    pub cost: Option<f64>,
}

impl Launch {
    pub fn new(prompt: String, mcp_url: String) -> Result<Self> {
        let mut root = tempfile::Builder::new();
        #[cfg(unix)]
        root.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let launch = Self { root: root.prefix("parlor-task-").tempdir()?, prompt, mcp_url };
        std::fs::create_dir(launch.folder())?;
        let config = json!({ "mcpServers": { "parlor": { "type": "http", "url": launch.mcp_url } } });
        std::fs::write(launch.mcp_config(), config.to_string())?;
        Ok(launch)
    }

    /// For files that the process should not find in its folder.
    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub fn folder(&self) -> PathBuf {
        self.root().join("work")
    }

    pub fn mcp_config(&self) -> PathBuf {
        self.root().join("mcp.json")
    }

    pub fn usage(&self) -> PathBuf {
        self.root().join("usage.json")
    }

    /// Moves the command into the folder, and takes from its environment all that leads to Parlor's data.
    pub fn confine(&self, command: &mut Command) {
        let is_parlors =
            |name: &OsStr| name.as_encoded_bytes().starts_with(b"PARLOR_") || name == "PGPASSWORD";
        std::env::vars_os()
            .filter(|(name, _)| is_parlors(name))
            .for_each(|(name, _)| _ = command.env_remove(name));
        command.current_dir(self.folder()).env("PWD", self.folder()).env_remove("OLDPWD");
        // A proxy could not reach the task's port, and must not learn its URL.
        let direct = ["no_proxy", "NO_PROXY"]
            .into_iter()
            .find_map(|name| std::env::var(name).ok().filter(|hosts| !hosts.is_empty()));
        if direct.as_deref() != Some("*") {
            let direct = direct.map(|hosts| hosts + ",").unwrap_or_default() + "127.0.0.1";
            command.env("no_proxy", &direct).env("NO_PROXY", &direct);
        }
    }

    /// What the agent wrote to `{usage}`, if anything.
    pub fn spent(&self) -> Result<Spent> {
        let (path, mut text) = (self.usage(), String::new());
        if path.is_file() {
            std::fs::File::open(path)?.take(MAX_USAGE_BYTES).read_to_string(&mut text)?;
        }
        let text = Some(text.trim_start_matches('\u{feff}').trim()).filter(|text| !text.is_empty());
        let spent: Spent = serde_json::from_str(text.unwrap_or("{}")).context(
            r#"its usage is not JSON like {"prompt_tokens":900,"completion_tokens":80,"cost":0.01}"#,
        )?;
        let says_something =
            spent.prompt_tokens.or(spent.completion_tokens).is_some() || spent.cost.is_some();
        anyhow::ensure!(
            says_something || text.is_none(),
            "its usage has no prompt_tokens, completion_tokens or cost"
        );
        anyhow::ensure!(spent.cost.is_none_or(|cost| cost >= 0.0), "its cost is below 0");
        Ok(spent)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn other_users_cannot_read_a_tasks_url_or_login() {
        let launch = Launch::new(String::new(), "http://127.0.0.1:1/secret".to_owned()).unwrap();
        assert_eq!(launch.root().metadata().unwrap().permissions().mode() & 0o777, 0o700);
    }
}
