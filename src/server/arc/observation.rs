//! The answer to a command.

use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use parlor_games::arc::{Frame, GameId, RunState};
use serde::Serialize;

use super::commands::Input;
use crate::sessions::arc::Observation;
use crate::store::SessionId;

/// All but `frame`.
#[derive(Serialize)]
struct Fields {
    game_id: GameId,
    guid: SessionId,
    state: RunState,
    levels_completed: usize,
    win_levels: usize,
    available_actions: [u8; 6],
    action_input: Input,
    full_reset: bool,
}

/// The frames of a launch hold 100,000 numbers, so they are written here and not one by one through serde.
pub fn answer(observed: &Observation, input: Input) -> Response {
    let (run, frames) = (observed.campaign.run(), observed.campaign.frames());
    let fields = Fields {
        game_id: input.data.game_id,
        guid: observed.guid,
        state: run.state,
        levels_completed: run.levels_completed,
        win_levels: run.level_actions.len(),
        available_actions: [1, 2, 3, 4, 5, 6],
        action_input: input,
        full_reset: observed.is_new_run,
    };
    let mut body = serde_json::to_vec(&fields).expect("an observation is plain data");
    body.reserve(frames.len() * 3 * size_of::<Frame>() + 256);
    body.pop();
    body.extend(b",\"frame\":[");
    frames.iter().for_each(|frame| write_frame(frame, &mut body));
    body.pop();
    body.extend(b"]}\n");
    ([(CONTENT_TYPE, "application/json")], body).into_response()
}

/// With a comma after it.
fn write_frame(frame: &Frame, json: &mut Vec<u8>) {
    json.push(b'[');
    // A cell is several pixels high, so most rows repeat the one above.
    for rows in frame.chunk_by(|above, row| above == row) {
        let start = json.len();
        json.push(b'[');
        for &color in &rows[0] {
            match color {
                ..10 => json.extend([b'0' + color, b',']),
                _ => json.extend([b'0' + color / 10, b'0' + color % 10, b',']),
            }
        }
        close_list(json);
        let row = start..json.len();
        rows[1..].iter().for_each(|_| json.extend_from_within(row.clone()));
    }
    close_list(json);
}

fn close_list(json: &mut Vec<u8>) {
    json.pop();
    json.extend(b"],");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_is_written_as_serde_would() {
        let frame: Frame = std::array::from_fn(|y| std::array::from_fn(|x| ((y / 3 * 7 + x) % 16) as u8));
        let mut json = Vec::new();
        write_frame(&frame, &mut json);
        let expected = serde_json::to_string(&Vec::from(frame.map(Vec::from))).unwrap();
        assert_eq!(String::from_utf8(json).unwrap(), expected + ",");
    }
}
