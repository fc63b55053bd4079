//! The `fogbank` command.

fn main() {
    fogbank::cli::main(std::env::args_os());
}
