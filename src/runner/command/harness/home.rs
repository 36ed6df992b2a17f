//! The folders in which a harness keeps its settings and its login: the user's, and one for a task.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Launch;

/// The folder that `variable` names, or else `usual` in the user's home.
pub fn of_user(variable: &str, usual: &str) -> Result<PathBuf> {
    let chosen = std::env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let folder = chosen.or_else(|| Some(std::env::home_dir()?.join(usual)));
    Ok(std::path::absolute(folder.with_context(|| format!("there is no home folder; set {variable}"))?)?)
}

pub fn of_task(launch: &Launch) -> Result<PathBuf> {
    let home = launch.root().join("home");
    std::fs::create_dir(&home)?;
    Ok(home)
}

/// A file that is missing or blank gives the default.
pub fn settings<T: Default>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let settings = match std::fs::read_to_string(path) {
        Ok(text) if text.trim().is_empty() => Ok(T::default()),
        Ok(text) => parse(text.trim_start_matches('\u{feff}')),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(T::default()),
        Err(cause) => Err(cause.into()),
    };
    settings.with_context(|| format!("cannot read how to log in from {}", path.display()))
}

/// Links a file, if the user has it. With a copy, a renewed token would be lost, and the old one spent.
pub fn lend(file: &str, users: &Path, tasks: &Path) -> Result<()> {
    let (original, link) = (users.join(file), tasks.join(file));
    if !original.is_file() {
        return Ok(());
    }
    #[cfg(unix)]
    let linked = std::os::unix::fs::symlink(&original, link);
    #[cfg(not(unix))]
    let linked = std::fs::hard_link(&original, link);
    linked.with_context(|| format!("cannot link {}", original.display()))
}
