//! `parlor_games._native`. It only translates: the games crate has the rules, and the Python half the manners.
//!
//! Options and rows cross as JSON text. `parlor_games/_native.pyi` repeats each signature.

mod episode;
mod evaluation;
mod grading;
mod tasks;
mod waiting;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;
use std::sync::LazyLock;

use parlor_games::{Catalog, HORIZON_GAME, Rung, Scenario, Staircase, Suite};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::default);

pyo3::create_exception!(
    parlor_games,
    ParlorError,
    PyValueError,
    "Parlor refuses a game, an option or a board."
);

fn refused(cause: impl Display) -> PyErr {
    ParlorError::new_err(cause.to_string())
}

/// Runs the command line, and says whether it succeeded.
#[pyfunction]
fn run_command(py: Python, args: Vec<OsString>) -> bool {
    let code = py.detach(|| parlor::cli::parlor_with(args));
    // Only a Rust program's own exit would do this. A reader that has left is no failure.
    let _ = std::io::stdout().flush();
    code == ExitCode::SUCCESS
}

/// The rungs that `horizon` would deal after these wins and losses, and the horizon that they show.
#[pyfunction]
fn next_wave(results: Vec<(u32, bool)>) -> PyResult<(Vec<u32>, f64)> {
    let results = results.into_iter().map(|(rung, is_won)| Rung::try_from(rung).map(|rung| (rung, is_won)));
    let scale = Suite::find("horizon").ok().and_then(Suite::scale).expect("the horizon is adaptive");
    let staircase = Staircase { scale, results: results.collect::<Result<_, _>>().map_err(refused)? };
    let rungs = staircase.next_wave().map(|place| place.rung.number().into());
    Ok((rungs.into(), staircase.horizon().horizon))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("GAMES", CATALOG.ids())?;
    module.add("BOARD_COLUMNS", Scenario::COLUMNS)?;
    module.add("HORIZON_GAME", HORIZON_GAME)?;
    module.add("TOP_RUNG", Rung::TOP.number())?;
    module.add("ParlorError", module.py().get_type::<ParlorError>())?;
    module.add_class::<tasks::LazyTask>()?;
    module.add_class::<tasks::Boards>()?;
    module.add_class::<episode::Episode>()?;
    module.add_function(wrap_pyfunction!(evaluation::evaluate, module)?)?;
    module.add_function(wrap_pyfunction!(grading::opens_thought, module)?)?;
    module.add_function(wrap_pyfunction!(grading::grade, module)?)?;
    module.add_function(wrap_pyfunction!(grading::grade_batch, module)?)?;
    module.add_function(wrap_pyfunction!(grading::review, module)?)?;
    module.add_function(wrap_pyfunction!(next_wave, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}
