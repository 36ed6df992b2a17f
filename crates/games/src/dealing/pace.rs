//! Lets whoever waits for a long deal pause it, stop it and lend it cores, none of which changes its result.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

const UNPOISONED: &str = "no thread of a deal panics";

pub trait Pace: Send + Sync {
    /// Asked about every millisecond, on any thread of the deal. It may block. Once false, it must stay so.
    fn goes_on(&self) -> bool;
    /// The threads that the deal may use for now.
    fn cores(&self) -> usize;
}

/// A deal that runs to its end, on this many cores.
pub struct Unhindered(pub usize);

impl Pace for Unhindered {
    fn goes_on(&self) -> bool {
        true
    }

    fn cores(&self) -> usize {
        self.0
    }
}

thread_local! {
    // A deal lies many calls below whoever waits for it, and none of those between has a use for this.
    static CURRENT: RefCell<Option<Arc<dyn Pace>>> = const { RefCell::new(None) };
}

/// What a stopped deal unwinds with.
struct Stopped;

/// Does `work`, whose deals of rungs on this thread follow `pace`. `None` if it stopped one.
pub fn paced<T>(pace: Arc<dyn Pace>, work: impl FnOnce() -> T) -> Option<T> {
    let outer = CURRENT.replace(Some(pace));
    let result = catch_unwind(AssertUnwindSafe(work));
    CURRENT.set(outer);
    result.map_err(|panic| panic.downcast::<Stopped>().map_err(resume_unwind)).ok()
}

/// Outside [`paced`] a deal has every core, unless it is one of a batch that fills them already.
pub fn current() -> Arc<dyn Pace> {
    CURRENT.with_borrow(Clone::clone).unwrap_or_else(|| {
        let is_in_batch = rayon::current_thread_index().is_some();
        Arc::new(Unhindered(if is_in_batch { 1 } else { all_cores() }))
    })
}

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, Into::into)
}

/// Leaves for the nearest [`paced`].
pub fn stop() -> ! {
    resume_unwind(Box::new(Stopped))
}

/// Does `work` on each item, and shows `judge` the results in order until it gives a verdict. Further cores work
/// on the items that follow. `None` if the items run out, or `pace` stops it.
pub fn judge_in_order<T, R: Send, V: Send>(
    pace: &dyn Pace,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T, &dyn Pace) -> R + Sync,
    judge: impl FnMut(R) -> Option<V> + Send,
) -> Option<V> {
    let share = Share { pace, has_verdict: AtomicBool::new(false) };
    let (items, state) = (Mutex::new(items.enumerate()), Mutex::new((judge, BTreeMap::new(), 0, None)));
    let take = || share.goes_on().then(|| items.lock().expect(UNPOISONED).next()).flatten();
    let toil = || {
        while let Some((index, item)) = take() {
            let result = work(item, &share);
            if !share.goes_on() {
                break;
            }
            let (judge, waiting, next, verdict) = &mut *state.lock().expect(UNPOISONED);
            waiting.insert(index, result);
            while verdict.is_none()
                && let Some(result) = waiting.remove(next)
            {
                (*verdict, *next) = (judge(result), *next + 1);
            }
            share.has_verdict.store(verdict.is_some(), Ordering::Relaxed);
        }
    };
    std::thread::scope(|scope| {
        (1..pace.cores()).for_each(|_| _ = scope.spawn(toil));
        toil();
    });
    state.into_inner().expect(UNPOISONED).3
}

/// The pace of one thread's work.
struct Share<'a> {
    pace: &'a dyn Pace,
    has_verdict: AtomicBool,
}

impl Pace for Share<'_> {
    fn goes_on(&self) -> bool {
        !self.has_verdict.load(Ordering::Relaxed) && self.pace.goes_on()
    }

    fn cores(&self) -> usize {
        1
    }
}
