//! OpenEnv's WebSocket: one answer to each message.

use std::convert::Infallible;
use std::time::Duration;

use axum::Extension;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::request::Parts;
use axum::response::Response;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::Named;
use super::messages::{Dialogue, MAX_MESSAGE};
use crate::error::Error;
use crate::server::socket::{self, CloseCode, CloseFrame, Incoming, Message, Socket, closing};
use crate::server::throttle::Client;
use crate::server::{App, Failure};

const MAX_SOCKETS: usize = 4_096;
/// Pings do not count, or a forgotten client would hold its place for ever.
const MAX_IDLE: Duration = Duration::from_mins(30);
/// How often a client that is over its rate limit is considered again.
const PACE: Duration = Duration::from_millis(50);

static PLACES: Semaphore = Semaphore::const_new(MAX_SOCKETS);

pub async fn open(
    Named(game): Named,
    State(app): State<App>,
    Extension(peer): Extension<Client>,
    mut request: Parts,
) -> Result<Response, Failure> {
    let place = PLACES.try_acquire().map_err(|_| Error::Busy("open environments"))?;
    let (client, server) = (app.throttle.sender(peer, &request.headers), app.clone());
    Ok(socket::accept(&app, peer, &mut request, MAX_MESSAGE, async move |mut socket| {
        let dialogue = Dialogue::new(server.services.clone(), game);
        let Err(frame) = converse(&mut socket, dialogue, &server, client).await;
        socket.close(frame).await;
        drop(place);
    })?)
}

async fn converse(
    socket: &mut Socket,
    mut dialogue: Dialogue,
    app: &App,
    client: Client,
) -> Result<Infallible, CloseFrame> {
    let idle_timeout = app.services.config.idle_timeout.min(MAX_IDLE);
    loop {
        let idle = |_| closing(CloseCode::Away, "idle for too long; connect and reset again");
        let message = timeout(idle_timeout, next_data(socket)).await.map_err(idle)??;
        // A refusal would end a training run, so a client that is too fast is made to wait.
        while app.throttle.check(client).is_err() {
            sleep(PACE).await;
        }
        let answer = dialogue.answer(&message).await.ok_or_else(|| closing(CloseCode::Normal, ""))?;
        socket.send(Message::text(answer), idle_timeout).await?;
    }
}

async fn next_data(socket: &mut Socket) -> Result<Bytes, CloseFrame> {
    loop {
        if let Incoming::Data(message) | Incoming::TooLong(message) = socket.receive().await? {
            return Ok(message);
        }
    }
}
