//! Episodes as reinforcement learning sees them: observations and rewards.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::scenario::take;
use crate::words::excerpt;
use crate::*;

/// What a reset takes beside the game's own options.
const OPTIONS: [&str; 5] = ["split", "dense", "shaping", "length", "episode_id"];
/// Options with one of these are a data set's row, whose other columns are no mistakes.
const ROW_COLUMNS: [&str; 3] = ["game", "id", "prompt"];
const MAX_EPISODE_ID: usize = 255;

/// The options of a reset.
pub struct EpisodeRequest {
    pub scenario: Scenario,
    id: Option<String>,
    payout: Payout,
}

/// What the rewards of an episode add up to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Payout {
    /// [`Task::score`].
    Score,
    /// [`Task::reward`].
    Dense,
    /// The score, and 1 more for a win, which is paid on the way there.
    Shaped,
}

/// A [`Task`] that is played in memory and stored nowhere, and pays a reward for each step.
#[derive(Clone)]
pub struct Episode {
    task: Task,
    id: Option<String>,
    steps: u64,
    payout: Payout,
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
    /// The task's score, as in a benchmark
    score: f64,
    /// What `dense` has paid so far, or would have
    reward: f64,
    /// How much of the way to a win was covered at best
    progress: Option<f64>,
    moves_to_win: Option<u32>,
    refused: u32,
}

impl EpisodeRequest {
    pub fn read(game: &About, mut options: Map<String, Value>) -> Result<Self, ScenarioError> {
        let known = [game.options, &OPTIONS].concat();
        options.retain(|_, value| !value.is_null());
        let is_row = ROW_COLUMNS.iter().any(|name| options.contains_key(*name));
        // A whole level is a `board` in every game that has level files.
        let is_unknown = |name: &&String| !is_row && *name != "board" && !known.contains(&name.as_str());
        if let Some(name) = options.keys().find(is_unknown) {
            return Err(ScenarioError::UnknownOption { name: excerpt(name), known });
        }
        if take::<String>(&mut options, "game")?.is_some_and(|name| !game.is_named(&name)) {
            return Err(ScenarioError::OtherGame(game.id));
        }
        let id: Option<String> = take(&mut options, "episode_id")?;
        if id.as_ref().is_some_and(|id| id.chars().count() > MAX_EPISODE_ID) {
            return Err(ScenarioError::EpisodeIdTooLong(MAX_EPISODE_ID));
        }
        let payout = match (take(&mut options, "dense")?, take(&mut options, "shaping")?) {
            (Some(true), Some(true)) => return Err(ScenarioError::TwoRewards),
            (Some(true), _) => Payout::Dense,
            (_, Some(true)) => Payout::Shaped,
            _ => Payout::Score,
        };
        let scenario = if is_row { Scenario::of_row(options) } else { Scenario::read(options) }?;
        Ok(Self { scenario, id, payout })
    }

    /// This may search.
    pub fn begin(self, game: &dyn AnyGame, context: DealContext) -> Result<Episode, ScenarioError> {
        Ok(Episode { id: self.id, ..Episode::new(self.scenario.begin(game, context)?, self.payout) })
    }
}

impl Episode {
    pub fn new(task: Task, payout: Payout) -> Self {
        Self { distance: task.play().par(), task, id: None, steps: 0, payout, earned_before_step: 0.0 }
    }

    pub fn task(&self) -> &Task {
        &self.task
    }

    pub fn opening(&self) -> Transition<'_> {
        self.transition(Ok(self.rules()), None)
    }

    /// Enough to play from.
    pub fn rules(&self) -> String {
        format!("{}\n{}", self.task.play().about().brief, self.task.rules())
    }

    /// An action is a move, a list of moves, or a model's reply. Anything else is one move that will be refused.
    pub fn moves_in(&self, action: MoveInput) -> Vec<MoveInput> {
        let play = self.task.play();
        let moves: Vec<MoveInput> = match &action.0 {
            Value::Array(list) => list.iter().cloned().map(MoveInput).collect(),
            Value::String(reply) if play.read(&action).is_err() => {
                ReplyReader::of(play.about()).read(reply).into_iter().map(|mv| MoveInput(mv.into())).collect()
            }
            _ => Vec::new(),
        };
        if moves.is_empty() { vec![action] } else { moves }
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
        self.transition(last, Some(self.step_reward()))
    }

    /// A whole step, whose action is not worth reading.
    pub fn refuse_step(&mut self, reason: String) -> Transition<'_> {
        self.begin_step();
        self.task.count_refusal();
        self.finish_step(Err(Refusal { reason, advice: None, code: RefusalCode::UnreadableMove }))
    }

    pub fn step_reward(&self) -> f64 {
        self.earned() - self.earned_before_step
    }

    /// The sum of all rewards so far.
    fn earned(&self) -> f64 {
        match self.payout {
            Payout::Score => self.task.score(),
            Payout::Dense => self.task.reward(),
            Payout::Shaped => self.task.score() + self.headway(),
        }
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

    /// The proven fewest moves that win from here.
    pub fn moves_to_win(&self) -> Option<u32> {
        let (task, play) = (&self.task, self.task.play());
        match task.outcome() {
            Outcome::Won => Some(0),
            Outcome::Lost => None,
            _ => task.outlook().map_or(play.par().filter(|_| play.moves() == 0), Outlook::distance),
        }
    }

    pub fn state(&self) -> EpisodeState<'_> {
        let (task, deal) = (&self.task, self.task.play().deal());
        EpisodeState {
            episode_id: self.id.as_deref(),
            step_count: self.steps,
            level: deal.level,
            rung: deal.rung,
            seed: deal.seed.map(lenient::spell_whole),
            outcome: Some(task.outcome()),
            score: task.score(),
            reward: task.reward(),
            progress: task.progress(),
            moves_to_win: self.moves_to_win(),
            refused: task.refused(),
        }
    }
}
