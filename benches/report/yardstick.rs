//! An independent plain A*, to hold answers and speed against. It is not part of this project:
//! `PARLOR_YARDSTICK` names its source file.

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
    pub fn build() -> Result<Self> {
        let source =
            std::env::var("PARLOR_YARDSTICK").unwrap_or_else(|_| "../shared/tools/sort_oracle.rs".into());
        let folder = TempDir::new()?;
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition", "2021", "-O", &source, "-o"]).arg(folder.path().join("yardstick"));
        ensure!(rustc.status()?.success(), "cannot build {source}; set PARLOR_YARDSTICK");
        Ok(Self(folder))
    }

    /// `rules` is `pour` or `ball`. A board is its stacks, as letters.
    pub fn solve(&self, rules: &str, boards: &[Vec<String>]) -> Result<Vec<Answer>> {
        let word = |stack: &String| if stack.is_empty() { " -".to_owned() } else { format!(" {stack}") };
        let lines = boards.iter().map(|board| format!("4{}\n", board.iter().map(word).collect::<String>()));
        let input = self.0.path().join("boards");
        std::fs::write(&input, lines.collect::<String>())?;
        let output = Command::new(self.0.path().join("yardstick"))
            .arg(rules)
            .stdin(std::fs::File::open(input)?)
            .output()?;
        let answer = |line: &str| {
            let [moves, _, micros] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
            (moves != "unknown").then_some(Answer { moves: moves.parse().ok(), micros: micros.parse().ok()? })
        };
        let answers: Option<Vec<_>> = String::from_utf8(output.stdout)?.lines().map(answer).collect();
        answers
            .filter(|answers| answers.len() == boards.len())
            .context("the yardstick left a board unanswered")
    }
}
