//! `parlor export`.

use std::io::{BufWriter, Write};
use std::time::{Duration, UNIX_EPOCH};

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::{Map, Value, json};

use super::archive::ArchiveFlags;
use crate::runner::Record;
use parlor_games::words::is_invisible;

#[derive(Args)]
pub struct Export {
    /// Run ids or journals
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<String>,
    #[arg(long, value_enum, default_value_t = Format::Jsonl)]
    format: Format,
    /// What each row is
    #[arg(long, value_enum, default_value_t = Unit::Task)]
    per: Unit,
    #[command(flatten)]
    archive: ArchiveFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Jsonl,
    Csv,
}

#[derive(Clone, Copy, ValueEnum)]
enum Unit {
    /// A task, with its board, moves, review and calls
    Task,
    /// A graded move
    Move,
    /// A prompt and its reply
    Call,
}

type Row = Map<String, Value>;

impl Export {
    pub async fn run(self) -> Result<()> {
        let (archive, mut rows) = (self.archive.open(), Vec::new());
        for run in &self.runs {
            let record = archive.find(run, true).await?;
            rows.extend((0..record.card.tasks.len()).flat_map(|index| rows_of(&record, index, self.per)));
        }
        let mut out = BufWriter::new(std::io::stdout().lock());
        match self.format {
            Format::Jsonl => rows.into_iter().try_for_each(|row| writeln!(out, "{}", Value::Object(row)))?,
            Format::Csv => out.write_all(&csv(&rows)?)?,
        }
        Ok(out.flush()?)
    }
}

fn rows_of(Record { card, replays, player, calls }: &Record, index: usize, unit: Unit) -> Vec<Row> {
    let (task, number, replay) = (&card.tasks[index], index + 1, replays.get(index).unwrap_or(&Value::Null));
    let key = json!({ "run": card.id, "agent": card.agent, "suite": card.suite, "task": number, "game": task.game });
    let row = |parts: &[&Value]| {
        [&key].iter().chain(parts).filter_map(|part| part.as_object()).flat_map(Row::clone).collect()
    };
    let calls: Vec<_> = calls.iter().filter(|call| call.task == number).map(|call| json!(call)).collect();
    let review = &replay["review"];
    match unit {
        Unit::Call => calls.iter().map(|call| row(&[call])).collect(),
        Unit::Move => review["moves"].as_array().into_iter().flatten().map(|mv| row(&[mv])).collect(),
        Unit::Task => {
            let run = json!({ "date": date(card.created), "seed": card.seed, "settings": card.settings, "player": player });
            let play = json!({
                "accuracy": review["accuracy"],
                "first_fatal": review["first_fatal"],
                "start": replay["start"],
                "moves": replay["moves"],
                "grades": review["moves"],
                "calls": calls,
            });
            vec![row(&[&run, &json!(task), &play])]
        }
    }
}

fn date(millis: i64) -> Option<String> {
    /// The year 10000, which RFC 3339 cannot write.
    const END: u64 = 253_402_300_800_000;
    let millis = u64::try_from(millis).ok().filter(|&millis| millis < END)?;
    Some(humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(millis)).to_string())
}

fn csv(rows: &[Row]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    if let Some(first) = rows.first() {
        writer.write_record(first.keys().map(|name| inert(name)))?;
        for row in rows {
            writer.write_record(first.keys().map(|name| match row.get(name) {
                None | Some(Value::Null) => String::new(),
                Some(Value::String(text)) => inert(text),
                Some(other) => other.to_string(),
            }))?;
        }
    }
    Ok(writer.into_inner()?)
}

/// Text that neither a spreadsheet nor a terminal would obey.
fn inert(text: &str) -> String {
    let text = text.replace(|c| c != '\n' && is_invisible(c), " ");
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
