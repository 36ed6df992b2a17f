use super::*;

const CRUMB: &str = r#"{"mode":"crumb","seed":1}"#;

#[tokio::test]
async fn escape_goes_back_one_screen_at_a_time() {
    let mut arcade = game(&services().await, "Boole", r#"{"mode":"Tribit"}"#).await;
    arcade.press("h").await;
    for words in ["How to play Boole", "Boole · tribit", "▸ 3 tribit", "1 Fix Bolto"] {
        arcade.shows(words);
        arcade.press("⎋").await;
    }
    assert!(arcade.screens.is_empty());
}

#[tokio::test]
async fn a_game_goes_on_where_it_was_left_and_a_look_at_another_level_does_not_replace_it() {
    let services = services().await;
    game(&services, "color-sort", "{}").await.press("14]]q").await;
    let mut arcade = menu(&services).await;
    arcade.press("↵").await;
    arcade.shows("level 1");
    arcade.shows("1 move · par 8");
}

#[tokio::test]
async fn the_mouse_alone_wins_a_level_and_opens_the_next() {
    let mut arcade = menu(&services().await).await;
    arcade.click("Color Sort").await;
    for mv in arcade.services.solver.solve("color-sort", Setup::default()).await.unwrap().path.unwrap() {
        for tube in mv.split('-') {
            arcade.click(&format!("   {tube}   ")).await;
        }
    }
    arcade.click("Enter review").await;
    arcade.click("Enter next").await;
    arcade.shows("level 2");
}

#[tokio::test]
async fn hints_win_every_game_with_levels_at_par() {
    let services = services().await;
    for id in ["fix-bolto", "color-sort", "ball-sort", "sp80"] {
        let mut arcade = game(&services, id, r#"{"level":2}"#).await;
        while !arcade.text().contains("Solved") {
            arcade.press("?").await;
            let text = arcade.text();
            let words: Vec<&str> = text.split_once("Hint: ").unwrap().1.split([' ', '.']).take(2).collect();
            let key = match words[..] {
                ["Select", piece] => &*piece.to_lowercase(),
                ["Move", "left"] => "←",
                ["Move", "right"] => "→",
                ["Move", "up"] => "↑",
                ["Move", "down"] => "↓",
                _ => " ",
            };
            arcade.press(key).await;
        }
        arcade.press("↵").await;
        arcade.shows("Perfect");
        arcade.press("↵").await;
        arcade.shows("level 3");
    }
}

#[tokio::test]
async fn a_refused_move_says_why() {
    let mut arcade = game(&services().await, "color-sort", "{}").await;
    arcade.press("12").await;
    arcade.shows("Tube 2 is full.");
}

#[tokio::test]
async fn a_move_never_lands_on_a_board_that_another_terminal_changed() {
    let services = services().await;
    let mut first = game(&services, "color-sort", "{}").await;
    first.press("14").await;
    game(&services, "color-sort", "{}").await.press("24").await;
    first.press("35").await;
    first.shows("moved on in another terminal");
    first.shows("2 moves");
}

#[tokio::test]
async fn one_slip_onto_r_does_not_drop_a_game_of_boole() {
    let mut arcade = game(&services().await, "boole", CRUMB).await;
    let start = arcade.text();
    arcade.press("←↓r→r").await;
    arcade.shows("Press R again");
    arcade.press("r").await;
    assert_eq!(arcade.text(), start);
}

#[tokio::test]
async fn a_score_is_entered_once_and_blank_initials_are_the_last_ones() {
    let services = services().await;
    let mut first = game(&services, "boole", CRUMB).await;
    first.press("←↓").await;
    // It holds the same session, and sends the same moves after the first has.
    let mut second = game(&services, "boole", r#"{"mode":"crumb"}"#).await;
    first.jam().await;
    second.jam().await;
    first.press("↵zx⌫-y↵").await;

    services.config.clock.advance(LATER);
    first.press("⎋r←↓").await;
    first.jam().await;
    first.press("q").await;
    let scores = services.saved_games.high_scores().await.unwrap();
    assert_eq!(Vec::from_iter(scores.iter().map(|entry| &*entry.initials)), ["ZYA", "ZYA"]);
    assert!(services.saved_games.unfinished().await.unwrap().is_empty());
}

#[tokio::test]
async fn the_table_holds_the_best_hundred_and_a_tie_ranks_below_the_older() {
    let services = services().await;
    let ids = Vec::from_iter((0..120).map(|_| crate::store::ReplayId::random()));
    for (now, &id) in (0..).zip(&ids) {
        let mode = if now == 0 { "crumb" } else { "byte" };
        assert!(services.store.arcade.insert_score(id, mode, 1 + now as u64 / 2, now).await.unwrap());
    }
    let scores = services.saved_games.high_scores().await.unwrap();
    assert_eq!((scores.len(), scores[0].replay, scores[1].replay), (100, ids[118], ids[119]));
    assert_eq!(services.saved_games.best_score("crumb").await.unwrap(), 1, "though it is not among them");
    let mut arcade = menu(&services).await;
    arcade.press("b⇲").await;
    arcade.shows("▸  100  AAA");
}

#[tokio::test]
async fn a_long_replay_is_read_page_by_page() {
    let services = services().await;
    let id = played(&services, "", "ball-sort", "{}", 503).await.replay.to_string();
    let mut arcade = Arcade::open(&services, Start::Replay(id), PLAIN).await.unwrap();
    arcade.press("⇲").await;
    for step in (499..=503).rev() {
        arcade.shows(&format!("step {step} of 503"));
        arcade.shows("Moved 1");
        arcade.press("←").await;
    }
}

#[tokio::test]
async fn any_keys_at_all_leave_the_arcade_standing() {
    let keys: Vec<char> = "↵↵⎋⌫←→↑↓⇲ 0123456789abcdeghnruvw[]é".chars().collect();
    let (services, mut dice) = (services().await, parlor_games::Dice::new("keys", &[]));
    for id in services.catalog.ids() {
        let mut arcade = game(&services, id, r#"{"seed":1}"#).await;
        for _ in 0..120 {
            arcade.press(&keys[dice.roll() as usize % keys.len()].to_string()).await;
            if arcade.screens.is_empty() {
                arcade = game(&services, id, r#"{"seed":2}"#).await;
            }
            let (frame, _) = arcade.frame(arcade.least_size(), Duration::from_millis(dice.roll() % 500));
            assert!(!frame.to_string().contains("Too small"));
        }
    }
}
