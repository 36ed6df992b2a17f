//! Every screen, at 80×24 and at its smallest.

use super::*;
use crate::tui::boards::{Hand, Scene, Table};
use crate::tui::position::Position;

/// Also checks that the screen is all ASCII when it is told to be, and says when it does not fit.
#[track_caller]
fn snapshot(name: &str, arcade: &mut Arcade) {
    let least = arcade.least_size();
    let text = [USUAL, least].map(|size| format!("{size}\n{}", arcade.frame(size, LATER).0)).join("\n");
    let id = text.split_once("Replay r").map(|(_, rest)| rest[..16].to_owned());
    insta::assert_snapshot!(name, id.map_or(text.clone(), |id| text.replace(&id, "0123456789abcdef")));

    for size in [Size { width: least.width - 1, ..least }, Size { height: least.height - 1, ..least }] {
        assert!(arcade.frame(size, LATER).0.to_string().contains("Too small"));
    }
    arcade.look = Look { is_ascii: true, ..COLORFUL };
    let ascii = arcade.text();
    assert!(ascii.is_ascii(), "{ascii}");
    assert_eq!(
        ascii.matches('?').count(),
        text.split("\n\n").next().unwrap().matches('?').count(),
        "{ascii}"
    );

    arcade.look = COLORFUL;
    for size in [Size::ZERO, Size::new(1, 1), Size::new(200, 70), least] {
        for millis in [0, 100, 230, 470] {
            arcade.frame(size, Duration::from_millis(millis));
        }
    }
    arcade.look = PLAIN;
}

#[tokio::test]
async fn a_visit_to_color_sort() {
    let services = services().await;
    let mut arcade = menu(&services).await;
    snapshot("menu", &mut arcade);
    arcade.press("2142").await;
    snapshot("color_sort", &mut arcade);
    arcade.press("5⎋").await;
    snapshot("menu_going_on", &mut arcade);
    arcade.press("2u").await;
    while !arcade.text().contains("Solved") {
        arcade.press("? ").await;
    }
    arcade.take(Input::Alarm).await;
    snapshot("review", &mut arcade);
}

#[tokio::test]
async fn the_other_boards() {
    let services = services().await;
    for (name, id, json, keys) in [
        ("fix_bolto", "fix-bolto", "{}", "03?"),
        ("ball_sort", "ball-sort", r#"{"level":40}"#, "a"),
        ("sp80", "sp80", "{}", " "),
        ("sp80_large", "sp80", r#"{"level":6}"#, "b"),
    ] {
        let mut arcade = game(&services, id, json).await;
        arcade.press(keys).await;
        snapshot(name, &mut arcade);
    }
}

#[tokio::test]
async fn a_visit_to_boole() {
    let services = services().await;
    let mut arcade = game(&services, "boole", r#"{"mode":"nibble","seed":42}"#).await;
    arcade.press("b").await;
    snapshot("scores_empty", &mut arcade);
    arcade.press("⎋h").await;
    snapshot("help", &mut arcade);
    arcade.press("⇲").await;
    snapshot("help_end", &mut arcade);
    arcade.press("⎋").await;
    while !arcade.text().contains('★') {
        arcade.press("←↓→↑").await;
    }
    assert_eq!(arcade.least_size(), Size::new(59, 20));
    snapshot("boole", &mut arcade);
    insta::assert_snapshot!("too_small", arcade.frame(Size::new(30, 6), LATER).0);
    arcade.jam().await;
    snapshot("boole_over", &mut arcade);
    arcade.press("↵q7").await;
    snapshot("initials", &mut arcade);
    arcade.press("↵").await;
    snapshot("scores", &mut arcade);
    arcade.press("⎋⎋8←→⎋").await;
    // The game that waits has a drawn seed, so its score stays out of the picture.
    arcade.press("↑").await;
    assert_eq!(arcade.least_size(), Size::new(44, 18));
    snapshot("modes", &mut arcade);
}

#[tokio::test]
async fn an_agents_replay() {
    let services = services().await;
    let id = played(&services, "planner", "color-sort", "{}", 3).await.replay.to_string();
    let mut arcade = Arcade::open(&services, Start::Replay(id), PLAIN).await.unwrap();
    arcade.shows("Attempt 1 of 1, played by planner.");
    arcade.press("→→→→←").await;
    snapshot("replay", &mut arcade);
}

#[tokio::test]
async fn a_game_without_a_view_is_played_from_its_text() {
    let state = played(&services().await, "", "color-sort", "{}", 1).await.state;
    let position = Position { game: "new-game".to_owned(), ..Position::of(&state) };
    let (table, mut hand) = (Table::new(position, &serde_json::Value::Null), Hand::default());
    assert_eq!(table.board.read(Input::Key(KeyCode::Right), &mut hand), None);
    assert_eq!(table.board.read(Input::Key(KeyCode::Enter), &mut hand).as_ref(), table.position.legal.get(1));
    let pictures = [USUAL, canvas::least_size(table.size())].map(|Size { width, height }| {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        let draw = |frame: &mut ratatui::Frame| {
            let mut canvas = Canvas::new(frame.buffer_mut(), PLAIN, LATER);
            let area = canvas.page("New Game", "", &table.board.keys());
            table.draw(
                &mut canvas,
                area,
                Scene { hand: Some(hand), moving: None, best: None },
                "",
                palette::TEXT,
            );
        };
        terminal.draw(draw).unwrap();
        terminal.backend().to_string()
    });
    insta::assert_snapshot!("plain", pictures.join("\n"));
}
