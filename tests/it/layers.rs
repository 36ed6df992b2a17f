//! Imports point down only.

use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| !path.ends_with("tests"));
    let files = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

#[test]
fn no_layer_uses_what_lies_above_it() {
    let fronts = ["crate::server", "crate::tui", "crate::cli", "axum", "hyper", "rmcp"];
    let rules: [(&str, &[&str]); 4] = [
        ("games", &["crate::store", "crate::sessions", "tokio", "async fn", "sqlx", "std::fs", "std::time"]),
        ("store", &["crate::games", "crate::sessions"]),
        ("sessions", &["sqlx", "crate::bench"]),
        ("bench", &["sqlx"]),
    ];
    for (layer, forbidden) in rules {
        for file in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)) {
            let code = std::fs::read_to_string(&file).unwrap();
            let found = forbidden.iter().chain(&fronts).find(|&word| code.contains(word));
            assert_eq!(found, None, "in {}", file.display());
        }
    }
}
