//! Gathering one answer from the lines and sentences of a text in lower case.

use super::list::{List, ListReader, Repeated};

patterns! {
    DOUBT = concat!(
        r"n't\b|\b(?:not|never|cannot|avoid|instead of|rather than|or|either|if|could|might|maybe|perhaps|suppose",
        r"|consider|bad|wrong|illegal|invalid|losing|traps?|mistakes?|alternatives?|alternatively|another|otherwise",
        r"|options?|choices|candidates?|example|draft|so far|legal now",
        r"|(?:previous|earlier|old) (?:answer|plan|solution|sequence)",
        r"|(?:legal|valid|possible|available|allowed|other|previous|earlier) (?:[a-z]+ )?(?:moves|pours|actions))\b",
    );
    ASIDE = r"\b(?:why|check|checking|verif[a-z]+|explanation|notes?)\b";
    ITEM = r"^[ #|*→-]*(?:(?:step|move|pour) *#?(?<step>[0-9]{1,4}) *(?:[.):]|$)|step *(?<dashed>[0-9]{1,4}) +- |\(?(?<number>[0-9]{1,4}) *[.):|])|^ *[-*+•] ";
    // A remark that is set off from the moves does not make their line a sentence.
    RUNS_ON = r"^[^\p{L}(#:/|→-]*\p{L}";
    // Words of any script before a colon. With a number they would be a step.
    LABELLED = r"(?:^|[.!?;])[^.!?;:0-9a-z]*[\p{L}&&[^a-z]][^.!?;:0-9a-z]*:([^:]*)$";
    SENTENCE = r"[^.!?\n]+[.!?]?";
    PROPOSAL = concat!(
        r"\b(?:(?:move|pour|transfer) (?:[0-9] )?[a-z ]{1,30}? from|(?:move|slide) (?:the [a-z]+|piece [a-z]|it)",
        r"|(?:best|moves?|choice|plan|solution|sequence) (?:is|are)|(?:go|start|begin) with",
        r"|play|playing|move|pour|slide|swipe|go|choose|pick|press|first|then|next|finally)\b",
    );
    PRAISE = r"^[^a-z]*(?:$|(?:is|seems|looks) (?:the )?best\b|wins\b|solves\b)";
    CHOICE = r"^[^a-z]*(?:or\b|\? *$)";
    SEQUEL = r"^[^a-z]*(?:and )?(?:then|next|after|finally|lastly|second|third)\b";
}

/// Each try reads on from its place, so a sentence of nothing but verbs would take quadratic time.
const PROPOSALS_PER_SENTENCE: usize = 4;

/// Whether these words make the moves after them a warning, a choice or a quotation.
pub fn is_doubtful(words: &str) -> bool {
    DOUBT.is_match(words)
}

/// The list that a label leads to.
pub fn after_label(reader: &ListReader, part: &str) -> Vec<Repeated> {
    let (first, others) = part.split_once('\n').unwrap_or((part, ""));
    let mut blocks = Blocks::new(reader);
    let (style, text) = Style::of(first);
    let list = reader.read(text);
    if !list.moves.is_empty() {
        blocks.add(style, list);
        // An answer on its label's line ends with its paragraph.
        if blocks.since == Since::OpenEnd && !first.trim_end().ends_with(',') {
            blocks.since = Since::Nothing;
        }
    } else if first.contains(char::is_alphabetic)
        && !first.trim_end().ends_with(':')
        && !first.contains("```")
    {
        return in_prose(reader, first);
    }
    blocks
        .read(others)
        .into_iter()
        .next()
        .filter(|block| !block.is_doubted)
        .map_or_else(Vec::new, |block| block.moves)
}

/// The last list in a fence, else the last list, else what the last sentences propose.
pub fn unlabelled(reader: &ListReader, text: &str) -> Vec<Repeated> {
    let blocks = Blocks::new(reader).read(text);
    if blocks.is_empty() {
        return in_prose(reader, text);
    }
    let offered = blocks.into_iter().filter(|block| !block.is_doubted);
    // After a list of choices, only what follows it can be the answer.
    let conclusion =
        text.trim_end().lines().next_back().filter(|line| !ITEM.is_match(line) && !reader.is_move(line));
    match offered.max_by_key(|block| (block.is_fenced, !block.is_aside)) {
        Some(block) => block.moves,
        None => in_prose(reader, conclusion.unwrap_or_default()),
    }
}

fn in_prose(reader: &ListReader, text: &str) -> Vec<Repeated> {
    let mut moves = Vec::new();
    for sentence in SENTENCE.find_iter(text).map(|sentence| sentence.as_str()) {
        let Some(list) = proposed(reader, sentence) else { continue };
        if !SEQUEL.is_match(sentence) {
            moves.clear();
        }
        moves.extend(list.moves);
    }
    moves
}

fn proposed<'a>(reader: &ListReader, sentence: &'a str) -> Option<List<'a>> {
    let opening = Some(reader.read(sentence)).filter(|list| PRAISE.is_match(list.rest));
    let verbs = PROPOSAL.find_iter(sentence).take(PROPOSALS_PER_SENTENCE);
    let verbs = verbs.take_while(|verb| !is_doubtful(&sentence[..verb.end()]));
    let mut lists = opening.into_iter().chain(verbs.map(|verb| reader.read(&sentence[verb.end()..])));
    lists
        .find(|list| !list.moves.is_empty())
        .filter(|list| !CHOICE.is_match(list.rest) && !sentence.ends_with('?'))
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Bare,
    Bullet,
    Numbered(u32),
}

