//! Full disks, slips of the keyboard, closed pipes and containers.

use std::io::Write;
use std::process::Stdio;

use reqwest::Method;
use serde_json::{Value, json};

use crate::databases::{Database, on_both_databases};
use crate::harness::*;
use crate::runner_mock::*;

const ONE_TASK: &str = "bench --suite ladder --seed 1 --tasks 1";

on_both_databases!(a_locked_database_is_not_ready, a_command_that_looks_up_a_run_makes_no_database);

async fn a_locked_database_is_not_ready(database: Database) {
    use sqlx::Connection;
    let server = database.serve(&[]);
    server.get("/ready").await;
    let (url, lock) = match database.location() {
        url if url.starts_with("postgres:") => (url, "BEGIN; LOCK TABLE log IN SHARE MODE"),
        path => (format!("sqlite:{path}"), "BEGIN IMMEDIATE"),
    };
    assert_eq!(database.rows_in("sessions").await + database.rows_in("tallies").await, 0);
    let mut other = sqlx::AnyConnection::connect(&url).await.unwrap();
    sqlx::raw_sql(lock).execute(&mut other).await.unwrap();
    fails(server.request(Method::GET, "/ready"), 503, "database_unavailable", "try again").await;
    other.close().await.unwrap();
    server.get("/ready").await;
}

async fn a_command_that_looks_up_a_run_makes_no_database(database: Database) {
    let (desk, run) = (Desk::new(), "r0123456789abcdef");
    for line in [format!("export {run}"), format!("withdraw {run}"), format!("compare {run} {run}")] {
        desk.refuses(&format!("{line} --database {}", database.location()), "no Parlor database");
    }
    let mut colorsort = isolated(env!("CARGO_BIN_EXE_colorsort"));
    colorsort.args(["show", "--game-id", "1", "--database", &database.location()]);
    assert_mentions(&complaint(&mut colorsort).into(), "no Parlor database");
    assert!(!database.file().exists());
}

/// A limit on the size of files stands in for a small disk, which only root could mount.
#[cfg(target_os = "linux")]
mod small_disk {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    use super::*;

