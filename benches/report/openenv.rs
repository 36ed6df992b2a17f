//! Steps over a WebSocket against a trivial environment on OpenEnv's own server.

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use futures_util::{SinkExt, StreamExt};
use parlor::{Puzzle, Status};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::json;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use crate::Row;
use crate::client::CONNECTIONS;
use crate::player::{LEVELS, solution};
use crate::process::{Server, on_other_core};
use crate::rate::{Rate, TURNS};

const WALKS: u64 = 256;

/// The message of a reset, and those of the steps that follow it.
type Episode = (Utf8Bytes, Vec<Utf8Bytes>);

pub fn run() -> Result<Vec<Row>> {
    let peer = Server::peer("PARLOR_OPENENV_PYTHON", "openenv_server.py")?;
    let server = Server::pinned(&["--database", "memory"])?;
    let mut rows = Vec::new();
    for (level, size) in LEVELS {
        let walks = (0..WALKS).map(|seed| random_walk(level, seed)).collect::<Result<_>>()?;
        for (policy, plans) in [("best", vec![solution("fix-bolto", level)?]), ("random", walks)] {
            let episodes: Vec<Episode> = plans.iter().map(|moves| episode(level, moves)).collect();
            let [ours, theirs, without_thread] = on_other_core(measure(&server, &episodes, &peer))?;
            rows.push(Row {
                work: format!("OpenEnv steps, {size}, {policy} moves"),
                measured: format!(
                    "{ours}; the `openenv` server {theirs}, or {without_thread} with `step_async`"
                ),
                ratio: format!("{:.1}×; {:.1}×", ours.over(&theirs), ours.over(&without_thread)),
            });
        }
    }
    Ok(rows)
}

async fn measure(server: &Server, episodes: &[Episode], peer: &Server) -> Result<[Rate; 3]> {
    let endless = [(message("reset", json!({})), vec![message("step", json!({})); 100_000])];
    let mut players = Trainer::all(server, "/openenv/fix-bolto/ws", episodes).await?;
    let mut counters = Trainer::all(peer, "/ws", &endless).await?;
    let mut async_counters = Trainer::all(peer, "/async/ws", &endless).await?;
    let mut rates = <[Rate; 3]>::default();
    for _ in 0..TURNS {
        rates[0].sample(server, &mut players, Trainer::step).await?;
        rates[1].sample(peer, &mut counters, Trainer::step).await?;
        rates[2].sample(peer, &mut async_counters, Trainer::step).await?;
    }
    Ok(rates)
}

fn message(kind: &str, data: serde_json::Value) -> Utf8Bytes {
    json!({ "type": kind, "data": data }).to_string().into()
}

fn episode(level: u32, moves: &[String]) -> Episode {
    let steps = moves.iter().map(|mv| message("step", json!({ "move": mv })));
    (message("reset", json!({ "level": level })), steps.collect())
}

/// Legal moves between bolts, as many as an episode allows.
fn random_walk(level: u32, seed: u64) -> Result<Vec<String>> {
    let (mut puzzle, mut random) = (Puzzle::level("fix-bolto", level)?, ChaCha8Rng::seed_from_u64(seed));
    let (cap, mut walk) = (3 * puzzle.par().context("no par")?, Vec::new());
    while puzzle.status() == Status::Playing && puzzle.moves() < cap {
        let mut legal = puzzle.legal_moves();
        legal.retain(|mv| mv.contains('-'));
        let Some(index) = (random.next_u32() as usize).checked_rem(legal.len()) else { break };
        puzzle.play(&legal[index])?;
        walk.push(legal.swap_remove(index));
    }
    Ok(walk)
}

struct Trainer<'a> {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    episodes: &'a [Episode],
    begun: usize,
    steps: &'a [Utf8Bytes],
}

impl<'a> Trainer<'a> {
    async fn all(server: &Server, path: &str, episodes: &'a [Episode]) -> Result<Vec<Self>> {
        // The whole buffer is cleared for each read.
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let open = async |begun| {
            let url = format!("ws://{}{path}", server.address);
            Ok(Self {
                socket: connect_async_with_config(url, Some(config), true).await?.0,
                episodes,
                begun,
                steps: &[],
            })
        };
        try_join_all((0..CONNECTIONS).map(open)).await
    }

    /// A reset takes its time and counts for nothing.
    async fn step(&mut self) -> Result<()> {
        if self.steps.is_empty() {
            let (reset, steps) = &self.episodes[self.begun % self.episodes.len()];
            (self.begun, self.steps) = (self.begun + 1, steps);
            self.exchange(reset).await?;
        }
        let is_done = self.exchange(&self.steps[0]).await?.ends_with(r#""done":true}}"#);
        self.steps = if is_done { &[] } else { &self.steps[1..] };
        Ok(())
    }

    async fn exchange(&mut self, message: &Utf8Bytes) -> Result<Utf8Bytes> {
        self.socket.send(Message::Text(message.clone())).await?;
        loop {
            if let Message::Text(answer) = self.socket.next().await.context("the server hung up")?? {
                ensure!(
                    answer.starts_with(r#"{"type":"observation""#) && !answer.contains(r#""ok":false"#),
                    "{answer}"
                );
                return Ok(answer);
            }
        }
    }
}
