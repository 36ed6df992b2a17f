//! The `colorsort` binary: alone, against Parlor, and against a server with a smaller schema.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use axum::Json;
use axum::http::StatusCode;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{Server, assert_mentions, isolated, json_lines, output, parlor};

/// A home with a database in it, and the flags that every command gets.
struct Player {
    folder: TempDir,
    flags: Vec<String>,
}

impl Player {
    fn with(flags: &[&str]) -> Self {
        Self { folder: TempDir::new().unwrap(), flags: flags.iter().map(|&flag| flag.to_owned()).collect() }
    }

    fn command(&self, line: &str) -> Command {
        let mut command = isolated(env!("CARGO_BIN_EXE_colorsort"));
        command.current_dir(&self.folder).env("PARLOR_DATABASE", "games.db");
        // A machine without CA certificates.
        command.env("SSL_CERT_FILE", "none").env("SSL_CERT_DIR", "none");
        command.args(&self.flags).args(line.split_whitespace());
        command
    }

    /// Standard output, of a command that complains of nothing.
    #[track_caller]
    fn prints(&self, line: &str, code: i32) -> String {
        let output = self.command(line).output().unwrap();
        assert_eq!(
            (output.status.code(), &*String::from_utf8_lossy(&output.stderr)),
            (Some(code), ""),
            "{line}"
        );
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.prints(&format!("{line} --json"), 0)).unwrap()
    }

    #[track_caller]
    fn fails(&self, line: &str, cause: &str) {
        let [text, json] = ["", "--json"].map(|flag| {
            let output = self.command(&format!("{line} {flag}")).output().unwrap();
            assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{line}");
            String::from_utf8(output.stderr).unwrap()
        });
        assert!(text.starts_with("error: ") && text.contains(cause), "{text}");
        assert_mentions(&json_lines(&json)[0]["error"], cause);
    }

    fn start(&self, level: u32) -> String {
        self.json(&format!("new --level {level}"))["id"].as_str().unwrap().to_owned()
    }
}

#[test]
fn a_level_is_played_alike_with_and_without_a_server() {
    let server = Server::start();
    for player in [Player::with(&[]), Player::with(&["-api", server.address()])] {
        assert!(player.prints("list", 0).starts_with("level 1 [EASY]: 5 tubes, capacity 4\n"));
        assert_eq!(player.json("list")[29]["tubeCapacity"], 4);
        assert_eq!(player.prints("solvable -level=1 -json=false", 0), "level 1: solvable in 8 moves\n");
        assert_eq!(
            player.json("solvable --level 1"),
            json!({ "level": 1, "solvable": true, "unknown": false, "min_moves": 8, "minMoves": 8 })
        );
        let solution = player.prints("solvable --level 1 --path", 0);
        let started = player.prints("new -level 1", 0);
        let id = started.lines().last().unwrap().strip_prefix("game id: ").unwrap();
        assert_eq!(
            player.prints(&format!("move --game-id {id} --from 1 -to=4"), 0),
            "Level 1 | moves: 1 | solved: false\n 1: [red red]\n 2: [blue red blue green]\n \
             3: [red blue green blue]\n 4: [green green]\n 5: []\n"
        );
        player.fails(&format!("move --game-id {id} --from -1 --to 4"), "count from 1 to 5");
        player.fails(&format!("move-bulk --game-id {id} --moves 2-4,5-1"), "move 2 (5-1)");

        let shown = player.json(&format!("status --game-id {id}"));
        let keys: Vec<&str> = shown.as_object().unwrap().keys().map(String::as_str).collect();
        assert_eq!(
            keys.join(" "),
            "id levelId difficulty capacity tubes moves history solved stuck level_id levels_path"
        );
        assert_eq!(shown["history"], json!([{ "from": 1, "to": 4 }]));
        assert_eq!(player.json(&format!("reset --game-id {id}"))["moves"], 0);
        let won = player
            .prints(&format!("move-bulk --game-id {id} --moves {}", solution.lines().last().unwrap()), 0);
        assert!(won.ends_with("\n*** YOU WIN ***\n"), "{won}");
        assert_eq!(player.json(&format!("undo --game-id {id}"))["solved"], false);
        player.fails("show --game-id nothing", "not found");
        player.fails("new --level 31", "level 31 not found");
    }
}

#[test]
fn dead_ends_have_their_exit_codes() {
    let player = Player::with(&["--levels", "levels.json"]);
    let levels = json!({ "levels": [
        { "id": 1, "tube_capacity": 2, "tubes": [["red", "blue"], ["blue", "red"]] },
        { "id": 2, "tube_capacity": 3, "tubes": [["b", "c", "c"], ["b", "b", "a"], ["c", "a", "a"], []] },
    ] });
    std::fs::write(player.folder.path().join("levels.json"), levels.to_string()).unwrap();
    assert_eq!(player.prints("solvable --level 1 --path", 1), "level 1: not solvable\n");
    player.fails("new --level 1", "unsolvable");
    assert_eq!(player.json("list")[1]["difficulty"], "EASY");

    let id = player.start(2);
    let stuck = player.prints(&format!("move --game-id {id} --from 1 --to 4"), 2);
    assert!(stuck.ends_with("\n*** STUCK - no legal moves left ***\n"), "{stuck}");
    assert_eq!(player.prints(&format!("show --game-id {id}"), 0), stuck);
    player.prints(&format!("undo --game-id {id}"), 0);
    assert_eq!(player.prints(&format!("move-bulk --game-id {id} --moves 1-4,2-2"), 2), stuck);
}

