//! The OpenAPI document. Its schemas come from the wire types, as the MCP tools' do.

use axum::http::HeaderMap;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::Json;
use super::service::Health;
use crate::bench::*;
use crate::limits;
use crate::players::{Stats, StatsQuery};
use crate::replays::{RecentGames, Replay, ReplayQuery};
use crate::rules::{GameList, Rules};
use crate::search::{Hint, Solution, SolveRequest};
use crate::server::{App, Failure};
use crate::sessions::{MoveRequest, SessionAnswer, State};
use parlor_games::{Catalog, Setup, Suite, SuiteList};

/// Each status of a failure, with its name among the components and its meaning.
const FAILURES: [(u16, &str, &str); 12] = [
    (400, "BadRequest", "The request cannot be read, or asks for something impossible"),
    (401, "Unauthorized", "A reserved agent name needs its token"),
    (403, "Forbidden", "The server's settings or a benchmark's rules forbid it"),
    (404, "NotFound", "There is no such game, session, replay, run or suite"),
    (405, "WrongMethod", "The word in a game's place belongs to another route"),
    (408, "TooSlow", "The body did not arrive in time"),
    (409, "SessionFull", "The session has taken all its actions, or the task has not started"),
    (413, "TooLarge", "The body is too large"),
    (422, "Unsolvable", "The board cannot be won"),
    (429, "RateLimited", "Too many requests"),
    (500, "Internal", "A fault of the server"),
    (503, "Unavailable", "The server is busy, or its database is not available"),
];

pub async fn serve(axum::extract::State(app): axum::extract::State<App>, headers: HeaderMap) -> Json<Value> {
    Json(document(&app.services.catalog, &app.site.base_url_for(&headers)))
}

fn document(catalog: &Catalog, base: &str) -> Value {
    let mut api = Api::new(catalog);
    api.add::<GameList>("get /games", "list_games", "List the games");
    api.add::<Rules>("get /{game}", "get_rules", "A game's rules, move format and example");
    api.add::<SessionAnswer>("post /{game}/new", "new_game", "Start a game")
        .body::<Setup>()
        .named()
        .fails(&[422])
        .leads_on();
    api.add::<SessionAnswer>("get /{game}/s/{session}", "get_state", "The state of a session");
    api.add::<MoveReport>("post /{game}/s/{session}/move", "make_move", "Make one move or several")
        .body::<MoveRequest>()
        .needs_body()
        .fails(&[409]);
    api.add::<SessionAnswer>("post /{game}/s/{session}/fork", "fork", "A new session at the same position")
        .fails(&[408, 409, 413])
        .leads_on();
    api.add::<Hint>("post /{game}/s/{session}/hint", "hint", "A best move, or how far to go back")
        .fails(&[408, 409, 413]);
    api.add::<Solution>("post /{game}/solve", "solve", "A shortest solution, or proof of none")
        .body::<SolveRequest>();
    api.add::<RecentGames>("get /replays", "recent_games", "Some games being played now");
    api.add::<Replay>("get /replays/{replay}", "replay", "A game's moves and review")
        .query::<ReplayQuery>()
        .fails(&[409]);
    api.add::<State>("get /replays/{replay}/events", "watch", "Each new state").fails(&[409]).events();
    api.add::<String>("get /replays/{replay}/board.svg", "svg", "The board as SVG")
        .fails(&[409])
        .media("image/svg+xml");
    api.add::<String>("get /replays/{replay}/board.png", "png", "The board as PNG")
        .fails(&[409])
        .media("image/png");
    api.add::<SuiteList>("get /suites", "list_suites", "The benchmark suites");
    api.add::<RunStarted>("post /runs", "start_benchmark", "Start a run of a suite")
        .body::<RunRequest>()
        .needs_body()
        .named()
        .fails(&[404])
        .link("get_scorecard", json!({ "run": "$response.body#/run" }));
    api.add::<RunReport>("get /runs/{run}", "get_scorecard", "A run's scorecard");
    api.add::<Settings>(
        "post /runs/{run}/settings",
        "change_settings",
        "Change an unfinished run's settings",
    )
    .body::<SettingsChange>();
    api.add::<PublicRun>("get /runs/public/{id}", "public_run", "A run's tasks, for onlookers");
    api.add::<Leaderboard>("get /leaderboard", "leaderboard", "The best agents")
        .query::<LeaderboardQuery>()
        .fails(&[404]);
    api.add::<AgentRecord>("get /agents", "agent", "One agent's runs").query::<AgentQuery>().fails(&[404]);
    api.add::<Stats>("get /stats", "stats", "Figures per agent name").query::<StatsQuery>();
    api.add::<Health>("get /health", "health", "Whether the process is up");
    api.add::<Health>("get /ready", "ready", "Whether the database takes writes");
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
            "responses": { "200": { "description": summary, "content": content::<T>(&mut self.answers) } },
        });
        let operation = Operation { json, requests: &mut self.requests }.fails(&[403, 429, 500, 503]);
        let operation = if path.contains('{') { operation.fails(&[400, 404]) } else { operation };
        if route.starts_with("post /{game}") { operation.fails(&[405]) } else { operation }
    }

    fn failures(&mut self) -> Map<String, Value> {
        let header = |kind: &str| json!({ "required": true, "schema": { "type": kind } });
        let response = |(status, name, meaning): (u16, &str, &str)| {
            let mut response =
                json!({ "description": meaning, "content": content::<Failure>(&mut self.answers) });
            match status {
                401 => response["headers"] = json!({ "WWW-Authenticate": header("string") }),
                429 | 503 => response["headers"] = json!({ "Retry-After": header("integer") }),
                _ => {}
            }
            (name.to_owned(), response)
        };
        FAILURES.into_iter().map(response).collect()
    }

    fn finish(mut self, base: &str) -> Value {
        let failures = self.failures();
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
            "components": {
                "schemas": refined(schemas.into()),
                "responses": failures,
                "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            },
        })
    }
}

