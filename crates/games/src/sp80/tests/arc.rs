use super::*;
use crate::Play;
use crate::arc::{Action, Campaign, Frame, GameId, Level, Reset, Run, RunState};

/// Four slides to the left put the bar under the spout, and its ends over both cups.
const WIN: &str = "left,left,left,left,launch";

fn two_cups(changes: Value) -> Level {
    let mut fields = json!({"cups": [cup(3, 13, "up"), cup(7, 13, "up")], "pieces": [bar(9, 6, 3)]});
    fields.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    level_of(&start(fields))
}

pub(super) fn level_of(opening: &State) -> Level {
    Level::of(Deal::custom(serde_json::value::to_raw_value(&opening.board).unwrap(), None))
}

/// A campaign with the board that a session would hold for it.
pub(super) struct Session {
    levels: Vec<Level>,
    campaign: Campaign,
    play: Box<dyn Play>,
    launched_from: Option<Box<dyn Play>>,
}

impl Session {
    pub(super) fn new(levels: &[Level], is_competition: bool) -> Self {
        let campaign = Campaign::new(levels.len(), is_competition);
        Self { levels: levels.into(), campaign, play: opening(&levels[0]), launched_from: None }
    }

    fn frames(&self) -> Vec<Frame> {
        crate::arc::frames(self.launched_from.as_deref(), &*self.play)
    }

    /// Plays moves and resets that are split by commas, and returns the last frames.
    pub(super) fn show(&mut self, moves: &str) -> Vec<Frame> {
        for mv in moves.split(',') {
            self.launched_from = (mv == "launch").then(|| self.play.clone());
            if mv == "reset" {
                self.campaign.reset();
            } else {
                assert!(self.play.apply_plain(mv), "{mv}");
                self.campaign.act(self.play.status());
            }
            let level = self.levels.get(self.campaign.run().levels_completed);
            if let Some(level) = level.filter(|_| mv == "reset" || self.play.status() == Status::Won) {
                self.play = opening(level);
            }
        }
        self.frames()
    }
}

fn opening(level: &Level) -> Box<dyn Play> {
    crate::Entry::<Sp80>::boxed().begin(&level.deal, PlayOptions::default()).unwrap()
}

fn session(levels: usize, is_competition: bool) -> Session {
    Session::new(&vec![two_cups(json!({})); levels], is_competition)
}

/// A cell's colour in each frame of an upright board of 16.
fn colors(frames: &[Frame], x: usize, y: usize) -> Vec<u8> {
    frames.iter().map(|frame| frame[4 * y + 2][4 * x + 2]).collect()
}

#[test]
fn the_two_worked_scores_hold() {
    let run = |level_actions: [u32; 6]| Run {
        levels_completed: 2,
        level_actions: level_actions.into(),
        ..Run::new(6)
    };
    let is_near = |score: f64, expected: f64| (score - expected).abs() < 5e-5;
    let (slow, par) = (run([4, 13, 5, 0, 0, 0]), [4, 7, 10, 20, 17, 28]);
    let scores = slow.level_scores(&par);
    assert!(scores[0] == 100.0 && is_near(scores[1], 28.9941) && scores[2..] == [0.0; 4], "{scores:?}");
    assert!(is_near(slow.score(&par), 7.5232));
    let (quick, human) = (run([4, 7, 0, 0, 0, 0]), [39, 58, 25, 148, 96, 152]);
    assert_eq!(quick.level_scores(&human)[..3], [115.0, 115.0, 0.0]);
    assert!(is_near(quick.score(&human), 14.2857));
    assert_eq!(Run::new(6).score(&par), 0.0);
}

#[test]
fn a_failed_launch_runs_blinks_and_dries() {
    let mut session = session(1, false);
    let frames = session.show("launch");
    // The water falls 13 cells, and the 14th tick strikes the wall.
    assert_eq!(frames.len(), 14 + 8);
    assert_eq!(colors(&frames, 6, 2), [vec![12], vec![6; 20], vec![12]].concat());
    assert_eq!(colors(&frames, 0, 15)[13..], [1, 14, 1, 14, 1, 14, 1, 14, 1]);
    assert_eq!(colors(&frames, 3, 14)[14..], [11, 0, 11, 0, 11, 0, 0, 11]);
    assert_eq!(colors(&frames, 9, 6), [vec![8; 21], vec![9]].concat(), "no piece is selected meanwhile");
    assert!(frames.iter().all(|frame| frame[0][61..63] == [14, 0]), "the budget is charged from the start");
    assert_eq!(session.show("launch,launch,launch,launch").len(), 1);
    assert_eq!(session.campaign.run().state, RunState::GameOver);
}

