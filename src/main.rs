//! The `limber` command.

fn main() -> std::process::ExitCode {
    limber::main()
}
