//! From a tool call to the method that the matching route calls too.

use axum::http::request::Parts;
use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{CallToolRequestParams, CallToolResult, ContentBlock, JsonObject};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::prose::Prose;
use crate::games::lenient;
use crate::games::words::{either, excerpt};
use crate::server::{Failure, body, identity, picture};
use crate::sessions::{Caller, Error, Parlor, Result, Seat, State};

pub async fn call(
    parlor: &Parlor,
    request: CallToolRequestParams,
    context: &RequestContext<RoleServer>,
) -> std::result::Result<CallToolResult, ErrorData> {
    let arguments = Arguments(request.arguments.unwrap_or_default());
    let result = match &*request.name {
        "list_games" => answer(&parlor.games()),
        "get_rules" => get_rules(parlor, arguments),
        "new_game" => Box::pin(new_game(parlor, arguments, context)).await,
        "get_state" => Box::pin(get_state(parlor, arguments)).await,
        "make_move" => Box::pin(make_move(parlor, arguments)).await,
        "review_game" => Box::pin(review_game(parlor, arguments)).await,
        "start_benchmark" => Box::pin(start_benchmark(parlor, arguments, context)).await,
        "get_scorecard" => Box::pin(get_scorecard(parlor, arguments)).await,
        name => {
            let message = format!("there is no tool \"{}\"; see tools/list", excerpt(name));
            return Err(ErrorData::invalid_params(message, None));
        }
    };
    Ok(result.unwrap_or_else(tool_error))
}

fn get_rules(parlor: &Parlor, mut arguments: Arguments) -> Result<CallToolResult> {
    let game = arguments.game(parlor)?;
    arguments.finish()?;
    answer(&parlor.rules(&game)?)
}

async fn new_game(
    parlor: &Parlor,
    mut arguments: Arguments,
    context: &RequestContext<RoleServer>,
) -> Result<CallToolResult> {
    let (game, caller) = (arguments.game(parlor)?, arguments.caller(context)?);
    let wants_image = arguments.flag("image")?;
    let new = parlor.new_game(&game, arguments.rest()?, &caller).await?;
    Ok(illustrated(parlor, answer(&new)?, wants_image.then_some(&new.state)).await)
}

async fn get_state(parlor: &Parlor, mut arguments: Arguments) -> Result<CallToolResult> {
    let (session, game) = (arguments.session()?, arguments.text("game")?);
    let wants_image = arguments.flag("image")?;
    arguments.finish()?;
    let now = parlor.state(Seat { session: &session, game: game.as_deref() }).await?;
    Ok(illustrated(parlor, answer(&now)?, wants_image.then_some(&now.state)).await)
}

async fn make_move(parlor: &Parlor, mut arguments: Arguments) -> Result<CallToolResult> {
    let (session, game) = (arguments.session()?, arguments.text("game")?);
    let wants_image = arguments.flag("image")?;
    let report = parlor.play(Seat { session: &session, game: game.as_deref() }, &arguments.rest()?).await?;
    let next_task = report.ending.as_ref().and_then(|ending| ending.next_task.as_ref());
    let shown = next_task.map_or(&report.answer.state, |task| &task.state);
    Ok(illustrated(parlor, answer(&report)?, wants_image.then_some(shown)).await)
}

async fn review_game(parlor: &Parlor, mut arguments: Arguments) -> Result<CallToolResult> {
    let (session, game) = (arguments.session()?, arguments.text("game")?);
    arguments.finish()?;
    answer(&parlor.review(Seat { session: &session, game: game.as_deref() }).await?)
}

async fn start_benchmark(
    parlor: &Parlor,
    mut arguments: Arguments,
    context: &RequestContext<RoleServer>,
) -> Result<CallToolResult> {
    let caller = arguments.caller(context)?;
    answer(&parlor.start_run(arguments.rest()?, &caller).await?)
}

async fn get_scorecard(parlor: &Parlor, mut arguments: Arguments) -> Result<CallToolResult> {
    let run = arguments.required("run", || "start_benchmark gives one".to_owned())?;
    arguments.finish()?;
    answer(&parlor.run_report(&run).await?)
}

/// Some clients show the model only the text and some only the JSON, so each is enough to play from.
fn answer<T: Serialize + Prose>(answer: &T) -> Result<CallToolResult> {
    let json = serde_json::to_value(answer).map_err(Error::internal)?;
    let mut result = CallToolResult::success(vec![ContentBlock::text(answer.prose(&json))]);
    result.structured_content = Some(json);
    Ok(result)
}

/// The move has been made by now, so a picture that fails must not fail the call.
async fn illustrated(parlor: &Parlor, mut result: CallToolResult, state: Option<&State>) -> CallToolResult {
    if let Some(state) = state {
        result.content.push(match picture::png(parlor, state).await {
            Ok(png) => ContentBlock::image(BASE64_STANDARD.encode(png), "image/png"),
            Err(error) => ContentBlock::text(format!("No picture: {error}.")),
        });
    }
    result
}

fn tool_error(error: Error) -> CallToolResult {
    let advice = match error {
        Error::UnknownGame(_) => " (list_games describes them)",
        Error::UnknownSession | Error::SessionFull => " with new_game",
        _ => "",
    };
    let mut failure = Failure::from(error);
    failure.error.push_str(advice);
    let mut result = CallToolResult::error(vec![ContentBlock::text(&failure.error)]);
    result.structured_content = serde_json::to_value(failure).ok();
    result
}

/// What a route takes from its path and headers is taken out first; the rest is the route's body.
struct Arguments(JsonObject);

impl Arguments {
    fn text(&mut self, name: &str) -> Result<Option<String>> {
        match self.0.remove(name) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text).filter(|text| !text.trim().is_empty())),
            Some(other) => {
                Err(Error::Invalid(format!("`{name}` must be text, not {}", excerpt(&other.to_string()))))
            }
        }
    }

    fn flag(&mut self, name: &str) -> Result<bool> {
        let flag = self.0.remove(name).map(lenient::flag).transpose();
        Ok(flag.map_err(|error| Error::Invalid(format!("`{name}`: {error}")))?.unwrap_or(false))
    }

    fn required(&mut self, name: &str, advice: impl FnOnce() -> String) -> Result<String> {
        self.text(name)?.ok_or_else(|| Error::Invalid(format!("`{name}` is missing; {}", advice())))
    }

    fn game(&mut self, parlor: &Parlor) -> Result<String> {
        self.required("game", || format!("choose {}", either(parlor.catalog.ids())))
    }

    fn session(&mut self) -> Result<String> {
        self.required("session", || "new_game gives one".to_owned())
    }

    /// The header's name, else the argument's, else the client's own.
    fn caller(&mut self, context: &RequestContext<RoleServer>) -> Result<Caller> {
        let http = context.extensions.get::<Parts>();
        let mut caller = http.map(|parts| identity::caller(&parts.headers)).transpose()?.unwrap_or_default();
        // Over HTTP only the request's own metadata is the client's; rmcp makes up a peer for the rest.
        let client = if http.is_some() { context.meta.client_info() } else { context.client_info() };
        caller.client = client.map(|client| client.name);
        caller.name = caller.name.or(self.text("agent")?);
        Ok(caller)
    }

    fn rest<T: DeserializeOwned>(self) -> Result<T> {
        body::typed(Value::Object(self.0))
    }

    fn finish(self) -> Result<()> {
        match self.0.keys().next() {
            Some(name) => Err(Error::Invalid(format!("unknown argument `{}`; leave it out", excerpt(name)))),
            None => Ok(()),
        }
    }
}
