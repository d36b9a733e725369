//! `gasworks check`, and how a problem is shown.

use serde_json::json;

use crate::sandbox::{MISSPELT, Sandbox};

#[test]
fn an_error_has_its_place_its_source_line_and_a_hint() {
    let project = Sandbox::poisoning().with("Bad.effect.ron", format!("// A slip.\n{MISSPELT}"));
    let column = 1 + MISSPELT.find("\"Helth").unwrap();
    let ran = project.gasworks_changing_nothing("check .").exits(1).says("1 error, 0 warnings");
    ran.complains("no attribute `Helth`")
        .complains(&format!("Bad.effect.ron:2:{column}\n"))
        .complains(&format!("2 | {MISSPELT}\n  | {}^^^^^^^\n", " ".repeat(column - 1)))
        .complains("did you mean `Health`?");
}

#[test]
fn a_column_counts_characters_and_no_byte_order_mark() {
    let column = 1 + MISSPELT.find("\"Helth").unwrap();
    let (long, wide) = (format!("/*{}*/", "x".repeat(5000)), format!("/*{}*/", "火é".repeat(500)));
    let cases = [
        ("\u{feff}", 1, 0),
        ("\t\t", 1, 2),
        ("/*火炎*/", 1, 6),
        (&long, 1, 5004),
        (&wide, 1, 1004),
        ("\r\n\r\n ", 3, 1),
    ];
    for (before, line, shift) in cases {
        let project = Sandbox::poisoning().with("Bad.effect.ron", format!("{before}{MISSPELT}{wide}"));
        let place = format!("Bad.effect.ron:{line}:{}\n", column + shift);
        let ran = project.gasworks("check .").exits(1).complains(&place).complains("\"Helth\"");
        assert!(ran.stderr.lines().all(|line| line.chars().count() < 200), "{ran}");
        assert_eq!(project.gasworks("check . --json").json()["problems"][0]["column"], column + shift);
    }
}

#[test]
fn every_problem_is_reported_and_not_just_the_first() {
    let broken: [(&str, &[u8]); 5] = [
        ("Misspelt.effect.ron", MISSPELT.as_bytes()),
        ("Unclosed.effect.ron", b"(tags: ["),
        ("Unknown.effect.ron", b"(duraton: Infinite)"),
        ("Empty.effect.ron", b""),
        ("Latin.effect.ron", b"(description: \"caf\xe9\")"),
    ];
    let project =
        broken.iter().fold(Sandbox::poisoning(), |project, (path, bytes)| project.with(path, bytes));
    let ran = project.gasworks("check .").exits(1).says("5 errors").complains("did you mean `duration`?");
    broken.iter().fold(ran, |ran, (path, _)| ran.complains(&format!("{path}:1:")));
}

#[test]
fn a_warning_is_shown_but_fails_nothing() {
    let project = Sandbox::poisoning().with("Burn.efect.ron", "()");
    project.gasworks("check .").exits(0).says("0 errors, 1 warning").complains("did you mean `effect`?");
}

#[test]
fn json_gives_the_counts_and_each_problem() {
    let project = Sandbox::poisoning();
    assert_eq!(
        project.gasworks("check . --json").exits(0).json(),
        json!({"errors": 0, "warnings": 0, "problems": []})
    );
    project.write("venom/Bad.effect.ron", MISSPELT);
    let problem = json!({
        "severity": "error",
        "file": "venom/Bad.effect.ron",
        "line": 1,
        "column": 1 + MISSPELT.find("\"Helth").unwrap(),
        "message": "no attribute `Helth`",
        "hint": "did you mean `Health`?",
    });
    assert_eq!(
        project.gasworks("check . --json").exits(1).json(),
        json!({"errors": 1, "warnings": 0, "problems": [problem]})
    );
}

#[test]
fn text_that_is_not_utf8_is_reported_where_it_starts() {
    let sandbox = Sandbox::poisoning().with("Latin.effect.ron", b"(\n  description: \"caf\xe9\")");
    let report = sandbox.gasworks("check . --json").exits(1).json();
    assert_eq!((&report["problems"][0]["line"], &report["problems"][0]["column"]), (&2.into(), &20.into()));
    sandbox.gasworks("check .").exits(1).complains("Latin.effect.ron:2:20");
}
