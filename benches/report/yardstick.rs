//! Independent plain programs, to hold answers and speed against. They are not part of this project:
//! `PARLOR_YARDSTICKS` names the folder of their source files.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

pub struct Yardstick(TempDir);

pub struct Answer {
    /// `None` if the board is unsolvable.
    pub moves: Option<u32>,
    pub micros: f64,
}

impl Yardstick {
    /// `name` is `sort_oracle`, which is an A*, or `effort`, which is a backtracking player.
    pub fn build(name: &str) -> Result<Self> {
        let sources = std::env::var("PARLOR_YARDSTICKS").unwrap_or_else(|_| "../shared/tools".into());
        let source = format!("{sources}/{name}.rs");
        let folder = TempDir::new()?;
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition", "2021", "-O", &source, "-o"]).arg(folder.path().join("yardstick"));
        ensure!(rustc.status()?.success(), "cannot build {source}; set PARLOR_YARDSTICKS");
        Ok(Self(folder))
    }

    /// A line of output for each board. A board is its stacks, as letters, and its first stack is full.
    pub fn run(&self, arguments: &[&str], boards: &[Vec<String>]) -> Result<String> {
        let word = |stack: &String| if stack.is_empty() { " -".to_owned() } else { format!(" {stack}") };
        let line = |board: &Vec<String>| {
            format!("{}{}\n", board[0].len(), board.iter().map(word).collect::<String>())
        };
        let input = self.0.path().join("boards");
        std::fs::write(&input, boards.iter().map(line).collect::<String>())?;
        let mut command = Command::new(self.0.path().join("yardstick"));
        Ok(String::from_utf8(command.args(arguments).stdin(std::fs::File::open(input)?).output()?.stdout)?)
    }

    /// `rules` is `pour` or `ball`.
    pub fn solve(&self, rules: &str, boards: &[Vec<String>]) -> Result<Vec<Answer>> {
        let answer = |line: &str| {
            let [moves, _, micros] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
            (moves != "unknown").then_some(Answer { moves: moves.parse().ok(), micros: micros.parse().ok()? })
        };
        let answers: Option<Vec<_>> = self.run(&[rules], boards)?.lines().map(answer).collect();
        answers
            .filter(|answers| answers.len() == boards.len())
            .context("the yardstick left a board unanswered")
    }
}
