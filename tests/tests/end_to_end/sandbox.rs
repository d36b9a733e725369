//! A temporary folder to run the binary in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use gasworks::document::Document;
use serde_json::Value;
use tempfile::TempDir;

/// Hero poisons dummy at 0 s, for 4 at each of 1, 2 and 3 s.
const POISONING: &[(&str, &str)] = &[
    ("gasworks.ron", r#"(format: 1, name: "Poisoning", context: ["critical"])"#),
    ("Core.tags.ron", r#"(tags: {"State.Poisoned": "Losing health"})"#),
    (
        "Vitals.attributes.ron",
        r#"(attributes: [(name: "Health", base: 100), (name: "Power", base: 4, channels: [(name: "Gear")])])"#,
    ),
    ("Dummy.actor.ron", r#"(sets: ["Vitals"])"#),
    (
        "venom/Poison.effect.ron",
        r#"// Weak, but cheap.
(grants: ["State.Poisoned"],   duration: Seconds( 3.0 ),
	period: (every: 1, on_application: false), // not at once
  modifiers: [(attribute: "Health", op: Add, magnitude: "-source.Power")])"#,
    ),
    (
        "venom/Bite.scenario.ron",
        r#"(duration: 5, actors: {"hero": (template: "Dummy"), "dummy": (template: "Dummy")}, steps: [
(at: 0, do: Apply(effect: "Poison", source: "hero", target: "dummy")),
(at: 5, do: Expect(value: "dummy.Health", is: "100 - 3 * 4")),
])"#,
    ),
];

/// An effect with a misspelt attribute, which can be read but not used.
pub const MISSPELT: &str = r#"(modifiers: [(attribute: "Helth", op: Add, magnitude: 1)])"#;

/// The real binary. Cargo gives a test only its own package's, and a second binary in the workspace would make
/// `cargo install --git` ask which one is meant. `GASWORKS_BINARY` names it where there is no Cargo, as under Wine.
pub static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
    std::env::var_os("GASWORKS_BINARY").map_or_else(|| built("--bin", "gasworks"), PathBuf::from)
});

/// Builds a `--bin` or an `--example`, and gives its path.
pub fn built(kind: &str, name: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    // With this test among the targets, the dependencies have the features that they were just built with.
    cargo.args(["build", "--workspace", kind, name, "--test", "end_to_end", "--message-format", "json"]);
    let built = cargo
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .current_dir(repository(""))
        .output()
        .unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>();
    let mut targets = messages.map(Result::unwrap).filter(|message| message["target"]["name"] == name);
    targets.find_map(|message| Some(message["executable"].as_str()?.into())).unwrap()
}

pub type Files = BTreeMap<String, Vec<u8>>;

/// A path from the top of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Every file in and below a folder.
pub fn files_in(folder: &Path) -> Files {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    entries.filter(|path| path.is_file()).map(|path| (name(&path), fs::read(path).unwrap())).collect()
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A small, sound project that is not in canonical form.
    pub fn poisoning() -> Self {
        POISONING.iter().fold(Self::empty(), |sandbox, (path, text)| sandbox.with(path, text))
    }

    pub fn copy_of(folder: &str) -> Self {
        files_in(&repository(folder))
            .iter()
            .fold(Self::empty(), |sandbox, (path, bytes)| sandbox.with(path, bytes))
    }

    pub fn with(self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(path, contents);
        self
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Edits a file as a text editor would.
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "{path} has no `{old}`");
        self.write(path, self.read(path).replace(old, new));
    }

    pub fn files(&self) -> Files {
        files_in(self.folder())
    }

    pub fn open(&self) -> Document {
        Document::open(self.folder()).unwrap()
    }

    /// Runs the binary here, with no display. The arguments are split at spaces.
    pub fn gasworks(&self, arguments: &str) -> Ran {
        let mut command = Command::new(&*BINARY);
        command.args(arguments.split(' ')).current_dir(self.folder());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("NO_COLOR", "1");
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { arguments: arguments.to_owned(), code: output.status.code(), stdout, stderr }
    }

    /// Also asserts that no file was written or removed.
    #[track_caller]
    pub fn gasworks_changing_nothing(&self, arguments: &str) -> Ran {
        let (before, ran) = (self.files(), self.gasworks(arguments));
        assert!(before == self.files(), "files changed by {ran}");
        ran
    }
}

pub struct Ran {
    arguments: String,
    code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        assert!(code == 0 || self.stderr.contains("error"), "no reason given by {self}");
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stdout.contains(words), "no `{words}` on stdout of {self}");
        self
    }

    #[track_caller]
    pub fn complains(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "no `{words}` on stderr of {self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl std::fmt::Display for Ran {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`gasworks {}`\n{}{}", self.arguments, self.stdout, self.stderr)
    }
}

/// A JSON object's keys, in order and with spaces between.
pub fn keys(object: &Value) -> String {
    object.as_object().unwrap().keys().map(String::as_str).collect::<Vec<_>>().join(" ")
}
