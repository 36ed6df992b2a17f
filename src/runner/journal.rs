//! A run's journal: a file of JSON lines that only grows. A line counts once its newline is written.

use std::fs::{File, OpenOptions};
use std::io::{BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::chat::Model;
use super::completion::Completion;
use super::cost::Price;
use super::wire::TaskSession;
use crate::bench::Scorecard;
use crate::store::RunKey;
use parlor_games::{Baseline, PromptVersion};

pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Line<Replay = Value> {
    Start(Start),
    Call(Call),
    Refusal(Refusal),
    End(Box<End<Replay>>),
}

#[derive(Serialize, Deserialize)]
pub struct Start {
    pub version: u32,
    /// The runner's own version.
    pub parlor: String,
    #[serde(default = "PromptVersion::unrecorded")]
    pub prompt_version: PromptVersion,
    pub date: String,
    pub id: RunKey,
    /// The run's secret.
    pub run: String,
    pub server: Option<String>,
    /// Only a file: a URL may hold a password.
    pub database: Option<String>,
    pub player: Player,
    pub token_budget: Option<u64>,
    pub price: Option<Price>,
    pub tasks: Vec<TaskSession>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Player {
    Baseline(Baseline),
    Model(Model),
}

/// It is written before its moves are sent.
#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    /// From 1.
    pub task: usize,
    /// The task's actions before it, which no other call of the task shares.
    pub actions: u32,
    pub date: String,
    pub prompt: String,
    #[serde(flatten)]
    pub completion: Completion,
    /// Whether the reply was whole and held no move. Older journals do not say.
    pub unreadable: Option<bool>,
}

/// What the next prompt says about the last reply.
#[derive(Serialize, Deserialize)]
pub struct Refusal {
    pub task: usize,
    /// The task's actions after it.
    pub actions: u32,
    pub error: String,
}

#[derive(Serialize, Deserialize)]
pub struct End<Replay = Value> {
    pub date: String,
    pub scorecard: Scorecard,
    pub replays: Vec<Replay>,
}

pub fn now() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string()
}

/// What a journal held when it was read.
pub struct Contents {
    pub start: Start,
    pub calls: Vec<Call>,
    pub refusals: Vec<Refusal>,
    pub end: Option<Box<End>>,
    /// The bytes of its whole lines.
    pub length: u64,
}

impl Contents {
    fn parse(file: &File) -> Result<Self> {
        let (start, lines) = Lines::after_start(file)?;
        let (mut calls, mut refusals, mut end) = (Vec::new(), Vec::new(), None);
        let length = lines.visit(|_, bytes| {
            match Line::parse(bytes)? {
                Line::Start(_) => {}
                Line::Call(call) => calls.push(call),
                Line::Refusal(refusal) => refusals.push(refusal),
                Line::End(last) => end = Some(last),
            }
            Ok(())
        })?;
        Ok(Self { start, calls, refusals, end, length })
    }
}

impl<'a, Replay: Deserialize<'a>> Line<Replay> {
    /// Any line but the first.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let line = serde_json::from_slice(bytes)?;
        ensure!(!matches!(line, Self::Start(_)), "it starts a second run; keep each in its own file");
        Ok(line)
    }
}

/// The lines of a journal after its first.
pub struct Lines<'a> {
    reader: BufReader<&'a File>,
    at: u64,
}

impl<'a> Lines<'a> {
    pub fn after_start(file: &'a File) -> Result<(Start, Self)> {
        let (mut reader, mut bytes) = (BufReader::new(file), Vec::new());
        let at = reader.read_until(b'\n', &mut bytes)? as u64;
        let first: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let version = first["start"]["version"].as_u64().filter(|_| bytes.ends_with(b"\n"));
        let version = version.context("it is no journal of `parlor bench`")?;
        ensure!(version == u64::from(VERSION), "it is a journal of version {version}; update Parlor");
        Ok((Start::deserialize(&first["start"]).context("line 1 is damaged")?, Self { reader, at }))
    }

    /// Hands over each whole line with its place in the file, and returns where the last one ends.
    pub fn visit(mut self, mut take: impl FnMut(u64, &[u8]) -> Result<()>) -> Result<u64> {
        let mut bytes = Vec::new();
        for number in 2.. {
            bytes.clear();
            self.reader.read_until(b'\n', &mut bytes)?;
            if !bytes.ends_with(b"\n") {
                break;
            }
            take(self.at, &bytes).with_context(|| format!("line {number} is damaged"))?;
            self.at += bytes.len() as u64;
        }
        Ok(self.at)
    }
}

/// A journal that this process alone may add to.
pub struct Journal {
    file: File,
    pub path: PathBuf,
    pub earlier: Contents,
}

impl Journal {
    pub fn create(path: PathBuf, start: Start) -> Result<Self> {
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
            let earlier = Contents::parse(&file)?;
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
