//! Requests that may fail, and trying them again.

use std::time::Duration;

use anyhow::{Result, anyhow};
use indicatif::ProgressBar;

use super::rejection::Reason;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_mins(1);
/// A longer `Retry-After` is better spent outside the runner.
const LONGEST_WAIT: Duration = Duration::from_mins(15);

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    /// The other side asks for time.
    #[error("{0}")]
    Busy(String, Option<Duration>),
    /// Whether the request took effect is unknown.
    #[error("{0}")]
    Broken(String, Option<Duration>),
    /// Another try would meet the same answer.
    #[error("{0}")]
    Final(String),
    /// The same, because the other side said no.
    #[error("{0}")]
    Refused(String, Reason),
}

#[derive(Clone)]
pub struct RetryPolicy {
    /// The longest silence of a service.
    pub timeout: Duration,
    pub retries: u32,
    /// Warnings are printed around it.
    pub bar: ProgressBar,
}

impl RetryPolicy {
    pub fn warn(&self, text: impl std::fmt::Display) {
        self.bar.suspend(|| eprintln!("warning: {text}"));
    }

    pub async fn run<T>(&self, mut attempt: impl AsyncFnMut() -> Result<T, RequestError>) -> Result<T> {
        let (mut pause, mut retries) = (FIRST_PAUSE, self.retries);
        loop {
            let (cause, asked) = match attempt().await {
                Ok(answer) => return Ok(answer),
                Err(RequestError::Busy(cause, Some(asked)) | RequestError::Broken(cause, Some(asked)))
                    if asked > LONGEST_WAIT =>
                {
                    return Err(anyhow!("{cause}; it asks to wait {}", humantime::format_duration(asked)));
                }
                Err(RequestError::Busy(cause, asked) | RequestError::Broken(cause, asked)) if retries > 0 => {
                    (cause, asked)
                }
                Err(fault) => return Err(fault.into()),
            };
            // Jitter keeps tasks that failed together from returning together.
            let wait = pause.max(asked.unwrap_or_default()).mul_f64(rand::random_range(1.0..1.25));
            self.warn(format_args!("{cause}; trying again in {:.1}s", wait.as_secs_f64()));
            tokio::time::sleep(wait).await;
            (pause, retries) = (LONGEST_PAUSE.min(2 * pause), retries - 1);
        }
    }
}
