//! A WebSocket from its admission to its closing frame, for OpenEnv and GraphQL alike.

use std::time::Duration;

use axum::body::Bytes;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::response::Response;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::App;
use super::throttle::Client;
use crate::error::Error;

/// Every socket holds one and clears it for each read, and most messages are far smaller.
const READ_BUFFER: usize = 4 * 1024;
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Socket {
    socket: WebSocket,
    stop: CancellationToken,
    max_message: usize,
}

pub enum Incoming {
    Data(Bytes),
    PingOrPong,
}

/// Upgrades the connection and hands it to `converse`, which should end with [`Socket::close`].
pub fn accept<F: Future<Output = ()> + Send + 'static>(
    app: &App,
    peer: Client,
    upgrade: WebSocketUpgrade,
    max_message: usize,
    converse: impl FnOnce(Socket) -> F + Send + 'static,
) -> Result<Response, Error> {
    // An upgrade ends the HTTP connection and all that counted it, so the socket is counted anew.
    let counted =
        (app.throttle.admit(peer).ok_or(Error::Busy("connections from you"))?, app.connections.token());
    let stop = app.stop.clone();
    let upgrade =
        upgrade.max_message_size(max_message).max_frame_size(max_message).read_buffer_size(READ_BUFFER);
    Ok(upgrade.on_upgrade(async move |socket| {
        converse(Socket { socket, stop, max_message }).await;
        drop(counted);
    }))
}

pub fn closing(code: u16, reason: &str) -> CloseFrame {
    // A close frame holds 123 bytes of text.
    CloseFrame { code, reason: reason[..reason.floor_char_boundary(123)].into() }
}

impl Socket {
    /// An error is the frame to close with: the client has left or broken the protocol, or the server is stopping.
    pub async fn receive(&mut self) -> Result<Incoming, CloseFrame> {
        match self.stop.run_until_cancelled(self.socket.recv()).await {
            None => Err(closing(close_code::AWAY, "the server is stopping")),
            Some(None | Some(Ok(Message::Close(_)))) => Err(closing(close_code::NORMAL, "")),
            Some(Some(Ok(Message::Ping(_) | Message::Pong(_)))) => Ok(Incoming::PingOrPong),
            Some(Some(Ok(message))) => Ok(Incoming::Data(message.into_data())),
            Some(Some(Err(_))) => {
                let reason = format!("that message is broken, or over {} KiB", self.max_message / 1024);
                Err(closing(close_code::POLICY, &reason))
            }
        }
    }

    pub async fn send(&mut self, message: Message, within: Duration) -> Result<(), CloseFrame> {
        match self.stop.run_until_cancelled(timeout(within, self.socket.send(message))).await {
            Some(Ok(Ok(()))) => Ok(()),
            Some(_) => Err(closing(close_code::AWAY, "the answers are not being read")),
            None => Err(closing(close_code::AWAY, "the server is stopping")),
        }
    }

    /// Reads on until the client agrees, since hanging up on unread data could lose the frame.
    pub async fn close(mut self, frame: CloseFrame) {
        let close = async {
            let _ = self.socket.send(Message::Close(Some(frame))).await;
            while let Some(Ok(_)) = self.socket.recv().await {}
        };
        let _ = timeout(CLOSE_TIMEOUT, close).await;
    }
}
