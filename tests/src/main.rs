//! The `gasworks` command under another name: Cargo only builds a package's own binaries for its tests.

fn main() -> std::process::ExitCode {
    gasworks::main()
}
