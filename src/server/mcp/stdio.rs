//! MCP over standard input and output.

use futures_util::StreamExt;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};
use tokio_util::io::StreamReader;

use super::{Handler, normalize};
use crate::server::body::MAX_BODY;
use crate::services::Services;

/// A line over `MAX_BODY` is refused with an error. One over this is no client's, and ends the process.
const MAX_LINE: usize = 64 * 1024 * 1024;

/// Serves one client, until it leaves.
pub async fn serve_stdio(services: &Services) -> anyhow::Result<()> {
    let lines = AnyDelimiterCodec::new_with_max_length(b"\n".to_vec(), Vec::new(), MAX_LINE);
    let input = FramedRead::new(tokio::io::stdin(), lines).map(|line| {
        let line =
            line.inspect_err(|error| tracing::error!(%error, limit = MAX_LINE, "cannot read a message"));
        line.map(|line| std::io::Cursor::new(normalized(line))).map_err(std::io::Error::other)
    });
    let transport = AsyncRwTransport::new_server(StreamReader::new(input), tokio::io::stdout());
    match Handler::new(services).serve(transport.with_max_line_length(MAX_BODY)).await {
        Ok(running) => drop(running.waiting().await?),
        Err(ServerInitializeError::ConnectionClosed(_)) => {}
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

/// A batch becomes a line per message, and is answered so.
fn normalized(line: axum::body::Bytes) -> Vec<u8> {
    let messages = match line.len() {
        ..=MAX_BODY => {
            normalize::batch(&line).unwrap_or(vec![line]).into_iter().map(normalize::message).collect()
        }
        _ => vec![line],
    };
    messages.iter().flat_map(|message| message.iter().chain(b"\n")).copied().collect()
}
