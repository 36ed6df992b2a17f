//! Calls a second, sampled by turns so that a drift of the machine reaches every rate alike.

use std::fmt::{self, Display};
use std::time::{Duration, Instant};

use anyhow::Result;
use futures_util::future::try_join_all;

use crate::process::Server;

pub const TURNS: usize = 12;
const TURN: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Rate {
    calls: f64,
    seconds: f64,
    cpu_seconds: f64,
}

impl Rate {
    /// Has every client repeat `call` for one turn, and adds that to the rate.
    pub async fn sample<C>(
        &mut self,
        server: &Server,
        clients: &mut [C],
        call: impl AsyncFn(&mut C) -> Result<()>,
    ) -> Result<()> {
        let (started, cpu) = (Instant::now(), server.cpu_seconds()?);
        let repeat = async |client: &mut C| {
            let mut calls = 0.0;
            while started.elapsed() < TURN {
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

    pub fn over(&self, other: &Self) -> f64 {
        self.per_second() / other.per_second()
    }

    pub fn per_second(&self) -> f64 {
        self.calls / self.seconds
    }
}

/// A server that was not kept busy would make a ratio unfair, so that is said.
impl Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.0}/s", self.per_second())?;
        match self.cpu_seconds / self.seconds {
            0.95.. => Ok(()),
            busy => write!(f, " (core {:.0}% busy)", 100.0 * busy),
        }
    }
}
