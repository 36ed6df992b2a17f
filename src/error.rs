//! Why a request can fail.

use parlor_games::{DealError, ScenarioError, SuiteError, UnknownGame};

use crate::limits;

/// Why a request failed. A refused move is no failure: it is an answer with `ok: false`.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error(transparent)]
    Deal(#[from] DealError),
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    #[error("an agent name is at most {} printable characters", limits::NAME_LENGTH)]
    BadName,
    #[error(transparent)]
    UnknownGame(#[from] UnknownGame),
    #[error(
        "there is no such session, or it lay idle for too long or passed its run's deadline, and expired; start a new game"
    )]
    UnknownSession,
    #[error("there is no such replay; check the link, or the game may have expired and been deleted")]
    UnknownReplay,
    #[error("there is no such run; use the `run` that starting a benchmark gave")]
    UnknownRun,
    #[error(transparent)]
    Suite(#[from] SuiteError),
    #[error("a benchmark task allows no hint or fork; play on, or send give_up")]
    InTask,
    #[error(
        "this session is an ARC play; it takes moves only at /api/cmd, has no hint or fork, and on a secret seed no review until its card closes"
    )]
    InArcPlay,
    #[error(
        "this task has not been given to its player yet, and its board is hidden until then; look again later"
    )]
    NotStarted,
    #[error(
        "a board of your own has no review here, since it could be a copy of a benchmark task; play a level for one"
    )]
    OwnBoard,
    #[error("no attempt of this session has ended yet; win it, or send the move give_up")]
    NotEnded,
    #[error("this session is a game of {actual}, not {asked}; put {actual} in the path")]
    WrongGame { actual: &'static str, asked: &'static str },
    #[error(
        "this session has taken its {} actions; start a new game at this level",
        limits::ACTIONS_PER_SESSION
    )]
    SessionFull,
    #[error("this server holds all the agent names it may; play under a name it knows, or as anonymous")]
    TooManyNames,
    #[error(
        "{0}; send the name's token as `Authorization: Bearer TOKEN`, or play under another name without one"
    )]
    Unauthorized(&'static str),
    #[error("this server runs with --no-solver, so it gives no hints or solutions")]
    SolverOff,
    #[error(
        "this name has {} unfinished runs; finish one, wait for one to expire, or have the operator withdraw one",
        limits::OPEN_RUNS_PER_NAME
    )]
    TooManyOpenRuns,
    #[error("the server has too many {0} right now; try again in a moment")]
    Busy(&'static str),
    #[error("the database is not available; try again in a moment, and send a move with its `turn`")]
    Store,
    #[error("the server met a fault of its own, and has logged it")]
    Internal,
    #[error("the stored moves of this game are damaged, and the server has logged it")]
    Damaged,
}

impl Error {
    /// A stable name for programs to match on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Deal(DealError::Unsolvable) => "unsolvable",
            Self::Invalid(_) | Self::Deal(_) | Self::Scenario(_) | Self::BadName => "bad_request",
            Self::UnknownGame(_) => "unknown_game",
            Self::UnknownSession => "unknown_session",
            Self::UnknownReplay => "unknown_replay",
            Self::UnknownRun => "unknown_run",
            Self::Suite(SuiteError::Unknown(_)) => "unknown_suite",
            Self::Suite(SuiteError::Retired { .. }) => "retired_suite",
            Self::InTask => "in_task",
            Self::InArcPlay => "in_arc_play",
            Self::NotStarted => "not_started",
            Self::OwnBoard => "own_board",
            Self::NotEnded => "not_ended",
            Self::WrongGame { .. } => "wrong_game",
            Self::SessionFull => "session_full",
            Self::TooManyNames => "too_many_names",
            Self::TooManyOpenRuns => "too_many_open_runs",
            Self::Busy(_) => "busy",
            Self::Unauthorized(_) => "unauthorized",
            Self::SolverOff => "solver_off",
            Self::Store => "database_unavailable",
            Self::Internal | Self::Damaged => "internal",
        }
    }

    /// Logs a cause that the player can do nothing about.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!(%cause, "internal fault");
        Self::Internal
    }
}

pub type Result<T> = std::result::Result<T, Error>;