impl Style {
    /// Of a line, with what follows its bullet or number.
    fn of(line: &str) -> (Self, &str) {
        let Some(item) = ITEM.captures(line) else { return (Self::Bare, line) };
        let number = item.iter().skip(1).flatten().find_map(|number| number.as_str().parse().ok());
        (number.map_or(Self::Bullet, Self::Numbered), &line[item.get_match().end()..])
    }
}

/// Lines that make one list.
struct Block {
    moves: Vec<Repeated>,
    /// Of its last line.
    style: Style,
    is_fenced: bool,
    /// It was introduced as something other than the answer.
    is_doubted: bool,
    /// It was introduced as a check or an explanation, so it is the answer only if there is no other.
    is_aside: bool,
}

/// What stands between the last list and the line being read.
#[derive(Clone, Copy, PartialEq)]
enum Since {
    /// The list asks to be continued, as by a comma.
    OpenEnd,
    Nothing,
    BlankLine,
    Words,
}

struct Blocks<'a> {
    reader: &'a ListReader,
    blocks: Vec<Block>,
    since: Since,
    is_fenced: bool,
    is_doubted: bool,
    is_aside: bool,
}

impl<'a> Blocks<'a> {
    fn new(reader: &'a ListReader) -> Self {
        Self {
            reader,
            blocks: Vec::new(),
            since: Since::Words,
            is_fenced: false,
            is_doubted: false,
            is_aside: false,
        }
    }

    fn read(mut self, text: &str) -> Vec<Block> {
        // The number of a step whose move is on the next line.
        let mut heading = None;
        for line in text.lines() {
            let (style, text) = Style::of(line);
            if line.matches("```").count() == 1 && !self.reader.is_move(line) {
                (self.is_fenced, self.since) = (!self.is_fenced, Since::Words);
            } else if text.trim().is_empty() {
                heading = Some(style).filter(|&style| style != Style::Bare).or(heading);
                self.since = if self.since == Since::Nothing { Since::BlankLine } else { self.since };
            } else {
                self.read_line(heading.take().unwrap_or(style), text);
            }
        }
        self.blocks
    }

    fn read_line(&mut self, style: Style, text: &str) {
        let is_list = |list: &List| match list.moves.len() {
            0 => false,
            1 if style == Style::Bare => !RUNS_ON.is_match(list.rest) && !CHOICE.is_match(list.rest),
            _ => true,
        };
        // Other scripts' words may join the moves of a list, so their label is looked for first.
        if !text.is_ascii()
            && let Some(list) = LABELLED.captures(text).map(|line| self.reader.read(line.extract::<1>().1[0]))
            && list.moves.len() > 1
        {
            self.since = Since::Words;
            return self.add(style, list);
        }
        let in_words = || proposed(self.reader, text).filter(|_| style != Style::Bare);
        if let Some(list) = Some(self.reader.read(text)).filter(is_list).or_else(in_words) {
            return self.add(style, list);
        }
        self.since = Since::Words;
        let (lead_in, listed) = text.rsplit_once(':').unwrap_or((text, ""));
        let clause =
            lead_in.trim_end_matches([',', ' ']).rsplit(['.', '!', '?', ',', ';']).next().unwrap_or_default();
        let is_heading = text.contains(':') || clause.split_whitespace().nth(2).is_none();
        self.is_doubted = is_heading && is_doubtful(clause);
        self.is_aside = is_heading && ASIDE.is_match(clause);
        if let Some(list) = Some(self.reader.read(listed)).filter(is_list) {
            self.add(style, list);
        }
    }

    fn add(&mut self, style: Style, List { moves, rest }: List) {
        let continues = |last: &Block| match (last.style, style) {
            // Steps are often parted by the boards that they lead to.
            (Style::Numbered(last), Style::Numbered(this)) => {
                this > last || (this == last && self.since != Since::Words)
            }
            (Style::Bare, Style::Bare) | (Style::Bullet, Style::Bullet) => {
                let is_remark = style == Style::Bare && rest.contains(char::is_alphabetic);
                self.since == Since::OpenEnd || (self.since == Since::Nothing && !is_remark)
            }
            _ => false,
        };
        let is_open = moves.len() == 1 || rest.trim_end().ends_with(',');
        match self.blocks.last_mut() {
            // A bullet under a step explains it.
            Some(Block { style: Style::Numbered(_), .. }) if style == Style::Bullet => return,
            Some(last) if continues(last) => {
                last.moves.extend(moves);
                last.style = style;
            }
            _ => {
                let [is_doubted, is_aside] = [&mut self.is_doubted, &mut self.is_aside].map(std::mem::take);
                self.blocks.push(Block { moves, style, is_fenced: self.is_fenced, is_doubted, is_aside });
            }
        }
        self.since = match style {
            Style::Bare if RUNS_ON.is_match(rest) || rest.trim() == "." => Since::Words,
            _ if is_open => Since::OpenEnd,
            _ => Since::Nothing,
        };
    }
}
