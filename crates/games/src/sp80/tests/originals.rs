//! The original's six levels, and games recorded on its engine.

use sha2::{Digest, Sha256};

use super::*;
use crate::sp80::moves::Effect;

fn read(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../../../shared/games/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn openings() -> Vec<State> {
    let file: Value = serde_json::from_str(&read("sp80-levels.json")).unwrap();
    let levels = file["levels"].as_array().unwrap().iter();
    levels.map(|level| State::new(Sp80::read_level(level.clone()).unwrap())).collect()
}

#[test]
#[ignore = "needs ../shared; .ci/run runs it"]
fn shared_vectors_match() {
    let (openings, vectors) = (openings(), read("sp80-vectors.jsonl"));
    assert_eq!(vectors.lines().count(), 160);
    for line in vectors.lines() {
        let vector: Value = serde_json::from_str(line).unwrap();
        let mut state = openings[vector["level"].as_u64().unwrap() as usize - 1].clone();
        let mut flows = Vec::new();
        for token in vector["moves"].as_str().unwrap().split_whitespace() {
            let words = [("U", "up"), ("D", "down"), ("L", "left"), ("R", "right"), ("F", "launch")];
            let word = words.iter().find(|(letter, _)| *letter == token);
            let mv = word.map_or(format!("click {token}"), |(_, word)| word.to_string());
            if let Effect::Launched { launch, .. } = state.play(mv.parse().unwrap()).unwrap().effect {
                let Launch { path, fed, spills, .. } = launch;
                flows.push([path.len() - 1, path.concat().len(), fed.len(), spills.len().min(1)]);
            }
        }
        let digest = Sha256::digest(frame::frame(&state).concat());
        let hash: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        let ours = json!({
            "status": state.status,
            "actions_left": state.actions_left,
            "launches_left": state.launches_left,
            "frame_sha256": (state.status != Status::Won).then_some(hash),
            "flows": (!flows.is_empty()).then_some(flows),
        });
        for (name, value) in ours.as_object().unwrap() {
            assert_eq!(value, &vector[name], "{name} of {line}");
        }
    }
}

#[test]
#[ignore = "needs ../shared; .ci/run runs it"]
fn shared_optima_are_found_within_the_budget_of_solve() {
    let distance = |state| Sp80::search(state, 20_000_000).outlook.distance();
    assert_eq!(openings().iter().map(distance).collect::<Vec<_>>(), [4, 7, 10, 20, 17, 28].map(Some));
}

#[test]
#[ignore = "needs ../shared; .ci/run runs it"]
fn shared_launches_have_the_originals_number_of_frames() {
    let levels: Vec<_> = openings().iter().map(arc::level_of).collect();
    assert_eq!(levels.iter().map(|level| level.baseline).collect::<Vec<_>>(), [4, 7, 10, 20, 17, 28]);
    let frames = |moves| arc::Session::new(&levels, false).show(moves).len();
    assert_eq!((frames("launch"), frames("right,right,right,launch")), (22, 20));
}
