//! Episodes as reinforcement learning sees them: observations and rewards.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::scenario::take;
use crate::words::excerpt;
use crate::*;

/// What a reset takes beside the game's own options.
const OPTIONS: [&str; 4] = ["split", "shaping", "length", "episode_id"];
const MAX_EPISODE_ID: usize = 255;

/// The options of a reset.
pub struct EpisodeRequest {
    pub scenario: Scenario,
    id: Option<String>,
    shaping: bool,
}

/// A [`Task`] that is played in memory and stored nowhere, and pays a reward for each step.
pub struct Episode {
    task: Task,
    id: Option<String>,
    steps: u64,
    shaping: bool,
    /// The last distance to a win that was proven.
    distance: Option<u32>,
    earned_before_step: f64,
}

#[derive(Serialize)]
pub struct Transition<'a> {
    observation: Observation<'a>,
    reward: Option<f64>,
    done: bool,
}

/// What the agent may see. Each game adds fields of its own, such as `bolts`.
#[derive(Serialize, JsonSchema)]
pub struct Observation<'a> {
    /// False if a move was refused
    ok: bool,
    /// The rules after a reset; then what the last move did, or why it was refused
    message: String,
    /// The board as plain text, enough to play from
    text: String,
    /// Each can be sent back as it is
    #[schemars(with = "Vec<Map<String, Value>>")]
    legal_moves: Fields<'a>,
    status: Status,
    outcome: Outcome,
    /// As the game counts them
    moves: u32,
    /// The proven fewest moves from the start
    solver_moves: Option<u32>,
    actions_left: u32,
    /// The cap on actions ended the episode
    truncated: bool,
    /// The distance to a win is not known, so the position may be lost already
    unknown: bool,
    #[serde(flatten)]
    #[schemars(skip)]
    fields: Fields<'a>,
}

/// What the trainer may know, and the agent should not.
#[derive(Default, Serialize, JsonSchema)]
pub struct EpisodeState<'a> {
    episode_id: Option<&'a str>,
    step_count: u64,
    level: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rung: Option<Rung>,
    /// Deals this board again. Past 2^53 it is a string
    seed: Option<Value>,
    outcome: Option<Outcome>,
    /// The reward without shaping
    score: f64,
    /// How much of the way to a win was covered at best
    progress: Option<f64>,
    moves_to_win: Option<u32>,
    refused: u32,
}

impl EpisodeRequest {
    pub fn read(game: &About, mut options: Map<String, Value>) -> Result<Self, ScenarioError> {
        let known = [game.options, &OPTIONS].concat();
        options.retain(|_, value| !value.is_null());
        // A whole level is a `board` in every game that has level files.
        if let Some(name) = options.keys().find(|name| *name != "board" && !known.contains(&name.as_str())) {
            return Err(ScenarioError::UnknownOption { name: excerpt(name), known });
        }
        let id: Option<String> = take(&mut options, "episode_id")?;
        if id.as_ref().is_some_and(|id| id.chars().count() > MAX_EPISODE_ID) {
            return Err(ScenarioError::EpisodeIdTooLong(MAX_EPISODE_ID));
        }
        let shaping = take(&mut options, "shaping")?.unwrap_or(false);
        Ok(Self { scenario: Scenario::read(options)?, id, shaping })
    }

    /// This may search.
    pub fn begin(self, game: &dyn AnyGame, context: DealContext) -> Result<Episode, ScenarioError> {
        let task = self.scenario.begin(game, context)?;
        Ok(Episode {
            distance: task.play().par(),
            task,
            id: self.id,
            steps: 0,
            shaping: self.shaping,
            earned_before_step: 0.0,
        })
    }
}

impl Episode {
    pub fn task(&self) -> &Task {
        &self.task
    }

    pub fn opening(&self) -> Transition<'_> {
        self.transition(Ok(format!("{}\n{}", self.task.play().about().brief, self.task.rules())), None)
    }

    /// Starts a step. Make its moves with [`Self::apply`], and end it with [`Self::finish_step`].
    pub fn begin_step(&mut self) {
        self.steps += 1;
        self.earned_before_step = self.earned();
    }

    /// Says what the move did.
    pub fn apply(&mut self, input: &MoveInput) -> Result<String, Refusal> {
        self.task.apply(input).map(|applied| applied.event.detail.to_string())
    }

    /// As [`Task::learn`].
    pub fn learn(&mut self, outlook: Outlook<String>) {
        self.distance = outlook.distance().or(self.distance);
        self.task.learn(outlook);
    }

    /// `last` is what the step's last [`Self::apply`] returned.
    pub fn finish_step(&self, last: Result<String, Refusal>) -> Transition<'_> {
        self.transition(last, Some(self.earned() - self.earned_before_step))
    }

    /// The sum of all rewards so far.
    fn earned(&self) -> f64 {
        self.task.score() + if self.shaping { self.headway() } else { 0.0 }
    }

    /// The share of the way to a win that stands covered. Any ending but a win forfeits it.
    fn headway(&self) -> f64 {
        match (self.task.outcome(), self.task.play().par().zip(self.distance)) {
            (Outcome::Won, Some(_)) => 1.0,
            (Outcome::Pending, Some((par, distance))) => 1.0 - f64::from(distance) / f64::from(par),
            _ => 0.0,
        }
    }

    fn transition(&self, message: Result<String, Refusal>, reward: Option<f64>) -> Transition<'_> {
        let (task, play) = (&self.task, self.task.play());
        let observation = Observation {
            ok: message.is_ok(),
            message: message.unwrap_or_else(|refusal| refusal.to_string()),
            text: play.text(),
            legal_moves: play.legal_moves(),
            status: play.status(),
            outcome: task.outcome(),
            moves: play.moves(),
            solver_moves: play.par(),
            actions_left: task.actions_left(),
            truncated: task.was_capped(),
            unknown: task.tracks_distance()
                && task.outlook().map_or(play.par().is_none(), |outlook| *outlook == Outlook::Unknown),
            fields: play.fields(),
        };
        Transition { observation, reward, done: task.is_over() }
    }

    pub fn state(&self) -> EpisodeState<'_> {
        let (task, deal) = (&self.task, self.task.play().deal());
        let moves_to_win = match task.outcome() {
            Outcome::Won => Some(0),
            Outcome::Lost => None,
            _ => task.outlook().map_or(deal.par.filter(|_| task.play().moves() == 0), Outlook::distance),
        };
        EpisodeState {
            episode_id: self.id.as_deref(),
            step_count: self.steps,
            level: deal.level,
            rung: deal.rung,
            seed: deal.seed.map(lenient::spell_whole),
            outcome: Some(task.outcome()),
            score: task.score(),
            progress: task.progress(),
            moves_to_win,
            refused: task.refused(),
        }
    }
}
