//! The package, and `docs/csharp.md` followed with it. The page holds the only copy of its program.

use std::fs;
use std::path::Path;
use std::process::Command;

use gasworks_build::Output;
use gasworks_runtime::TagId;

use crate::in_crate;
use crate::workshop::{in_repository, library_of, native_library, run};

fn package(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(in_crate("package"));
    command.args(arguments).current_dir(folder);
    command
}

#[test]
fn the_manifest_has_the_releases_version() {
    let text = fs::read_to_string(in_crate("Gasworks/package.json")).unwrap();
    let manifest: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    assert!(in_crate("Gasworks").join(manifest["samples"][0]["path"].as_str().unwrap()).is_dir());
}

#[test]
#[cfg(unix)]
fn all_that_unity_imports_has_a_lasting_guid_and_each_library_is_for_its_own_system() {
    let folder = tempfile::tempdir().unwrap();
    let libraries = ["a b.so", "a.dll", "a.dylib"];
    libraries.iter().for_each(|name| fs::write(folder.path().join(name), name).unwrap());
    run(package(folder.path(), &["all of them"]).args(libraries));
    run(&mut package(folder.path(), &["one", "a.dll"]));

    let read = |path: &str| fs::read_to_string(folder.path().join(path)).unwrap();
    let mut guids = std::collections::HashSet::new();
    for entry in walkdir::WalkDir::new(folder.path().join("all of them")).min_depth(1) {
        let path = entry.unwrap().path().display().to_string();
        if !path.ends_with('~') && !path.ends_with(".meta") {
            let guid = read(&format!("{path}.meta")).lines().nth(1).unwrap().replace("guid: ", "");
            assert!(
                guid.len() == 32 && u128::from_str_radix(&guid, 16).is_ok() && guids.insert(guid),
                "{path}"
            );
        }
    }
    assert_eq!(read("one/Runtime/Gasworks.asmdef.meta"), read("all of them/Runtime/Gasworks.asmdef.meta"));
    for (library, place, system, player) in [
        ("a b.so", "Linux/x86_64/libgasworks_c.so", "Linux", "Linux64"),
        ("a.dll", "Windows/x86_64/gasworks_c.dll", "Windows", "Win64"),
        ("a.dylib", "macOS/libgasworks_c.dylib", "OSX", "OSXUniversal"),
    ] {
        let meta = read(&format!("all of them/Plugins/{place}.meta"));
        assert!(
            meta.contains(&format!("OS: {system}\n")) && meta.contains(&format!("Standalone: {player}\n"))
        );
        assert_eq!(read(&format!("all of them/Plugins/{place}")), library);
    }

    for (arguments, reason) in [
        (&["one", "a.dll"][..], "is not empty"),
        (&["new", "a.a"], "is no .so"),
        (&["new", "b.so"], "there is no file"),
        (&["new", "a.dll", "a.dll"], "the second library"),
    ] {
        let ran = package(folder.path(), arguments).output().unwrap();
        assert!(!ran.status.success() && String::from_utf8_lossy(&ran.stderr).contains(reason), "{ran:?}");
        assert!(!folder.path().join("new").exists());
    }
}

#[test]
#[ignore = "needs .NET"]
fn the_manuals_program_prints_what_the_manual_says_and_any_name_compiles() {
    let page = fs::read_to_string(in_repository("docs/csharp.md")).unwrap();
    let block = |after: &str| {
        page.split_once(after).unwrap().1.split("```").nth(1).unwrap().split_once('\n').unwrap().1
    };
    let folder = tempfile::tempdir().unwrap();
    // The editor's binary is in the folder above the test's.
    let binaries = std::env::current_exe().unwrap().with_file_name("..");
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let shell =
        |script: &str| run(Command::new("sh").args(["-ec", script]).env("PATH", &path).current_dir(&folder));

    run(package(folder.path(), &["gasworks-csharp"]).arg(native_library()));
    shell(block("Make a project"));
    let more = format!("{}\nclass Game", block("These lines can follow"));
    let program = block("`game/Program.cs`").replace("class Game", &more);
    fs::write(folder.path().join("game/Program.cs"), program).unwrap();
    let tooltip = block("(\"game.save\"));\n```");
    assert_eq!(shell(block("Run it")), [block("It prints"), tooltip].concat());

    let odd = library_of("runtime/bindings/build/tests/build/odd-names");
    Output::CSharp.write(&odd, &folder.path().join("game/Names.cs")).unwrap();
    let program = r#"using Gasworks;
        Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        Console.WriteLine($"{Names.Effect._2_HANDED} {Names.Task.TYPE} {Names.Input.TYPE_SELF}");
        Array.ForEach(typeof(Names.Tag).GetFields(), tag => Console.WriteLine(tag.GetValue(null)));"#;
    fs::write(folder.path().join("game/Program.cs"), program).unwrap();
    let mut expected: Vec<&str> = odd.ids::<TagId>().map(|tag| odd.name(tag)).collect();
    expected.sort();
    expected.insert(0, "2Handed type self");
    let strictly =
        "dotnet run --project game -p:GenerateDocumentationFile=true -p:TreatWarningsAsErrors=true";
    assert_eq!(shell(strictly).lines().collect::<Vec<_>>(), expected);
}
