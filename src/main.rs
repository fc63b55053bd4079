//! The `fogbank` command. It uses only the library's public API.

mod cli;

fn main() {
    cli::main();
}
