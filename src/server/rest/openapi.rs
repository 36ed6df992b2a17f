//! The OpenAPI document. Its schemas come from the wire types, as the MCP tools' do.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::service::Health;
use crate::bench::*;
use crate::games::{Catalog, Setup};
use crate::server::Failure;
use crate::sessions::*;

pub fn document(catalog: &Catalog, base: &str) -> Value {
    let mut api = Api::new(catalog);
    api.add::<GameList>("get /games", "list_games", "List the games");
    api.add::<Rules>("get /{game}", "get_rules", "A game's rules, move format and example");
    api.add::<SessionAnswer>("post /{game}/new", "new_game", "Start a game").body::<Setup>().named();
    api.add::<SessionAnswer>("get /{game}/s/{session}", "get_state", "The state of a session");
    api.add::<MoveReport>("post /{game}/s/{session}/move", "make_move", "Make one move or several")
        .body::<MoveRequest>();
    api.add::<SessionAnswer>("post /{game}/s/{session}/fork", "fork", "A new session at the same position");
    api.add::<Hint>("post /{game}/s/{session}/hint", "hint", "A best move, or how far to go back");
    api.add::<Solved>("post /{game}/solve", "solve", "A shortest solution, or proof of none").body::<Setup>();
    api.add::<RecentGames>("get /replays", "recent_games", "Some games being played now");
    api.add::<Replay>("get /replays/{replay}", "replay", "A game's moves and review").query::<ReplayQuery>();
    api.add::<String>("get /replays/{replay}/events", "watch", "Each new state").media("text/event-stream");
    api.add::<String>("get /replays/{replay}/board.svg", "svg", "The board as SVG").media("image/svg+xml");
    api.add::<String>("get /replays/{replay}/board.png", "png", "The board as PNG").media("image/png");
    api.add::<SuiteList>("get /suites", "list_suites", "The benchmark suites");
    api.add::<RunStarted>("post /runs", "start_benchmark", "Start a run of a suite")
        .body::<RunRequest>()
        .named();
    api.add::<RunReport>("get /runs/{run}", "get_scorecard", "A run's scorecard");
    api.add::<Leaderboard>("get /leaderboard", "leaderboard", "The best agents").query::<LeaderboardQuery>();
    api.add::<AgentRecord>("get /agents", "agent", "One agent's runs").query::<AgentQuery>();
    api.add::<Stats>("get /stats", "stats", "Figures per agent name").query::<StatsQuery>();
    api.add::<Health>("get /health", "health", "Whether the process is up");
    api.add::<Health>("get /ready", "ready", "Whether the database answers");
    api.add::<String>("get /metrics", "metrics", "Prometheus metrics").media("text/plain");
    api.add::<String>("get /llms.txt", "llms", "A guide for language models").media("text/plain");
    api.finish(base)
}

struct Api {
    games: Vec<&'static str>,
    requests: SchemaGenerator,
    answers: SchemaGenerator,
    paths: Value,
}

struct Operation<'a> {
    json: &'a mut Value,
    requests: &'a mut SchemaGenerator,
}

impl Api {
    fn new(catalog: &Catalog) -> Self {
        let settings =
            SchemaSettings::draft2020_12().with(|s| s.definitions_path = "/components/schemas".into());
        Self {
            games: catalog.ids(),
            requests: settings.clone().for_deserialize().into_generator(),
            answers: settings.for_serialize().into_generator(),
            paths: json!({}),
        }
    }

    /// An operation that answers `T`. `route` is a method and a path.
    fn add<T: JsonSchema>(&mut self, route: &str, id: &str, summary: &str) -> Operation<'_> {
        let (method, path) = route.split_once(' ').expect("a method and a path");
        let parameter = |name: &str| {
            let mut schema = json!({ "type": "string" });
            if name == "game" {
                schema["enum"] = json!(self.games);
            }
            json!({ "name": name, "in": "path", "required": true, "schema": schema })
        };
        let names = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let json = &mut self.paths[path][method];
        *json = json!({
            "operationId": id,
            "summary": summary,
            "parameters": names.map(parameter).collect::<Vec<_>>(),
            "responses": {
                "200": { "description": summary, "content": content::<T>(&mut self.answers) },
                "default": { "description": "A failure", "content": content::<Failure>(&mut self.answers) },
            },
        });
        Operation { json, requests: &mut self.requests }
    }

    fn finish(mut self, base: &str) -> Value {
        let mut schemas = self.answers.take_definitions(true);
        schemas.extend(self.requests.take_definitions(true));
        json!({
            "openapi": "3.1.0",
            "info": {
                "title": "Parlor",
                "version": env!("CARGO_PKG_VERSION"),
                "description": env!("CARGO_PKG_DESCRIPTION"),
                "license": { "name": "MIT", "identifier": "MIT" },
            },
            "servers": [{ "url": base }],
            "paths": self.paths,
            "components": { "schemas": schemas },
        })
    }
}

fn content<T: JsonSchema>(generator: &mut SchemaGenerator) -> Value {
    json!({ "application/json": { "schema": generator.subschema_for::<T>() } })
}

impl Operation<'_> {
    fn body<T: JsonSchema>(self) -> Self {
        self.json["requestBody"] = json!({ "content": content::<T>(self.requests) });
        self
    }

    fn query<T: JsonSchema>(self) -> Self {
        let schema = T::json_schema(self.requests);
        let fields = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
        let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
        fields.fold(self, |operation, (name, schema)| {
            operation.parameter(json!({ "name": name, "in": "query", "required": required.contains(&json!(name)), "schema": schema }))
        })
    }

    /// It reads `X-Agent-Name`.
    fn named(self) -> Self {
        let schema = json!({ "type": "string", "maxLength": limits::NAME_LENGTH });
        self.parameter(json!({ "name": "X-Agent-Name", "in": "header", "schema": schema }))
    }

    fn media(self, media_type: &str) {
        self.json["responses"]["200"]["content"] = json!({ media_type: {} });
    }

    fn parameter(self, parameter: Value) -> Self {
        if let Some(parameters) = self.json["parameters"].as_array_mut() {
            parameters.push(parameter);
        }
        self
    }
}
