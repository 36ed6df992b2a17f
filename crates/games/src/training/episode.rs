//! Episodes as reinforcement learning sees them: observations and rewards.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::scenario::take;
use crate::words::excerpt;
use crate::{
    About, AnyGame, DealContext, Fields, MoveInput, Outcome, Outlook, Prompt, Refusal, RefusalCode,
    ReplyReader, Rung, Scenario, ScenarioError, Status, Task, TaskResult, lenient,
};

/// What a reset takes beside the game's own options.
const OPTIONS: [&str; 5] = ["split", "dense", "observation", "length", "episode_id"];
/// Options with one of these are a data set's row, whose other columns are no mistakes.
const ROW_COLUMNS: [&str; 3] = ["game", "id", "prompt"];
const MAX_EPISODE_ID: usize = 255;

/// The options of a reset.
pub struct EpisodeRequest {
    pub scenario: Scenario,
    id: Option<String>,
    payout: Payout,
    view: View,
}

/// What the text of an observation is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    #[default]
    Board,
    /// What `parlor bench --protocol turns` would tell a model here.
    Prompt,
}

/// What the rewards of an episode add up to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Payout {
    /// [`Task::score`].
    Score,
    /// [`Task::reward`].
    Dense,
}

/// A [`Task`] that is played in memory and stored nowhere, and pays a reward for each step.
#[derive(Clone)]
pub struct Episode {
    task: Task,
    id: Option<String>,
    steps: u64,
    payout: Payout,
    view: View,
    /// Why the last step was refused, if the view tells that.
    refusal: Option<String>,
}

/// A step under way. It stops for each search, since its caller must choose the thread.
pub struct Stepping<'a> {
    episode: &'a mut Episode,
    moves: std::vec::IntoIter<MoveInput>,
    count: usize,
    earned_before: f64,
    last: Option<Result<String, Refusal>>,
}

/// What a step did.
pub struct Stepped {
    /// What its last move did, or why it was refused.
    pub said: Result<String, Refusal>,
    pub reward: f64,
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
    /// The board as plain text, enough to play from; or the whole prompt, if the reset asked for that
    text: String,
    /// Each can be sent back as it is
    #[schemars(with = "Vec<Map<String, Value>>")]
    legal_moves: Fields<'a>,
    status: Status,
    outcome: Outcome,
    /// As the game counts them
    moves: u32,
    /// The proven fewest moves from the start. A rung hides it until the end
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
    /// Its `reward` is what `dense` has paid so far, or would have
    #[serde(flatten)]
    result: Option<TaskResult>,
    moves_to_win: Option<u32>,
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
        let payout = if take(&mut options, "dense")? == Some(true) { Payout::Dense } else { Payout::Score };
        let view = take(&mut options, "observation")?.unwrap_or_default();
        let scenario = if is_row { Scenario::of_row(options) } else { Scenario::read(options) }?;
        Ok(Self { scenario, id, payout, view })
    }

    /// This may search.
    pub fn begin(self, game: &dyn AnyGame, context: DealContext) -> Result<Episode, ScenarioError> {
        Ok(Episode {
            id: self.id,
            ..Episode::new(self.scenario.begin(game, context)?, self.payout, self.view)
        })
    }
}

impl Episode {
    pub fn new(task: Task, payout: Payout, view: View) -> Self {
        Self { task: task.rewarded(), id: None, steps: 0, payout, view, refusal: None }
    }

    pub fn task(&self) -> &Task {
        &self.task
    }