    fn serve(database: &Database, limit: &str) -> Server {
        let script = format!(r#"trap '' XFSZ; ulimit -S -f {limit}; exec "$0" serve --database "$1""#);
        Server::spawn(isolated("sh").args([
            "-c",
            &script,
            env!("CARGO_BIN_EXE_parlor"),
            &database.location(),
        ]))
    }

    #[tokio::test]
    async fn the_write_ahead_log_leaves_room_for_the_games() {
        let database = Database::sqlite();
        let server = serve(&database, "2048");
        for _ in 0..200 {
            server.begin("fix-bolto", json!({})).await;
        }
    }

    #[tokio::test]
    async fn a_full_disk_is_not_ready_until_there_is_room() {
        let database = Database::sqlite();
        let server = serve(&database, "unlimited");
        server.begin("fix-bolto", json!({})).await;
        let limit = |current| {
            let server = Pid::from_child(&server.process);
            prlimit(Some(server), Resource::Fsize, Rlimit { current, maximum: None }).unwrap();
        };
        // Two pages: room for a small write, but not for a game.
        limit(Some(database.file().with_extension("db-wal").metadata().unwrap().len() + 9_000));
        fails(server.posting("/fix-bolto/new", ""), 503, "database_unavailable", "try again").await;
        fails(server.request(Method::GET, "/ready"), 503, "database_unavailable", "try again").await;
        limit(None);
        server.get("/ready").await;
    }
}

#[cfg(unix)]
#[test]
fn a_sqlite_url_names_its_file() {
    let files_after = |desk: &Desk, location: &str| {
        desk.text(&format!("mcp --database {location}"));
        let names = desk.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        names
            .filter_map(|name| name.into_string().ok())
            .filter(|name| !name.contains(".db-"))
            .collect::<Vec<_>>()
    };
    for url in ["sqlite:a%20b.db", "sqlite://a%20b.db?mode=rwc", "SQLite:./a%20b.db"] {
        assert_eq!(files_after(&Desk::new(), url), ["a b.db"], "{url}");
    }
    let desk = Desk::new();
    desk.refuses("mcp --database sqlite:games.db?mode=ro", "options that Parlor does not take");
    for url in ["file:games.db", "postgres:/games", "sqlite3:games.db"] {
        desk.refuses(&format!("mcp --database {url}"), "takes a file's path");
    }
    for url in ["sqlite::memory:", "sqlite://:memory:", "sqlite:games?mode=memory"] {
        assert!(files_after(&desk, url).is_empty(), "{url}");
    }
    for location in ["./sqlite:old.db", "sqlite:old.db"] {
        assert_eq!(files_after(&desk, location), ["sqlite:old.db"]);
    }
}

/// Leaves a run unfinished, and returns its journal.
async fn pause_a_run(desk: &Desk) -> std::path::PathBuf {
    let (_, model) = Mock::start([says("9-9")]).await;
    let message = complaint(&mut desk.command(&format!("{ONE_TASK} {model} --token-budget 1")));
    let id = message.split(['`', ' ']).rfind(|word| word.starts_with('r')).unwrap();
    desk.path(&format!("runs/{id}.jsonl"))
}

#[tokio::test]
async fn resuming_passes_over_no_damage_and_makes_no_database() {
    let desk = Desk::new();
    let (older, newer) = (pause_a_run(&desk).await, pause_a_run(&desk).await);
    std::fs::File::options().write(true).open(&older).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    desk.refuses("bench --resume --database typo/parlor.db", "no Parlor database");
    assert!(!desk.path("typo").exists());

    let sound = std::fs::read_to_string(&newer).unwrap();
    for damaged in [sound.replacen("\"call\"", "\"ca", 1), String::new()] {
        std::fs::write(&newer, damaged).unwrap();
        desk.refuses("bench --resume --token-budget 900", newer.file_name().unwrap().to_str().unwrap());
    }
    std::fs::rename(&newer, desk.path("runs/read.jsonl")).unwrap();
    assert_eq!(
        desk.json("bench --resume --token-budget 900")["id"],
        older.file_stem().unwrap().to_str().unwrap()
    );
}

#[test]
fn no_command_minds_that_nobody_reads() {
    let desk = Desk::new();
    let card = desk.json(&format!("{ONE_TASK} --agent greedy"));
    let id = card["id"].as_str().unwrap();
    std::fs::write(desk.path("board"), "a b\nb a\n-").unwrap();
    std::fs::write(desk.path("tries"), r#"{"level":1,"moves":[]}"#).unwrap();
    for (line, code) in [
        (format!("{ONE_TASK} --agent random"), 0),
        (format!("export {id}"), 0),
        (format!("export {id} --format csv"), 0),
        (format!("compare {id} greedy"), 0),
        (format!("withdraw {id}"), 0),
        ("solve board".into(), 0),
        ("grade tries".into(), 0),
        ("generate --count 1".into(), 0),
        ("completions bash".into(), 0),
        ("--help".into(), 0),
        ("export nothing".into(), 1),
    ] {
        let (reader, pipe) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = desk.command(&line);
        let status = command.stdin(Stdio::null()).stdout(pipe.try_clone().unwrap()).stderr(pipe).status();
        assert_eq!(status.unwrap().code(), Some(code), "{line}");
    }
}

#[tokio::test]
async fn exported_json_is_exact_and_commands_no_terminal() {
    const CALLS_COLUMN: usize = 23;
    const REPLY: &str = "\u{9b}2J\u{202e}\u{7f}\u{61c} é\nMOVES: give_up";
    let (desk, (_, model)) = (Desk::new(), Mock::start([says(REPLY)]).await);
    let card = desk.json(&format!("{ONE_TASK} {model}"));
    let [jsonl, table] = ["jsonl", "csv"]
        .map(|format| desk.text(&format!("export {} --format {format}", card["id"].as_str().unwrap())));
    assert!(!format!("{jsonl}{table}").contains(['\u{9b}', '\u{202e}', '\u{7f}', '\u{61c}']));
    let row = csv::Reader::from_reader(table.as_bytes()).into_records().next().unwrap().unwrap();
    let calls: Value = serde_json::from_str(&row[CALLS_COLUMN]).unwrap();
    assert_eq!([&calls[0]["reply"], &json_lines(&jsonl)[0]["calls"][0]["reply"]], [REPLY, REPLY]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_export_does_not_hold_its_journal() {
    const CALLS: usize = 400;
    const REPLY_BYTES: usize = 100_000;
    let desk = Desk::new();
    let card = desk.json(&format!("{ONE_TASK} --agent greedy"));
    let call = json!({ "task": 1, "actions": 0, "date": "", "prompt": "", "reply": "x".repeat(REPLY_BYTES) });
    let line = format!("{}\n", json!({ "call": call }));
    let peak_after_adding = |calls: usize| {
        let mut journal = std::fs::File::options().append(true).open(desk.only_journal()).unwrap();
        journal.write_all(line.repeat(calls).as_bytes()).unwrap();
        let mut export = desk.command(&format!("export {} --per call", card["id"].as_str().unwrap()));
        let mut export = export.stdout(Stdio::piped()).spawn().unwrap();
        // It has begun to write, and the full pipe keeps it from ending.
        std::io::Read::read_exact(export.stdout.as_mut().unwrap(), &mut [0; REPLY_BYTES]).unwrap();
        let status = std::fs::read_to_string(format!("/proc/{}/status", export.id())).unwrap();
        drop(export.stdout.take());
        assert!(export.wait().unwrap().success());
        let peak = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
        peak.parse::<usize>().unwrap() * 1024
    };
    let (small, large) = (peak_after_adding(20), peak_after_adding(CALLS));
    assert!(large < small + CALLS * REPLY_BYTES / 2, "{small} bytes, then {large}");
}

#[test]
fn the_address_of_a_kubernetes_service_is_no_port() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let serving =
        |value: &str| complaint(parlor().arg("serve").envs([("PARLOR_PORT", value), ("PORT", &port)])).into();
    assert_mentions(&serving("tcp://192.0.2.1:80"), &format!("cannot listen on 127.0.0.1:{port}"));
    assert_mentions(&serving("eighty"), "PARLOR_PORT must be a number");
}

#[cfg(target_os = "linux")]
#[test]
fn the_images_health_check_finds_the_servers_port() {
    let check =
        include_str!("../../Dockerfile").lines().find_map(|line| line.strip_prefix("HEALTHCHECK CMD"));
    let words: Vec<String> = serde_json::from_str(check.unwrap()).unwrap();
    let server = Server::start();
    let port = server.address().rsplit(':').next().unwrap();
    for environment in
        [[("PARLOR_PORT", port), ("PORT", "")], [("PARLOR_PORT", "tcp://192.0.2.1:80"), ("PORT", port)]]
    {
        output(isolated(&words[0]).args(&words[1..]).envs(environment), "");
    }
}

#[tokio::test]
async fn a_server_answers_to_each_allowed_host() {
    let server =
        Server::with(&["--allow-host", "host.docker.internal,Parlor:80", "--allow-host", "bücher.example"]);
    let asking = |host| server.request(Method::GET, "/stats").header("host", host);
    for host in ["host.docker.internal:8080", "parlor", "xn--bcher-kva.example", "localhost"] {
        ok(asking(host)).await;
    }
    fails(asking("parlor.rebound.example"), 403, "forbidden_host", "--allow-host").await;
    for name in ["*.example", "https://parlor.example"] {
        assert_mentions(&complaint(parlor().args(["serve", "--allow-host", name])).into(), "one whole name");
    }
}