#[test]
fn a_win_shows_the_next_level_unless_it_is_the_last() {
    let mut session = session(2, false);
    let opening = session.frames();
    let (first, last) = (session.show(WIN), session.show(WIN));
    assert!(first == [&last[..], &opening].concat());
    assert!(last[last.len() - 1] == last[last.len() - 2]);
    assert_eq!(colors(&last, 3, 14)[last.len() - 3..], [11, 13, 13]);
    assert_eq!(session.campaign.run().state, RunState::Win);
}

#[test]
fn a_launch_that_empties_the_budget_gives_one_frame() {
    let mut session = Session::new(&[two_cups(json!({"action_budget": 2}))], false);
    assert_eq!(session.show("left,launch").len(), 1);
    assert_eq!(session.campaign.run().state, RunState::GameOver);
}

#[test]
fn a_reset_keeps_earlier_wins_only_after_an_action() {
    let mut session = session(2, false);
    let opening = session.frames();
    assert!(session.show(&format!("{WIN},up,launch,reset")) == opening);
    let kept =
        Run { state: RunState::NotFinished, levels_completed: 1, resets: 1, level_actions: vec![5, 3] };
    assert_eq!(session.campaign.run(), &kept);
    session.show(&format!("reset,{WIN},reset,{WIN},{WIN},reset"));
    let runs: Vec<_> = session.campaign.runs().map(|run| (run.levels_completed, run.actions())).collect();
    assert_eq!(runs, [(1, 8), (1, 5), (2, 10), (0, 0)]);
}

#[test]
fn a_competition_charges_for_a_reset_of_an_untouched_level() {
    let mut session = session(2, true);
    let won = session.show(&format!("reset,{WIN}"));
    assert_eq!(session.campaign.next_reset(), Reset::Wasted);
    assert!(session.show("reset")[..] == won[won.len() - 1..]);
    assert_eq!(
        (session.campaign.runs().count(), &session.campaign.run().level_actions[..]),
        (1, &[6, 1][..])
    );
}

#[test]
fn waiting_selects_nothing_either_way_up() {
    for rotation in [0, 180] {
        let pieces = [bar(9, 6, 3), bar(13, 15, 3)];
        let level = two_cups(json!({"rotation": rotation, "walls": [], "pieces": pieces}));
        let mut session = Session::new(&[level], false);
        let (before, wait) = (session.frames()[0], Action::Wait.move_on(&*session.play));
        let after = session.show(&wait)[0];
        assert!(before != after && before[1..63] == after[1..63]);
    }
}

#[test]
fn a_stated_par_is_only_a_baseline_for_want_of_a_proof() {
    let stated = two_cups(json!({"shortest_win": 9}));
    assert_eq!((stated.baseline, Level::of(Deal { par: Some(5), ..stated.deal }).baseline), (9, 5));
    for useless in [json!(null), json!(0), json!("short"), json!([5])] {
        assert_eq!(two_cups(json!({"shortest_win": useless})).baseline, 29);
    }
    let fingerprint = |changes| Sp80::fingerprint(&start(changes).board);
    assert_eq!(fingerprint(json!({"shortest_win": 9})), fingerprint(json!({})));
}

#[test]
fn a_game_id_is_read_by_its_stem() {
    for (text, id) in [
        ("sp80", "sp80-p1"),
        ("sp80-589a99af", "sp80-p1"),
        ("sp80s0", "sp80s0-p1"),
        ("sp80s18446744073709551615-p1", "sp80s18446744073709551615-p1"),
        ("sp80x-", "sp80x-p1"),
    ] {
        assert_eq!(text.parse::<GameId>().unwrap().to_string(), id);
    }
    for text in ["", "ls20", "sp80s", "sp80s07", "sp80s+7", "sp80s-7", "sp80s18446744073709551616", "sp80x1"]
    {
        assert!(text.parse::<GameId>().is_err(), "{text}");
    }
}
