//! The list of games, and the rules of each, as all fronts give them.

use parlor_games::{About, Catalog, Rung};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::error::Result;

#[derive(Serialize, JsonSchema)]
pub struct GameList {
    pub games: Vec<GameSummary>,
}

#[derive(Serialize, JsonSchema)]
pub struct GameSummary {
    pub id: &'static str,
    pub name: &'static str,
    pub summary: &'static str,
    /// In a game that has rungs
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top_rung: Option<Rung>,
}

impl GameList {
    pub fn of(catalog: &Catalog) -> Self {
        Self { games: catalog.games().map(|game| GameSummary::of(game.about())).collect() }
    }
}

impl GameSummary {
    fn of(&About { id, name, summary, options, .. }: &About) -> Self {
        Self { id, name, summary, top_rung: options.contains(&"rung").then_some(Rung::TOP) }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Rules {
    #[serde(flatten)]
    pub game: GameSummary,
    pub rules: &'static str,
    /// The two forms of each move on the board; either is accepted
    pub move_format: Vec<MoveForms>,
    /// The fields that `new` takes
    pub options: &'static [&'static str],
    example: Example,
}

#[derive(Serialize, JsonSchema)]
pub struct MoveForms {
    text: &'static str,
    json: Value,
}

/// Two request bodies that work, one after the other.
#[derive(Serialize, JsonSchema)]
pub struct Example {
    new: Value,
    r#move: Value,
}

impl Rules {
    pub fn of_game(catalog: &Catalog, game: &str) -> Result<Self> {
        let about = catalog.find(game)?.about();
        let json = |text| serde_json::from_str::<Value>(text).expect("a game's examples are JSON");
        Ok(Self {
            game: GameSummary::of(about),
            rules: about.rules.trim_end(),
            move_format: about
                .moves
                .iter()
                .map(|&(text, object)| MoveForms { text, json: json(object) })
                .collect(),
            options: about.options,
            example: Example {
                new: json(about.example),
                r#move: serde_json::json!({ "move": json(about.moves[0].1) }),
            },
        })
    }
}
