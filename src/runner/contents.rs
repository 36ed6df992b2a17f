//! What a journal held when it was read. Its calls and replays stay on disk until one is asked for.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use serde_json::value::RawValue;

use super::cost::Tally;
use super::lines::{Call, Header, Line, Player, Refusal, VERSION};
use super::upgrade::{self, OldReplays};
use crate::bench::Scorecard;

pub struct Contents {
    file: File,
    pub start: Header,
    pub end: Option<Scorecard>,
    pub tally: Tally,
    pub refusals: Vec<Refusal>,
    /// The bytes of its whole lines.
    pub length: u64,
    /// Each with its task's number, and the task's actions before it.
    calls: Vec<(usize, u32, Span)>,
    replays: Vec<Span>,
    old_replays: Option<OldReplays>,
}

#[derive(Clone, Copy)]
struct Span {
    at: u64,
    length: usize,
}

/// Reads the first line, and returns its length too.
pub fn header(reader: &mut impl BufRead) -> Result<(Header, u64)> {
    let mut bytes = Vec::new();
    reader.read_until(b'\n', &mut bytes)?;
    let mut first: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let version = first["start"]["version"].as_u64().filter(|_| bytes.ends_with(b"\n"));
    let version = version.context("it is no journal of `parlor bench`")?;
    ensure!(version <= u64::from(VERSION), "it is a journal of version {version}; update Parlor");
    Ok((upgrade::header(first["start"].take()).context("line 1 is damaged")?, bytes.len() as u64))
}

impl Contents {
    /// It checks every line, so a damaged journal fails before any of it is used.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || Self::of(File::open(path)?);
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn of(file: File) -> Result<Self> {
        let (mut reader, mut line) = (BufReader::new(file.try_clone()?), Vec::new());
        let (start, length) = header(&mut reader)?;
        let (end, tally, refusals, calls, replays, old_replays) = Default::default();
        let mut contents = Self { file, start, end, tally, refusals, length, calls, replays, old_replays };
        for number in 2.. {
            line.clear();
            reader.read_until(b'\n', &mut line)?;
            if !line.ends_with(b"\n") {
                break;
            }
            contents.take(&line).with_context(|| format!("line {number} is damaged"))?;
            contents.length += line.len() as u64;
        }
        Ok(contents)
    }

    fn take(&mut self, line: &[u8]) -> Result<()> {
        let span = |part: &[u8]| Span {
            at: self.length + (part.as_ptr().addr() - line.as_ptr().addr()) as u64,
            length: part.len(),
        };
        match serde_json::from_slice::<Line<&RawValue, Value>>(line)? {
            Line::Start(_) => bail!("it starts a second run; keep each in its own file"),
            Line::Refusal(refusal) => self.refusals.push(refusal),
            Line::MaxTokens(limit) => {
                if let Player::Model(model) = &mut self.start.player {
                    model.set_token_limit(limit);
                }
            }
            Line::Call(call) => {
                self.tally.add(&call);
                self.calls.push((call.task, call.actions, span(line)));
            }
            Line::End(end) => {
                self.replays = end.replays.iter().map(|replay| span(replay.get().as_bytes())).collect();
                let mut card = upgrade::scorecard(end.scorecard)?;
                self.old_replays = upgrade::ended(&mut card, &self.start, &self.tally);
                self.end = Some(card);
            }
        }
        Ok(())
    }

    /// Tasks count from 1.
    pub fn calls(&self, task: usize) -> impl Iterator<Item = Result<Call>> {
        self.calls.iter().filter(move |(number, ..)| *number == task).map(|&(.., span)| self.call(span))
    }

    /// The call that succeeded when the task had taken that many actions.
    pub fn call_at(&self, task: usize, actions: u32) -> Result<Option<Call>> {
        let last = self.calls.iter().rfind(|call| (call.0, call.1) == (task, actions));
        Ok(last
            .map(|&(.., span)| self.call(span))
            .transpose()?
            .filter(|call| call.completion.failure.is_none()))
    }

    fn call(&self, span: Span) -> Result<Call> {
        match serde_json::from_slice::<Line>(&self.bytes(span)?)? {
            Line::Call(call) => Ok(call),
            _ => bail!("the journal changed while it was read; try again"),
        }
    }

    /// Null until the run has ended.
    pub fn replay(&self, task: usize) -> Result<Value> {
        let Some(&span) = self.replays.get(task - 1) else { return Ok(Value::Null) };
        let mut replay = serde_json::from_slice(&self.bytes(span)?)?;
        if let Some(old) = &self.old_replays {
            old.add_deal(task, &mut replay);
        }
        Ok(replay)
    }

    fn bytes(&self, Span { at, length }: Span) -> Result<Vec<u8>> {
        let (mut file, mut bytes) = (&self.file, vec![0; length]);
        file.seek(SeekFrom::Start(at))?;
        file.read_exact(&mut bytes).context("cannot read the journal again")?;
        Ok(bytes)
    }
}
