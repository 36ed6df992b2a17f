//! Cuts long messages short before the WebSocket library sees them. It would hold each one whole, and keep that
//! memory for as long as the socket lives.

use std::io::{self, Cursor};

use axum::body::Bytes;
use futures_util::stream;
use tokio::io::{AsyncRead, AsyncReadExt, BufReader};
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_util::io::StreamReader;

/// Far more than any model writes at once. Past it, the connection ends.
const MAX_MESSAGE: u64 = 16 << 20;
const READ_BUFFER: usize = 1024;

/// The frames of `source`, with no message longer than `keep` bytes.
pub fn clipped(
    source: impl AsyncRead + Unpin + Send + 'static,
    keep: usize,
) -> impl AsyncRead + Unpin + Send {
    let frames =
        Frames { source: BufReader::with_capacity(READ_BUFFER, source), keep: keep as u64, received: 0 };
    StreamReader::new(Box::pin(stream::try_unfold(frames, async |mut frames| {
        io::Result::Ok(Some((frames.next().await?, frames)))
    })))
}

struct Frames<R> {
    source: BufReader<R>,
    keep: u64,
    /// Of the message that is under way.
    received: u64,
}

impl<R: AsyncRead + Unpin> Frames<R> {
    async fn next(&mut self) -> io::Result<Bytes> {
        let (mut header, length) = self.header().await?;
        let is_data = matches!(header.opcode, OpCode::Data(_));
        let before = if is_data { self.received } else { 0 };
        if length > MAX_MESSAGE - before {
            return Err(io::Error::other("the message is too long"));
        }
        if is_data {
            self.received = if header.is_final { 0 } else { before + length };
        }
        // The cut may fall inside a character.
        if header.opcode == OpCode::Data(Data::Text) {
            header.opcode = OpCode::Data(Data::Binary);
        }
        let (kept, mut frame) = (length.min(self.keep.saturating_sub(before)), Vec::new());
        header.format(kept, &mut frame).map_err(io::Error::other)?;
        let start = frame.len();
        frame.resize(start + kept as usize, 0);
        self.source.read_exact(&mut frame[start..]).await?;
        if length > kept {
            tokio::io::copy(&mut (&mut self.source).take(length - kept), &mut tokio::io::sink()).await?;
        }
        Ok(frame.into())
    }

    async fn header(&mut self) -> io::Result<(FrameHeader, u64)> {
        let mut bytes = Vec::with_capacity(14);
        loop {
            bytes.push(self.source.read_u8().await?);
            if let Some(header) = FrameHeader::parse(&mut Cursor::new(&bytes)).map_err(io::Error::other)? {
                return Ok(header);
            }
        }
    }
}
