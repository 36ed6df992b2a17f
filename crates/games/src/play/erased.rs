//! The one place where a game's types are erased.

use std::marker::PhantomData;

use serde_json::value::to_raw_value;
use serde_json::{Map, Value};

use super::attempt::Attempt;
use crate::{
    About, Baseline, Deal, DealContext, DealError, Dice, Draw, Game, GameError, LevelFile, LevelFileError,
    Listed, Made, Notation, Outlook, Play, PlayOptions, Recipe, RecipeError, Rung, SEARCH_BUDGET, Setup,
    Split,
};

/// A [`Game`] without its types, and with its list of levels.
pub trait AnyGame: Send + Sync {
    fn about(&self) -> &'static About;
    fn notation(&self) -> Notation;
    /// A listed level where there is one, and otherwise what the game makes.
    fn deal(&self, setup: &Setup, context: DealContext) -> Result<Deal, DealError>;
    /// What the game makes, whatever is listed.
    fn deal_unlisted(&self, setup: &Setup, context: DealContext) -> Result<Deal, DealError>;
    /// Fails only on a deal that this game did not make.
    fn begin(&self, deal: &Deal, options: PlayOptions) -> serde_json::Result<Box<dyn Play>>;
    /// Checks a deal that comes from a file.
    fn check(&self, deal: &Deal) -> Result<(), GameError>;
    /// What `player` would play next in a single attempt, from a state on the wire. With no move it gives up.
    fn choose(&self, player: Baseline, state: &Value) -> Vec<String>;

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

    fn made(board: G::Board, path: &[G::Move]) -> Made {
        Made {
            fingerprint: G::fingerprint(&board),
            deal: Self::erase(&Deal::unnumbered(board, Some(path.len() as u32))),
            path: path.iter().map(ToString::to_string).collect(),
            effort: None,
        }
    }

    fn made_on(rung: Rung, split: Split, dice: &mut Dice) -> Result<Made, RecipeError> {
        let rated = G::deal_rung(rung, split, dice).ok_or(RecipeError::NoRungs(G::ABOUT.id))?;
        let mut made = Self::made(rated.board, &rated.path);
        (made.deal.rung, made.effort) = (Some(rung), Some(rated.effort));
        Ok(made)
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

    fn notation(&self) -> Notation {
        Notation::of::<G>()
    }

    fn deal(&self, setup: &Setup, context: DealContext) -> Result<Deal, DealError> {
        let listed = self.listed.binary_search_by_key(&setup.level.unwrap_or(1), |level| level.id).ok();
        let Some(index) =
            listed.filter(|_| setup.seed.is_none() && setup.rung.is_none() && setup.board.is_none())
        else {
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
        let Some(rung) = setup.rung else { return Ok(Self::erase(&G::deal(setup, context)?)) };
        let mut dice = Dice::for_level("rung", rung, setup.seed);
        let made = Self::made_on(rung.try_into()?, context.split, &mut dice).map_err(DealError::refused)?;
        Ok(Deal { seed: setup.seed, ..made.deal })
    }

    fn begin(&self, deal: &Deal, options: PlayOptions) -> serde_json::Result<Box<dyn Play>> {
        Ok(Box::new(Attempt::<G>::of_stored(deal, options, None)?))
    }

    fn check(&self, deal: &Deal) -> Result<(), GameError> {
        G::check_board(&serde_json::from_str(deal.board.get())?)
    }

    fn choose(&self, player: Baseline, state: &Value) -> Vec<String> {
        let seen = G::state_from_json(state).zip(state["moves"].as_u64());
        seen.map(|(state, made)| player.choose::<G>(&state, made)).unwrap_or_default()
    }

    fn listed(&self) -> &[Listed] {
        &self.listed
    }

    fn list(&mut self, file: &LevelFile) -> Result<(), LevelFileError> {
        let mut levels = file.read(|level| self.read_level(level))?;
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
        if let Some(rung) = recipe.rung {
            return Ok((Some(Self::made_on(rung, recipe.split.unwrap_or(Split::Train), dice)?), 0));
        }
        let Draw { found, states } = G::draw(recipe, dice)?;
        let fits = |(_, path): &(_, Vec<_>)| {
            recipe.par.as_ref().is_none_or(|par| par.contains(&(path.len() as u32)))
        };
        let made = found.filter(fits).map(|(board, path)| Self::made(board, &path));
        let is_in_split = |made: &Made| recipe.split.is_none_or(|split| split == Split::of(made.fingerprint));
        Ok((made.filter(is_in_split), states))
    }
}
