//! A temporary folder to export to, and to build and run C in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use gasworks_build::Output;
use gasworks_runtime::{Library, Project};
use tempfile::TempDir;

const STRICT: [&str; 6] = [
    "-Wall",
    "-Wextra",
    "-pedantic",
    "-Werror",
    "-I.",
    concat!("-I", env!("CARGO_MANIFEST_DIR"), "/include"),
];

#[derive(Clone, Copy, Debug)]
pub enum Linking {
    Static,
    Shared,
}

pub fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn library_of(folder: &Path) -> Library {
    Library::compile(&Project::load(folder).unwrap()).unwrap_or_else(|errors| panic!("{errors}"))
}

pub fn sample() -> Library {
    library_of(&in_crate("../../../sample-project"))
}

pub struct Workshop(TempDir);

impl Workshop {
    /// With `game.bundle` and `names.h`.
    pub fn for_game(library: &Library) -> Self {
        let workshop = Self(TempDir::new().unwrap());
        workshop.export(library, Output::Bundle, "game.bundle");
        workshop.export(library, Output::C, "names.h");
        workshop
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn export(&self, library: &Library, what: Output, name: &str) {
        what.write(library, &self.0.path().join(name)).unwrap();
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, text).unwrap();
        path
    }

    pub fn run(&self, program: &str, arguments: &[&str]) -> Result<String, String> {
        output(Command::new(program).args(arguments).current_dir(self.0.path()))
    }

    pub fn compile(&self, compiler: &str, arguments: &[&str]) -> Result<String, String> {
        self.run(compiler, &[&STRICT, arguments].concat())
    }

    /// Gives the program's path.
    pub fn build(&self, source: &Path, linking: Linking) -> String {
        // Cargo puts both libraries beside the test.
        let libraries = std::env::current_exe().unwrap().with_file_name("").display().to_string();
        let link = match linking {
            Linking::Static => vec![format!("{libraries}libgasworks_c.a"), "-ldl".to_owned()],
            Linking::Shared => {
                vec![format!("-L{libraries}"), format!("-Wl,-rpath,{libraries}"), "-lgasworks_c".to_owned()]
            }
        };
        let program = self.0.path().join(format!("{linking:?}")).display().to_string();
        let mut arguments = vec!["-std=c99", "-g", source.to_str().unwrap(), "-o", &program];
        arguments.extend(link.iter().map(String::as_str).chain(["-lm", "-lpthread"]));
        self.compile("cc", &arguments).unwrap_or_else(|said| panic!("{said}"));
        program
    }

    /// With `VALGRIND` set, under valgrind. A game that opens a live link is listed in `games` here.
    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let checks =
            ["-q", "--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=definite,indirect"];
        let is_checked = std::env::var_os("VALGRIND").is_some();
        let mut command = Command::new(if is_checked { "valgrind" } else { program });
        if is_checked {
            command.args(checks).arg(program);
        }
        command.args(arguments).current_dir(self.0.path()).env("GASWORKS_GAMES", self.path("games"));
        command
    }

    pub fn play(&self, program: &str, arguments: &[&str]) -> String {
        output(&mut self.command(program, arguments)).unwrap_or_else(|said| panic!("{said}"))
    }
}

/// Gives stdout, or all that it said if it failed.
fn output(command: &mut Command) -> Result<String, String> {
    let program = command.get_program().display().to_string();
    let ran = command.output().map_err(|error| format!("cannot run {program}: {error}"))?;
    let [stdout, stderr] = [ran.stdout, ran.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if ran.status.success() {
        Ok(stdout)
    } else {
        Err(format!("{program}: {}\n{stdout}{stderr}", ran.status))
    }
}
