//! From a tool call to the method that the matching route calls too.
//!
//! An agent with only these tools runs no code. So they tell nothing from the solver about a player's own board,
//! which could be a copy of a task.

use axum::http::request::Parts;
use rmcp::model::CallToolRequestParams;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};

use super::arguments::Arguments;
use super::reply::Reply;
use super::tools::Tools;
use super::{digest, padding};
use crate::error::{Error, Result};
use crate::players::Caller;
use crate::rules::{GameList, Rules};
use crate::server::identity;
use crate::services::Services;
use crate::sessions::{MoveRequest, SessionRef};
use parlor_games::words::excerpt;

pub async fn call(
    services: &Services,
    tools: &Tools,
    request: CallToolRequestParams,
    context: &RequestContext<RoleServer>,
) -> std::result::Result<Reply, ErrorData> {
    let no_such_tool = || {
        let message = format!("there is no tool \"{}\"; see tools/list", excerpt(&request.name));
        ErrorData::invalid_params(message, None)
    };
    let mut fields = request.arguments.unwrap_or_default();
    let ignored =
        match padding::remove(&mut fields, tools.parameters(&request.name).ok_or_else(no_such_tool)?) {
            Ok(ignored) => ignored,
            Err(error) => return Ok(error.into()),
        };
    let arguments = Arguments::from(fields);
    let result = match &*request.name {
        "list_games" => Reply::of(&GameList::of(&services.catalog)),
        "get_rules" => get_rules(services, arguments),
        "new_game" => new_game(services, arguments, context).await,
        "get_state" => get_state(services, arguments).await,
        "make_move" => make_move(services, arguments).await,
        "get_picture" => get_picture(services, arguments).await,
        "review_game" => review_game(services, arguments).await,
        "start_benchmark" => start_benchmark(services, arguments, context).await,
        "get_scorecard" => get_scorecard(services, arguments).await,
        _ => return Err(no_such_tool()),
    };
    Ok(result.unwrap_or_else(Reply::from).noting(ignored))
}

fn get_rules(services: &Services, mut arguments: Arguments) -> Result<Reply> {
    let game = arguments.game(services)?;
    Reply::of(&Rules::of_game(&services.catalog, &game)?)
}

async fn new_game(
    services: &Services,
    mut arguments: Arguments,
    context: &RequestContext<RoleServer>,
) -> Result<Reply> {
    let (game, caller) = (arguments.game(services)?, caller(&mut arguments, context)?);
    let wants_image = arguments.flag("image")?;
    let new = services.sessions.new_game(&game, arguments.rest()?, &caller).await?;
    Ok(Reply::of(&new)?.illustrated(services, wants_image.then_some(&new.state)).await)
}

async fn get_state(services: &Services, mut arguments: Arguments) -> Result<Reply> {
    let (session, game) = (arguments.session()?, arguments.text("game")?);
    let wants_image = arguments.flag("image")?;
    let mut now = services.sessions.state(SessionRef { session: &session, game: game.as_deref() }).await?;
    now.state.deny_solver();
    Ok(Reply::of(&now)?.illustrated(services, wants_image.then_some(&now.state)).await)
}

async fn make_move(services: &Services, mut arguments: Arguments) -> Result<Reply> {
    let (session, game) = (arguments.session()?, arguments.text("game")?);
    let wants_image = arguments.flag("image")?;
    let session = SessionRef { session: &session, game: game.as_deref() };
    // A run is long, and some clients show the model every field.
    let request = MoveRequest { is_brief_in_tasks: true, ..arguments.rest()? };
    let mut answer = services.sessions.make_move(session, &request).await?;
    answer.state.deny_solver();
    let report = services.runs.follow_up(answer).await.without_known_rules();
    let next_task = report.ending.as_ref().and_then(|ending| ending.sequel.next_task.as_ref());
    let shown = next_task.map_or(&report.answer.state, |task| &task.state);
    Ok(Reply::of(&report)?
        .abridged(digest::of_move)
        .illustrated(services, wants_image.then_some(shown))
        .await)
}

async fn get_picture(services: &Services, mut arguments: Arguments) -> Result<Reply> {
    let (session, game) = (arguments.session()?, arguments.text("game")?);
    let now = services.sessions.state(SessionRef { session: &session, game: game.as_deref() }).await?;
    Reply::picture(services, &now.state).await
}

async fn review_game(services: &Services, mut arguments: Arguments) -> Result<Reply> {
    let (session, game) = (arguments.session()?, arguments.text("game")?);
    let replay = services.replays.review(SessionRef { session: &session, game: game.as_deref() }).await?;
    if replay.start.play().deal().custom { Err(Error::OwnBoard) } else { Reply::of(&replay) }
}

async fn start_benchmark(
    services: &Services,
    mut arguments: Arguments,
    context: &RequestContext<RoleServer>,
) -> Result<Reply> {
    let caller = caller(&mut arguments, context)?;
    Ok(Reply::of(&services.runs.start(arguments.rest()?, &caller).await?)?.abridged(digest::of_start))
}

async fn get_scorecard(services: &Services, mut arguments: Arguments) -> Result<Reply> {
    let run = arguments.required("run", || "start_benchmark gives one".to_owned())?;
    Ok(Reply::of(&services.runs.report(&run).await?)?.abridged(digest::of_scorecard))
}

/// The header's name, else the argument's, else the client's own.
fn caller(arguments: &mut Arguments, context: &RequestContext<RoleServer>) -> Result<Caller> {
    let http = context.extensions.get::<Parts>();
    let mut caller = http.map(|parts| identity::caller(&parts.headers)).transpose()?.unwrap_or_default();
    // Over HTTP only the request's own metadata is the client's; rmcp makes up a peer for the rest.
    let client = if http.is_some() { context.meta.client_info() } else { context.client_info() };
    caller.is_denied_solver = true;
    caller.client = client.map(|client| client.name);
    caller.name = caller.name.or(arguments.text("agent")?);
    Ok(caller)
}
