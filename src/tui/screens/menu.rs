//! The first screen: the games, and the way on with the last one played.

use async_trait::async_trait;

use super::help::Help;
use super::marquee::Marquee;
use super::scores::Scores;
use super::{BOOLE, Modes, Play};
use crate::error::Result;
use crate::rules::GameList;
use crate::services::Services;
use crate::tui::canvas::Canvas;
use crate::tui::input::{Input, Key};
use crate::tui::palette::ACCENT;
use crate::tui::position::Position;
use crate::tui::screen::{Flow, Screen};
use parlor_games::Setup;

pub struct Menu {
    catalog: GameList,
    /// The games to go on with, the latest first.
    kept: Vec<Position>,
    chosen: usize,
}

impl Menu {
    pub fn new(services: &Services) -> Self {
        Self { catalog: GameList::of(&services.catalog), kept: Vec::new(), chosen: 0 }
    }

    /// How many rows come before the games.
    fn offset(&self) -> usize {
        self.kept.len().min(1)
    }

    /// The chosen game's place in the catalog, unless the row to go on is chosen.
    fn game(&self) -> Option<usize> {
        self.chosen.checked_sub(self.offset())
    }

    fn game_id(&self) -> &str {
        self.game().map_or_else(|| &*self.kept[0].game, |game| self.catalog.games[game].id)
    }

    async fn open(&self, services: &Services, is_new: bool) -> Result<Flow> {
        let game = self.game_id();
        Ok(match self.game() {
            None if !is_new => Flow::open(Play::go_on(services, game, self.kept[0].mode.as_deref()).await?),
            _ if game == BOOLE => Flow::open(Modes::at(None)),
            _ if is_new => Flow::open(Play::begin(services, game, Setup::default()).await?),
            _ => Flow::open(Play::go_on(services, game, None).await?),
        })
    }
}

#[async_trait(?Send)]
impl Screen for Menu {
    fn draw(&mut self, canvas: &mut Canvas) {
        let keys =
            [Key::enter("play"), Key::letter("N", "new"), Key::HELP, Key::letter("B", "best"), Key::QUIT];
        let area = canvas.page("Parlor", "puzzles for people, too", &keys);
        let games = &self.catalog.games;
        let go_on = self.kept.first().map(|kept| {
            let name = games.iter().find(|game| game.id == kept.game).map_or("", |game| game.name);
            ("  Go on".to_owned(), kept.title(name))
        });
        let rows = games.iter().zip(1..).map(|(game, number)| {
            let level = self.kept.iter().find(|kept| kept.game == game.id).and_then(|kept| kept.level);
            (
                format!("{number} {}", game.name),
                level.map(|level| format!("level {level}")).unwrap_or_default(),
            )
        });
        let rows = go_on.into_iter().chain(rows).collect();
        let blurb = self.game().map_or("Every move is saved as you make it.", |game| games[game].summary);
        Marquee { name: "PARLOR", color: ACCENT, rows, chosen: self.chosen, blurb }.draw(canvas, area);
    }

    async fn take(&mut self, input: Input, services: &Services) -> Result<Flow> {
        let (offset, count) = (self.offset(), self.catalog.games.len());
        let numbered = input.letter().and_then(|digit| (digit.to_digit(10)? as usize).checked_sub(1));
        match (input, numbered.filter(|&game| game < count)) {
            (Input::Shown, _) => {
                let game = self.game().filter(|&game| game > 0 || offset > 0);
                self.kept = services
                    .saved_games
                    .unfinished()
                    .await?
                    .iter()
                    .map(|kept| Position::of(&kept.state))
                    .collect();
                self.chosen = game.map_or(0, |game| game + self.offset());
                return Ok(Flow::Stay);
            }
            (Input::Pick(row), _) => self.chosen = row,
            (_, Some(game)) => self.chosen = offset + game,
            _ if input.confirms() => {}
            _ => {
                self.chosen = input.scroll(self.chosen, offset + count - 1).unwrap_or(self.chosen);
                return Ok(match input.letter() {
                    Some('n') => self.open(services, true).await?,
                    Some('h') => Flow::open(Help::on(services, self.game_id())?),
                    Some('b') => Flow::open(Scores::marking(None)),
                    _ => Flow::Pass,
                });
            }
        }
        self.open(services, false).await
    }
}
