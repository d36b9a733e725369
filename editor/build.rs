//! Gives the Windows program its icon, its version and its stack.

use std::env;

/// What the main thread has on Linux and macOS. Windows' own 1 MB is too little for the deepest content.
const STACK: usize = 8 << 20;

fn main() {
    println!("cargo::rerun-if-changed=icon/gasworks.ico");
    let target = |what: &str| env::var(format!("CARGO_CFG_TARGET_{what}")).unwrap_or_default();
    if target("OS") != "windows" {
        return;
    }
    let flag = if target("ENV") == "msvc" { "/STACK:" } else { "-Wl,--stack," };
    println!("cargo::rustc-link-arg-bins={flag}{STACK}");

    let mut resource = winresource::WindowsResource::new();
    resource.set_icon("icon/gasworks.ico").set("ProductName", "Gasworks").set("FileDescription", "Gasworks");
    // Not every toolchain has a resource compiler, and the program works without.
    if let Err(error) = resource.compile() {
        println!("cargo::warning=gasworks.exe will have no icon: {error}");
    }
}
