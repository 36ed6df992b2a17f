//! The examples that end each command's `--help`.

macro_rules! examples {
    ($($line:literal),+ $(,)?) => { concat!("Examples:", $("\n  ", $line),+) };
}

pub const PARLOR: &str = examples![
    "parlor serve                                  # then open http://127.0.0.1:8080",
    "claude mcp add parlor -- parlor mcp           # then say \"sort level 5\"",
    "parlor play fix-bolto --level 5",
    "parlor bench --suite horizon --agent search:512",
];
pub const SERVE: &str = examples![
    "parlor serve --port 3000 --database memory",
    "parlor serve --host 0.0.0.0 --public-url https://parlor.example.com",
];
pub const MCP: &str = examples!["claude mcp add parlor -- parlor mcp", "parlor mcp --database games.db"];
pub const PLAY: &str = examples![
    "parlor play",
    "parlor play ball-sort --level 12",
    "parlor play fix-bolto --rung 9 --seed 3",
    "parlor play boole --mode byte --seed 7",
];
pub const SOLVE: &str = examples![
    r"printf 'red blue red\nblue red blue\n' | parlor solve --empty 1",
    "parlor solve levels.json --json",
];
pub const GENERATE: &str = examples![
    "parlor generate --game ball-sort --count 20 > levels.json",
    "parlor generate --solutions --colors 8 --count 1000 > train.jsonl",
    "parlor generate --solutions --game fix-bolto --rung 8 --count 1000 > rung8.jsonl",
];
pub const BENCH: &str = examples![
    "parlor bench --suite horizon --harness claude --model sonnet",
    "parlor bench --suite horizon --command 'my-agent -p {prompt} --mcp-config {mcp_config}'",
    "parlor bench --suite core --agent greedy --seed 1",
    "parlor bench --suite horizon --model qwen3 --base-url http://localhost:11434/v1 --dry-run",
    "parlor bench --resume",
];
pub const COMPARE: &str = examples![
    "parlor bench --suite core --agent greedy --seed 1 --json > greedy.json",
    "parlor bench --suite core --agent random --seed 1 --json > random.json",
    "parlor compare greedy.json random.json",
    "parlor compare runs/*.jsonl --against greedy  # each player against a baseline",
    "parlor compare earlier/*.json tonight.json --fail-if-worse",
    "parlor compare before.json after.json --metric progress",
];
pub const REPORT: &str =
    examples!["parlor report RUN --out report.html", "parlor report runs/*.jsonl --out report.html"];
pub const EXPORT: &str = examples![
    "parlor export RUN > tasks.jsonl",
    "parlor export RUN --per move --format csv",
    "parlor export runs/*.jsonl --per run --format csv > table.csv"
];
pub const GRADE: &str = examples![
    r#"echo '{"level":1,"moves":["0-3","2-3"]}' | parlor grade --game fix-bolto"#,
    "parlor grade tries.jsonl",
];
pub const WITHDRAW: &str = examples!["parlor withdraw RUN --database parlor.db"];
pub const COMPLETIONS: &str = examples![
    "source <(parlor completions bash)             # in ~/.bashrc; for zsh, in ~/.zshrc after compinit",
    "parlor completions fish | source              # in ~/.config/fish/config.fish",
];

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use crate::cli::Cli;

    #[test]
    fn every_command_has_examples_and_each_is_understood() {
        let parlor = Cli::command();
        for command in parlor.get_subcommands().chain([&parlor]) {
            let examples = command.get_after_help().expect("it has examples").to_string();
            for line in examples.lines().skip(1) {
                let call = &line[line.rfind("parlor ").expect("it calls parlor")..];
                let words = call.split(['>', '#', ')', '|']).next().and_then(shlex::split).unwrap();
                assert_eq!(Cli::try_parse_from(words).err().map(|error| error.to_string()), None);
            }
        }
    }
}
