//! Searches run off the async threads, in two pools, so that hard ones never delay a new level.

use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::{Semaphore, oneshot};

use super::{Error, Result, limits};

pub struct SearchPools {
    /// For boards that the games made themselves, which are known to be quick.
    pub quick: Pool,
    /// For whatever a player may make as hard as they like.
    pub slow: Pool,
}

impl SearchPools {
    pub fn new(threads: usize) -> Self {
        Self {
            quick: Pool::new("new levels to deal", threads, limits::WAITING_DEALS, || {}),
            slow: Pool::new("searches", threads, limits::WAITING_SEARCHES, yield_to_other_threads),
        }
    }
}

pub struct Pool {
    work: &'static str,
    pool: ThreadPool,
    places: Arc<Semaphore>,
}

impl Pool {
    fn new(work: &'static str, threads: usize, waiting: usize, prepare: fn()) -> Self {
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .start_handler(move |_| prepare())
            // Without a handler a panic ends the process. The caller sees its answer dropped instead.
            .panic_handler(drop)
            .build()
            .expect("the system grants a few threads");
        Self { work, pool, places: Arc::new(Semaphore::new(threads + waiting)) }
    }

    pub async fn run<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let place = self.places.clone().try_acquire_owned().map_err(|_| Error::Busy(self.work))?;
        let (answer, answered) = oneshot::channel();
        self.pool.spawn_fifo(move || {
            // A search outlives a caller who hangs up, so it holds the place itself.
            let _place = place;
            if !answer.is_closed() {
                let _ = answer.send(job());
            }
        });
        answered.await.map_err(|_| Error::internal("a search panicked"))
    }
}

/// Only Linux gives each thread a priority of its own.
fn yield_to_other_threads() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}
