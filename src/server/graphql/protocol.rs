//! The faults for which `graphql-transport-ws` closes a socket. The library has other codes for some, and lets
//! the rest pass.

use std::collections::HashSet;
use std::time::Duration;

use async_graphql::http::ClientMessage;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::server::socket::{CloseFrame, closing};
use parlor_games::words::excerpt;

/// How long a client has to send `connection_init`.
pub const INIT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Message {
    ConnectionInit {
        #[serde(rename = "payload")]
        _payload: Option<Map<String, Value>>,
    },
    Subscribe {
        id: String,
        #[serde(rename = "payload")]
        _payload: Operation,
    },
    Complete {
        id: String,
    },
    Ping,
    Pong,
}

#[derive(Deserialize)]
struct Operation {
    #[serde(rename = "query")]
    _query: String,
}

/// Sees each message of one connection.
#[derive(Default)]
pub struct Referee {
    is_initialised: bool,
    /// The ids of the operations that have not completed.
    open: HashSet<String>,
}

impl Referee {
    pub fn received(&mut self, message: &[u8]) -> Result<(), CloseFrame> {
        let read = ClientMessage::from_bytes(message).and_then(|_| serde_json::from_slice(message));
        match read.map_err(|fault| closing(4400, &fault.to_string()))? {
            // The library answers a second one with 4429.
            Message::ConnectionInit { .. } => self.is_initialised = true,
            Message::Subscribe { .. } if !self.is_initialised => return Err(closing(4401, "Unauthorized")),
            Message::Subscribe { id, .. } if !self.open.insert(id.clone()) => {
                return Err(closing(4409, &format!("Subscriber for {} already exists", excerpt(&id))));
            }
            _ => {}
        }
        Ok(())
    }

    /// The library sends `complete` for each operation that ends, whichever side ended it.
    pub fn sent(&mut self, message: &str) {
        if let Ok(Message::Complete { id }) = serde_json::from_str(message) {
            self.open.remove(&id);
        }
    }

    /// How to close the socket once [`INIT_TIMEOUT`] has passed, if the client has missed it.
    pub fn init_timeout(&self) -> Option<CloseFrame> {
        (!self.is_initialised).then(|| closing(4408, "Connection initialisation timeout"))
    }
}
