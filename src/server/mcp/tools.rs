//! The tool definitions. Every client pays tokens for them in every conversation, so they stay small.

use std::sync::Arc;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use crate::bench::RunRequest;
use crate::sessions::{MoveAnswer, MoveRequest, SessionAnswer};
use parlor_games::{Catalog, Setup, Suite};

/// These work, but no model needs to read about them.
const UNLISTED: [&str; 12] = [
    "time_limit",
    "tools_enforced",
    "task_timeout",
    "harness",
    "top_first",
    "empty",
    "token_limit",
    "protocol",
    "repeats",
    "prompt_version",
    "max_tokens",
    "extra_body",
];

pub struct Tools {
    /// As clients are shown them.
    pub listed: Vec<Tool>,
    /// With every argument that they take.
    complete: Vec<Tool>,
}

impl Tools {
    pub fn of(catalog: &Catalog) -> Self {
        let complete = definitions(catalog);
        Self { listed: complete.iter().cloned().map(abridged).collect(), complete }
    }

    /// Those of an agent that plays one task, and so names no session.
    pub fn of_one_task() -> Self {
        let mut moves = fields::<MoveRequest>();
        moves.retain(|name, _| ["move", "moves", "brief"].contains(&name.as_str()));
        moves["moves"]["description"] = "In order. Those before a refused one stand".into();
        moves["brief"]["description"] = "False adds the board as JSON".into();
        let nothing = || input(None, JsonObject::new());
        let complete = vec![
            tool("get_state", "Show the board", "The board, and the actions left.", nothing()),
            changing(tool(
                "make_move",
                "Make moves",
                "Play one move, or several short moves at once (moves: [\"0-3\",\"1-4\"]). Returns the new board. give_up is a move too.",
                input(None, moves),
            )),
            tool("get_rules", "Read rules", "The rules of the game and of this task.", nothing()),
            tool("get_picture", "Draw the board", "The board as a picture.", nothing()),
        ];
        Self { listed: complete.clone(), complete }
    }

    /// The schema of each argument of a tool.
    pub fn parameters(&self, tool: &str) -> Option<&JsonObject> {
        self.complete.iter().find(|known| known.name == tool)?.input_schema["properties"].as_object()
    }
}

fn abridged(mut tool: Tool) -> Tool {
    if let Value::Object(parameters) = &mut Arc::make_mut(&mut tool.input_schema)["properties"] {
        // A session knows its game.
        let needs_no_game = parameters.contains_key("session");
        parameters
            .retain(|name, _| !(UNLISTED.contains(&name.as_str()) || (needs_no_game && name == "game")));
    }
    tool
}

