//! Boole's title screen.

use async_trait::async_trait;

use super::help::Help;
use super::marquee::Marquee;
use super::scores::Scores;
use super::{BOOLE, Play};
use crate::error::Result;
use crate::services::Services;
use crate::tui::boards::mode_color;
use crate::tui::canvas::Canvas;
use crate::tui::input::{Input, Key};
use crate::tui::palette::ACCENT;
use crate::tui::position::{Position, mode_name};
use crate::tui::screen::{Flow, Screen};
use parlor_games::{BooleMode, Setup};

const MODES: usize = BooleMode::ALL.len();
/// The two rows under the modes.
const SCORES: usize = MODES;
const HELP: usize = MODES + 1;

pub struct Modes {
    chosen: usize,
    best: [u64; MODES],
    /// The score so far, where a game is waiting.
    waiting: [Option<u64>; MODES],
}

/// A mode's width, or G.
fn key(mode: BooleMode) -> char {
    if mode == BooleMode::Gauntlet { 'G' } else { char::from(b'0' + mode.first_width().bits()) }
}

impl Modes {
    pub fn at(mode: Option<BooleMode>) -> Self {
        let chosen = BooleMode::ALL.iter().position(|&other| other == mode.unwrap_or_default());
        Self { chosen: chosen.unwrap_or(0), best: [0; MODES], waiting: [None; MODES] }
    }

    async fn load(&mut self, services: &Services) -> Result<()> {
        let kept: Vec<_> =
            services.saved_games.unfinished().await?.iter().map(|kept| Position::of(&kept.state)).collect();
        for (index, mode) in BooleMode::ALL.into_iter().enumerate() {
            self.best[index] = services.saved_games.best_score(mode.id()).await?;
            self.waiting[index] =
                kept.iter().find(|kept| kept.mode.as_deref() == Some(mode.id())).and_then(|kept| kept.points);
        }
        Ok(())
    }

    fn row(&self, index: usize, mode: BooleMode) -> (String, String) {
        let width = mode.first_width();
        let range = match mode {
            BooleMode::Gauntlet => "2-8 bits".to_owned(),
            _ => format!("{} bits, to {}", width.bits(), width.ceiling()),
        };
        let best = if self.best[index] > 0 { format!("★ {}", self.best[index]) } else { String::new() };
        let mark = if self.waiting[index].is_some() { "…" } else { "" };
        (format!("{} {}{mark}", key(mode), mode_name(mode.id())), format!("{range:<15}{best:>10}"))
    }

    async fn open(&self, services: &Services, row: usize) -> Result<Flow> {
        Ok(match row {
            SCORES => Flow::open(Scores::marking(None)),
            HELP => Flow::open(Help::on(services, BOOLE)?),
            mode => Flow::open(Play::go_on(services, BOOLE, Some(BooleMode::ALL[mode].id())).await?),
        })
    }
}

#[async_trait(?Send)]
impl Screen for Modes {
    fn draw(&mut self, canvas: &mut Canvas) {
        let area = canvas.page(
            "Boole",
            "logic on a grid",
            &[Key::enter("play"), Key::letter("N", "new"), Key::BACK, Key::QUIT],
        );
        let modes = BooleMode::ALL.into_iter().enumerate().map(|(index, mode)| self.row(index, mode));
        let rows =
            modes.chain(["B High scores", "H How to play"].map(|name| (name.to_owned(), String::new())));
        let mode = BooleMode::ALL.get(self.chosen).copied();
        let blurb = match (self.waiting.get(self.chosen), mode) {
            (Some(Some(score)), _) => format!("Go on from {score} points, or N for a new game."),
            (_, Some(BooleMode::Gauntlet)) => "Make the ceiling, and gain a bit.".to_owned(),
            (_, Some(mode)) => format!(
                "NOT on {} overflows, for {} points.",
                mode.first_width().ceiling(),
                mode.first_width().overflow_points()
            ),
            (_, None) => String::new(),
        };
        let color = mode.map_or(ACCENT, mode_color);
        Marquee { name: "BOOLE", color, rows: rows.collect(), chosen: self.chosen, blurb: &blurb }
            .draw(canvas, area);
    }

    async fn take(&mut self, input: Input, services: &Services) -> Result<Flow> {
        let keyed =
            BooleMode::ALL.iter().position(|&mode| input.letter() == Some(key(mode).to_ascii_lowercase()));
        match (input, keyed) {
            (Input::Shown, _) => return self.load(services).await.map(|()| Flow::Stay),
            (Input::Pick(row), _) | (_, Some(row)) => self.chosen = row,
            _ if input.confirms() => {}
            _ => {
                self.chosen = input.scroll(self.chosen, HELP).unwrap_or(self.chosen);
                return match (input.letter(), BooleMode::ALL.get(self.chosen)) {
                    (Some('b'), _) => self.open(services, SCORES).await,
                    (Some('h'), _) => self.open(services, HELP).await,
                    (Some('n'), Some(mode)) => {
                        let setup = Setup::builder().mode(mode.id()).build();
                        Play::begin(services, BOOLE, setup).await.map(Flow::open)
                    }
                    _ => Ok(Flow::Pass),
                };
            }
        }
        self.open(services, self.chosen).await
    }
}
