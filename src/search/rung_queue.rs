//! Deals of rungs take from a millisecond to a minute, so they share the cores by rank. One that is outranked
//! pauses at once, and one that nobody waits for stops.

use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use parlor_games::{Pace, Rung, paced};
use tokio::sync::{Notify, oneshot};

use super::pools::{DEALING_NICENESS, lower_priority};
use crate::error::{Error, Result};
use crate::limits;

const UNPOISONED: &str = "nothing panics with the queue locked";

/// Why a board is dealt, from the most urgent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    RankedRun,
    Run,
    Practice,
    /// A run may come to need it.
    Ahead,
}

pub struct Order {
    pub need: Need,
    pub rung: Rung,
    /// An agent's name. Those who order boards of one rung take turns.
    pub client: String,
}

struct Entry {
    id: u64,
    order: Order,
    /// How many deals its client was waiting for already.
    turn: usize,
}

impl Entry {
    /// Quick deals go first whatever they are for, since they delay the others by little.
    fn rank(&self) -> impl Ord + use<> {
        let Order { need, rung, .. } = self.order;
        (need == Need::Ahead, rung.is_slow_to_deal(), need, rung, self.turn, self.id)
    }
}

#[derive(Default)]
struct Line {
    /// By rank.
    entries: Vec<Entry>,
    joined: u64,
}

pub struct RungQueue {
    cores: usize,
    line: Mutex<Line>,
    /// Wake the deals that have begun, and those that have not.
    for_threads: Condvar,
    for_tasks: Notify,
}

impl RungQueue {
    pub fn new(cores: usize) -> Self {
        Self { cores, line: Mutex::default(), for_threads: Condvar::new(), for_tasks: Notify::new() }
    }

    /// Only those ahead of it can turn an order away, so a flood of lesser ones cannot.
    pub fn join(self: &Arc<Self>, order: Order) -> Result<Ticket> {
        let mut line = self.line();
        line.joined += 1;
        let (id, turn) =
            (line.joined, line.entries.iter().filter(|entry| entry.order.client == order.client).count());
        let entry = Entry { id, order, turn };
        let place = line.entries.partition_point(|other| other.rank() < entry.rank());
        if place >= limits::WAITING_RUNGS {
            return Err(Error::Busy("high rungs to deal"));
        }
        line.entries.insert(place, entry);
        Ok(Ticket(Spot { queue: self.clone(), id }))
    }

    fn line(&self) -> MutexGuard<'_, Line> {
        self.line.lock().expect(UNPOISONED)
    }

    fn change(&self, change: impl FnOnce(&mut Vec<Entry>)) {
        change(&mut self.line().entries);
        self.for_threads.notify_all();
        self.for_tasks.notify_waiters();
    }
}

/// Names an order, which may have left the queue.
#[derive(Clone)]
pub struct Spot {
    queue: Arc<RungQueue>,
    id: u64,
}

impl Spot {
    pub fn promote(&self, need: Need) {
        self.queue.change(|entries| {
            let own = entries.iter_mut().filter(|entry| entry.id == self.id);
            own.for_each(|entry| entry.order.need = entry.order.need.min(need));
            entries.sort_by_key(Entry::rank);
        });
    }

    fn place(&self, line: &Line) -> Option<usize> {
        line.entries.iter().position(|entry| entry.id == self.id)
    }

    fn must_wait(&self, line: &Line) -> bool {
        self.place(line).is_some_and(|place| place >= self.queue.cores)
    }
}

impl Pace for Spot {
    fn goes_on(&self) -> bool {
        let line = self.queue.for_threads.wait_while(self.queue.line(), |line| self.must_wait(line));
        self.place(&line.expect(UNPOISONED)).is_some()
    }

    fn cores(&self) -> usize {
        (self.queue.cores / self.queue.line().entries.len().max(1)).max(1)
    }
}

/// Dropping it leaves the queue, which stops its deal.
pub struct Ticket(Spot);

impl Ticket {
    pub fn spot(&self) -> Spot {
        self.0.clone()
    }

    pub async fn run<T: Send + 'static>(self, deal: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        loop {
            let change = self.0.queue.for_tasks.notified();
            if !self.0.must_wait(&self.0.queue.line()) {
                break;
            }
            change.await;
        }
        let (pace, (answer, answered)) = (Arc::new(self.spot()), oneshot::channel());
        let work = move || {
            lower_priority(DEALING_NICENESS);
            paced(pace, deal).map(|dealt| answer.send(dealt).is_ok())
        };
        std::thread::Builder::new().spawn(work).map_err(Error::internal)?;
        answered.await.map_err(|_| Error::internal("a deal panicked"))
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.queue.change(|entries| entries.retain(|entry| entry.id != self.0.id));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn join(queue: &Arc<RungQueue>, need: Need, rung: u32, client: &str) -> Result<Ticket> {
        queue.join(Order { need, rung: rung.try_into().unwrap(), client: client.to_owned() })
    }

    fn place(ticket: &Ticket) -> usize {
        ticket.0.place(&ticket.0.queue.line()).unwrap()
    }

    #[test]
    fn a_flood_turns_away_and_delays_only_its_own_client() {
        let queue = Arc::new(RungQueue::new(2));
        let flood: Vec<_> = (0..300).map(|_| join(&queue, Need::Practice, 17, "flood")).collect();
        assert_eq!(flood.iter().flatten().count(), limits::WAITING_RUNGS);
        let others = [(Need::Practice, 17), (Need::Run, 20), (Need::RankedRun, 20), (Need::Practice, 11)];
        let others = others.map(|(need, rung)| join(&queue, need, rung, "other").unwrap());
        assert_eq!(others.each_ref().map(place), [4, 2, 1, 0]);
    }

    #[test]
    fn a_board_that_was_dealt_ahead_moves_up_once_it_is_needed() {
        let queue = Arc::new(RungQueue::new(1));
        let [ahead, practice] = [(Need::Ahead, 13), (Need::Practice, 17)]
            .map(|(need, rung)| join(&queue, need, rung, "").unwrap());
        assert_eq!(place(&practice), 0);
        ahead.spot().promote(Need::RankedRun);
        assert_eq!(place(&ahead), 0);
    }

    #[test]
    fn a_deal_goes_on_only_while_somebody_waits_for_it() {
        let ticket = join(&Arc::new(RungQueue::new(4)), Need::Practice, 17, "").unwrap();
        let pace = ticket.spot();
        assert_eq!((pace.goes_on(), pace.cores()), (true, 4));
        drop(ticket);
        assert!(!pace.goes_on());
    }
}
