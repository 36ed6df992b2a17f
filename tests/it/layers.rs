//! Imports point down only. Between the crates, the compiler sees to that.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};

/// The modules of `src`, from the top. Each may use those in the rows below its own.
const LAYERS: [&[&str]; 14] = [
    &["cli"],
    &["server", "tui"],
    &["runner"],
    &["services"],
    &["bench", "arc", "saved_games"],
    &["replays"],
    &["sessions"],
    &["players"],
    &["search"],
    &["store"],
    &["config", "rules"],
    &["error"],
    &["clock", "limits"],
    &["assets", "http_client", "lenient_json", "puzzle", "stderr", "text_file"],
];

/// Libraries that only one module may use.
const CONFINED: [(&str, &str); 6] = [
    ("sqlx", "store"),
    ("axum", "server"),
    ("hyper", "server"),
    ("rmcp", "server"),
    ("ratatui", "tui"),
    ("clap", "cli"),
];

/// Where the paths of one file lead: to a module of this crate, or else to their first word.
struct Targets {
    /// How many `super`s lead to the crate's root.
    depth: usize,
    found: BTreeSet<String>,
}

impl Targets {
    fn add(&mut self, path: &[String]) {
        let supers = path.iter().take_while(|word| *word == "super").count();
        let target = match path {
            [first, ..] if first == "crate" => path.get(1).map(|module| format!("crate::{module}")),
            _ if supers == self.depth => path.get(supers).map(|module| format!("crate::{module}")),
            _ => path.first().cloned(),
        };
        self.found.extend(target);
    }

    fn add_tree(&mut self, before: &[String], tree: &syn::UseTree) {
        let with = |word: &syn::Ident| [before, &[word.to_string()]].concat();
        match tree {
            syn::UseTree::Path(path) => self.add_tree(&with(&path.ident), &path.tree),
            syn::UseTree::Name(syn::UseName { ident })
            | syn::UseTree::Rename(syn::UseRename { ident, .. }) => self.add(&with(ident)),
            syn::UseTree::Glob(_) => self.add(&[before, &["*".to_owned()]].concat()),
            syn::UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_tree(before, tree)),
        }
    }
}

impl Visit<'_> for Targets {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add(&path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>());
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        self.depth += 1;
        visit::visit_item_mod(self, module);
        self.depth -= 1;
    }

    // `pub(super)` names no module.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

/// What `code`, in a file of `module`, uses and may not.
fn violations(module: &str, depth: usize, code: &str) -> Vec<String> {
    let row = LAYERS.iter().position(|row| row.contains(&module)).expect("every module has its layer");
    let allowed = LAYERS[row + 1..].concat();
    let mut targets = Targets { depth, found: BTreeSet::new() };
    targets.visit_file(&syn::parse_file(code).unwrap());
    let is_forbidden = |target: &String| match target.strip_prefix("crate::") {
        Some(other) => other != module && !allowed.contains(&other),
        None => CONFINED.iter().any(|(library, home)| library == target && *home != module),
    };
    targets.found.into_iter().filter(is_forbidden).collect()
}

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|extension| extension == "rs").then_some(path)),
    }
}

#[test]
fn no_layer_uses_what_lies_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in sources(root.clone()) {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let words: Vec<&str> =
            path.iter().map(|word| word.to_str().unwrap()).filter(|word| *word != "mod").collect();
        // A test may build all the services in order to try one.
        if !["lib", "main", "bin"].contains(&words[0]) && !words.contains(&"tests") {
            let found = violations(words[0], words.len(), &std::fs::read_to_string(&file).unwrap());
            assert!(found.is_empty(), "{} uses {found:?}", file.display());
        }
    }
}

#[test]
fn an_import_is_found_however_it_is_written_and_words_are_not() {
    for code in [
        "use crate::{store::Run, bench::Runs};",
        "use super::super::bench as b;",
        "fn f(_: crate::bench::Runs) {}",
    ] {
        assert_eq!(violations("sessions", 2, code), ["crate::bench"], "{code}");
    }
    assert_eq!(violations("bench", 2, "fn f() { sqlx::query(); }"), ["sqlx"]);
    assert!(violations("store", 2, "/// Unlike crate::bench\nconst NOTE: &str = \"axum\";").is_empty());
}

#[test]
fn the_level_file_at_the_top_is_the_one_that_the_games_crate_holds() {
    let held = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/games/src/sort/tubes/color_sort.json");
    assert_eq!(std::fs::read_to_string(held).unwrap(), include_str!("../../levels.json"));
}
