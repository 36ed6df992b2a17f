//! The textbook lower bound on the moves left. No move lowers it by more than one, and it is zero exactly
//! when the board is won.

use super::{MAX_COLORS, Rules, gather};

/// A lower bound on the moves left. It must never change, because a baseline player minimises it.
///
/// For pours: the colour boundaries, plus for each colour the tubes it is at the bottom of beyond those it
/// must fill. For balls: the balls above each tube's bottom run. To gather them: also the strays.
pub fn lower_bound(rules: Rules, capacity: usize, tubes: &[&[u8]]) -> u32 {
    let bound = match rules {
        Rules::Pour => {
            tubes.iter().map(|tube| boundaries(tube)).sum::<usize>() + surplus_bottoms(capacity, tubes)
        }
        Rules::Ball => tubes.iter().map(|tube| above_bottom_run(tube)).sum(),
        Rules::Gather => lower_bound(Rules::Ball, capacity, tubes) as usize + strays(capacity, tubes),
    };
    bound as u32
}

fn boundaries(tube: &[u8]) -> usize {
    tube.windows(2).filter(|pair| pair[0] != pair[1]).count()
}

fn above_bottom_run(tube: &[u8]) -> usize {
    tube.iter().skip_while(|&&ball| ball == tube[0]).count()
}

fn strays(capacity: usize, tubes: &[&[u8]]) -> usize {
    let of_color = |color: u8| {
        let cells = tubes.iter().copied().flatten().filter(|&&ball| ball == color).count();
        let own = tubes.iter().filter(|tube| tube.first() == Some(&color));
        let runs = own.map(|tube| (tube.len() - above_bottom_run(tube)) as u8);
        gather::strays(runs.collect(), cells.div_ceil(capacity))
    };
    (0..MAX_COLORS as u8).map(of_color).sum()
}

fn surplus_bottoms(capacity: usize, tubes: &[&[u8]]) -> usize {
    let (mut cells, mut bottoms) = ([0_usize; MAX_COLORS], [0_usize; MAX_COLORS]);
    for &color in tubes.iter().copied().flatten() {
        cells[usize::from(color)] += 1;
    }
    for &color in tubes.iter().filter_map(|tube| tube.first()) {
        bottoms[usize::from(color)] += 1;
    }
    bottoms.iter().zip(cells).map(|(bottoms, cells)| bottoms.saturating_sub(cells.div_ceil(capacity))).sum()
}
