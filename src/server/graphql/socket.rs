//! GraphQL over a WebSocket. The library speaks both protocols; this adds the limits and the clock.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use async_graphql::http::{self, ALL_WEBSOCKET_PROTOCOLS, WebSocketProtocols, WsMessage};
use async_graphql::{Data, Executor, Request, Response, ServerError};
use axum::http::header::SEC_WEBSOCKET_PROTOCOL;
use axum::http::request::Parts;
use axum::response::IntoResponse;
use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use tokio::sync::{Semaphore, mpsc};
use tokio::time::{Instant, interval_at, sleep_until};
use tokio_util::task::AbortOnDropHandle;

use super::Graph;
use super::protocol::{INIT_TIMEOUT, Referee};
use crate::error::Error;
use crate::players::Caller;
use crate::server::App;
use crate::server::socket::{self, CloseCode, CloseFrame, Incoming, Message, Socket, closing};
use crate::server::throttle::Client;

const MAX_OPERATIONS: usize = 32;
const MAX_MESSAGE: usize = 64 * 1024;
/// Short enough that proxies keep a quiet subscription open.
const PING_EVERY: Duration = Duration::from_secs(20);
/// How long a client may stay silent. Answering pings counts only while it has an operation open.
const IDLE_TIMEOUT: Duration = Duration::from_secs(60);
const SEND_TIMEOUT: Duration = Duration::from_secs(30);

pub async fn accept(
    app: App,
    graph: Graph,
    caller: Caller,
    mut parts: Parts,
) -> Result<axum::response::Response, Error> {
    let asked = parts.headers.get_all(SEC_WEBSOCKET_PROTOCOL).iter().filter_map(|names| names.to_str().ok());
    let asked: Vec<_> = asked.flat_map(|names| names.split(',')).map(str::trim).collect();
    let name = ALL_WEBSOCKET_PROTOCOLS.into_iter().find(|name| asked.contains(name));
    // A client that names no protocol predates the newer one.
    let protocol =
        name.and_then(|name| name.parse().ok()).unwrap_or(WebSocketProtocols::SubscriptionsTransportWS);

    let Some(&peer) = parts.extensions.get() else {
        return Err(Error::internal("a request did not come through the listener"));
    };
    let (sender, places) =
        (app.throttle.sender(peer, &parts.headers), Arc::new(Semaphore::new(MAX_OPERATIONS)));
    let operations = Operations { app: app.clone(), graph, caller, sender, places };
    let response = socket::accept(&app, peer, &mut parts, MAX_MESSAGE, async move |mut socket| {
        let Err(frame) = converse(&mut socket, operations, protocol).await;
        socket.close(frame).await;
    })?;
    Ok((name.map(|name| [(SEC_WEBSOCKET_PROTOCOL, name)]), response).into_response())
}

async fn converse(
    socket: &mut Socket,
    operations: Operations,
    protocol: WebSocketProtocols,
) -> Result<Infallible, CloseFrame> {
    let (inbox, mut received) = mpsc::channel(1);
    let received = stream::poll_fn(move |context| received.poll_recv(context));
    let mut replies = std::pin::pin!(http::WebSocket::new(operations.clone(), received, protocol));
    let (mut heard, mut pings) = (Instant::now(), interval_at(Instant::now() + PING_EVERY, PING_EVERY));
    // The older protocol specifies no closing codes.
    let mut referee = (protocol == WebSocketProtocols::GraphQLWS).then(Referee::default);
    let init_deadline = Instant::now() + INIT_TIMEOUT;
    loop {
        let missed_init = referee.as_ref().and_then(Referee::init_timeout);
        // Replies go before reading, so that a client which does not listen cannot pile them up.
        let message = tokio::select! {
            biased;
            _ = pings.tick() => match heard.elapsed() < IDLE_TIMEOUT {
                true => Message::Ping(Default::default()),
                false => return Err(closing(CloseCode::Normal, "idle for too long")),
            },
            Some(frame) = async { sleep_until(init_deadline).await; missed_init } => return Err(frame),
            reply = replies.next() => match reply {
                Some(WsMessage::Text(text)) => {
                    referee.iter_mut().for_each(|referee| referee.sent(&text));
                    Message::text(text)
                }
                Some(WsMessage::Close(code, reason)) => return Err(closing(code, &reason)),
                None => return Err(closing(CloseCode::Normal, "")),
            },
            (slot, incoming) = async { (inbox.reserve().await, socket.receive().await) } => {
                match incoming? {
                    Incoming::Data(message) => {
                        referee.iter_mut().try_for_each(|referee| referee.received(&message))?;
                        slot.map_err(|_| closing(CloseCode::Normal, ""))?.send(message);
                    }
                    Incoming::TooLong(_) => { return Err(closing(CloseCode::Policy, &format!("that message is over {} KiB", MAX_MESSAGE / 1024))); }
                    Incoming::PingOrPong if operations.are_none_open() => continue,
                    Incoming::PingOrPong => {}
                }
                heard = Instant::now();
                continue;
            }
        };
        socket.send(message, SEND_TIMEOUT).await?;
    }
}

/// Runs the operations of one connection.
#[derive(Clone)]
struct Operations {
    app: App,
    graph: Graph,
    caller: Caller,
    sender: Client,
    places: Arc<Semaphore>,
}

impl Operations {
    fn are_none_open(&self) -> bool {
        self.places.available_permits() == MAX_OPERATIONS
    }

    fn start(&self, request: Request) -> Result<BoxStream<'static, Response>, ServerError> {
        self.app.throttle.check(self.sender).map_err(|failure| ServerError::new(failure.error, None))?;
        let place = self.places.clone().try_acquire_owned().map_err(|_| {
            ServerError::new(
                format!("a connection runs at most {MAX_OPERATIONS} operations at once; complete one first"),
                None,
            )
        })?;
        // In a task of its own, an operation never waits for a slow client while it holds a game's lock.
        let (mut responses, (outbox, mut ready)) =
            (self.graph.stream(request, self.caller.clone()), mpsc::channel(1));
        let task = AbortOnDropHandle::new(tokio::spawn(async move {
            while let Ok(slot) = outbox.reserve().await
                && let Some(response) = responses.next().await
            {
                slot.send(response);
            }
        }));
        let responses = stream::poll_fn(move |context| {
            let _held = (&place, &task);
            ready.poll_recv(context)
        });
        Ok(responses.boxed())
    }
}

impl Executor for Operations {
    async fn execute(&self, request: Request) -> Response {
        self.graph.execute(request, self.caller.clone()).await
    }

    fn execute_stream(&self, request: Request, _: Option<Arc<Data>>) -> BoxStream<'static, Response> {
        self.start(request).unwrap_or_else(|error| stream::iter([Response::from_errors(vec![error])]).boxed())
    }
}
