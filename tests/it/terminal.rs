//! `parlor play` in a pseudo-terminal.

use std::io::{Read, Write};
use std::panic::AssertUnwindSafe;
use std::process::Child;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use futures_util::FutureExt;
use pty_process::Size;
use pty_process::blocking::{Command, Pty};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::databases::{Database, on_both_databases};
use crate::harness::{eventually, parlor};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Terminal {
    shell: Child,
    pty: Arc<Pty>,
    output: mpsc::Receiver<Vec<u8>>,
    screen: vt100::Parser,
}

impl Terminal {
    /// A shell runs the game, and then tells how it ended and whether the line settings are as they were.
    fn play(database: &str, arguments: &[&str]) -> Self {
        let script = r#"before=$(stty -g); "$0" play "$@"; code=$?
            [ "$(stty -g)" = "$before" ] && echo "line restored"; echo "exit $code"; read -r _"#;
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let command = Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_parlor")]).args(arguments);
        let command = command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        let shell = command.env("TERM", "xterm").env("PARLOR_DATABASE", database).spawn(pts).unwrap();
        let (pty, (sender, output)) = (Arc::new(pty), mpsc::channel());
        let reader = pty.clone();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = (&*reader).read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        Self { shell, pty, output, screen: vt100::Parser::new(24, 80, 0) }
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn wait_for(&mut self, words: &str) -> &mut Self {
        while !self.screen.screen().contents().contains(words) {
            let bytes = self.output.recv_timeout(PATIENCE);
            let bytes =
                bytes.unwrap_or_else(|_| panic!("no {words:?} in\n{}", self.screen.screen().contents()));
            self.screen.process(&bytes);
        }
        self
    }

    fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.screen.screen_mut().set_size(rows, columns);
        self.pty.resize(Size::new(rows, columns)).unwrap();
        self
    }

    #[track_caller]
    fn ends_restored(&mut self, code: u8) {
        let screen = self.wait_for(&format!("exit {code}")).screen.screen();
        assert!(screen.contents().contains("line restored"));
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    }
}

impl Drop for Terminal {
    /// The game is in the shell's group, and under `nohup` it would outlive the shell alone.
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.shell), Signal::KILL);
        let _ = self.shell.wait();
    }
}

on_both_databases!(a_level_is_won_across_a_restart, two_scores_at_once_outlast_a_restart);

async fn a_level_is_won_across_a_restart(database: Database) {
    let solution = parlor::Puzzle::level("color-sort", 1).unwrap().solve(100_000);
    let parlor::Solution::Shortest(path) = solution else { panic!("level 1 is solvable") };
    let keys: Vec<String> = path.iter().map(|mv| mv.replace('-', "")).collect();
    let mut terminal = Terminal::play(&database.location(), &["color-sort"]);
    terminal.wait_for("0 moves").press(&keys[..3].concat()).wait_for("3 moves");
    assert!(terminal.screen.screen().alternate_screen());
    terminal.press("\x03").ends_restored(0);

    let mut terminal = Terminal::play(&database.location(), &[]);
    terminal.wait_for("Go on").press("\r").wait_for("3 moves").press(&keys[3..].concat()).wait_for("Perfect");
    // A click on "Enter next", in the bottom row.
    let column =
        terminal.wait_for("Enter next").screen.screen().rows(0, 80).last().unwrap().find("Enter").unwrap();
    terminal.press(&format!("\x1b[<0;{};24M", column + 1)).wait_for("level 2").press("q").ends_restored(0);
}

async fn two_scores_at_once_outlast_a_restart(database: Database) {
    let database = &database.location();
    let start = |mode| Terminal::play(database, &["boole", "--mode", mode, "--seed", "42"]);
    let mut terminals = [start("byte"), start("nibble")];
    for terminal in &mut terminals {
        terminal.wait_for("SCORE");
    }
    for terminal in &mut terminals {
        terminal.press(&"asdw".repeat(200));
    }
    for (terminal, initials) in terminals.iter_mut().zip(["abc", "xyz"]) {
        terminal.wait_for("Game over").press("\r").wait_for("Type your initials");
        terminal.press(initials).press("\r").wait_for("RANK").press("q").ends_restored(0);
    }
    let mut terminal = Terminal::play(database, &["boole"]);
    let table = terminal
        .wait_for("High scores")
        .press("b")
        .wait_for("RANK")
        .wait_for("V watch")
        .screen
        .screen()
        .contents();
    for (initials, mode) in [("ABC", "byte"), ("XYZ", "nibble")] {
        assert_eq!(
            table.lines().filter(|row| row.contains(initials) && row.contains(mode)).count(),
            1,
            "{table}"
        );
    }
}

#[test]
fn the_scores_and_bookmarks_of_format_1_are_kept() {
    let database = Database::sqlite();
    std::fs::write(database.file(), include_bytes!("../formats/1.db")).unwrap();
    Terminal::play(&database.location(), &["color-sort"]).wait_for("3 moves");
    Terminal::play(&database.location(), &["boole"]).wait_for("High scores").press("b").wait_for("ABC");
}

#[test]
fn a_small_terminal_is_told_so_and_recovers() {
    let mut terminal = Terminal::play("memory", &["boole", "--mode", "byte", "--ascii"]);
    terminal.wait_for("SCORE").resize(58, 20).wait_for("needs 59x20, and has 58x20");
    terminal.resize(59, 20).wait_for("SCORE").press("q").ends_restored(0);
}

#[test]
fn a_wrong_start_is_an_ordinary_error() {
    for (arguments, words) in [
        (&["chess"][..], "there is no game \"chess\""),
        (&["boole", "--mode", "word"], "there is no mode \"word\""),
        (&["boole", "--level", "2"], "boole takes no `level`"),
        (&["sp80", "--level", "0"], "`level` must be from 1"),
        (&["--replay", "r12"], "there is no such replay"),
    ] {
        Terminal::play("memory", arguments).wait_for(words).ends_restored(1);
    }
}

#[test]
fn a_replay_makes_no_database() {
    let database = Database::sqlite();
    Terminal::play(&database.location(), &["--replay", "r12"])
        .wait_for("no Parlor database")
        .ends_restored(1);
    assert!(!database.file().exists());
}

#[tokio::test]
async fn the_game_ends_with_its_terminal_though_sighup_is_ignored() {
    let (pty, pts) = pty_process::blocking::open().unwrap();
    pty.resize(Size::new(24, 80)).unwrap();
    let script = r#"trap '' HUP; exec "$0" play color-sort --database memory"#;
    let command = Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_parlor")]);
    let mut game = command.env_clear().env("TERM", "xterm").spawn(pts).unwrap();
    let (mut screen, mut bytes) = (vt100::Parser::new(24, 80, 0), [0; 4096]);
    while !screen.screen().contents().contains("0 moves") {
        let count = (&pty).read(&mut bytes).unwrap();
        screen.process(&bytes[..count]);
    }
    drop(pty);
    let ends = eventually("the game has ended", async || game.try_wait().unwrap().is_some());
    // A game that stays must not outlive the test.
    let _ = AssertUnwindSafe(ends).catch_unwind().await;
    let _ = game.kill();
    assert_eq!(game.wait().unwrap().code(), Some(1));
}

#[test]
fn without_a_terminal_it_says_so() {
    let output = parlor().arg("play").output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(1), &[][..]));
    assert!(String::from_utf8_lossy(&output.stderr).contains("needs a terminal"));
}
