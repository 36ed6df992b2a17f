//! Where a run lives: in this process or on a server. Both answer with the same JSON.

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::endpoint::Endpoint;
use super::key::Key;
use super::retry::{RequestError, RetryPolicy};
use super::wire::{Answer, Report, Started, State};
use crate::bench::{Scorecard, Settings, SettingsChange, TaskSession};
use crate::config::Config;
use crate::error::{self, Error};
use crate::players::Caller;
use crate::replays::{ReplayQuery, replay_id};
use crate::services::Services;
use crate::sessions::SessionRef;
use crate::store::{Location, RunFilter};
use parlor_games::{Catalog, Outcome, Suite};

pub struct Host {
    place: Place,
    pub retry: RetryPolicy,
}

enum Place {
    Here(Services),
    Server(Endpoint),
}

#[derive(Clone, Copy)]
enum Route<'a> {
    Start { name: &'a str, request: &'a Value },
    Suites,
    Run(&'a str),
    Settings(&'a str, &'a Value),
    State(&'a TaskSession),
    Move(&'a TaskSession, &'a Value),
    Replay(&'a str),
}

impl Host {
    pub async fn open(server: Option<&str>, database: Option<&str>, retry: RetryPolicy) -> Result<Self> {
        let place = match server {
            Some(url) => Place::Server(Endpoint::new("the server", url, Key::of_server(), retry.timeout)?),
            None => Place::Here(Services::new(
                Catalog::default(),
                Location::given(database)?.open().await?,
                Config::default(),
            )),
        };
        Ok(Self { place, retry })
    }

    pub async fn close(&self) {
        if let Place::Here(services) = &self.place {
            services.close().await;
        }
    }

    /// It is sent again only if it was turned away: a second run would count against the name.
    pub async fn start(&self, name: &str, request: &Value) -> Result<Started> {
        let ids = |list: Value| {
            Vec::from_iter(list["suites"].as_array().into_iter().flatten().map(|suite| suite["id"].clone()))
        };
        ensure!(
            ids(self.read(Route::Suites).await?) == ids(json!(Suite::list())),
            "the server has other suites than this Parlor; check --server, and use the same release on both sides"
        );
        let start = async || match self.ask(Route::Start { name, request }).await {
            Err(RequestError::Broken(cause, _)) => Err(RequestError::Final(cause)),
            other => other,
        };
        self.retry.run(start).await
    }

    pub async fn scorecard(&self, run: &str) -> Result<Scorecard> {
        Ok(self.report(run).await?.card)
    }

    pub async fn report(&self, run: &str) -> Result<Report> {
        // Whoever can open the database may name a run by its public id.
        if let (Place::Here(services), Ok(key)) = (&self.place, run.parse())
            && let Some(run) = services.store.runs.runs(RunFilter::Key(key)).await?.pop()
        {
            return self.read(Route::Run(&run.secret)).await;
        }
        self.read(Route::Run(run)).await
    }

    pub async fn change_settings(&self, run: &str, change: SettingsChange) -> Result<Settings> {
        self.read(Route::Settings(run, &json!(change))).await
    }

    /// One for each task, with its review if the task has ended.
    pub async fn replays(&self, card: &Scorecard) -> Result<Vec<Value>> {
        let mut replays = Vec::new();
        for task in &card.tasks {
            // A task that nobody has touched may not be shown yet.
            let is_shown = !task.replay.is_empty() && (task.outcome != Outcome::Pending || task.actions > 0);
            replays.push(if is_shown { self.read(Route::Replay(&task.replay)).await? } else { Value::Null });
        }
        Ok(replays)
    }

    pub async fn moves_made(&self, replay: &str) -> Result<Vec<String>> {
        let mut replay: Value = self.read(Route::Replay(replay)).await?;
        serde_json::from_value(replay["moves"].take()).context("a replay lacks its moves")
    }

    pub async fn state(&self, task: &TaskSession) -> Result<State> {
        Ok(self.read::<Answer>(Route::State(task)).await?.state)
    }

    /// Adds `turn` and `actions` to the move's body, which make it safe to send again.
    pub async fn play<T: DeserializeOwned>(
        &self,
        task: &TaskSession,
        from: &State,
        mut body: Value,
    ) -> Result<T> {
        (body["turn"], body["actions"]) = (from.turn.into(), from.task.actions.into());
        self.read(Route::Move(task, &body)).await
    }

    /// As SVG.
    pub async fn picture(&self, replay: &str) -> Result<String> {
        match &self.place {
            Place::Here(services) => {
                Ok(services.replays.overview(replay_id(replay)?).await?.state.play().picture())
            }
            Place::Server(server) => {
                let request = || server.request(&["replays", replay, "board.svg"], None);
                self.retry.run(async || server.send(request()).await?.text().await).await
            }
        }
    }

    async fn read<T: DeserializeOwned>(&self, route: Route<'_>) -> Result<T> {
        self.retry.run(async || self.ask(route).await).await
    }

    async fn ask<T: DeserializeOwned>(&self, route: Route<'_>) -> Result<T, RequestError> {
        let answer = match &self.place {
            Place::Server(server) => route.ask_server(server).await?,
            Place::Here(services) => {
                Box::pin(route.ask_here(services)).await.map_err(|error| match error {
                    Error::Busy(_) | Error::Store => RequestError::Busy(error.to_string(), None),
                    _ => RequestError::Final(error.to_string()),
                })?
            }
        };
        serde_json::from_value(answer).map_err(|cause| {
            RequestError::Final(format!(
                "the server's answer is not one of Parlor's ({cause}); check --server"
            ))
        })
    }
}

impl Route<'_> {
    async fn ask_server(self, server: &Endpoint) -> Result<Value, RequestError> {
        let request = match self {
            Self::Start { name, request } => {
                server.request(&["runs"], Some(request)).header("x-agent-name", name.as_bytes())
            }
            Self::Suites => server.request(&["suites"], None),
            Self::Run(run) => server.request(&["runs", run], None),
            Self::Settings(run, body) => server.request(&["runs", run, "settings"], Some(body)),
            Self::State(task) => server.request(&[&task.game, "s", &task.session], None),
            Self::Move(task, body) => server.request(&[&task.game, "s", &task.session, "move"], Some(body)),
            Self::Replay(replay) => server.request(&["replays", replay], None),
        };
        server.fetch(request).await
    }

    async fn ask_here(self, services: &Services) -> error::Result<Value> {
        fn read<T: DeserializeOwned>(body: &Value) -> error::Result<T> {
            T::deserialize(body).map_err(|cause| Error::Invalid(cause.to_string()))
        }
        fn write(answer: impl Serialize) -> error::Result<Value> {
            serde_json::to_value(answer).map_err(Error::internal)
        }
        fn at(task: &TaskSession) -> SessionRef<'_> {
            SessionRef { session: &task.session, game: Some(&task.game) }
        }
        match self {
            Self::Start { name, request } => {
                let caller = Caller { name: Some(name.to_owned()), is_local: true, ..Caller::default() };
                write(services.runs.start(read(request)?, &caller).await?)
            }
            Self::Suites => write(Suite::list()),
            Self::Run(run) => write(services.runs.report(run).await?),
            Self::Settings(run, body) => write(services.runs.change_settings(run, read(body)?).await?),
            Self::State(task) => write(services.sessions.state(at(task)).await?),
            Self::Move(task, body) => {
                let answer = services.sessions.make_move(at(task), &read(body)?).await?;
                write(services.runs.follow_up(answer).await)
            }
            Self::Replay(replay) => write(services.replays.replay(replay, ReplayQuery::default()).await?),
        }
    }
}
