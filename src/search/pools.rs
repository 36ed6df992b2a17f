//! Searches run off the async threads, in a pool for each size of job, so that cheap work never waits behind
//! expensive work. The larger the jobs, the lower the priority of their threads.

use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use super::rung_queue::RungQueue;
use crate::error::{Error, Result};
use crate::limits;

/// States that a search may spend in the quick pool: a few milliseconds.
const QUICK_BUDGET: u64 = 10_000;
/// More than the cores, so that the system shares them out and no run waits for another's whole deal.
const DEALING_THREADS_PER_SEARCH_THREAD: usize = 8;
pub const DEALING_NICENESS: i32 = 12;

pub struct SearchPools {
    /// For work that is known to take milliseconds: levels, pictures, replays and small searches.
    pub quick: Pool,
    /// For searches that a player may make as hard as they like.
    pub slow: Pool,
    /// For dealing whole suites, and for searching the boards of tasks, which takes seconds at most.
    pub dealing: Pool,
    pub rungs: Arc<RungQueue>,
    /// For the levels of ARC games, whose clients cannot wait behind other work.
    pub arc: Pool,
}

impl SearchPools {
    pub fn new(threads: usize) -> Self {
        let dealing_threads = DEALING_THREADS_PER_SEARCH_THREAD * threads;
        Self {
            quick: Pool::new("new levels to deal", 2 * threads, limits::WAITING_DEALS, 0),
            slow: Pool::new("searches", threads, limits::WAITING_SEARCHES, 10),
            dealing: Pool::new("runs to deal", dealing_threads, limits::WAITING_RUNS, DEALING_NICENESS),
            rungs: Arc::new(RungQueue::new(2 * threads)),
            arc: Pool::new("ARC games to deal", 2 * threads, limits::WAITING_ARC_SEEDS, 0),
        }
    }

    /// Gives `search` a small budget in the quick pool, and only if it has no answer `budget` in `fallback`.
    pub async fn search<T: Send + 'static>(
        &self,
        fallback: &Pool,
        budget: u64,
        search: impl Fn(u64) -> T + Send + Sync + 'static,
        is_answer: impl FnOnce(&T) -> bool,
    ) -> Result<T> {
        let (place, search) = (fallback.reserve(), Arc::new(search));
        // Once `fallback` is full a flood of hard searches is likely, and each should cost the quick pool little.
        let (again, small) = (search.clone(), if place.is_ok() { QUICK_BUDGET } else { QUICK_BUDGET / 10 });
        let found = self.quick.run(move || search(small.min(budget))).await?;
        if is_answer(&found) { Ok(found) } else { fallback.run_in(place?, move || again(budget)).await }
    }
}

pub struct Pool {
    work: &'static str,
    pool: ThreadPool,
    places: Arc<Semaphore>,
}

impl Pool {
    fn new(work: &'static str, threads: usize, waiting: usize, niceness: i32) -> Self {
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .start_handler(move |_| lower_priority(niceness))
            // Without a handler a panic ends the process. The caller sees its answer dropped instead.
            .panic_handler(drop)
            .build()
            .expect("the system grants a few threads");
        Self { work, pool, places: Arc::new(Semaphore::new(threads + waiting)) }
    }

    pub async fn run<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        self.run_in(self.reserve()?, job).await
    }

    fn reserve(&self) -> Result<OwnedSemaphorePermit> {
        self.places.clone().try_acquire_owned().map_err(|_| Error::Busy(self.work))
    }

    async fn run_in<T: Send + 'static>(
        &self,
        place: OwnedSemaphorePermit,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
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
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub fn lower_priority(niceness: i32) {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(niceness);
}
