//! The operations. Their doc comments are the schema's descriptions.

use async_graphql::{Context, ID, Object, Result, Subscription};
use futures_util::{Stream, StreamExt, stream};

use super::GAME;
use super::levels::Levels;
use super::types::{Board, Difficulty, Game, Level, Move, SolveResult};
use crate::error::Error;
use crate::players::Caller;
use crate::services::Services;
use crate::sessions::{MoveAnswer, MoveOutcome, MoveRequest, SessionAnswer, SessionRef, State};
use crate::store::SessionId;
use parlor_games::words::excerpt;
use parlor_games::{Control, RefusalCode};

pub struct Query;

// `Option<Result<_>>` answers with null and an error, where `Result<Option<_>>` would drop the field.
#[Object]
impl Query {
    /// The listed levels: all of them, or those of one difficulty.
    async fn levels(&self, ctx: &Context<'_>, difficulty: Option<Difficulty>) -> Result<Vec<Level>> {
        levels(ctx).all(difficulty).await
    }

    /// One listed level.
    async fn level(&self, ctx: &Context<'_>, id: i32) -> Option<Result<Level>> {
        Some(levels(ctx).level(id).await)
    }

    /// Whether a level can be won, and in how few moves.
    async fn solvable(
        &self,
        ctx: &Context<'_>,
        level_id: i32,
        #[graphql(default_with = "Some(false)")] include_path: Option<bool>,
    ) -> Result<SolveResult> {
        levels(ctx).solve(level_id, include_path.unwrap_or_default()).await
    }

    /// A game as it stands.
    async fn game(&self, ctx: &Context<'_>, id: ID) -> Option<Result<Game>> {
        Some(find(ctx, &id).await.and_then(|found| game(ctx, found.session, &found.state)))
    }
}

pub struct Mutation;

#[Object]
impl Mutation {
    /// Starts a listed level, unless it is proven unsolvable.
    async fn new_game(&self, ctx: &Context<'_>, level_id: i32) -> Result<Game> {
        let started = services(ctx)
            .sessions
            .new_game(GAME, levels(ctx).setup(level_id)?, ctx.data::<Caller>()?)
            .await?;
        game(ctx, started.session, &started.state)
    }

    /// Pours as much of one tube's top colour as fits into another.
    #[graphql(name = "move")]
    async fn pour(&self, ctx: &Context<'_>, game_id: ID, from: i32, to: i32) -> Result<Game> {
        play_one(ctx, &game_id, &Move { from, to }.to_string()).await
    }

    /// Makes all of a list such as "1-4,2-3", or none of it. Pours after a win or a dead end are ignored.
    async fn move_bulk(&self, ctx: &Context<'_>, game_id: ID, moves: String) -> Result<Game> {
        let read = |(position, text): (usize, &str)| {
            text.parse::<Move>().map_err(|()| {
                format!("move {position} (\"{}\") is no pour; write the list like 1-4,2-3", excerpt(text))
            })
        };
        let pours = (1..).zip(moves.split(',')).map(read).collect::<Result<Vec<_>, _>>()?;
        let moves = Some(pours.iter().map(|pour| pour.to_string().as_str().into()).collect());
        let answer =
            send(ctx, &game_id, MoveRequest { moves, stop_when_over: true, ..Default::default() }).await?;
        match objection(&answer)? {
            Some((position, reason)) => {
                Err(format!("move {position} ({}): {reason}", pours[position - 1]).into())
            }
            None => game(ctx, answer.session, &answer.state),
        }
    }

    /// Takes back the last pour, also in a game that is won or stuck.
    async fn undo(&self, ctx: &Context<'_>, game_id: ID) -> Result<Game> {
        play_one(ctx, &game_id, Control::Undo.word()).await
    }

    /// Starts the level again, under the same id.
    async fn reset_game(&self, ctx: &Context<'_>, game_id: ID) -> Result<Game> {
        play_one(ctx, &game_id, Control::Retry.word()).await
    }
}

pub struct Subscription;

#[Subscription]
impl Subscription {
    /// The game after each change, through any front. A slow listener may skip states, but gets the newest.
    async fn game_updated(&self, ctx: &Context<'_>, game_id: ID) -> Result<impl Stream<Item = Result<Game>>> {
        let SessionAnswer { session, replay, .. } = find(ctx, &game_id).await?;
        let (_, watcher) = services(ctx).replays.watch(replay).await?;
        let states = stream::unfold(watcher, async |mut watcher| Some((watcher.next().await?, watcher)));
        Ok(states.map(move |state| game(ctx, session, &state)))
    }
}

fn services<'a>(ctx: &Context<'a>) -> &'a Services {
    ctx.data_unchecked()
}

fn levels<'a>(ctx: &Context<'a>) -> &'a Levels {
    ctx.data_unchecked()
}

fn game(ctx: &Context<'_>, session: SessionId, state: &State) -> Result<Game> {
    Game::new(session.into(), levels(ctx).difficulty_of(state.play()), state.play())
}

async fn find(ctx: &Context<'_>, id: &ID) -> Result<SessionAnswer> {
    services(ctx).sessions.state(SessionRef { session: id, game: Some(GAME) }).await.map_err(reworded)
}

async fn send(ctx: &Context<'_>, id: &ID, request: MoveRequest) -> Result<MoveAnswer> {
    services(ctx)
        .sessions
        .make_move(SessionRef { session: id, game: Some(GAME) }, &request)
        .await
        .map_err(reworded)
}

async fn play_one(ctx: &Context<'_>, id: &ID, text: &str) -> Result<Game> {
    let answer = send(ctx, id, MoveRequest { r#move: Some(text.into()), ..Default::default() }).await?;
    match objection(&answer)? {
        Some((_, reason)) => Err(reason.into()),
        None => game(ctx, answer.session, &answer.state),
    }
}

/// Which move was refused, from 1, and why.
fn objection(answer: &MoveAnswer) -> Result<Option<(usize, String)>> {
    let MoveOutcome::Refused { refusal, position } = &answer.outcome else { return Ok(None) };
    let reason = match refusal.code {
        // A pour is two numbers by now, so one of them is far out of range.
        RefusalCode::UnreadableMove => {
            let last = Board::of(answer.state.play())?.tubes.len();
            format!("there is no such tube, as tubes count from 1 to {last}")
        }
        _ => refusal.to_string(),
    };
    Ok(Some((position.unwrap_or(1), reason)))
}

/// This front has games and ids, where the others have sessions and paths.
fn reworded(error: Error) -> async_graphql::Error {
    match error {
        Error::UnknownSession => "game not found; check the id, or start a new game if it has expired".into(),
        Error::WrongGame { actual, .. } => {
            format!("that id is a game of {actual}; play it at /{actual}").into()
        }
        error => error.into(),
    }
}
