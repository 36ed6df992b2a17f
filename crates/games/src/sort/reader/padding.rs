//! Finds the word with which another program fills empty slots, such as `0`, `X` or `AIR`.
//!
//! Any of these can also be a colour. It is padding if nothing lies on it, and the board makes no sense with
//! it as a colour: there would be no room to move, or more or fewer of it than of the others.

use super::counts::Census;
use super::tokens::is_padding_word;
use crate::sort::palette::Palette;

pub enum Padding {
    None,
    Mark(String),
    /// A usual word for padding lies only on top, but adds up as a colour.
    Color(String),
    /// It seems to be padding, but the stack at this index has a colour on it.
    Buried(String, usize),
}

/// `width` is how many slots a stack has.
pub fn find(stacks: &[Vec<String>], census: &Census, width: usize) -> Padding {
    let names = || census.counts().map(|(name, _)| name);
    // After A to D, E is a colour too.
    let is_usual = |name: &str| {
        is_padding_word(name)
            && !(name.eq_ignore_ascii_case("e") && names().any(|d| d.eq_ignore_ascii_case("d")))
    };
    let mut marks: Vec<&str> = names().filter(|name| !Palette::is_standard_name(name)).collect();
    // Where 0 is a colour and -1 pads, either may pass for padding, but only -1 draws an empty stack.
    marks.sort_by_key(|mark| (!is_usual(mark), !fills_a_stack(mark, stacks)));
    let mut verdict = Padding::None;
    for mark in marks {
        match judge(mark, is_usual(mark), stacks, census, width) {
            Padding::None => {}
            found @ Padding::Mark(_) => return found,
            doubt => verdict = doubt,
        }
    }
    verdict
}

pub fn fills_a_stack(mark: &str, stacks: &[Vec<String>]) -> bool {
    stacks.iter().any(|stack| !stack.is_empty() && stack.iter().all(|name| name == mark))
}

fn judge(mark: &str, is_usual: bool, stacks: &[Vec<String>], census: &Census, width: usize) -> Padding {
    let (own, others): (Vec<_>, Vec<_>) = census.counts().partition(|&(name, _)| name == mark);
    let (count, Some(most)) = (own[0].1, others.iter().map(|&(_, count)| count).max()) else {
        return Padding::None;
    };
    let others_add_up = others.iter().all(|&(_, count)| count % width == 0);
    let stands_out = others.iter().all(|&(_, other)| other != count);
    let is_short = |stack: &&Vec<String>| stack.len() < width && stack[..] != [mark];
    let has_room = stacks.iter().any(|stack| is_short(&stack));
    let pads_to_the_brim = stacks.iter().filter(is_short).flatten().all(|name| name != mark);
    let buried =
        stacks.iter().position(|stack| stack.iter().skip_while(|name| *name != mark).any(|n| n != mark));
    // So it would lie in stacks that are listed top first.
    let is_lowest =
        stacks.iter().all(|stack| stack.iter().skip_while(|name| *name == mark).all(|n| n != mark));
    match buried {
        Some(index) if is_usual && !has_room && (count > most || is_lowest) => {
            Padding::Buried(mark.to_owned(), index)
        }
        Some(_) => Padding::None,
        None if !pads_to_the_brim => Padding::None,
        None if !is_usual && !has_room && others_add_up && stands_out && count > 1 => {
            Padding::Mark(mark.to_owned())
        }
        None if !is_usual => Padding::None,
        None if !has_room || stands_out && (others_add_up || count > most) => Padding::Mark(mark.to_owned()),
        None => Padding::Color(mark.to_owned()),
    }
}
