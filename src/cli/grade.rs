//! `parlor grade`.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Map, Value};

use parlor_games::words::{clipped, plural};
use parlor_games::{Catalog, LevelFile, Marks, Submission};

/// The longest line, and about as much as is read at once.
const MAX_LINE: usize = 1024 * 1024;
/// The most lines that are graded at once.
const ROUND: usize = 4_096;
/// With so many answers that nobody has read, the standard input is left to wait.
const MAX_UNREAD: usize = 100_000;

#[derive(Args)]
pub struct Grade {
    /// Lines of JSON, each with `moves` or a `reply`, and a `board`, `level` or `seed`; or the rows of an export [default: standard input]
    file: Option<PathBuf>,
    /// For lines that name no `game`
    #[arg(long, default_value = LevelFile::DEFAULT_GAME)]
    game: String,
    /// Leave out the grade of each move, which is faster
    #[arg(long)]
    no_review: bool,
}

#[derive(Serialize)]
struct Answer {
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Value>,
    #[serde(flatten)]
    marks: Option<Marks>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl Grade {
    pub fn run(self) -> Result<()> {
        let catalog = Catalog::default();
        catalog.find(&self.game)?;
        let lines = Lines::of(self.open()?)?;
        // A thread of its own writes, so that a program may send many lines before it reads an answer.
        let (answers, unwritten) = sync_channel(if self.path().is_some() { ROUND } else { MAX_UNREAD });
        let writer = std::thread::spawn(move || write_as_they_come(&unwritten));
        let faults = self.answer_all(&catalog, lines, answers);
        writer.join().expect("writing does not panic")?;
        let faults = faults?;
        ensure!(
            faults == 0,
            "{faults} line{} could not be graded; see `error` in the output",
            plural(faults)
        );
        Ok(())
    }

    /// Returns how many lines could not be graded.
    fn answer_all(&self, catalog: &Catalog, mut lines: Lines, answers: SyncSender<String>) -> Result<usize> {
        let mut faults = 0;
        while let Some(round) = lines.next_round().context("cannot read on")? {
            let answer = |(number, line): &(usize, Vec<u8>)| {
                let answer = self.answer(catalog, *number, line);
                Ok((usize::from(answer.error.is_some()), serde_json::to_string(&answer)?))
            };
            let (failed, texts): (Vec<usize>, Vec<String>) =
                round.par_iter().with_max_len(1).map(answer).collect::<Result<_>>()?;
            faults += failed.iter().sum::<usize>();
            texts.into_iter().try_for_each(|text| answers.send(text))?;
        }
        Ok(faults)
    }

    fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|path| *path != "-")
    }

    fn open(&self) -> Result<Box<dyn Read>> {
        if let Some(path) = self.path() {
            return Ok(Box::new(
                File::open(path).with_context(|| format!("cannot read {}", path.display()))?,
            ));
        }
        if std::io::stdin().is_terminal() {
            eprintln!(r#"Type lines like {{"level":1,"moves":["1-4","2-4"]}}. End with Ctrl-D."#);
        }
        Ok(Box::new(std::io::stdin()))
    }

    fn answer(&self, catalog: &Catalog, number: usize, line: &[u8]) -> Answer {
        let mut fields = parse(line);
        let id = fields.as_mut().ok().and_then(|fields| fields.remove("id"));
        let marks = fields.and_then(|fields| self.mark(catalog, fields));
        let error = marks.as_ref().err().map(|fault| clipped(&format!("line {number}: {fault:#}"), 400));
        Answer { line: number, id, marks: marks.ok(), error }
    }

    fn mark(&self, catalog: &Catalog, fields: Map<String, Value>) -> Result<Marks> {
        let is_reviewed = fields.get("review").and_then(Value::as_bool).unwrap_or(!self.no_review);
        let Submission { task, answer } = Submission::read(catalog, &self.game, fields)?;
        Ok(if is_reviewed { Marks::reviewed(task, &answer) } else { Marks::of(task, &answer) })
    }
}

fn write_as_they_come(answers: &Receiver<String>) -> std::io::Result<()> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    for first in answers {
        std::iter::once(first).chain(answers.try_iter()).try_for_each(|answer| writeln!(out, "{answer}"))?;
        out.flush()?;
    }
    Ok(())
}

fn parse(line: &[u8]) -> Result<Map<String, Value>> {
    ensure!(
        line.len() <= MAX_LINE,
        "it is over {} MiB; leave out the fields that are not needed",
        MAX_LINE >> 20
    );
    let line = line.strip_prefix(BOM).unwrap_or(line);
    serde_json::from_slice(&crate::lenient_json::mended(line.trim_ascii_end())).map_err(|error| {
        let cause = error.to_string().replace("line 1 column", "column");
        anyhow!("it is not a JSON object ({cause}); write each object on one line")
    })
}

const BOM: &[u8] = "\u{feff}".as_bytes();

/// The lines that are not blank, with their numbers.
struct Lines {
    source: BufReader<Box<dyn Read>>,
    count: usize,
}

type Round = Vec<(usize, Vec<u8>)>;

impl Lines {
    fn of(source: Box<dyn Read>) -> Result<Self> {
        let mut source = BufReader::with_capacity(MAX_LINE, source);
        if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = source.fill_buf().context("cannot read the input")? {
            bail!("the input is UTF-16; save it as UTF-8");
        }
        Ok(Self { source, count: 0 })
    }

    /// Waits for one line only, so that a program can send a line and read its answer before the next.
    fn next_round(&mut self) -> std::io::Result<Option<Round>> {
        let mut round = Vec::new();
        while round.is_empty() || (round.len() < ROUND && self.source.buffer().contains(&b'\n')) {
            let mut line = Vec::new();
            if (&mut self.source).take(MAX_LINE as u64 + 1).read_until(b'\n', &mut line)? == 0 {
                return Ok(None);
            }
            self.count += 1;
            if line.len() > MAX_LINE && !line.ends_with(b"\n") {
                self.source.skip_until(b'\n')?;
            }
            if !line.strip_prefix(BOM).unwrap_or(&line).trim_ascii().is_empty() {
                round.push((self.count, line));
            }
        }
        Ok(Some(round))
    }
}
