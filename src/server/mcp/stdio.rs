//! MCP over standard input and output.

use futures_util::StreamExt;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};
use tokio_util::io::StreamReader;

use super::{Handler, without_null_arguments};
use crate::server::body::MAX_BODY;
use crate::sessions::Parlor;

/// Serves one client, until it leaves.
pub async fn serve_stdio(parlor: &Parlor) -> anyhow::Result<()> {
    let lines = AnyDelimiterCodec::new_with_max_length(b"\n".to_vec(), Vec::new(), MAX_BODY);
    let input = FramedRead::new(tokio::io::stdin(), lines).map(|line| {
        let line =
            line.inspect_err(|error| tracing::error!(%error, limit = MAX_BODY, "cannot read a message"));
        let line = without_null_arguments(line.map_err(std::io::Error::other)?);
        std::io::Result::Ok(std::io::Cursor::new([&line[..], b"\n"].concat()))
    });
    match Handler::new(parlor).serve((StreamReader::new(input), tokio::io::stdout())).await {
        Ok(running) => drop(running.waiting().await?),
        Err(ServerInitializeError::ConnectionClosed(_)) => {}
        Err(error) => return Err(error.into()),
    }
    Ok(())
}
