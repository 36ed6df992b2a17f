//! The real terminal: taking it over, waiting for input, and giving it back.

use std::io::{self, IsTerminal, stdin, stdout};
use std::mem::ManuallyDrop;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton,
    MouseEventKind,
};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use ratatui::{DefaultTerminal, Terminal};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::canvas::{self, Drawn};
use super::input::Input;
use super::palette::ACCENT;
use super::{Arcade, Look};

/// How long a search may take before the player is told of it.
const BUSY_NOTICE_DELAY: Duration = Duration::from_millis(300);
const HANG_UP_CHECK: Duration = Duration::from_millis(500);

impl Arcade {
    /// Until the player leaves, `stop` is cancelled, or the terminal is gone.
    pub async fn run(mut self, stop: CancellationToken) -> Result<()> {
        let _takeover = Takeover::begin(stop.clone()).context("cannot set up the terminal")?;
        // Its drop only shows the cursor, as `Takeover` does, and panics if the terminal is gone.
        let mut terminal = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(stdout()))?);
        let play = async {
            // The first poll starts to watch for resizes, and none may slip in after the first frame.
            tokio::task::spawn_blocking(|| event::poll(Duration::ZERO)).await??;
            self.play(&mut terminal, listen(stop.clone())).await
        };
        tokio::select! {
            outcome = play => outcome.context("the terminal failed"),
            () = stop.cancelled() => Ok(()),
            () = hang_up() => bail!("the terminal is gone"),
        }
    }

    async fn play(&mut self, terminal: &mut DefaultTerminal, mut events: Events) -> io::Result<()> {
        let (mut last_input, look) = (Instant::now(), self.look);
        while !self.screens.is_empty() {
            let mut drawn = Drawn::default();
            let frame = terminal.draw(|frame| drawn = self.draw(frame.buffer_mut(), last_input.elapsed()))?;
            let shown = frame.buffer.clone();
            let input = tokio::select! {
                biased;
                Some(event) = events.recv() => translate(&event?, &drawn),
                () = sleep(drawn.alarm) => Some(Input::Alarm),
                () = sleep(drawn.next_frame) => None,
            };
            let Some(input) = input.filter(|&input| drawn.admits(input)) else { continue };
            let mut work = std::pin::pin!(self.take(input));
            if tokio::time::timeout(BUSY_NOTICE_DELAY, &mut work).await.is_err() {
                terminal.draw(|frame| draw_waiting(frame.buffer_mut(), shown, look))?;
                work.await;
            }
            last_input = Instant::now();
        }
        Ok(())
    }
}

/// SIGHUP may be ignored, and crossterm reads a lost terminal for ever without reporting it.
async fn hang_up() {
    while stdin().is_terminal() {
        tokio::time::sleep(HANG_UP_CHECK).await;
    }
}

fn draw_waiting(buffer: &mut Buffer, shown: Buffer, look: Look) {
    if buffer.area == shown.area {
        *buffer = shown;
    }
    canvas::notice(buffer, "Thinking…", ACCENT);
    look.adapt(buffer);
}

async fn sleep(time: Option<Duration>) {
    match time {
        Some(time) => tokio::time::sleep(time).await,
        None => std::future::pending().await,
    }
}

type Events = mpsc::UnboundedReceiver<io::Result<Event>>;

/// Reads on a thread of its own, so that Ctrl-C works in the middle of a search too.
fn listen(stop: CancellationToken) -> Events {
    let (sender, events) = mpsc::unbounded_channel();
    std::thread::spawn(move || {
        loop {
            match event::read() {
                Ok(Event::Key(key)) if key.modifiers == KeyModifiers::CONTROL && key.code.is_char('c') => {
                    return stop.cancel();
                }
                Ok(Event::Mouse(mouse)) if mouse.kind == MouseEventKind::Moved => {}
                event => {
                    let has_failed = event.is_err();
                    if sender.send(event).is_err() || has_failed {
                        return;
                    }
                }
            }
        }
    });
    events
}

fn translate(event: &Event, drawn: &Drawn) -> Option<Input> {
    match event {
        Event::Key(key) if key.kind == KeyEventKind::Release => None,
        Event::Key(key) => match key.code {
            KeyCode::Char(_) if key.modifiers - KeyModifiers::SHIFT == KeyModifiers::CONTROL => None,
            KeyCode::Char(letter) => Some(Input::Key(KeyCode::Char(letter.to_ascii_lowercase()))),
            code => Some(Input::Key(code)),
        },
        Event::Mouse(mouse) => match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => drawn.button_at(mouse.column, mouse.row),
            MouseEventKind::ScrollUp if drawn.scrolls => Some(Input::Key(KeyCode::Up)),
            MouseEventKind::ScrollDown if drawn.scrolls => Some(Input::Key(KeyCode::Down)),
            _ => None,
        },
        _ => None,
    }
}

/// Gives the terminal back when it is dropped, and before a panic prints its message.
struct Takeover;

impl Takeover {
    fn begin(stop: CancellationToken) -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            // The panic may be another thread's, and then the screens would draw on.
            stop.cancel();
            restore();
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        let takeover = Self;
        execute!(stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        Ok(takeover)
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        restore();
    }
}

/// Only once: leaving the alternate screen again would move the cursor back over a panic's message.
fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        // A terminal that fails here is gone.
        let _ = execute!(stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use super::*;

    /// No input makes the arcade panic, so this test runs itself again on a pseudo-terminal, and panics there.
    #[test]
    fn a_panic_leaves_its_message_on_a_restored_terminal() {
        if std::env::var_os("PARLOR_TEST_PANIC").is_some() {
            let _takeover = Takeover::begin(CancellationToken::new()).unwrap();
            panic!("on purpose");
        }
        let (mut pty, pts) = pty_process::blocking::open().unwrap();
        let itself = pty_process::blocking::Command::new(std::env::current_exe().unwrap());
        let itself = itself.args(["a_panic_leaves_its_message", "--nocapture"]).env("RUST_BACKTRACE", "0");
        let mut child = itself.env("PARLOR_TEST_PANIC", "1").spawn(pts).unwrap();
        let mut output = Vec::new();
        // Linux ends the output of a pseudo-terminal with an error.
        let _ = pty.read_to_end(&mut output);
        assert!(!child.wait().unwrap().success());
        let mut terminal = vt100::Parser::new(50, 80, 0);
        terminal.process(&output);
        let screen = terminal.screen();
        assert!(!screen.alternate_screen() && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None);
        assert!(screen.contents().contains("\non purpose\n"), "{}", screen.contents());
    }
}
