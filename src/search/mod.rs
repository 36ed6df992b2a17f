//! Dealing and solving, off the async threads, and what of it is withheld.

mod dealer;
mod hint;
mod policy;
mod pools;
mod rung_queue;
mod solution;
mod solver;

pub use dealer::Dealer;
pub use hint::Hint;
pub use policy::SolverPolicy;
pub use pools::SearchPools;
pub use rung_queue::{Need, Order, Spot};
pub use solution::{Solution, SolveRequest, Solved};
pub use solver::Solver;
