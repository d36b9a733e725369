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

    pub fn export(&self, library: &Library, what: Output, name: &str) {
        what.write(library, &self.0.path().join(name)).unwrap();
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, text).unwrap();
        path
    }

    /// Gives stdout, or all that it said if it failed.
    pub fn run(&self, program: &str, arguments: &[&str]) -> Result<String, String> {
        let ran = Command::new(program).args(arguments).current_dir(self.0.path()).output();
        let ran = ran.map_err(|error| format!("cannot run {program}: {error}"))?;
        let [stdout, stderr] =
            [ran.stdout, ran.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        if ran.status.success() {
            Ok(stdout)
        } else {
            Err(format!("{program}: {}\n{stdout}{stderr}", ran.status))
        }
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

    /// With `VALGRIND` set, under valgrind.
    pub fn play(&self, program: &str, arguments: &[&str]) -> String {
        let checks = [
            "-q",
            "--error-exitcode=9",
            "--leak-check=full",
            "--errors-for-leak-kinds=definite,indirect",
            program,
        ];
        match std::env::var_os("VALGRIND") {
            Some(_) => self.run("valgrind", &[&checks, arguments].concat()),
            None => self.run(program, arguments),
        }
        .unwrap_or_else(|said| panic!("{said}"))
    }
}
