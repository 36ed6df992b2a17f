use super::Filling;
use crate::About;
use crate::Dice;
use crate::sort::board::Board;
use crate::sort::generator::Shape;
use crate::sort::solver::Rules;
use crate::sort::variant::Variant;

pub struct Balls;

impl Filling for Balls {
    const ABOUT: &'static About = &About {
        id: "ball-sort",
        name: "Ball Sort",
        summary: "Move balls one at a time until no tube is mixed.",
        brief: "Move balls until no tube holds two colours, in as few moves as you can. The move \"1-4\" \
            carries the top ball of tube 1 to tube 4, which must be empty, or show that colour and have room. \
            \"1-4x2\" carries two of one colour, and counts as two moves.",
        rules: include_str!("ball_sort.md"),
        task_rules: include_str!("ball_sort_task.md"),
        is_for_points: false,
        moves: &[
            ("1-4", r#"{"type":"move","from":1,"to":4}"#),
            ("1-4x2", r#"{"type":"move","from":1,"to":4,"count":2}"#),
        ],
        example: r#"{"level":1}"#,
        options: Variant::OPTIONS,
    };
    const VARIANT: Variant = Variant { rules: Rules::Ball, stack: "tube", item: "ball", first: 1 };

    fn level(level: u32, seed: Option<u64>) -> (Board, u32) {
        let colors = (3 + (level as usize - 1) / 3).min(12);
        let shape = Shape { is_uneven: level.is_multiple_of(3), ..Shape::classic(colors) };
        // Leaves out the shuffles that happen to be nearly sorted.
        let par = 3 * colors as u32 - 1..=u32::MAX;
        Self::VARIANT.generate(shape, par, &mut Dice::for_level(Self::ABOUT.id, level, seed))
    }
}
