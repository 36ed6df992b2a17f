//! Each command's GraphQL document, and what becomes of the answer.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::args::{Ask, GameId};
use super::backend::{Backend, Refused};
use super::report::{Exit, Game, Level, Report, Verdict};

pub async fn run(backend: &Backend, ask: Ask) -> Result<Report> {
    let game = async |field: &str, head: &str, arguments: &str, variables: Value| {
        let query = format!("{head} {{ {field}({arguments}) {{ {} }} }}", Game::FIELDS);
        backend.ask::<Game>(field, &query, variables).await
    };
    let change = async |field, GameId { game_id }| {
        game(field, "mutation($id: ID!)", "gameId: $id", json!({ "id": game_id })).await
    };
    Ok(match ask {
        Ask::List => {
            let query = "{ levels { id difficulty tubeCapacity tubes } }";
            Level::report(&backend.ask::<Vec<Level>>("levels", query, json!({})).await?)
        }
        Ask::Solvable { level, path } => solvable(backend, level.level, path).await?.report(),
        Ask::New(level) => {
            let variables = json!({ "level": level.level });
            game("newGame", "mutation($level: Int!)", "levelId: $level", variables).await?.report_with_id()
        }
        Ask::Move { game: GameId { game_id }, from, to } => {
            let head = "mutation($id: ID!, $from: Int!, $to: Int!)";
            let variables = json!({ "id": game_id, "from": from, "to": to });
            after_pours(&game("move", head, "gameId: $id, from: $from, to: $to", variables).await?)
        }
        Ask::MoveBulk { game: GameId { game_id }, moves } => {
            let head = "mutation($id: ID!, $moves: String!)";
            let variables = json!({ "id": game_id, "moves": moves });
            after_pours(&game("moveBulk", head, "gameId: $id, moves: $moves", variables).await?)
        }
        Ask::Undo(id) => change("undo", id).await?.report(),
        Ask::Reset(id) => change("resetGame", id).await?.report(),
        Ask::Show(GameId { game_id }) => {
            game("game", "query($id: ID!)", "id: $id", json!({ "id": game_id })).await?.report_as_status()
        }
    })
}

fn after_pours(game: &Game) -> Report {
    Report { exit: if game.stuck { Exit::Undecided } else { Exit::Success }, ..game.report() }
}

/// Later versions of the original server have no `minMoves` or `path`, and refuse a query that names them.
async fn solvable(backend: &Backend, level: i32, with_path: bool) -> Result<Verdict> {
    let ask = async |arguments: &str, fields: &str| {
        let query = format!(
            "query($level: Int!) {{ solvable(levelId: $level{arguments}) {{ level solvable unknown {fields} }} }}"
        );
        backend.ask("solvable", &query, json!({ "level": level })).await
    };
    let answer =
        if with_path { ask(", includePath: true", "minMoves path").await } else { ask("", "minMoves").await };
    let names_a_missing_field =
        |Refused(message): &Refused| message.contains("minMoves") || message.contains("includePath");
    match answer {
        Err(error) if error.downcast_ref().is_some_and(names_a_missing_field) => match with_path {
            true => bail!("this server reveals no solutions; leave out --path"),
            false => ask("", "").await,
        },
        answer => answer,
    }
}
