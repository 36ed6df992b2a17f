use std::io::IsTerminal;

use tracing_subscriber::EnvFilter;

/// Logs go to standard error, at the level that `RUST_LOG` names.
pub fn start() {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("info"));
    // rmcp logs whole requests, and those hold session ids.
    let filter = filter.add_directive("rmcp=off".parse().expect("a valid directive"));
    let is_colored = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(std::io::stderr)
        .with_ansi(is_colored)
        .init();
}
