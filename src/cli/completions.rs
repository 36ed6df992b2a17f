//! `parlor completions`.

use std::io::Write;

use clap::{Arg, Args, CommandFactory};
use clap_complete::Shell;

use parlor_games::{Catalog, Suite};

#[derive(Args)]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: Shell,
    /// Complete `colorsort` instead of `parlor`
    #[arg(long)]
    colorsort: bool,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<()> {
        let mut command = match self.colorsort {
            true => super::colorsort::Cli::command(),
            false => super::Cli::command().mut_subcommands(|command| command.mut_args(with_choices)),
        };
        let (name, mut script) = (command.get_name().to_owned(), Vec::new());
        // It would panic on a closed pipe.
        clap_complete::generate(self.shell, &mut command, name, &mut script);
        Ok(std::io::stdout().write_all(&script)?)
    }
}

/// The commands read these leniently and word their own errors, so only a completion needs the list.
fn with_choices(argument: Arg) -> Arg {
    let choices = match argument.get_id().as_str() {
        "game" => Catalog::default().ids(),
        "suite" => Suite::current().map(Suite::name).collect(),
        "difficulty" => vec!["easy", "medium", "hard"],
        "split" => vec!["train", "test"],
        _ => return argument,
    };
    argument.value_parser(choices)
}
