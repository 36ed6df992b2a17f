//! The board as a labelled grid.

use std::fmt::{self, Display};

use super::board::{Kind, MAX_SIZE};
use super::geometry::{Direction, Point};
use super::moves::{Move, letter};
use super::state::State;
use super::view::View;

pub struct Text<'a>(pub &'a State);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Self(state), view) = (self, View::of(self.0));
        writeln!(
            f,
            "Cells are (x,y): x across, y down. * spout, ~ water (it flows {}), # wall, U cup, o its mouth, \
             letters pieces (the selected one in capitals).",
            state.board.turn_direction(Direction::Down).word()
        )?;
        write_grid(f, state, &view)?;
        for (index, piece) in view.pieces.iter().enumerate() {
            let kind = if piece.kind == Kind::Bar { "bar" } else { "corner" };
            write!(f, "{}: {kind} {}-{}", letter(index), piece.rect.top_left(), piece.rect.bottom_right())?;
            if let Some(spout) = piece.spout {
                write!(f, ", spout {spout}")?;
            }
            match piece.click {
                _ if piece.selected => writeln!(f, ", selected"),
                Some(pixel) => writeln!(f, ", select with \"{}\"", Move::Click(pixel)),
                None => writeln!(f, ", covered: move the piece over it first"),
            }?;
        }
        f.write_str("Mouths:")?;
        view.cups.iter().try_for_each(|cup| write!(f, " {}", cup.mouth))?;
        let View { actions_left, action_budget, launches_left, .. } = view;
        write!(f, "\nActions left: {actions_left} of {action_budget}. Launches left: {launches_left}.")
    }
}

fn write_grid(f: &mut fmt::Formatter, state: &State, view: &View) -> fmt::Result {
    let mut grid = [['.'; MAX_SIZE]; MAX_SIZE];
    let mut mark = |cells: &[Point], sign| cells.iter().for_each(|c| grid[c.y as usize][c.x as usize] = sign);
    mark(&view.walls, '#');
    for cup in &view.cups {
        mark(&cup.cells, 'U');
        mark(&[cup.mouth], 'o');
    }
    for spout in &view.spouts {
        mark(&[spout.cell], '*');
        mark(&[spout.water], '~');
    }
    for index in state.drawing_order() {
        let piece = &view.pieces[index];
        mark(&piece.cells, if piece.selected { letter(index) } else { letter(index).to_ascii_lowercase() });
        mark(piece.spout.as_slice(), '*');
    }

    // Column numbers are read downwards, so that a cell stays two characters wide.
    let size = usize::from(view.size);
    write!(f, "{:22}{}\n  ", "", " 1".repeat(size - 10))?;
    (0..size).try_for_each(|x| write!(f, " {}", x % 10))?;
    for (y, row) in grid[..size].iter().enumerate() {
        write!(f, "\n{y:2}")?;
        row[..size].iter().try_for_each(|sign| write!(f, " {sign}"))?;
    }
    writeln!(f)
}
