mod vectors;

use super::*;

fn start(mode: Mode, seed: u64) -> State {
    Boole::start(&Deal::unnumbered(Board { mode, seed }, None), None)
}
