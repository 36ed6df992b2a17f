fn main() -> std::process::ExitCode {
    parlor::cli::colorsort()
}
