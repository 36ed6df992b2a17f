//! The one place where a game's types are erased.

use std::marker::PhantomData;

use serde_json::value::to_raw_value;
use serde_json::{Map, Value};

use super::attempt::Attempt;
use crate::{
    About, Baseline, Deal, DealContext, DealError, Dice, Draw, Game, GameError, LevelFile, LevelFileError,
    Listed, Made, Outlook, Play, PlayOptions, Recipe, RecipeError, SEARCH_BUDGET, Setup,
};

/// A [`Game`] without its types, and with its list of levels.
pub trait AnyGame: Send + Sync {
    fn about(&self) -> &'static About;
    /// A listed level where there is one, and otherwise what the game makes.
    fn deal(&self, setup: &Setup, context: DealContext) -> Result<Deal, DealError>;
    /// What the game makes, whatever is listed.
    fn deal_unlisted(&self, setup: &Setup, context: DealContext) -> Result<Deal, DealError>;
    /// Fails only on a deal that this game did not make.
    fn begin(&self, deal: &Deal, options: PlayOptions) -> serde_json::Result<Box<dyn Play>>;
    /// What `player` would play in a single attempt, from a state on the wire.
    fn choose(&self, player: Baseline, state: &Value) -> Option<String>;

    /// In order of id.
    fn listed(&self) -> &[Listed];
    fn list(&mut self, file: &LevelFile) -> Result<(), LevelFileError>;
    fn read_level(&self, level: Value) -> Result<Deal, GameError>;
    fn write_level(&self, deal: &Deal) -> Map<String, Value>;
    fn fingerprint(&self, deal: &Deal) -> u64;
    /// One try at `recipe`, and the states that it took.
    fn draw(&self, recipe: &Recipe, dice: &mut Dice) -> Result<(Option<Made>, u64), RecipeError>;
}

pub struct Entry<G> {
    listed: Vec<Listed>,
    game: PhantomData<fn() -> G>,
}

impl<G: Game> Entry<G> {
    pub fn boxed() -> Box<dyn AnyGame> {
        let mut entry = Self { listed: Vec::new(), game: PhantomData };
        if let Some(text) = G::LEVEL_FILE {
            LevelFile::parse(text).and_then(|file| entry.list(&file)).expect("the built-in levels are sound");
        }
        Box::new(entry)
    }

    fn erase(deal: &Deal<G::Board>) -> Deal {
        deal.with_board(to_raw_value(&deal.board).expect("a board is plain data"))
    }

    fn restore(deal: &Deal) -> Deal<G::Board> {
        deal.with_board(serde_json::from_str(deal.board.get()).expect("this game made the deal"))
    }
}

impl<G: Game> AnyGame for Entry<G> {
    fn about(&self) -> &'static About {
        G::ABOUT
    }

    fn deal(&self, setup: &Setup, context: DealContext) -> Result<Deal, DealError> {
        let listed = self.listed.binary_search_by_key(&setup.level.unwrap_or(1), |level| level.id).ok();
        let Some(index) = listed.filter(|_| setup.seed.is_none() && setup.board.is_none()) else {
            return self.deal_unlisted(setup, context);
        };
        setup.check(G::ABOUT)?;
        let deal = &self.listed[index].deal;
        match G::search(&G::start(&Self::restore(deal), None), SEARCH_BUDGET).outlook {
            Outlook::Lost => Err(DealError::Unsolvable),
            outlook => Ok(Deal::of_level(setup, deal.board.clone(), outlook.distance())),
        }
    }

    fn deal_unlisted(&self, setup: &Setup, context: DealContext) -> Result<Deal, DealError> {
        setup.check(G::ABOUT)?;
        Ok(Self::erase(&G::deal(setup, context)?))
    }

    fn begin(&self, deal: &Deal, options: PlayOptions) -> serde_json::Result<Box<dyn Play>> {
        Ok(Box::new(Attempt::<G>::of_stored(deal, options, None)?))
    }

    fn choose(&self, player: Baseline, state: &Value) -> Option<String> {
        player.choose::<G>(&G::state_from_json(state)?, state["moves"].as_u64()?).map(|mv| mv.to_string())
    }

    fn listed(&self) -> &[Listed] {
        &self.listed
    }

    fn list(&mut self, file: &LevelFile) -> Result<(), LevelFileError> {
        let mut levels = file.read(self)?;
        Listed::check_ids(&levels)?;
        levels.sort_by_key(|level| level.id);
        self.listed = levels;
        Ok(())
    }

    fn read_level(&self, level: Value) -> Result<Deal, GameError> {
        Ok(Self::erase(&Deal::custom(G::read_level(level)?, None)))
    }

    fn write_level(&self, deal: &Deal) -> Map<String, Value> {
        match G::write_level(&Self::restore(deal).board) {
            Value::Object(fields) => fields,
            _ => Map::new(),
        }
    }

    fn fingerprint(&self, deal: &Deal) -> u64 {
        G::fingerprint(&Self::restore(deal).board)
    }

    fn draw(&self, recipe: &Recipe, dice: &mut Dice) -> Result<(Option<Made>, u64), RecipeError> {
        let Draw { found, states } = G::draw(recipe, dice)?;
        let fits = |(_, path): &(_, Vec<_>)| {
            recipe.par.as_ref().is_none_or(|par| par.contains(&(path.len() as u32)))
        };
        let made = found.filter(fits).map(|(board, path)| Made {
            fingerprint: G::fingerprint(&board),
            deal: Self::erase(&Deal::unnumbered(board, Some(path.len() as u32))),
            path: path.iter().map(ToString::to_string).collect(),
        });
        Ok((made, states))
    }
}
