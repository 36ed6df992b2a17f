//! OpenEnv's WebSocket: one answer to each message.

use std::convert::Infallible;
use std::time::Duration;

use axum::Extension;
use axum::body::Bytes;
use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{CloseFrame, Message, WebSocketUpgrade, close_code};
use axum::http::HeaderMap;
use axum::response::Response;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::Named;
use super::messages::Dialogue;
use crate::error::Error;
use crate::server::socket::{self, Incoming, Socket, closing};
use crate::server::throttle::Client;
use crate::server::{App, Failure};

const MAX_SOCKETS: usize = 4_096;
/// Far more than any model writes at once, since a closed socket would end its trainer.
const MAX_MESSAGE: usize = 16 * 1024 * 1024;
/// Pings do not count, or a forgotten client would hold its place for ever.
const MAX_IDLE: Duration = Duration::from_mins(30);
/// How often a client that is over its rate limit is considered again.
const PACE: Duration = Duration::from_millis(50);

static PLACES: Semaphore = Semaphore::const_new(MAX_SOCKETS);

pub async fn open(
    Named(game): Named,
    State(app): State<App>,
    Extension(peer): Extension<Client>,
    headers: HeaderMap,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Failure> {
    let upgrade = upgrade
        .map_err(|_| Error::Invalid("this is a WebSocket; open it with an OpenEnv client".to_owned()))?;
    let place = PLACES.try_acquire().map_err(|_| Error::Busy("open environments"))?;
    let (client, server) = (app.throttle.sender(peer, &headers), app.clone());
    Ok(socket::accept(&app, peer, upgrade, MAX_MESSAGE, async move |mut socket| {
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
        let idle = |_| closing(close_code::AWAY, "idle for too long; connect and reset again");
        let message = timeout(idle_timeout, next_data(socket)).await.map_err(idle)??;
        // A refusal would end a training run, so a client that is too fast is made to wait.
        while app.throttle.check(client).is_err() {
            sleep(PACE).await;
        }
        let answer = dialogue.answer(&message).await.ok_or_else(|| closing(close_code::NORMAL, ""))?;
        socket.send(Message::text(answer), idle_timeout).await?;
    }
}

async fn next_data(socket: &mut Socket) -> Result<Bytes, CloseFrame> {
    loop {
        if let Incoming::Data(message) = socket.receive().await? {
            return Ok(message);
        }
    }
}
