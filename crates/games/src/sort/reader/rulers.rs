//! Lines that are drawn under a title or between stacks. Dashes also draw an empty stack, so their place decides.

/// Takes them out of `lines`, which are trimmed and not blank.
pub fn remove(lines: &mut Vec<&str>) {
    let is_table_rule = |line: &str| line.contains('|') && line.contains("---") && is_made_of(line, "|-: ");
    lines.retain(|line| !(is_table_rule(line) || line.len() > 2 && is_made_of(line, "=")));
    let rule = lines.iter().copied().find(|line| is_dashes(line)).unwrap_or_default();
    let places = Vec::from_iter((0..lines.len()).filter(|&index| lines[index] == rule));
    let stand_between_all = places.len() > 1
        && places.len() >= (lines.len() - 1) / 2
        && places.windows(2).all(|pair| pair[1] == pair[0] + 2);
    // `RRGB` is as long as the `----` of an empty stack.
    let is_width =
        lines.iter().any(|line| line.len() == rule.len() && !is_dashes(line) && !line.contains(' '));
    let is_title = |line: &str| line.to_lowercase().contains("level") || line.ends_with(':');
    let heads = places.first().is_some_and(|&first| first == 0 || first == 1 && is_title(lines[0]));
    if stand_between_all {
        lines.retain(|line| *line != rule);
    } else if heads && !is_width {
        lines.remove(places[0]);
    }
}

/// A line of dashes that is left, and is no stack's width, may still be a rule.
pub fn doubtful<'a>(lines: &[&'a str], width: usize) -> Option<&'a str> {
    let last_with_colors = lines.iter().rposition(|line| line.contains(char::is_alphanumeric))?;
    let has_lone_dash = lines.contains(&"-");
    let is_doubtful = |&(index, line): &(usize, &&str)| {
        is_dashes(line) && line.len() != width && (index < last_with_colors || has_lone_dash)
    };
    lines.iter().enumerate().find(is_doubtful).map(|(_, line)| *line)
}

fn is_dashes(line: &str) -> bool {
    line.len() > 2 && (is_made_of(line, "-") || is_made_of(line, "_"))
}

fn is_made_of(line: &str, marks: &str) -> bool {
    line.chars().all(|c| marks.contains(c))
}
