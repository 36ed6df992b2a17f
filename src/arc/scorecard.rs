//! A scorecard as ARC's client reads it.

use parlor_games::arc::{GameId, Run, RunState};
use parlor_games::lenient::spell_whole;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{CardOpening, Listing};
use crate::sessions::Session;
use crate::store::{CardId, ReplayId, SessionId};

/// What a card needs of one play. A closed card's result is a list of these.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub game: GameId,
    /// A game that a competition left untouched has none.
    ids: Option<(SessionId, ReplayId)>,
    revealed_seed: Option<u64>,
    baselines: Vec<u32>,
    runs: Vec<Run>,
    /// For each run, where it begins in the replay.
    #[serde(default)]
    first_attempts: Vec<u32>,
}

impl Record {
    pub fn of(session: &Session) -> Option<Self> {
        let arc = session.position.arc_play()?;
        Some(Self {
            game: arc.terms.game,
            ids: Some((session.head.session, session.head.replay)),
            revealed_seed: session.position.revealed_seed(),
            baselines: arc.terms.levels.iter().map(|level| level.baseline).collect(),
            runs: arc.campaign.runs().cloned().collect(),
            first_attempts: arc.first_attempts.clone(),
        })
    }

    pub fn untouched(Listing { id, levels, baselines }: Listing) -> Self {
        let baselines = baselines.unwrap_or_else(|| vec![0; levels]);
        Self {
            game: id,
            ids: None,
            revealed_seed: None,
            baselines,
            runs: vec![Run::new(levels)],
            first_attempts: Vec::new(),
        }
    }

    fn scores(&self, base_url: &str) -> impl Iterator<Item = RunScore> {
        let place = |index: usize| match self.first_attempts.get(index) {
            Some(attempt) if self.runs.len() > 1 => format!("?attempt={attempt}"),
            _ => String::new(),
        };
        // On a secret seed, every run after the first is of levels that its player has seen.
        let first_played = self.runs.iter().position(|run| run.actions() > 0).unwrap_or(0);
        self.runs.iter().enumerate().map(move |(index, run)| RunScore {
            id: self.game,
            counts: self.game != GameId::Secret || index <= first_played,
            guid: self.ids.map(|(guid, _)| guid),
            score: run.score(&self.baselines),
            actions: run.actions(),
            completed: run.state == RunState::Win,
            run: run.clone(),
            level_scores: run.level_scores(&self.baselines),
            level_baseline_actions: self.baselines.clone(),
            replay: self.ids.map(|(_, replay)| replay),
            message: self.ids.map(|(_, replay)| format!("{base_url}/watch/{replay}{}", place(index))),
            seed: self.revealed_seed.map(spell_whole),
        })
    }
}

#[derive(Serialize)]
pub struct Scorecard {
    card_id: CardId,
    score: f64,
    #[serde(flatten)]
    opening: CardOpening,
    environments: Vec<Environment>,
    tags_scores: [(); 0],
    total_actions: u32,
    total_levels: usize,
    total_levels_completed: usize,
    total_environments: usize,
    total_environments_completed: usize,
}

#[derive(Serialize)]
pub struct PublicCard {
    pub(super) agent: String,
    pub(super) closed: bool,
    #[serde(flatten)]
    pub(super) scorecard: Scorecard,
}

/// The runs of one game.
#[derive(Serialize)]
struct Environment {
    id: GameId,
    score: f64,
    levels_completed: usize,
    actions: u32,
    resets: u32,
    completed: bool,
    level_count: usize,
    runs: Vec<RunScore>,
}

#[derive(Serialize)]
struct RunScore {
    id: GameId,
    /// Towards its game's score.
    counts: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    guid: Option<SessionId>,
    score: f64,
    actions: u32,
    completed: bool,
    #[serde(flatten)]
    run: Run,
    level_scores: Vec<f64>,
    level_baseline_actions: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replay: Option<ReplayId>,
    /// The replay's page. ARC's client drops the fields that it does not know, and it knows this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<Value>,
}

impl Scorecard {
    pub(super) fn without_guids(mut self) -> Self {
        self.environments.iter_mut().flat_map(|game| &mut game.runs).for_each(|run| run.guid = None);
        self
    }

    pub(super) fn of(card_id: CardId, opening: CardOpening, records: &[Record], base_url: &str) -> Self {
        let mut games: Vec<(GameId, Vec<RunScore>)> = Vec::new();
        for record in records {
            match games.iter_mut().find(|(game, _)| *game == record.game) {
                Some((_, runs)) => runs.extend(record.scores(base_url)),
                None => games.push((record.game, record.scores(base_url).collect())),
            }
        }
        let environments: Vec<_> = games.into_iter().map(|(id, runs)| Environment::of(id, runs)).collect();
        let each = || environments.iter();
        Self {
            card_id,
            score: each().fold(0.0, |sum, game| sum + game.score) / each().len().max(1) as f64,
            opening,
            tags_scores: [],
            total_actions: each().map(|game| game.actions).sum(),
            total_levels: each().map(|game| game.level_count).sum(),
            total_levels_completed: each().map(|game| game.levels_completed).sum(),
            total_environments: each().len(),
            total_environments_completed: each().filter(|game| game.completed).count(),
            environments,
        }
    }
}

impl Environment {
    fn of(id: GameId, runs: Vec<RunScore>) -> Self {
        let each = || runs.iter();
        let counted = || each().filter(|scored| scored.counts);
        Self {
            id,
            score: counted().map(|scored| scored.score).fold(0.0, f64::max),
            levels_completed: counted().map(|scored| scored.run.levels_completed).max().unwrap_or(0),
            actions: each().map(|scored| scored.actions).sum(),
            resets: each().map(|scored| scored.run.resets).sum(),
            completed: counted().any(|scored| scored.completed),
            level_count: each().map(|scored| scored.level_scores.len()).max().unwrap_or(0),
            runs,
        }
    }
}
