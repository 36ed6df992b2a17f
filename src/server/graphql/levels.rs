//! The listed levels. The generated ones that follow them are left out, as clients expect a list that ends.

use async_graphql::Result;
use tokio::sync::OnceCell;

use super::GAME;
use super::types::{Board, Difficulty, Level, SolveResult};
use crate::error::Error;
use crate::search::Solved;
use crate::services::Services;
use parlor_games::{AnyGame, DealError, Listed, Play, Setup};

pub struct Levels {
    services: Services,
    /// One for each listed level, so that however many ask, it is searched once.
    verdicts: Box<[OnceCell<Solved>]>,
}

impl Levels {
    pub fn new(services: &Services) -> Self {
        let verdicts = color_sort(services).listed().iter().map(|_| OnceCell::new()).collect();
        Self { services: services.clone(), verdicts }
    }

    fn listed(&self) -> &[Listed] {
        color_sort(&self.services).listed()
    }

    fn index(&self, id: i64) -> Result<usize> {
        let listed = self.listed();
        listed.binary_search_by_key(&id, |level| level.id.into()).map_err(|_| {
            let (first, last) = (listed[0].id, listed[listed.len() - 1].id);
            format!("level {id} not found; choose a listed one, from {first} to {last}").into()
        })
    }

    pub fn setup(&self, id: i32) -> Result<Setup> {
        Ok(self.setup_at(self.index(id.into())?))
    }

    fn setup_at(&self, index: usize) -> Setup {
        Setup::builder().level(self.listed()[index].id).build()
    }

    pub async fn all(&self, difficulty: Option<Difficulty>) -> Result<Vec<Level>> {
        let mut levels = Vec::new();
        for index in 0..self.listed().len() {
            levels.push(self.level_at(index).await?);
        }
        levels.retain(|level| difficulty.is_none_or(|asked| asked == level.difficulty));
        Ok(levels)
    }

    pub async fn level(&self, id: i32) -> Result<Level> {
        self.level_at(self.index(id.into())?).await
    }

    async fn level_at(&self, index: usize) -> Result<Level> {
        let listed = &self.listed()[index];
        let difficulty = match listed.difficulty {
            Some(difficulty) => difficulty.into(),
            None => by_par(self.verdict(index).await?.moves),
        };
        let board: Board = serde_json::from_value(
            listed.to_json(color_sort(&self.services).write_level(&listed.deal)).into(),
        )?;
        Ok(Level { id: listed.id, difficulty, tube_capacity: board.capacity, tubes: board.tubes })
    }

    /// A game begun through another front may have any board.
    pub fn difficulty_of(&self, play: &dyn Play) -> Difficulty {
        let deal = play.deal();
        let index = deal.level.filter(|_| deal.seed.is_none()).and_then(|id| self.index(id.into()).ok());
        index.and_then(|index| self.listed()[index].difficulty).map_or_else(|| by_par(deal.par), Into::into)
    }

    pub async fn solve(&self, id: i32, include_path: bool) -> Result<SolveResult> {
        let index = self.index(id.into())?;
        let &Solved { solvable, unknown, moves, ref path } = self.verdict(index).await?;
        let path = (include_path && solvable).then(|| path.clone().ok_or_else(|| Error::SolverOff.into()));
        Ok(SolveResult { level: self.listed()[index].id, solvable, unknown, min_moves: moves, path })
    }

    async fn verdict(&self, index: usize) -> Result<&Solved, Error> {
        let pathless =
            |moves: Option<u32>, unknown| Solved { solvable: moves.is_some(), unknown, moves, path: None };
        let search = async || {
            let (services, setup) = (&self.services, self.setup_at(index));
            let verdict = match services.solver.solve(GAME, setup.clone()).await {
                // A level's par is no secret: every state shows it.
                Err(Error::SolverOff) => services
                    .dealer
                    .deal(GAME, setup, "")
                    .await
                    .map(|deal| pathless(deal.par, deal.par.is_none())),
                verdict => verdict,
            };
            match verdict {
                Err(Error::Deal(DealError::Unsolvable)) => Ok(pathless(None, false)),
                verdict => verdict,
            }
        };
        self.verdicts[index].get_or_try_init(search).await
    }
}

fn color_sort(services: &Services) -> &dyn AnyGame {
    services.catalog.find(GAME).expect("Color Sort is in the catalog")
}

fn by_par(par: Option<u32>) -> Difficulty {
    par.map_or(parlor_games::Difficulty::Hard, parlor_games::Difficulty::of_par).into()
}
