//! A run's journal: a file of JSON lines that only grows. A line counts once its newline is written.

use std::fs::{File, OpenOptions};
use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::contents::Contents;
use super::lines::{Header, Line};

/// A journal that this process alone may add to.
pub struct Journal {
    file: File,
    pub path: PathBuf,
    pub earlier: Contents,
}

impl Journal {
    pub fn create(path: PathBuf, start: Header) -> Result<Self> {
        let mut options = OpenOptions::new();
        // It holds the ids that let one play the run.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let write = || append(&options.append(true).create_new(true).open(&path)?, &Line::Start(start));
        write().with_context(|| format!("cannot write {}", path.display()))?;
        Self::open(path)
    }

    pub fn open(path: PathBuf) -> Result<Self> {
        let open = || {
            let file = OpenOptions::new().read(true).write(true).open(&path)?;
            if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
                bail!("another `parlor bench` is playing this run");
            }
            let earlier = Contents::of(File::open(&path)?)?;
            file.set_len(earlier.length)?;
            (&file).seek(SeekFrom::End(0))?;
            Ok((file, earlier))
        };
        let (file, earlier) = open().with_context(|| format!("cannot use {}", path.display()))?;
        Ok(Self { file, path, earlier })
    }

    pub fn add(&self, line: &Line) -> Result<()> {
        append(&self.file, line).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn append(mut file: &File, line: &Line) -> Result<()> {
    let (text, length) = (serde_json::to_string(line)? + "\n", file.metadata()?.len());
    // A full disk must not leave half a line for the next one to join.
    file.write_all(text.as_bytes()).inspect_err(|_| {
        let _ = file.set_len(length).and_then(|()| file.seek(SeekFrom::End(0)));
    })?;
    Ok(file.sync_data()?)
}
