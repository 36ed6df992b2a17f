//! How long to wait for a service that says nothing.

use std::cell::Cell;
use std::pin::pin;
use std::time::Duration;

use tokio::time::{Instant, timeout};

pub struct SilenceTimer {
    pub longest_silence: Duration,
    /// When the service last sent a part of a good answer, to any request.
    last_heard: Cell<Instant>,
}

impl SilenceTimer {
    pub fn new(longest_silence: Duration) -> Self {
        Self { longest_silence, last_heard: Cell::new(Instant::now()) }
    }

    pub fn renew(&self) {
        self.last_heard.set(Instant::now());
    }

    /// While the service answers others, a request may be in its queue, and sending it again would pay twice.
    pub async fn await_opening<T>(&self, opening: impl Future<Output = T>) -> Option<T> {
        let (mut opening, mut left) = (pin!(opening), self.longest_silence);
        while !left.is_zero() {
            if let Ok(opened) = timeout(left, &mut opening).await {
                return Some(opened);
            }
            left = self.longest_silence.saturating_sub(self.last_heard.get().elapsed());
        }
        None
    }

    pub async fn await_more<T>(&self, more: impl Future<Output = T>) -> Option<T> {
        timeout(self.longest_silence, more).await.ok()
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::sleep;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_request_waits_while_another_is_answered_and_no_longer() {
        let (timer, minutes) = (SilenceTimer::new(Duration::from_mins(2)), Duration::from_mins);
        let long_answer = async {
            for _ in 0..10 {
                timer.await_more(sleep(minutes(1))).await.unwrap();
                timer.renew();
            }
        };
        let (queued, lost, stalled, ()) = tokio::join!(
            timer.await_opening(sleep(minutes(11))),
            timer.await_opening(sleep(minutes(13))),
            timer.await_more(sleep(minutes(3))),
            long_answer,
        );
        assert_eq!([queued, lost, stalled], [Some(()), None, None]);
    }
}