/// Adds what the wire types leave out, because the MCP tools would pay tokens for it.
fn refined(mut schemas: Value) -> Value {
    for request in ["Setup", "SolveRequest", "RunRequest"] {
        // Many clients cannot write a number past 2^53.
        let seed = &mut schemas[request]["properties"]["seed"];
        seed["type"] = json!(["integer", "string", "null"]);
        seed["pattern"] = json!("^[0-9]+$");
    }
    for (request, field) in
        [("Setup", "capacity"), ("Setup", "empty"), ("MoveRequest", "turn"), ("MoveRequest", "actions")]
    {
        schemas[request]["properties"][field]["maximum"] = json!(u32::MAX);
    }
    schemas["RunRequest"]["properties"]["suite"]["enum"] = suites();
    let moves = &mut schemas["MoveRequest"];
    moves["properties"]["moves"]["maxItems"] = json!(limits::MOVES_PER_LIST);
    moves["oneOf"] = json!([
        { "required": ["move"], "properties": { "move": { "type": ["string", "object"] } } },
        { "required": ["moves"], "properties": { "moves": { "type": "array", "minItems": 1 } } },
    ]);
    schemas
}

fn suites() -> Value {
    Suite::current().flat_map(|suite| [suite.name(), suite.id()]).map(str::to_owned).collect()
}

/// A URL has no way to say null.
fn query_schema(name: &str, mut schema: Value) -> Value {
    if let Some(plain) = schema["type"].get(0).cloned() {
        schema["type"] = plain;
    }
    if name == "suite" {
        schema["enum"] = suites();
    }
    if let Some(keywords) = schema.as_object_mut() {
        keywords.retain(|_, value| !value.is_null());
    }
    schema
}

fn content<T: JsonSchema>(generator: &mut SchemaGenerator) -> Value {
    json!({ "application/json": { "schema": generator.subschema_for::<T>() } })
}

impl Operation<'_> {
    fn body<T: JsonSchema>(self) -> Self {
        self.json["requestBody"] = json!({ "content": content::<T>(self.requests) });
        self.fails(&[400, 408, 413])
    }

    fn needs_body(self) -> Self {
        self.json["requestBody"]["required"] = json!(true);
        self
    }

    fn query<T: JsonSchema>(self) -> Self {
        let schema = T::json_schema(self.requests);
        let fields = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
        let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
        fields.fold(self.fails(&[400]), |operation, (name, schema)| {
            let schema = query_schema(name, schema.clone());
            operation.parameter(json!({ "name": name, "in": "query", "required": required.contains(&json!(name)), "schema": schema }))
        })
    }

    /// It reads `X-Agent-Name`, and the token of a reserved name.
    fn named(self) -> Self {
        self.json["security"] = json!([{}, { "token": [] }]);
        let schema = json!({ "type": "string", "maxLength": limits::NAME_LENGTH });
        self.parameter(json!({ "name": "X-Agent-Name", "in": "header", "schema": schema })).fails(&[401])
    }

    fn fails(self, statuses: &[u16]) -> Self {
        for (status, name, _) in FAILURES.iter().filter(|(status, ..)| statuses.contains(status)) {
            self.json["responses"][status.to_string()] =
                json!({ "$ref": format!("#/components/responses/{name}") });
        }
        self.json["responses"].sort_all_objects();
        self
    }

    /// Its answer holds the ids of a session and its replay.
    fn leads_on(self) -> Self {
        let session = json!({ "game": "$response.body#/state/game", "session": "$response.body#/session" });
        let replay = json!({ "replay": "$response.body#/replay" });
        let playing = ["get_state", "make_move", "fork", "hint"].map(|id| (id, &session));
        let watching = ["replay", "watch", "svg", "png"].map(|id| (id, &replay));
        playing.into_iter().chain(watching).fold(self, |operation, (id, ids)| operation.link(id, ids.clone()))
    }

    fn link(self, id: &str, parameters: Value) -> Self {
        self.json["responses"]["200"]["links"][id] = json!({ "operationId": id, "parameters": parameters });
        self
    }

    /// Its answers come as server-sent events, and the last may be `end`.
    fn events(self) {
        let content = &mut self.json["responses"]["200"]["content"];
        let answer = content["application/json"]["schema"].take();
        let data =
            json!({ "type": "string", "contentMediaType": "application/json", "contentSchema": answer });
        let event = json!({ "anyOf": [
            { "required": ["data"], "properties": { "data": data } },
            { "required": ["event"], "properties": { "event": { "const": "end" } } },
        ] });
        *content = json!({ "text/event-stream": { "schema": event } });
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
