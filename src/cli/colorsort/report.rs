//! What the commands print. Any text in it may come from a server, so none of it may steer the terminal.

use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::cli::inert;
use parlor_games::words::{clipped, plural};

#[derive(Clone, Copy)]
pub enum Exit {
    Success = 0,
    Failure = 1,
    /// Stuck, or the search gave up.
    Undecided = 2,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

pub struct Report {
    pub lines: Vec<String>,
    pub json: Value,
    pub exit: Exit,
}

impl Report {
    pub fn render(&self, as_json: bool) -> String {
        match as_json {
            true => inert::json(format_args!("{:#}\n", self.json)).to_string(),
            false => self.lines.iter().map(|line| clipped(line, usize::MAX) + "\n").collect(),
        }
    }
}

pub fn complaint(message: &str, as_json: bool) -> String {
    let message = clipped(&message.split_whitespace().collect::<Vec<_>>().join(" "), 1_000);
    if as_json { format!("{}\n", json!({ "error": message })) } else { format!("error: {message}\n") }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level {
    id: i64,
    difficulty: String,
    tube_capacity: u32,
    tubes: Vec<Vec<String>>,
}

impl Level {
    pub fn report(levels: &[Self]) -> Report {
        let line = |Self { id, difficulty, tube_capacity, tubes }: &Self| {
            format!("level {id} [{difficulty}]: {} tubes, capacity {tube_capacity}", tubes.len())
        };
        Report { lines: levels.iter().map(line).collect(), json: json!(levels), exit: Exit::Success }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    level: i64,
    solvable: bool,
    unknown: bool,
    min_moves: Option<u32>,
    path: Option<Vec<String>>,
}

impl Verdict {
    pub fn report(self) -> Report {
        let Self { level, solvable, unknown, min_moves, path } = self;
        let (words, exit) = match (solvable, min_moves) {
            (true, Some(moves)) => (format!("solvable in {moves} move{}", plural(moves)), Exit::Success),
            (true, None) => ("solvable".to_owned(), Exit::Success),
            (false, _) if unknown => ("unknown".to_owned(), Exit::Undecided),
            (false, _) => ("not solvable".to_owned(), Exit::Failure),
        };
        let mut lines = vec![format!("level {level}: {words}")];
        let mut json = json!({ "level": level, "solvable": solvable, "unknown": unknown });
        if let Some(moves) = min_moves.filter(|&moves| moves > 0) {
            // Scripts know it by either name.
            json["min_moves"] = moves.into();
            json["minMoves"] = moves.into();
        }
        if let Some(path) = path.filter(|path| !path.is_empty()) {
            lines.push(path.join(","));
            json["path"] = path.into();
        }
        Report { lines, json, exit }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Game {
    id: String,
    level_id: i64,
    difficulty: String,
    capacity: u32,
    tubes: Vec<Vec<String>>,
    moves: u32,
    history: Vec<Move>,
    solved: bool,
    pub stuck: bool,
}

#[derive(Serialize, Deserialize)]
struct Move {
    from: i32,
    to: i32,
}

impl Game {
    pub const FIELDS: &str = "id levelId difficulty capacity tubes moves history { from to } solved stuck";

    pub fn report(&self) -> Report {
        let mut lines =
            vec![format!("Level {} | moves: {} | solved: {}", self.level_id, self.moves, self.solved)];
        lines
            .extend((1..).zip(&self.tubes).map(|(number, tube)| format!("{number:2}: [{}]", tube.join(" "))));
        lines.extend(self.solved.then(|| "*** YOU WIN ***".to_owned()));
        lines.extend(self.stuck.then(|| "*** STUCK - no legal moves left ***".to_owned()));
        Report { lines, json: json!(self), exit: Exit::Success }
    }

    pub fn report_with_id(&self) -> Report {
        let mut report = self.report();
        report.lines.push(format!("game id: {}", self.id));
        report
    }

    /// Scripts that read `show --json` know two more keys.
    pub fn report_as_status(&self) -> Report {
        let mut report = self.report();
        report.json["level_id"] = self.level_id.into();
        report.json["levels_path"] = "".into();
        report
    }
}
