//! Builds the C# projects once, and runs them under .NET and under Mono.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use gasworks_build::Output;
use gasworks_runtime::{Library, Project};

use crate::in_crate;

pub static SAMPLE: LazyLock<Library> = LazyLock::new(|| library_of("sample-project"));

/// Where `Directory.Build.props` puts what is built.
static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    let built = in_repository("target/csharp");
    fs::create_dir_all(&built).unwrap();
    Output::Bundle.write(&SAMPLE, &built.join("game.bundle")).unwrap();
    Output::CSharp.write(&SAMPLE, &built.join("Names.cs")).unwrap();
    run(Command::new("dotnet").args(["build", "--configuration", "Release"]).arg(in_crate("Gasworks.sln")));
    for program in ["Arena", "Checks"] {
        let (library, folder) = (native_library(), built.join("bin").join(program).join("release"));
        fs::copy(&library, folder.join(library.file_name().unwrap())).unwrap();
    }
    built
});

pub fn in_repository(path: &str) -> PathBuf {
    in_crate("../../..").join(path)
}

pub fn library_of(folder: &str) -> Library {
    Library::compile(&Project::load(in_repository(folder)).unwrap())
        .unwrap_or_else(|errors| panic!("{errors}"))
}

/// Cargo puts it beside the test.
pub fn native_library() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name(format!("{DLL_PREFIX}gasworks_c{DLL_SUFFIX}"))
}

/// The same assembly, for each runtime. It starts in the folder that has `game.bundle`.
pub fn under_each_runtime(program: &str) -> [Command; 2] {
    let (mut dotnet, mono) = (Command::new("dotnet"), Command::new("mono"));
    dotnet.args(["exec", "--runtimeconfig"]).arg(in_crate("tests/runtimeconfig.json"));
    [dotnet, mono].map(|mut command| {
        command.arg(BUILT.join(format!("bin/{program}/release/{program}.dll")));
        command.current_dir(&*BUILT).env("LC_ALL", "C.UTF-8");
        command
    })
}

/// Gives stdout.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let ran =
        command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}; use .ci/csharp"));
    let [stdout, stderr] = [ran.stdout, ran.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(ran.status.success(), "{command:?}: {}\n{stdout}{stderr}", ran.status);
    stdout
}
