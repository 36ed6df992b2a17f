//! The files of `web/`, embedded as they are written.

macro_rules! embed {
    ($($folder:literal: [$($name:literal),* $(,)?]),* $(,)?) => {
        &[$($((concat!($folder, $name), include_str!(concat!("../../../web/", $folder, $name)))),*),*]
    };
}

/// Each file's path under `web/`, and its text.
pub const FILES: &[(&str, &str)] = embed! {
    "": ["logo.svg", "main.js"],
    "lib/": ["api.js", "dom.js", "effects.js", "icons.js", "memory.js", "prose.js", "widgets.js", "words.js"],
    "pages/": [
        "agent.js", "charts.js", "home.js", "leaderboard.js", "play.js", "progress.js", "review.js",
        "samples.js", "seat.js", "solver.js", "standings.js", "viewer.js", "watch.js",
    ],
    "style/": ["base.css", "boards.css", "compare.css", "game.css", "home.css", "site.css"],
    "views/": ["bolto.js", "boole.js", "index.js", "looks.js", "pad.js", "paints.js", "sort.js", "sp80.js"],
};

pub fn find(path: &str) -> Option<&'static str> {
    FILES.iter().find(|(known, _)| *known == path).map(|&(_, text)| text)
}

pub fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    }
}
