//! Reading the text files that a user gives.

use std::path::Path;

use anyhow::{Context, Result};

/// The largest file of settings or levels that is read.
const MAX_FILE: u64 = 256 * 1024 * 1024;

pub fn read_text(path: &Path) -> Result<String> {
    let file = std::fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    read_all(file).with_context(|| format!("cannot read {}", path.display()))
}

/// UTF-8, or whatever a byte order mark says.
pub fn read_all(source: impl std::io::Read) -> Result<String> {
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut source.take(MAX_FILE + 1), &mut bytes)?;
    anyhow::ensure!(bytes.len() as u64 <= MAX_FILE, "it is over {} MiB; split it", MAX_FILE >> 20);
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    anyhow::ensure!(!is_damaged && !text.contains('\0'), "it is not UTF-8 text; save it as UTF-8");
    Ok(text.into_owned())
}
