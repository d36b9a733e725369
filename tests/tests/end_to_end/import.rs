//! `gasworks import`, and `gasworks export --curves`. What each kind of file means is tested in `editor/import/`.

use crate::sandbox::Sandbox;

const CURVES: &str = "import curves Spells.csv --into .";

fn with_spells(table: impl AsRef<[u8]>) -> Sandbox {
    Sandbox::poisoning().with("Spells.csv", table)
}

#[test]
fn each_kind_is_imported_and_a_second_import_changes_nothing() {
    for (kind, file, change, path) in [
        ("tags", "+GameplayTagList=(Tag=Item.Axe,DevComment=Big)", "+ tag Item.Axe  “Big”", "In.tags.ron"),
        ("curves", "---,1,2\nFire,4,8", "+ curve Fire  at 1: 4, at 2: 8", "In/Fire.curve.ron"),
        (
            "attributes --replace",
            "---,BaseValue\nVitals.Power,6",
            "Vitals.Power  base 4 → 6",
            "Vitals.attributes.ron",
        ),
        (
            "attributes",
            "Name,Health\nDummy,70",
            "~ actor template Dummy  Health none → 70",
            "Dummy.actor.ron",
        ),
    ] {
        let (project, command) =
            (Sandbox::poisoning().with("In.TXT", file), format!("import {kind} In.TXT --into ."));
        let mut before = project.files();
        project
            .gasworks_changing_nothing(&format!("{command} --dry-run"))
            .exits(0)
            .says(change)
            .says("dry run");
        assert_eq!(project.gasworks(&command).exits(0).says(change).stderr, "");
        assert_ne!(
            before.insert(path.to_owned(), project.read(path).into()),
            Some(project.read(path).into())
        );
        assert_eq!(project.files(), before);
        project.gasworks_changing_nothing(&command).exits(0).says(" unchanged");
        project.gasworks("check .").exits(0);
    }
}

#[test]
fn one_bad_cell_imports_nothing_and_is_pointed_at() {
    let ran = with_spells("---,1,2\nFire,4,8\nIce,4,lots").gasworks_changing_nothing(CURVES).exits(1);
    ran.complains("`lots` is not a number").complains("Spells.csv:3, column C").complains("help:");
}

#[test]
fn what_is_ambiguous_names_the_flags_that_settle_it() {
    for (table, offered, flags, written) in [
        (
            &b"Name;1\nFire;1,250"[..],
            "--decimal point or --decimal comma",
            "--decimal comma",
            "Fire  at 1: 1.25",
        ),
        (
            b"Level,1\n7,3",
            "--levels across or --levels down",
            "--levels down --prefix Rank",
            "Rank1  at 7: 3",
        ),
        (b"---,1,2,3\nFire,4,5", "so its levels are lost", "--first-levels", "Fire  at 1: 4, at 2: 5"),
        (b"Name,1\nD\xe9g\xe2ts,3", "--encoding windows-125", "--encoding cp1252", "Dégâts  at 1: 3"),
    ] {
        let project = with_spells(table);
        project.gasworks_changing_nothing(CURVES).exits(1).complains(offered);
        project.gasworks(&format!("{CURVES} {flags}")).exits(0).says(written);
    }
}

#[test]
fn a_missing_file_or_an_unknown_encoding_is_exit_2() {
    Sandbox::poisoning().gasworks_changing_nothing(CURVES).exits(2).complains("cannot read Spells.csv");
    with_spells("").gasworks(&format!("{CURVES} --encoding klingon")).exits(2).complains("windows-1252");
}

#[test]
fn a_second_table_with_the_same_rows_writes_nothing_and_names_the_ways_on() {
    let project = with_spells("---,1\nFire,4").with("Traps.csv", "---,1\nFire,9\nSpikes,2");
    project.gasworks(CURVES).exits(0);
    let traps = "import curves Traps.csv --into .";
    project.gasworks_changing_nothing(traps).exits(1).complains(r#"--prefix "Traps." or --replace"#);
    project.write("Spells.csv", "---,1\nFire,5");
    project.gasworks(CURVES).exits(0).says("at 1: 4 → 5");
    project.gasworks(&format!("{traps} --replace")).exits(0).says("at 1: 5 → 9");
}

#[test]
fn exported_curves_fill_every_cell_and_come_back_the_same() {
    let project = Sandbox::poisoning()
        .with("=1+1.curve.ron", "(keys: [(2.5, -0.125), (1, 1.375)])")
        .with("Rank.curve.ron", "(keys: [(2, 1), (5, 2)], interpolation: Step)")
        .with("a/Épée, big.curve.ron", "(keys: [(1, 0), (5, 64)], interpolation: Cubic)");
    project.gasworks("export . --curves Spells.csv").exits(0);
    let table =
        "\u{feff}---,1,2,2.5,5\n'=1+1,1.375,0.375,-0.125,-0.125\nRank,1,1,1,2\n\"Épée, big\",0,10,20.25,64\n";
    assert_eq!(project.read("Spells.csv"), table);
    project.gasworks_changing_nothing(CURVES).exits(0).says("3 curves unchanged");
    with_spells(table).gasworks(CURVES).exits(0).says("+ curve =1+1  at 1: 1.375,");
    Sandbox::poisoning()
        .gasworks_changing_nothing("export . --curves Spells.csv")
        .exits(1)
        .complains("no curves");
}
