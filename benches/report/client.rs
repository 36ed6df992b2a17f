//! A load generator light enough to keep the server, not itself, busy.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::process::Server;

pub const CONNECTIONS: usize = 64;

pub struct Connection {
    stream: TcpStream,
    buffer: Vec<u8>,
}

impl Connection {
    pub async fn open(server: &Server) -> Result<Self> {
        let stream = TcpStream::connect(&server.address).await?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, buffer: Vec::with_capacity(16 * 1024) })
    }

    pub async fn all(server: &Server) -> Result<Vec<Self>> {
        try_join_all((0..CONNECTIONS).map(|_| Self::open(server))).await
    }

    pub async fn get(&mut self, path: &str) -> Result<&str> {
        self.send(&["GET ", path, " HTTP/1.1\r\nhost: 127.0.0.1\r\n\r\n"].concat()).await
    }

    pub async fn post(&mut self, path: &str, body: &str) -> Result<&str> {
        let length = body.len().to_string();
        self.send(
            &["POST ", path, " HTTP/1.1\r\nhost: 127.0.0.1\r\ncontent-length: ", &length, "\r\n\r\n", body]
                .concat(),
        )
        .await
    }

    /// Starts a game, and returns its session.
    pub async fn begin(&mut self, game: &str, setup: &str) -> Result<String> {
        let answer: Value = serde_json::from_str(self.post(&format!("/{game}/new"), setup).await?)?;
        Ok(answer["session"].as_str().context("no session")?.to_owned())
    }

    /// The body of the answer, which must be a 200 of known length.
    pub async fn send(&mut self, request: &str) -> Result<&str> {
        self.stream.write_all(request.as_bytes()).await?;
        self.buffer.clear();
        loop {
            ensure!(self.stream.read_buf(&mut self.buffer).await? > 0, "the server hung up");
            let mut headers = [httparse::EMPTY_HEADER; 16];
            let mut head = httparse::Response::new(&mut headers);
            let httparse::Status::Complete(start) = head.parse(&self.buffer)? else { continue };
            let length =
                head.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-length"));
            if self.buffer.len() - start
                == str::from_utf8(length.context("no length")?.value)?.parse::<usize>()?
            {
                let body = str::from_utf8(&self.buffer[start..]);
                ensure!(head.code == Some(200), "{:?}: {body:?}", head.code);
                break Ok(str::from_utf8(&self.buffer[start..])?);
            }
        }
    }
}

#[derive(Default)]
pub struct Rate {
    calls: f64,
    seconds: f64,
    cpu_seconds: f64,
}

impl Rate {
    /// Has every client repeat `call` for a second, and adds that to the rate.
    pub async fn sample<C>(
        &mut self,
        server: &Server,
        clients: &mut [C],
        call: impl AsyncFn(&mut C) -> Result<()>,
    ) -> Result<()> {
        let (started, cpu) = (Instant::now(), server.cpu_seconds()?);
        let repeat = async |client: &mut C| {
            let mut calls = 0.0;
            while started.elapsed() < Duration::from_secs(1) {
                call(client).await?;
                calls += 1.0;
            }
            anyhow::Ok(calls)
        };
        self.calls += try_join_all(clients.iter_mut().map(repeat)).await?.iter().sum::<f64>();
        self.seconds += started.elapsed().as_secs_f64();
        self.cpu_seconds += server.cpu_seconds()? - cpu;
        Ok(())
    }

    pub fn per_second(&self) -> f64 {
        self.calls / self.seconds
    }
}

impl std::fmt::Display for Rate {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:.0}/s (core {:.0}% busy)", self.per_second(), 100.0 * self.cpu_seconds / self.seconds)
    }
}
