use ratatui::style::Color;

use super::*;
use crate::tui::palette::luminance;

#[test]
fn the_environment_chooses_the_look() {
    for (variables, colors, is_ascii) in [
        ("", Colors::Indexed, false),
        ("COLORTERM=truecolor LANG=en_US.UTF-8", Colors::True, false),
        ("COLORTERM=truecolor NO_COLOR=1 LANG=C.utf8", Colors::None, false),
        ("LC_ALL=C LANG=en_US.UTF-8", Colors::Indexed, true),
        ("TERM=vt100", Colors::None, true),
    ] {
        let variable = |name: &str| {
            variables
                .split(' ')
                .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
                .map(str::to_owned)
        };
        assert_eq!(Look::of(variable, false), Look { colors, is_ascii }, "{variables}");
    }
}

#[tokio::test]
async fn a_terminal_gets_only_the_colours_that_it_has() {
    let mut arcade = game(&services().await, "color-sort", "{}").await;
    for colors in [Colors::None, Colors::Indexed] {
        arcade.look.colors = colors;
        let (frame, _) = arcade.frame(USUAL, LATER);
        let fits = |color| {
            if colors == Colors::None { color == Color::Reset } else { matches!(color, Color::Indexed(16..)) }
        };
        assert!(frame.buffer().content.iter().all(|cell| fits(cell.fg) && fits(cell.bg)));
    }
}

#[tokio::test]
async fn gold_and_rainbow_shimmer_stay_readable_and_come_to_rest() {
    let services = services().await;
    for (mode, sign) in [("nibble", "★"), ("gauntlet", "◆")] {
        let mut arcade = game(&services, "boole", &format!(r#"{{"mode":"{mode}","seed":42}}"#)).await;
        arcade.look = COLORFUL;
        for key in ["←", "↓", "→", "↑"].iter().cycle().take(200) {
            if !arcade.text().contains(sign) {
                arcade.press(key).await;
            }
        }
        let mut faces = std::collections::HashSet::new();
        for millis in (0..1600).step_by(70) {
            let (frame, drawn) = arcade.frame(USUAL, Duration::from_millis(millis));
            let cells = &frame.buffer().content;
            for cell in &cells[cells.iter().position(|cell| cell.symbol() == sign).unwrap()..][..5] {
                assert!((luminance(cell.bg) + 0.05) / (luminance(cell.fg) + 0.05) > 7.0, "{cell:?}");
                faces.insert(cell.bg);
            }
            assert!(drawn.next_frame.is_some());
        }
        assert!(faces.len() > 5);
        assert_eq!(arcade.frame(USUAL, LATER).1.next_frame, None);
    }
}

#[tokio::test]
async fn a_tile_that_is_both_gold_and_rainbow_is_rainbow() {
    let state = played(&services().await, "", "boole", r#"{"seed":42}"#, 0).await.state;
    let mut position = position::Position::of(&state);
    position.json["best_tiles"] = serde_json::json!([[0, 2], [3, 2]]);
    position.json["promoted_tile"] = serde_json::json!([0, 2]);
    let (table, mut backend) = (boards::Table::new(position, &json_of(&())), Buffer::empty(USUAL.into()));
    let scene = boards::Scene { hand: None, moving: None, best: None };
    table.board.draw(&mut Canvas::new(&mut backend, PLAIN, LATER), USUAL.into(), &scene);
    let text: String = backend.content.iter().map(|cell| cell.symbol()).collect();
    assert!(text.contains("◆ 1 ◆") && text.contains("★ 2 ★") && !text.contains("★ 1 ★"));
}

#[tokio::test]
async fn water_is_seen_to_flow() {
    let mut arcade = game(&services().await, "sp80", "{}").await;
    arcade.press(" ").await;
    let wet = [0, 200, 400, 60_000].map(|millis| {
        let (frame, drawn) = arcade.frame(USUAL, Duration::from_millis(millis));
        assert_eq!(drawn.next_frame.is_some(), millis < 1000);
        frame.to_string().matches('~').count()
    });
    assert!(wet.is_sorted_by(|earlier, later| earlier < later), "{wet:?}");
}

#[test]
fn no_text_can_command_the_terminal() {
    let mut buffer = Buffer::empty(USUAL.into());
    let mut canvas = Canvas::new(&mut buffer, COLORFUL, LATER);
    canvas.paragraph(USUAL.into(), "red\u{1b}[2J\u{9b}1m\u{202e}", palette::TEXT);
    canvas.alert("\u{1b}]0;title\u{7}");
    canvas.finish();
    let text: String = buffer.content.iter().map(|cell| cell.symbol()).collect();
    assert!(text.contains("title") && !text.contains(parlor_games::words::is_invisible));
}
