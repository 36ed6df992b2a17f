//! A WebSocket from its admission to its closing frame, for OpenEnv and GraphQL alike.

mod clip;

use std::time::Duration;

use axum::body::Bytes;
use axum::http::StatusCode;
use axum::http::header::{
    CONNECTION, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE,
};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::{OnUpgrade, Upgraded};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, Join, WriteHalf};
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
pub use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
pub use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Message};
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_util::sync::CancellationToken;

use super::App;
use super::throttle::Client;
use crate::error::Error;

/// Every socket holds one and clears it for each read, and most messages are far smaller.
const READ_BUFFER: usize = 4 * 1024;
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

type Reader = Box<dyn AsyncRead + Unpin + Send>;

pub struct Socket {
    socket: WebSocketStream<Join<Reader, WriteHalf<TokioIo<Upgraded>>>>,
    stop: CancellationToken,
    max_message: usize,
}

pub enum Incoming {
    Data(Bytes),
    /// The start of a message that is over the limit.
    TooLong(Bytes),
    PingOrPong,
}

/// Upgrades the connection and hands it to `converse`, which should end with [`Socket::close`].
pub fn accept<F: Future<Output = ()> + Send + 'static>(
    app: &App,
    peer: Client,
    request: &mut Parts,
    max_message: usize,
    converse: impl FnOnce(Socket) -> F + Send + 'static,
) -> Result<Response, Error> {
    let header = |name| request.headers.get(name).map(|value| value.as_bytes()).unwrap_or_default();
    let is_asked =
        header(UPGRADE).eq_ignore_ascii_case(b"websocket") && header(SEC_WEBSOCKET_VERSION) == b"13";
    let key = derive_accept_key(header(SEC_WEBSOCKET_KEY));
    let upgrade = request.extensions.remove::<OnUpgrade>().filter(|_| is_asked);
    let upgrade = upgrade
        .ok_or_else(|| Error::Invalid("this is a WebSocket; open it with a client for one".to_owned()))?;
    // An upgrade ends the HTTP connection and all that counted it, so the socket is counted anew.
    let counted =
        (app.throttle.admit(peer).ok_or(Error::Busy("connections from you"))?, app.connections.token());
    let stop = app.stop.clone();
    tokio::spawn(async move {
        let Ok(connection) = upgrade.await else { return };
        let (reader, writer) = tokio::io::split(TokioIo::new(connection));
        let reader: Reader = Box::new(clip::clipped(reader, max_message + 1));
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER);
        let socket =
            WebSocketStream::from_raw_socket(tokio::io::join(reader, writer), Role::Server, Some(config))
                .await;
        converse(Socket { socket, stop, max_message }).await;
        drop(counted);
    });
    let headers = [(CONNECTION, "upgrade"), (UPGRADE, "websocket"), (SEC_WEBSOCKET_ACCEPT, &key)];
    Ok((StatusCode::SWITCHING_PROTOCOLS, headers).into_response())
}

pub fn closing(code: impl Into<CloseCode>, reason: &str) -> CloseFrame {
    // A close frame holds 123 bytes of text.
    CloseFrame { code: code.into(), reason: reason[..reason.floor_char_boundary(123)].into() }
}

impl Socket {
    /// An error is the frame to close with: the client has left or broken the protocol, or the server is stopping.
    pub async fn receive(&mut self) -> Result<Incoming, CloseFrame> {
        match self.stop.run_until_cancelled(self.socket.next()).await {
            None => Err(closing(CloseCode::Away, "the server is stopping")),
            Some(None | Some(Ok(Message::Close(_)))) => Err(closing(CloseCode::Normal, "")),
            Some(Some(Ok(Message::Ping(_) | Message::Pong(_)))) => Ok(Incoming::PingOrPong),
            Some(Some(Ok(message))) if message.len() > self.max_message => {
                Ok(Incoming::TooLong(message.into_data()))
            }
            Some(Some(Ok(message))) => Ok(Incoming::Data(message.into_data())),
            Some(Some(Err(_))) => Err(closing(CloseCode::Policy, "that message is broken, or far too long")),
        }
    }

    pub async fn send(&mut self, message: Message, within: Duration) -> Result<(), CloseFrame> {
        match self.stop.run_until_cancelled(timeout(within, self.socket.send(message))).await {
            Some(Ok(Ok(()))) => Ok(()),
            Some(_) => Err(closing(CloseCode::Away, "the answers are not being read")),
            None => Err(closing(CloseCode::Away, "the server is stopping")),
        }
    }

    /// Reads on until the client agrees, since hanging up on unread data could lose the frame.
    pub async fn close(mut self, frame: CloseFrame) {
        let close = async {
            let _ = self.socket.send(Message::Close(Some(frame))).await;
            while let Some(Ok(_)) = self.socket.next().await {}
        };
        let _ = timeout(CLOSE_TIMEOUT, close).await;
    }
}
