//! Plays a benchmark run with a model, a command, a function or a baseline, and keeps a journal from which it can go on.

mod archive;
mod chat;
mod command;
mod completion;
mod contents;
mod cost;
mod endpoint;
mod forecast;
mod function;
mod host;
mod journal;
mod key;
mod lines;
mod model;
mod price;
mod prompt;
mod rejection;
mod retry;
mod run;
mod silence;
mod tasks;
mod thin_json;
mod upgrade;
mod wire;

pub use archive::{Archive, Record};
pub use command::{AgentCommand, HarnessChoice, OpenPort, Port, Question, Told};
pub use forecast::Forecast;
pub use function::Function;
pub use lines::Player;
pub use model::{Model, TOKEN_LIMIT_FIELD};
pub use price::Price;
pub use retry::RetryPolicy;
pub use run::{NeedsNewRun, Resumed, RunOptions, Runner};
