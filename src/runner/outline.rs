//! A journal whose calls and replays stay on disk until one is asked for.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::Value;
use serde_json::value::RawValue;

use super::cost::Tally;
use super::journal::{Call, Line, Lines, Start};
use crate::bench::Scorecard;

pub struct Outline {
    file: File,
    pub start: Start,
    pub end: Option<Scorecard>,
    pub tally: Tally,
    /// Each with its task's number.
    calls: Vec<(usize, Span)>,
    replays: Vec<Span>,
}

#[derive(Clone, Copy)]
struct Span {
    at: u64,
    length: usize,
}

impl Outline {
    /// It checks every line, so a damaged journal fails before any of it is used.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || Self::of(File::open(path)?);
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    fn of(file: File) -> Result<Self> {
        let (start, lines) = Lines::after_start(&file)?;
        let (mut calls, mut replays, mut end) = (Vec::new(), Vec::new(), None);
        let mut tally = Tally::default();
        lines.visit(|at, line| {
            let span = |part: &[u8]| Span {
                at: at + (part.as_ptr().addr() - line.as_ptr().addr()) as u64,
                length: part.len(),
            };
            match Line::<&RawValue>::parse(line)? {
                Line::Start(_) | Line::Refusal(_) => {}
                Line::Call(call) => {
                    tally.add(&call);
                    calls.push((call.task, span(line)));
                }
                Line::End(last) => {
                    replays = last.replays.iter().map(|replay| span(replay.get().as_bytes())).collect();
                    end = Some(last.scorecard);
                }
            }
            Ok(())
        })?;
        Ok(Self { file, start, end, tally, calls, replays })
    }

    /// Tasks count from 1.
    pub fn calls(&self, task: usize) -> impl Iterator<Item = Result<Call>> {
        let spans = self.calls.iter().filter(move |(number, _)| *number == task);
        spans.map(|&(_, span)| match Line::<Value>::parse(&self.bytes(span)?)? {
            Line::Call(call) => Ok(call),
            _ => bail!("the journal changed while it was read; try again"),
        })
    }

    /// Null until the run has ended.
    pub fn replay(&self, task: usize) -> Result<Value> {
        let Some(&span) = self.replays.get(task - 1) else { return Ok(Value::Null) };
        Ok(serde_json::from_slice(&self.bytes(span)?)?)
    }

    fn bytes(&self, Span { at, length }: Span) -> Result<Vec<u8>> {
        let (mut file, mut bytes) = (&self.file, vec![0; length]);
        file.seek(SeekFrom::Start(at))?;
        file.read_exact(&mut bytes).context("cannot read the journal again")?;
        Ok(bytes)
    }
}
