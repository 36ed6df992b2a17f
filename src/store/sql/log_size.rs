//! How far SQLite's write-ahead log may grow before it is folded into the database.

use std::path::Path;

const PAGE: u64 = 4096;
/// Folding waits for the disk, so a long log makes moves faster.
const MOST_PAGES: u64 = 8192;
const FEWEST_PAGES: u64 = 16;
/// The log leaves the rest of the room to the data.
const SHARE_OF_ROOM: u64 = 8;

/// The settings for a database at `path`, by the room that it has now.
pub fn settings(path: &Path) -> String {
    let pages = (room_beside(path) / SHARE_OF_ROOM / PAGE).clamp(FEWEST_PAGES, MOST_PAGES);
    format!("PRAGMA wal_autocheckpoint = {pages}; PRAGMA journal_size_limit = {}", 2 * pages * PAGE)
}

/// The bytes that a file could grow to.
#[cfg(unix)]
fn room_beside(path: &Path) -> u64 {
    use rustix::process::{Resource, getrlimit};
    let free = rustix::fs::statvfs(path).map_or(u64::MAX, |disk| disk.f_bavail.saturating_mul(disk.f_frsize));
    free.min(getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX))
}

#[cfg(not(unix))]
fn room_beside(_: &Path) -> u64 {
    u64::MAX
}
