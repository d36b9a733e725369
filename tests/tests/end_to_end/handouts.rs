//! `gasworks export`, for the rest of the team.

use calamine::{Data, Reader, Xlsx, open_workbook};

use crate::sandbox::{MISSPELT, Sandbox};

fn kits() -> Sandbox {
    Sandbox::copy_of("tests/conformance/kits")
}

#[track_caller]
fn holds(project: &Sandbox, path: &str, parts: &[&str]) {
    let text = project.read(path);
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

#[test]
fn the_balance_sheet_has_each_number_at_each_rank() {
    let project = kits()
        .with("Open.ability.ron", r#"(params: {"reach": "[1, 2] * 1.1 * 3"})"#)
        .with("Bare.ability.ron", "()");
    project.gasworks("export . --balance unit.csv --actor Unit").exits(0);
    holds(
        &project,
        "unit.csv",
        &[
            "Ability,Name,Actor,Item,Number,Rank 1,Rank 2,Rank 3,Rank 4,Rank 5\n",
            "FrostBolt,Frost Bolt,Unit,,damage,110,150,190,230,270\n",
            "IceLance,Ice Lance,Unit,,cost.Mana,50,55,60,65,70\n",
            "Open,Open,Unit,,reach,3.3,6.6,,,\n",
            "Bare,Bare,Unit,,level,1,,,,\n",
        ],
    );
    project.gasworks("export . --balance own.csv").exits(0);
    holds(&project, "own.csv", &["FrostBolt,Frost Bolt,Unit,Wand,damage,165,225,285,345,405\n"]);
}

#[test]
fn a_project_with_no_templates_has_a_balance_sheet() {
    let project = Sandbox::empty()
        .with("gasworks.ron", "(format: 1)")
        .with("Jab.ability.ron", "(cooldown: (seconds: [3, 2]))");
    project.gasworks("export . --balance b.csv").exits(0);
    holds(&project, "b.csv", &["Jab,Jab,,,cooldown,3,2\n"]);
}

#[test]
fn text_stays_text_in_every_format() {
    let ability = r#"(display: (name: "=1+1", text: "+{x} \"é\"\n\\ \u{7}"), params: {"x": -2})"#;
    let project = kits().with("Aaa.ability.ron", ability);
    project
        .gasworks("export . --balance b.XLSX --balance b.csv --text t.csv --text t.po --out game.bundle")
        .exits(0);
    let mut workbook: Xlsx<_> = open_workbook(project.path("b.XLSX")).unwrap();
    let cells = workbook.worksheet_range("Balance").unwrap();
    assert_eq!((&cells[(1, 1)], &cells[(1, 5)]), (&Data::String("=1+1".into()), &Data::Float(-2.0)));
    assert!(workbook.worksheet_formula("Balance").unwrap().is_empty());
    assert_eq!(cells.height(), project.read("b.csv").lines().count());
    holds(&project, "b.csv", &["Aaa,'=1+1,Unit,,x,-2,"]);
    holds(
        &project,
        "t.csv",
        &[
            "\u{feff}key,text\nability.Aaa.name,'=1+1\nability.Aaa.text,\"'+{x} \"\"é\"\"\n",
            "ability.IceLance.text,Deals {damage:0} damage.\n",
        ],
    );
    holds(
        &project,
        "t.po",
        &["charset=UTF-8", "msgctxt \"ability.Aaa.text\"\n", r#"msgid "+{x} \"é\"\n\\ \007""#],
    );
}

#[test]
fn a_translated_catalogue_is_never_replaced() {
    let project = kits();
    project.gasworks("export . --text fr.po").exits(0);
    project.gasworks("export . --text fr.po").exits(0);
    let blank = project.read("fr.po");
    for translation in ["msgstr \"Givre\"", "msgstr \"\"\n\"Givre\""] {
        project.write("fr.po", blank.replace("Bolt\"\nmsgstr \"\"", &format!("Bolt\"\n{translation}")));
        project.gasworks_changing_nothing("export . --text fr.po").exits(2).complains("holds translations");
    }
}

#[test]
fn the_programmers_page_says_who_uses_what() {
    let settings = r#"(format: 1, tasks: [(name: "Dig", description: "<b>a|b</b>\n# *c*")], functions: [(name: "Luck", stand_in: 1)])"#;
    let ability = r#"(graph: (
        nodes: {
            "aim": WaitTargetData(shape: Cone, range: 5, angle: 90),
            "dig": HostTask(task: "dig"),
            "swing": PlayMontage(montage: "Swing"),
            "flash": PlayCue(cue: "Cue.Hit.Metal"),
        },
        wires: [("activated", "aim"), ("activated", "dig"), ("activated", "swing"), ("activated", "flash")],
    ))"#;
    let project = Sandbox::empty()
        .with("gasworks.ron", settings)
        .with("Core.tags.ron", r#"(tags: {"Cue.Hit.Metal": "", "Cue.Glow": ""})"#)
        .with("Spark.cue.ron", r#"(tag: "Cue.Hit", resource: "fx/spark")"#)
        .with("Swing.montage.ron", "(length: 2)")
        .with("Mine.ability.ron", ability)
        .with(
            "Loot.effect.ron",
            r#"(cues: ["Cue.Glow"], execution: [Custom(name: "Drop", arguments: ["custom('Luck')"])])"#,
        );
    project.gasworks("export . --needs needs.md").exits(0);
    let page = project.read("needs.md");
    for (name, words) in [
        ("Dig", r"\<b\>a\|b\</b\> # \*c\*"),
        ("Dig", "Mine (ability): node Host task"),
        ("Luck", "Loot (effect)"),
        ("Drop", "Loot (effect)"),
        ("Cue.Hit", "Mine (ability): node Play cue, as Cue.Hit.Metal"),
        ("Cue.Glow", "Loot (effect)"),
        ("Cone", "Mine (ability): node Wait target data"),
        ("Swing", "Mine (ability): node Play montage"),
    ] {
        let is_its = |line: &str| line.starts_with(&format!("| {name} |")) && line.contains(words);
        assert!(page.lines().any(is_its), "no {words:?} for {name} in:\n{page}");
    }
}

#[test]
fn a_slip_or_an_error_writes_nothing() {
    let project = kits();
    for (arguments, words) in [
        ("--balance b.xls", ".xlsx or .csv"),
        ("--text t.txt", ".csv, .po or .pot"),
        ("--balance b.csv --text b.csv", "given twice"),
        ("--balance b.csv --actor Unti", "Unit"),
        ("--needs Unit.actor.ron", "Unit.actor.ron"),
        ("--actor Unit", "--balance"),
    ] {
        project
            .gasworks_changing_nothing(&format!("export . --out game.bundle {arguments}"))
            .exits(2)
            .complains(words);
    }
    project.write("Bad.effect.ron", MISSPELT);
    project.gasworks_changing_nothing("export . --balance b.csv").exits(1).complains("Bad.effect.ron:1:");
}

#[test]
fn neither_a_table_with_translations_nor_notes_are_replaced() {
    let project = Sandbox::copy_of("tests/conformance/kits");
    for (option, file, own) in [("text", "fr.csv", "key,text,fr\n"), ("needs", "notes.md", "# Mine\n")] {
        let command = format!("export . --{option} {file}");
        project.gasworks(&command).exits(0);
        project.gasworks(&command).exits(0);
        project.write(file, own);
        project.gasworks(&command).exits(2).complains("would be lost");
    }
}
