//! `parlor export`.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::{Map, Value, json};

use super::archive::ArchiveFlags;
use super::{dataset_row, inert};
use crate::clock::date;
use crate::runner::Record;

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
    /// JSONL with one type in each column, for Hugging Face datasets
    Datasets,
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

// The first row decides a CSV's columns, so every row has them all. A new one goes last, since programs count them.
const RESULT_COLUMNS: [&str; 9] =
    ["outcome", "score", "actions", "refused", "solver_moves", "progress", "trap", "board", "replay"];
const LATER_RESULT_COLUMNS: [&str; 11] = [
    "rung",
    "effort",
    "seconds",
    "baselines",
    "tokens",
    "prompt_tokens",
    "completion_tokens",
    "reasoning_tokens",
    "tokens_estimated",
    "cost",
    "unreadable",
];
const MOVE_COLUMNS: [&str; 6] = ["move", "grade", "moves_to_win", "better", "turn", "better_line"];
const DEAL_COLUMNS: [&str; 3] = ["deal", "goal", "terms"];
const SETTING_COLUMNS: [&str; 3] = ["max_tokens", "extra_body", "prompt_version"];

type Row = Map<String, Value>;

impl Export {
    /// Each row is written before the next is read.
    pub async fn run(self) -> Result<()> {
        let archive = self.archive.open();
        let mut output =
            Output { out: BufWriter::new(io::stdout()), format: self.format, columns: Vec::new() };
        for run in &self.runs {
            let record = archive.find(run, true).await?;
            for task in 1..=record.card.tasks.len() {
                write_task(&record, task, self.per, &mut output)?;
            }
        }
        Ok(output.out.flush()?)
    }
}

fn write_task(record: &Record, number: usize, unit: Unit, output: &mut Output) -> Result<()> {
    let (card, task) = (&record.card, &record.card.tasks[number - 1]);
    let key = json!({ "run": card.id, "agent": card.agent, "suite": card.suite, "task": number, "game": task.game });
    let mut write = |parts: Vec<Value>| output.write(joined(key.clone(), parts));
    let mut calls = record.calls(number).map(|call| call.map(|call| json!(call)));
    match unit {
        Unit::Call => calls.try_for_each(|call| write(vec![call?])),
        Unit::Move => {
            let replay = record.replay(number)?;
            replay["review"]["moves"]
                .as_array()
                .into_iter()
                .flatten()
                .try_for_each(|mv| write(vec![picked(mv, &MOVE_COLUMNS)]))
        }
        Unit::Task => {
            let replay = record.replay(number)?;
            let review = &replay["review"];
            let run = json!({ "date": date(card.created), "seed": card.seed, "settings": card.settings, "player": record.masked_player() });
            let mut play = json!({
                "accuracy": review["accuracy"],
                "first_fatal": review["first_fatal"],
                "start": replay["start"],
                "moves": replay["moves"],
                "grades": review["moves"],
            });
            // `json!` would copy them.
            play["calls"] = calls.collect::<Result<_>>()?;
            play["repeats"] = card.repeats.as_ref().map_or(1, |played| played.repeats).into();
            let (result, settings) = (json!(task), picked(&json!(card.usage), &SETTING_COLUMNS));
            write(vec![
                run,
                picked(&result, &RESULT_COLUMNS),
                play,
                picked(&result, &LATER_RESULT_COLUMNS),
                settings,
                picked(&replay, &DEAL_COLUMNS),
            ])
        }
    }
}

fn picked(from: &Value, names: &[&str]) -> Value {
    names.iter().map(|&name| (name, from[name].clone())).collect()
}

fn joined(key: Value, parts: Vec<Value>) -> Row {
    let fields = |part| if let Value::Object(fields) = part { fields } else { Row::new() };
    std::iter::once(key).chain(parts).flat_map(fields).collect()
}

struct Output {
    out: BufWriter<io::Stdout>,
    format: Format,
    /// The first row's fields, once CSV's header is written.
    columns: Vec<String>,
}

impl Output {
    fn write(&mut self, row: Row) -> Result<()> {
        if let Format::Jsonl = self.format {
            return Ok(writeln!(self.out, "{}", inert::json(Value::Object(row)))?);
        }
        if let Format::Datasets = self.format {
            return Ok(writeln!(self.out, "{}", inert::json(dataset_row::typed(row)))?);
        }
        // Through memory, because the CSV writer's errors would hide a closed pipe.
        let mut csv = csv::Writer::from_writer(Vec::new());
        if self.columns.is_empty() {
            self.columns = row.keys().cloned().collect();
            csv.write_record(self.columns.iter().map(|name| inert::cell(name)))?;
        }
        csv.write_record(self.columns.iter().map(|name| match row.get(name) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => inert::cell(text),
            Some(other) => inert::json(other).to_string(),
        }))?;
        Ok(self.out.write_all(&csv.into_inner()?)?)
    }
}