    pub fn opening(&self) -> Transition<'_> {
        self.observe(Ok(self.rules()), None)
    }

    /// Enough to play from.
    pub fn rules(&self) -> String {
        format!("{}\n{}", self.task.play().about().task_rules.trim_end(), self.task.terms().scoring.rules())
    }

    /// What the agent is shown.
    pub fn text(&self) -> String {
        match self.view {
            View::Board => self.task.play().text(),
            View::Prompt => {
                Prompt { refusal: self.refusal.as_deref(), is_only_reply: false, ..Prompt::of(&self.task) }
                    .write()
            }
        }
    }

    /// An action is a move, a list of moves, or a model's reply. Anything else is one move that will be refused.
    pub fn moves_in(&self, action: MoveInput) -> Vec<MoveInput> {
        let play = self.task.play();
        let moves: Vec<MoveInput> = match &action.0 {
            Value::Array(list) => list.iter().cloned().map(MoveInput).collect(),
            Value::String(reply) if play.notation().read(&action).is_err() => {
                ReplyReader::of(play.notation())
                    .read(reply)
                    .into_iter()
                    .map(|mv| MoveInput(mv.into()))
                    .collect()
            }
            _ => Vec::new(),
        };
        if moves.is_empty() { vec![action] } else { moves }
    }

    /// Plays moves until one is refused or the episode ends, and searches on this thread.
    pub fn step(&mut self, moves: Vec<MoveInput>) -> Stepped {
        let mut step = self.begin_step(moves);
        while let Some(task) = step.next_search() {
            task.look_ahead();
        }
        step.finish()
    }

    pub fn begin_step(&mut self, moves: Vec<MoveInput>) -> Stepping<'_> {
        self.steps += 1;
        Stepping {
            earned_before: self.earned(),
            episode: self,
            count: moves.len(),
            moves: moves.into_iter(),
            last: None,
        }
    }

    /// A whole step, whose action is not worth reading.
    pub fn refuse_step(&mut self, reason: String) -> Stepped {
        let mut step = self.begin_step(Vec::new());
        step.episode.task.count_refusal();
        step.last = Some(Err(Refusal { reason, advice: None, code: RefusalCode::UnreadableMove }));
        step.finish()
    }

    /// The sum of all rewards so far.
    fn earned(&self) -> f64 {
        match self.payout {
            Payout::Score => self.task.score(),
            Payout::Dense => self.task.reward().expect("an episode's task is rewarded"),
        }
    }

    pub fn transition(&self, Stepped { said, reward }: Stepped) -> Transition<'_> {
        self.observe(said, Some(reward))
    }

    fn observe(&self, message: Result<String, Refusal>, reward: Option<f64>) -> Transition<'_> {
        let (task, play) = (&self.task, self.task.play());
        let observation = Observation {
            ok: message.is_ok(),
            message: message.unwrap_or_else(|refusal| refusal.to_string()),
            text: self.text(),
            legal_moves: play.legal_moves(),
            status: play.status(),
            outcome: task.outcome(),
            moves: play.moves(),
            solver_moves: play.par().filter(|_| task.terms().shows_par || task.is_over()),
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
            result: Some(task.result()),
            moves_to_win: self.moves_to_win(),
        }
    }
}

impl Stepping<'_> {
    /// Plays on to the next position that the task should [`Task::learn`] about.
    pub fn next_search(&mut self) -> Option<&mut Task> {
        let task = &mut self.episode.task;
        while self.last.as_ref().is_none_or(|last| last.is_ok() && !task.is_over()) {
            let applied = task.apply(&self.moves.next()?);
            let applied =
                applied.map_err(|refusal| refusal.in_list(self.count - self.moves.len(), self.count, true));
            if self.last.insert(applied.map(|applied| applied.event.detail.to_string())).is_ok()
                && task.needs_search()
            {
                return Some(task);
            }
        }
        None
    }

    pub fn finish(self) -> Stepped {
        let said = self.last.unwrap_or(Ok(String::new()));
        if self.episode.view == View::Prompt {
            self.episode.refusal = said.as_ref().err().map(|refusal| match refusal.code {
                RefusalCode::UnreadableMove if self.count <= 1 => Prompt::NO_MOVE.to_owned(),
                _ => refusal.to_string(),
            });
        }
        Stepped { said, reward: self.episode.earned() - self.earned_before }
    }
}
