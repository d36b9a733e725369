//! Follows `docs/ship-it.md` in a crate outside the workspace, with the real Cargo. The page holds the only copy of its code.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use gasworks_build::Output;
use gasworks_runtime::{Library, Project};
use tempfile::TempDir;

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).unwrap().join(path)
}

/// The page's code block that follows these words.
fn block_after(words: &str) -> String {
    let page = fs::read_to_string(repository("docs/ship-it.md")).unwrap();
    let block = page.split_once(words).unwrap().1.split("```").nth(1).unwrap();
    block.split_once('\n').unwrap().1.to_owned()
}

struct Game(TempDir);

impl Game {
    fn from_the_page() -> Self {
        let (game, sample) = (Self(TempDir::new().unwrap()), repository("sample-project"));
        let checkout = repository("").display().to_string().replace('\\', "/");
        game.write("Cargo.toml", block_after("`Cargo.toml`:").replace("../gasworks/", &checkout));
        game.write("build.rs", block_after("`build.rs`:"));
        game.write("src/main.rs", block_after("`src/main.rs`:"));
        // These versions are on this machine already.
        game.write("Cargo.lock", fs::read(repository("Cargo.lock")).unwrap());
        for file in walkdir::WalkDir::new(&sample)
            .into_iter()
            .map(|entry| entry.unwrap().into_path())
            .filter(|path| path.is_file())
        {
            game.write(
                Path::new("content").join(file.strip_prefix(&sample).unwrap()),
                fs::read(&file).unwrap(),
            );
        }
        game
    }

    fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn replace(&self, path: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path(path)).unwrap();
        assert!(text.contains(old), "{path} has no `{old}`");
        self.write(path, text.replace(old, new));
    }

    /// Gives stdout and stderr, or only stderr if it failed.
    fn cargo(&self, arguments: &str) -> Result<[String; 2], String> {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments.split(' ')).args(["--offline", "--color", "never"]).current_dir(self.path(""));
        cargo.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("ship-it"));
        let ran =
            cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0").output().unwrap();
        let [stdout, stderr] = [ran.stdout, ran.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        if ran.status.success() { Ok([stdout, stderr]) } else { Err(stderr) }
    }

    #[track_caller]
    fn run(&self) -> [String; 2] {
        self.cargo("run").unwrap_or_else(|said| panic!("{said}"))
    }
}

#[test]
fn with_default_features_off_a_game_holds_no_ron_parser() {
    let game = Game::from_the_page();
    let has_ron =
        |edges| game.cargo(&format!("tree --prefix none --edges {edges}")).unwrap()[0].contains("\nron v");
    assert_eq!([has_ron("normal"), has_ron("normal,build")], [false, true]);

    game.replace("Cargo.toml", "default-features = false", "default-features = false, features = [\"net\"]");
    assert!(!has_ron("normal"));
}

/// One test, since every build has the same folder for its output.
#[test]
fn the_pages_game_plays_its_embedded_bundle_and_its_build_follows_the_content() {
    let game = Game::from_the_page();
    let [played, said] = game.run();
    assert_eq!(played, block_after("It prints:"));
    assert!(!said.contains("warning"), "{said}");
    assert!(!game.run()[1].contains("Compiling"), "built again for nothing");

    let find = |name: &str| {
        let project = Project::load(game.path("content")).unwrap();
        format!("content/{}", project.files().find(|file| file.file_name() == name).unwrap().path())
    };
    let (bleed, scenario) = (find("Bleed.effect.ron"), find("BleedBursts.scenario.ron"));
    game.replace(&bleed, "-5 - 0.1", "-15 - 0.1");
    assert!(game.run()[0].contains(&format!("1.00 s  dummy Health {}\n", 1000 - 20 - (15 + 50 / 10))));

    game.replace(&bleed, "\"Health\"", "\"Helth\"");
    let said = game.cargo("run").unwrap_err().replace('\\', "/");
    assert!(said.contains(&format!("{bleed}:")) && said.contains("did you mean `Health`?"), "{said}");
    game.replace(&bleed, "\"Helth\"", "\"Health\"");

    // With the redirect the content is sound, and a shipped game would play on.
    fs::rename(game.path(&bleed), game.path(bleed.replace("Bleed.", "Wound."))).unwrap();
    fs::remove_file(game.path(scenario)).unwrap();
    game.replace(
        "content/gasworks.ron",
        "format: 1,",
        r#"format: 1, redirects: [(kind: Effect, from: "Bleed", to: "Wound")],"#,
    );
    assert!(game.cargo("run").unwrap_err().contains("cannot find value `BLEED` in module `effect`"));

    any_name_compiles_and_is_found(&game);
}

fn any_name_compiles_and_is_found(game: &Game) {
    let project = Project::load(repository("runtime/bindings/build/tests/build/odd-names")).unwrap();
    let library = Library::compile(&project).unwrap();
    Output::Rust.write(&library, &game.path("src/names.rs")).unwrap();
    Output::Bundle.write(&library, &game.path("src/odd.bundle")).unwrap();

    let names = fs::read_to_string(game.path("src/names.rs")).unwrap();
    let tags = names
        .lines()
        .filter_map(|line| line.trim().strip_prefix("pub const ")?.split_once(": NameOf<TagId>"));
    let tags: String = tags.map(|(tag, _)| format!("names::tag::{tag}, ")).collect();
    let main = r#"#![deny(warnings)]
        mod names;
        fn main() {
            let library = gasworks_runtime::Library::from_bundle(include_bytes!("odd.bundle")).unwrap();
            [TAGS].iter().for_each(|tag| println!("{}", library.name(tag.id(&library).unwrap())));
        }"#;
    game.write("src/main.rs", main.replace("TAGS", &tags));
    let mut expected: Vec<&str> =
        library.ids::<gasworks_runtime::TagId>().map(|tag| library.name(tag)).collect();
    expected.sort();
    assert_eq!(game.run()[0].lines().collect::<Vec<_>>(), expected);
}
