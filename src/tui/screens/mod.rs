//! The screens, one to a file.

mod help;
mod initials;
mod marquee;
mod menu;
mod modes;
mod play;
mod replay;
mod review;
mod scores;

pub use self::menu::Menu;
use self::modes::Modes;
use self::play::Play;
pub use self::replay::Replay;
use super::screen::Screen;
use crate::error::Result;
use crate::rules::Rules;
use crate::services::Services;
use parlor_games::{BooleMode, DealError, Setup};

/// The one game that has a title screen of its own.
const BOOLE: &str = "boole";

/// The stack that a player would have built on the way to this game.
pub async fn leading_to(services: &Services, game: &str, mut setup: Setup) -> Result<Vec<Box<dyn Screen>>> {
    let game = Rules::of_game(&services.catalog, game)?.game.id;
    let mut screens: Vec<Box<dyn Screen>> = vec![Box::new(Menu::new(services))];
    if game == BOOLE {
        let mode = setup.mode.as_deref().map(BooleMode::named).transpose().map_err(DealError::refused)?;
        screens.push(Box::new(Modes::at(mode)));
        if setup == Setup::default() {
            return Ok(screens);
        }
        setup.mode = mode.map(|mode| mode.id().to_owned());
    }
    let play = match setup.level.or(setup.rung).is_some() || setup.seed.is_some() {
        true => Play::begin(services, game, setup).await?,
        false => Play::go_on(services, game, setup.mode.as_deref()).await?,
    };
    screens.push(Box::new(play));
    Ok(screens)
}