fn definitions(catalog: &Catalog) -> Vec<Tool> {
    let game = ("game", json!({ "type": "string", "enum": catalog.ids() }));
    let session = ("session", json!({ "type": "string" }));
    let of_session = |mut optional: JsonObject| {
        optional.insert(game.0.to_owned(), game.1.clone());
        input(Some(&session), optional)
    };
    let mut setup = fields::<Setup>();
    setup.insert("agent".to_owned(), json!({ "type": "string", "description": "Your name in the stats" }));
    let mut moves = fields::<MoveRequest>();
    moves["brief"]["description"] = "The board only as text; the default in a benchmark".into();
    let image = JsonObject::from_iter([(
        "image".to_owned(),
        json!({ "type": "boolean", "description": "Add a picture" }),
    )]);
    setup.extend(image.clone());
    moves.extend(image.clone());
    let suite =
        ("suite", json!({ "type": "string", "enum": Vec::from_iter(Suite::current().map(Suite::name)) }));
    let mut run = fields::<RunRequest>();
    run.shift_remove(suite.0);
    run["tools"] = json!({
    "type": "string",
    "enum": ["none", "code", "undeclared"],
    "description": "code if any program helps to find moves; else none",
    });
    run.insert("agent".to_owned(), setup["agent"].clone());
    vec![
        tool("list_games", "List games", "List the puzzle games.", input(None, JsonObject::new())),
        tool("get_rules", "Read rules", "A game's full rules.", input(Some(&game), JsonObject::new())),
        changing(tool(
            "new_game",
            "Start a game",
            "Start a puzzle. Returns the rules in brief, the board and the session for make_move.",
            input(Some(&game), setup),
        ))
        .with_meta(super::app::link())
        .with_raw_output_schema(output::<SessionAnswer>().into()),
        tool("get_state", "Show the board", "A session's board and legal moves.", of_session(image))
            .with_meta(super::app::link())
            .with_raw_output_schema(output::<SessionAnswer>().into()),
        changing(tool(
            "make_move",
            "Make moves",
            "Play one move, or several short moves at once (moves: [\"0-3\",\"1-4\"]). Returns the new board. \
             undo, retry, next and give_up are moves too. An illegal move is refused with its reason.",
            of_session(moves),
        ))
        .with_raw_output_schema(output::<MoveAnswer>().into()),
        tool(
            "review_game",
            "Review a game",
            "Grade each move of a session's last ended attempt against perfect play.",
            of_session(JsonObject::new()),
        ),
        changing(tool(
            "start_benchmark",
            "Start a benchmark",
            "Start a scored run; horizon is the main suite: 32 puzzles, up to 1,500 moves, often over an hour. Declare your tools. Returns the first task. Play it with make_move; the move that ends a task \
             returns next_task, and the last one the scorecard.",
            input(Some(&suite), run),
        )),
        tool(
            "get_scorecard",
            "Show a scorecard",
            "A benchmark run's scores so far, and the task to go on with.",
            input(Some(&("run", json!({ "type": "string" }))), JsonObject::new()),
        ),
        tool("get_picture", "Draw the board", "A session's board as a picture.", of_session(JsonObject::new())),
    ]
}

/// A tool that only reads. Without these hints, clients ask the user before each call.
fn tool(name: &'static str, title: &str, description: &'static str, input: JsonObject) -> Tool {
    let hints = ToolAnnotations::new().read_only(true).destructive(false).open_world(false);
    Tool::new(name, description, input).with_title(title).with_annotations(hints)
}

fn changing(mut tool: Tool) -> Tool {
    tool.annotations = tool.annotations.map(|hints| hints.read_only(false));
    tool
}

fn input(required: Option<&(&str, Value)>, optional: JsonObject) -> JsonObject {
    let first = required.map(|(name, schema)| ((*name).to_owned(), schema.clone()));
    let mut schema = object(first.into_iter().chain(optional).collect());
    schema.extend(required.map(|(name, _)| ("required".to_owned(), json!([name]))));
    schema
}

/// Only the outline of an answer, with nothing required, so that a refusal and an error fit it too.
fn output<T: JsonSchema>() -> JsonObject {
    object(
        fields::<T>().into_iter().map(|(name, schema)| (name, json!({ "type": schema["type"] }))).collect(),
    )
}

fn object(properties: JsonObject) -> JsonObject {
    JsonObject::from_iter([
        ("type".to_owned(), "object".into()),
        ("properties".to_owned(), properties.into()),
    ])
}

/// The fields of a wire type, in the plain JSON Schema that every client accepts.
fn fields<T: JsonSchema>() -> JsonObject {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let schema =
        settings.with_transform(RecursiveTransform(simplify)).into_generator().into_root_schema_for::<T>();
    schema.get("properties").and_then(Value::as_object).cloned().unwrap_or_default()
}

/// Drops what some client rejects, and what would make one that validates refuse a blank. Leaving an argument out
/// says the same as null.
fn simplify(schema: &mut Schema) {
    for noise in ["format", "default", "minimum", "maximum", "enum"] {
        schema.remove(noise);
    }
    if let Some(Value::Array(types)) = schema.get("type") {
        let plain = types[0].clone();
        schema.insert("type".to_owned(), plain);
    }
    if let Some(Value::Array(choices)) = schema.get("anyOf")
        && let [Value::Object(only), null] = &choices[..]
        && null["type"] == "null"
    {
        *schema = only.clone().into();
    }
}
