//! The report as one HTML file.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::entry::Entry;
use super::results::{self, escaped};
use crate::assets;
use parlor_games::words::clipped;

const ENTRY: &str = "report/main.js";
const STYLES: [&str; 6] = [
    "style/base.css",
    "style/boards.css",
    "style/site.css",
    "style/compare.css",
    "style/charts.css",
    "report/report.css",
];

/// Enough of a report to hold its title.
pub const OPENING_BYTES: u64 = 1024;

pub fn opens_a_report(opening: &[u8]) -> bool {
    opening.starts_with(b"<!doctype html>")
        && String::from_utf8_lossy(opening).contains("<title>Parlor report: ")
}

pub fn html(entries: &[Entry]) -> String {
    let mut seen = BTreeSet::new();
    let names: Vec<_> = entries.iter().map(|entry| &*entry.agent).filter(|name| seen.insert(*name)).collect();
    let names = escaped(&clipped(&names.join(", "), 200));
    let (results, style) = (results::html(entries), STYLES.map(assets::text).concat());
    let (script, logo) = (assets::bundle(ENTRY), BASE64_STANDARD.encode(assets::text("logo.svg")));
    // Only a `<` can end the element that holds it.
    let data = json!(entries).to_string().replace('<', "\\u003c");
    // No text can hold its own digest.
    let nonce =
        BASE64_URL_SAFE_NO_PAD.encode(Sha256::new_with_prefix(&data).chain_update(&results).finalize());
    let version = env!("CARGO_PKG_VERSION");
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Parlor report: {names}</title>
<link rel="icon" href="data:image/svg+xml;base64,{logo}">
<style nonce="{nonce}">{style}</style>
</head>
<body>
<main class="column report">
<header class="title"><h1>Parlor report</h1><p>{names}</p></header>
{results}
<noscript>The charts and the boards need JavaScript.</noscript>
</main>
<footer>Written by Parlor {version}. “Enforced” means that Parlor ran the agent with its own tools off. “Declared” is the agent’s word.</footer>
<script type="application/json" id="entries">{data}</script>
<script type="module" nonce="{nonce}">{script}</script>
</body>
</html>
"#
    )
}
