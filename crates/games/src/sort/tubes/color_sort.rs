use super::Filling;
use crate::About;
use crate::Dice;
use crate::sort::board::Board;
use crate::sort::generator::Shape;
use crate::sort::palette::Palette;
use crate::sort::solver::Rules;
use crate::sort::variant::Variant;

/// The colours and the exact pars of the three tiers of ten levels.
const TIERS: [(usize, [u32; 10]); 3] = [
    (3, [8, 5, 6, 6, 7, 7, 8, 9, 9, 10]),
    (5, [11, 12, 13, 14, 14, 15, 15, 16, 16, 17]),
    (8, [22, 22, 23, 24, 24, 25, 25, 26, 26, 27]),
];

pub struct Liquid;

impl Filling for Liquid {
    const ABOUT: &'static About = &About {
        id: "color-sort",
        name: "Color Sort",
        summary: "Pour coloured liquid between tubes until each holds one colour.",
        brief: "Pour until each tube is empty or full of one colour, in as few moves as you can. The move \
            \"1-4\" pours the top colour of tube 1, as much of it as fits, into tube 4, which must be empty \
            or show that colour.",
        rules: include_str!("color_sort.md"),
        task_rules: include_str!("color_sort_task.md"),
        is_for_points: false,
        moves: &[("1-4", r#"{"type":"move","from":1,"to":4}"#)],
        example: r#"{"level":1}"#,
        options: Variant::OPTIONS_WITH_RUNG,
    };
    const VARIANT: Variant = Variant { rules: Rules::Pour, stack: "tube", item: "layer", first: 1 };
    const LEVEL_FILE: Option<&'static str> = Some(include_str!("color_sort.json"));

    fn level(level: u32, seed: Option<u64>) -> (Board, u32) {
        if (level, seed) == (1, None) {
            let (red, blue, green) = (0, 1, 3);
            let tubes: [&[u8]; 5] =
                [&[red, red, green, green], &[blue, red, blue, green], &[red, blue, green, blue], &[], &[]];
            return Self::VARIANT.with_par(Board::new(4, &tubes, Palette::default()));
        }
        let (tier, place) = ((level as usize - 1) / 10, (level as usize - 1) % 10);
        let (colors, par) = match TIERS.get(tier) {
            Some((colors, pars)) => (*colors, pars[place]..=pars[place]),
            None => ((6 + tier).min(12), 0..=u32::MAX),
        };
        Self::VARIANT.generate(Shape::classic(colors), par, &mut Dice::for_level(Self::ABOUT.id, level, seed))
    }
}
