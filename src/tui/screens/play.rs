//! A game being played, whichever game it is.

use std::time::Duration;

use async_trait::async_trait;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Size;
use ratatui::style::Color;
use serde_json::Value;

use super::help::Help;
use super::initials::Initials;
use super::review::Review;
use super::scores::Scores;
use crate::error::Result;
use crate::players::Caller;
use crate::services::Services;
use crate::sessions::{MoveOutcome, MoveRequest, SessionAnswer, SessionRef};
use crate::tui::boards::{Hand, Scene, Table};
use crate::tui::canvas::Canvas;
use crate::tui::input::{Input, Key};
use crate::tui::palette::{ACCENT, BAD, GOLD, GOOD, TEXT};
use crate::tui::position::{Position, json_of};
use crate::tui::screen::{Flow, Screen, sentence};
use parlor_games::words::plural;
use parlor_games::{RefusalCode, Setup, Status};

/// How long a finished board stays in view before its review.
const APPLAUSE: Duration = Duration::from_millis(900);

pub struct Play {
    game: SessionAnswer,
    table: Table,
    hand: Hand,
    /// Takes the place of the last move's words, until the next input.
    remark: Option<(String, Color)>,
    /// The last input that came was a move, so the move is animated.
    has_just_moved: bool,
    last_input: Input,
    /// In a game for points: the score to beat, and whether this one is still to be signed.
    best: Option<u64>,
    is_unsigned: bool,
}

impl Play {
    pub async fn begin(services: &Services, game: &str, setup: Setup) -> Result<Self> {
        let caller = Caller { name: Some("terminal".to_owned()), is_local: true, ..Caller::default() };
        Ok(Self::of(services.sessions.new_game(game, setup, &caller).await?))
    }

    /// Begins if there is nothing to go on with.
    pub async fn go_on(services: &Services, game: &str, mode: Option<&str>) -> Result<Self> {
        let kept = services.saved_games.unfinished().await?.into_iter().find(|kept| {
            let play = kept.state.play();
            play.about().id == game && play.deal().mode.as_deref() == mode
        });
        let Some(kept) = kept else {
            return Self::begin(services, game, Setup::builder().mode(mode).build()).await;
        };
        Ok(Self { is_unsigned: services.saved_games.save(&kept).await?, ..Self::of(kept) })
    }

    fn of(game: SessionAnswer) -> Self {
        let mut table = Table::new(Position::of(&game.state), &Value::Null);
        game.state.play().about().summary.clone_into(&mut table.words);
        let (hand, last_input) = (Hand::default(), Input::Shown);
        Self {
            game,
            table,
            hand,
            remark: None,
            has_just_moved: false,
            last_input,
            best: None,
            is_unsigned: false,
        }
    }

    fn position(&self) -> &Position {
        &self.table.position
    }

    fn is_for_points(&self) -> bool {
        self.position().points.is_some()
    }

    async fn send(&mut self, mv: &str, services: &Services) -> Result<Flow> {
        let session = self.game.session.to_string();
        // With the turn, a move cannot land on a board that another terminal has changed.
        let request = MoveRequest {
            r#move: Some(mv.into()),
            turn: Some(self.position().turn),
            ..MoveRequest::default()
        };
        let answer =
            services.sessions.make_move(SessionRef { session: &session, game: None }, &request).await?;
        let event = match answer.outcome {
            MoveOutcome::Made { event, .. } => json_of(&event),
            MoveOutcome::Refused { refusal, .. } => {
                let words = match refusal.code {
                    RefusalCode::StaleTurn => "This game has moved on in another terminal.".to_owned(),
                    _ => sentence(&refusal.reason),
                };
                self.remark = Some((words, BAD));
                Value::Null
            }
        };
        self.table = Table::new(Position::of(&answer.state), &event);
        (self.game.state, self.hand.held, self.has_just_moved) = (answer.state, None, answer.ok);
        if answer.ok {
            self.is_unsigned |= services.saved_games.save(&self.game).await?;
        }
        Ok(Flow::Stay)
    }

    async fn hint(&mut self, services: &Services) -> Result<Flow> {
        let hint = services
            .sessions
            .hint(SessionRef { session: &self.game.session.to_string(), game: None })
            .await?;
        let advice = hint.r#move.and_then(|mv| self.table.board.advise(&mv.0, &mut self.hand));
        let words = match (advice, hint.moves_to_win) {
            (Some(advice), Some(moves)) => {
                format!("Hint: {advice}. The win is {moves} move{} away.", plural(moves))
            }
            (Some(advice), None) => format!("Hint: {advice}, by an estimate."),
            (None, _) => hint.message,
        };
        self.remark = Some((words, ACCENT));
        Ok(Flow::Stay)
    }

    /// A new session with this one's mode and seed, at another level or rung. A drawn seed is not used again.
    async fn switch(&self, number: Option<u32>, services: &Services) -> Result<Flow> {
        let deal = self.game.state.play().deal();
        let (mode, seed) = (self.position().mode.clone(), deal.seed.filter(|_| !deal.drawn));
        let setup = Setup::builder().mode(mode.as_deref()).seed(seed);
        let setup = if deal.rung.is_some() { setup.rung(number) } else { setup.level(number) };
        let play = Self::begin(services, &self.position().game, setup.build()).await?;
        Ok(Flow::Become(Box::new(play)))
    }

