//! `gasworks run --csv` and `--svg`

use crate::sandbox::Sandbox;

#[test]
fn the_table_has_a_row_for_each_value_that_a_lane_takes() {
    let project = Sandbox::poisoning();
    assert_eq!(project.gasworks("run . Bite --csv out/bite.csv").exits(0).stdout, "Wrote out/bite.csv\n");
    let health = |tick: i32| format!("{tick},dummy,attribute,Health,{0},{0}", 100 - 4 * tick);
    let expected = [
        "time,actor,kind,name,value,base",
        "0,hero,attribute,Health,100,100",
        "0,hero,attribute,Power,4,4",
        &health(0),
        "0,dummy,attribute,Power,4,4",
        "0,dummy,effect,Poison,1,",
        "0,dummy,tag,State.Poisoned,1,",
        &health(1),
        &health(2),
        &health(3),
        "3,dummy,effect,Poison,0,",
        "3,dummy,tag,State.Poisoned,0,",
    ];
    assert_eq!(project.read("out/bite.csv").lines().collect::<Vec<_>>(), expected);
}

#[test]
fn the_picture_has_a_lane_for_what_changed_and_a_mark_for_each_tick() {
    let project = Sandbox::poisoning();
    project.gasworks("run . Bite --svg bite.svg --json").exits(0).json();
    let picture = project.read("bite.svg");
    assert!(picture.starts_with("<svg ") && picture.ends_with("</svg>\n"));
    for (label, lanes) in [("Health", 1), ("Poison", 1), ("State.Poisoned", 1), ("Power", 0)] {
        assert_eq!(picture.matches(&format!(">{label}</text>")).count(), lanes, "{label}");
    }
    assert_eq!(picture.matches("<circle").count(), 3);
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_in_a_browser() {
    let project = Sandbox::poisoning();
    project.gasworks("rename . tag State.Poisoned @</text><script>&amp;").exits(0);
    project.gasworks("rename . effect Poison =SUM(1,2)").exits(0);
    project.gasworks("run . Bite --csv out.csv --svg out.svg").exits(0);
    let (table, picture) = (project.read("out.csv"), project.read("out.svg"));
    assert!(table.contains(",effect,\"'=SUM(1,2)\",1,") && table.contains(",tag,'@</text>"), "{table}");
    assert!(
        picture.contains(">@&lt;/text&gt;&lt;script&gt;&amp;amp;</text>") && !picture.contains("<script")
    );
}

#[test]
fn extreme_values_and_no_time_at_all_still_draw() {
    let extremes = r#"(duration: 0, actors: {"a": (template: "Dummy", values: {"Health": -1e308})},
        steps: [(at: 0, do: SetBase(actor: "a", attribute: "Health", value: 1e308))])"#;
    let project = Sandbox::poisoning().with("Extremes.scenario.ron", extremes);
    project.gasworks("run . Extremes --svg out.svg").exits(0);
    let picture = project.read("out.svg");
    assert!(
        picture.contains(">Health<") && !picture.contains("NaN") && !picture.contains("inf"),
        "{picture}"
    );
}

#[test]
fn a_timeline_never_replaces_an_asset_or_a_folder() {
    let project = Sandbox::poisoning();
    for output in ["--csv Core.tags.ron", "--svg gasworks.ron", "--svg venom"] {
        project.gasworks_changing_nothing(&format!("run . Bite {output}")).exits(2);
    }
}

#[test]
fn turns_and_rates_are_exported_and_what_has_no_date_gets_none() {
    let project = Sandbox::copy_of("tests/conformance/clocks");
    let events = |scenario: &str, kind: &str| {
        let run =
            project.gasworks(&format!("run . {scenario} --json --csv out.csv --svg out.svg")).exits(0).json();
        let all = run["events"].as_array().unwrap();
        assert!(all.iter().all(|event| event["kind"] != "other"));
        all.iter().filter(|event| event["kind"] == kind).cloned().collect::<Vec<_>>()
    };
    assert!(events("WhoseTurn", "applied")[0]["ends"].is_null());
    let first = &events("WhoseTurn", "advanced")[0];
    assert!(first["actor"] == "ally" && first["clock"] == "Turn" && first["by"] == 2.0 && first["to"] == 2.0);
    assert!(project.read("out.csv").contains("\n8,foe,turns,Turn,2,\n"));
    assert!(project.read("out.svg").contains("<title>Turn 1 of knight, 0 to 1 s</title>"));
    let spent = &events("TurnCooldowns", "cooldown_changed")[0];
    assert!(spent["next"].is_null() && spent["recharging"] == true);
    assert!(project.read("out.svg").contains("ready in 3 turns"));
    assert!(
        events("Hitstop", "rate_changed")
            .iter()
            .any(|event| event["clock"] == "Body" && event["rate"] == 0.0)
    );
    assert_eq!(events("Hitstop", "montage_rate")[1]["rate"], 1.0);
    assert!(project.read("out.csv").contains("\n0.7,hero,rate,Body,1,\n"));
    assert!(project.read("out.svg").contains("<title>frozen: Body ×0, Hasted ×0</title>"));
}