#[test]
fn a_mistake_exits_1_and_help_exits_0() {
    let player = Player::with(&[]);
    player.fails("new --levle 1", "--levle");
    player.fails("new --level one", "one");
    player.fails("new", "--level");
    player.fails("dance", "dance");
    player.fails("--api localhost:1 list --levels x.json", "its own levels");
    player.fails("--api ftp://localhost list", "--api takes");
    assert_eq!(player.command("").output().unwrap().status.code(), Some(1));
    for line in ["help", "-h", "--help", "-help"] {
        assert!(player.prints(line, 0).contains("move-bulk"));
    }
}

#[test]
fn serve_stays_on_loopback_and_shares_the_local_games() {
    let local = Player::with(&[]);
    let id = local.start(3);
    let mut serve = local.command("serve --port 0");
    let mut process = serve.env("PARLOR_HOST", "0.0.0.0").stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(process.stderr.take().unwrap()).lines();
    let banner = log.next().unwrap().unwrap();
    let remote = Player::with(&["--api", banner.split_whitespace().last().unwrap()]);
    let shown = remote.command(&format!("show --game-id {id}")).output();
    process.kill().unwrap();
    process.wait().unwrap();
    assert!(banner.contains("http://127.0.0.1:"), "{banner}");
    assert!(shown.unwrap().stdout.starts_with(b"Level 3 |"));
    remote.fails("list", "cannot reach");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_without_solutions_works_and_its_text_stays_text() {
    const NOISY: &str = "a\u{1b}[2J\u{9b}\u{202e}";
    let reply = async |Json(request): Json<Value>| {
        let (query, level) = (request["query"].as_str().unwrap(), &request["variables"]["level"]);
        let error = |message: &str| json!({ "errors": [{ "message": message }] });
        if query.contains("minMoves") {
            let unknown = error(r#"Cannot query field "minMoves" on type "SolveResult"."#);
            return (StatusCode::UNPROCESSABLE_ENTITY, Json(unknown));
        }
        let data = json!({ "data": {
            "solvable": { "level": level, "solvable": level == 1, "unknown": level == 2 },
            "levels": [{ "id": 1, "difficulty": NOISY, "tubeCapacity": 4, "tubes": [] }],
        } });
        (StatusCode::OK, Json(if query.contains("newGame") { error(NOISY) } else { data }))
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let player = Player::with(&["--api", &listener.local_addr().unwrap().to_string()]);
    tokio::spawn(
        axum::serve(listener, axum::Router::new().route("/query", axum::routing::post(reply))).into_future(),
    );

    assert_eq!(player.prints("solvable --level 1", 0), "level 1: solvable\n");
    assert_eq!(player.prints("solvable --level 2", 2), "level 2: unknown\n");
    player.fails("solvable --level 1 --path", "leave out --path");
    player.fails("new --level 1", "a\u{fffd}[2J\u{fffd}\u{fffd}");
    player.fails("show --game-id x", "not that of a colorsort server");
    assert_eq!(player.prints("list", 0), "level 1 [a\u{fffd}[2J\u{fffd}\u{fffd}]: 0 tubes, capacity 4\n");
    assert!(player.prints("list --json", 0).is_ascii());
    assert_eq!(player.json("list")[0]["difficulty"], NOISY);
}

#[test]
#[ignore = "needs ../shared; .ci/run runs it"]
fn shared_levels_have_their_published_optima_and_dead_end() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/games");
    let notes = std::fs::read_to_string(format!("{folder}/colorsort.md")).unwrap();
    let rows = notes.split_once("## Levels").unwrap().1.lines().filter_map(|row| row.split('|').nth(4));
    let optima: Vec<u64> =
        rows.flat_map(|cell| cell.split(',')).filter_map(|n| n.trim().parse().ok()).collect();
    assert_eq!(optima.len(), 30);
    let levels = format!("{folder}/colorsort-levels.json");
    let solved = json_lines(&output(parlor().args(["solve", &levels, "--json"]), ""));
    assert_eq!(solved.iter().map(|level| level["moves"].as_u64().unwrap()).collect::<Vec<_>>(), optima);

    let player = Player::with(&["--levels", &levels]);
    let stuck = player.prints(&format!("move-bulk --game-id {} --moves 1-6,5-7", player.start(14)), 2);
    assert!(stuck.ends_with("*** STUCK - no legal moves left ***\n"), "{stuck}");
}
