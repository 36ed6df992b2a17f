//! Prints the tables of `docs/performance.md`. Each figure is a ratio of two things measured in this run.
//!
//! `cargo bench` runs every section, and `cargo bench -- NAME…` the named ones.

mod boole;
mod client;
mod deal;
mod process;
mod rest;
mod solver;
mod sp80;
mod yardstick;

type Section = (&'static str, fn() -> anyhow::Result<Vec<Row>>);

const SECTIONS: &[Section] = &[
    ("solver", solver::run),
    ("deal", deal::run),
    ("boole", boole::run),
    ("sp80", sp80::run),
    ("rest", rest::moves),
    ("memory", rest::memory),
];

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub struct Row {
    pub work: String,
    pub measured: String,
    pub ratio: String,
    pub target: &'static str,
}

fn main() -> anyhow::Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let names: Vec<&str> = SECTIONS.iter().map(|(name, _)| *name).collect();
    anyhow::ensure!(
        wanted.iter().all(|name| names.contains(&&**name)),
        "the sections are {}",
        names.join(", ")
    );
    println!("| Work | Measured | Ratio | Target |\n| --- | --- | --- | --- |");
    for (_, run) in SECTIONS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|w| w == name))
    {
        for Row { work, measured, ratio, target } in run()? {
            println!("| {work} | {measured} | {ratio} | {target} |");
        }
    }
    Ok(())
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
