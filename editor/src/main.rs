//! The `gasworks` binary: the editor and its command line.

fn main() -> std::process::ExitCode {
    gasworks::main()
}
