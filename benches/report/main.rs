//! Prints the table of `docs/performance.md`. Each figure is a ratio of two things measured in this run.
//!
//! `.ci/run bench` runs every section, and `cargo bench -- NAME…` the named ones.

mod arc;
mod boole;
mod bytes;
mod client;
mod deal;
mod history;
mod latency;
mod mcp;
mod memory;
mod openenv;
mod player;
mod process;
mod rate;
mod rest;
mod rungs;
mod scale;
mod shares;
mod solver;
mod sp80;
mod yardstick;

type Section = (&'static str, fn() -> anyhow::Result<Vec<Row>>);

const SECTIONS: &[Section] = &[
    ("solver", solver::run),
    ("deal", deal::run),
    ("rungs", rungs::run),
    ("boole", boole::run),
    ("sp80", sp80::run),
    ("rest", rest::run),
    ("mcp", mcp::run),
    ("openenv", openenv::run),
    ("arc", arc::run),
    ("latency", latency::run),
    ("shares", shares::run),
    ("history", history::run),
    ("memory", memory::run),
    ("scale", scale::run),
    ("bytes", bytes::run),
];

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub struct Row {
    pub work: String,
    pub measured: String,
    pub ratio: String,
}

fn main() -> anyhow::Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let names: Vec<&str> = SECTIONS.iter().map(|(name, _)| *name).collect();
    anyhow::ensure!(
        wanted.iter().all(|name| names.contains(&&**name)),
        "the sections are {}",
        names.join(", ")
    );
    println!("{}\n", process::hardware()?);
    println!("| Work | Measured | Ratio |\n| --- | --- | --- |");
    for (_, run) in SECTIONS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|w| w == name))
    {
        for Row { work, measured, ratio } in run()? {
            println!("| {work} | {measured} | {ratio} |");
        }
    }
    Ok(())
}

/// The value that `share` of the values lie below.
pub fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() as f64 * share) as usize]
}

pub fn median(values: Vec<f64>) -> f64 {
    quantile(values, 0.5)
}