    /// What follows the end: the review of a level, or the table of scores.
    async fn close(&mut self, services: &Services) -> Result<Flow> {
        if !self.is_for_points() {
            return Review::of(services, &self.game).await.map(Flow::open);
        }
        let initials = match std::mem::take(&mut self.is_unsigned) {
            true => Initials::of(services, self.game.replay).await?,
            false => None,
        };
        Ok(initials.map_or_else(|| Flow::open(Scores::marking(Some(self.game.replay))), Flow::open))
    }

    /// A letter that means the same in every game.
    async fn control(&mut self, letter: char, is_repeated: bool, services: &Services) -> Result<Flow> {
        let Position { level, rung, moves, .. } = *self.position();
        let level = level.or(rung);
        match letter {
            'h' => Help::on(services, &self.position().game).map(Flow::open),
            'b' if self.is_for_points() => Ok(Flow::open(Scores::marking(None))),
            '?' | '/' => self.hint(services).await,
            'u' => self.send("undo", services).await,
            'n' if level.is_some() => self.send("next", services).await,
            'r' if !self.is_for_points() => self.send("retry", services).await,
            // R lies next to the keys that slide, and a long game is lost with it.
            'r' if moves > 0 && !self.position().is_over() && !is_repeated => {
                self.remark = Some(("Press R again to drop this game for a new one.".to_owned(), GOLD));
                Ok(Flow::Stay)
            }
            'r' => self.switch(None, services).await,
            '[' if level > Some(1) => self.switch(level.map(|level| level - 1), services).await,
            ']' if level.is_some() => self.switch(level.map(|level| level + 1), services).await,
            _ => Ok(Flow::Pass),
        }
    }

    fn keys(&self) -> Vec<Key> {
        let position = self.position();
        let mut keys = match (position.is_over(), self.is_for_points()) {
            (false, _) => [self.table.board.keys(), vec![Key::letter("?", "hint")]].concat(),
            (true, true) => vec![Key::enter(if self.is_unsigned { "sign" } else { "scores" })],
            (true, false) => vec![Key::enter("review")],
        };
        keys.extend(position.allows("next").then_some(Key::letter("N", "next")));
        match self.is_for_points() {
            true => keys.extend([Key::letter("R", "new"), Key::letter("B", "best")]),
            false => keys.push(Key::letter("R", "retry")),
        }
        keys.extend([Key::HELP, Key::BACK, Key::QUIT]);
        keys
    }

    fn words(&self) -> (String, Color) {
        let (position, words) = (self.position(), &self.table.words);
        self.remark.clone().unwrap_or_else(|| match (position.status, position.points, position.seed) {
            (Status::Lost, Some(score), Some(seed)) => {
                (format!("Game over: {score} points. The seed was {seed}."), GOLD)
            }
            (Status::Lost, ..) => (words.clone(), BAD),
            (Status::Won, ..) => (format!("Solved! {words}"), GOOD),
            (Status::Stuck, ..) => ("Stuck: no move is left on the board.".to_owned(), BAD),
            _ => (words.clone(), TEXT),
        })
    }
}

#[async_trait(?Send)]
impl Screen for Play {
    fn content_size(&self) -> Size {
        self.table.size()
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        let (position, (words, color)) = (self.position(), self.words());
        let area = canvas.page(
            &position.title(self.game.state.play().about().name),
            &position.tally(),
            &self.keys(),
        );
        let hand = Some(self.hand).filter(|_| !position.is_over());
        let scene = Scene { hand, moving: self.has_just_moved.then_some(canvas.idle), best: self.best };
        self.table.draw(canvas, area, scene, &words, color);
        // The end of a game for points waits for Enter, or keys meant as slides would become initials.
        if self.has_just_moved && position.is_over() && !self.is_for_points() {
            canvas.alarm(self.table.board.motion() + APPLAUSE);
        }
    }

    async fn take(&mut self, input: Input, services: &Services) -> Result<Flow> {
        let is_repeated = std::mem::replace(&mut self.last_input, input) == input;
        (self.remark, self.has_just_moved) = (None, false);
        let is_over = self.position().is_over();
        match input {
            Input::Shown => {
                if let Some(mode) = &self.table.position.mode {
                    self.best = Some(services.saved_games.best_score(mode).await?);
                }
                return Ok(Flow::Stay);
            }
            _ if is_over && (input == Input::Alarm || input.confirms()) => return self.close(services).await,
            Input::Key(KeyCode::Esc) if self.hand.held.take().is_some() => return Ok(Flow::Stay),
            Input::Key(KeyCode::Backspace) => return self.send("undo", services).await,
            _ => {}
        }
        let mv = if is_over { None } else { self.table.board.read(input, &mut self.hand) };
        match (mv, input.letter()) {
            (Some(mv), _) => self.send(&mv, services).await,
            (None, Some(letter)) => self.control(letter, is_repeated, services).await,
            (None, None) => Ok(Flow::Pass),
        }
    }
}
