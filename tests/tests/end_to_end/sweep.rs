//! `gasworks sweep`.

use gasworks::analysis::job::Progress;
use gasworks::analysis::sweep::{Axis, Plan, Range, find_knob, knobs};

use crate::sandbox::{MISSPELT, Sandbox};

const TIME_TO_KILL: &str = "sweep . Bite --measure first(dummy.Health<=0)";

/// The poison ticks each second for 20 s, so 100 health lasts `ceil(100 / Power)` seconds.
pub fn slow_death() -> Sandbox {
    let project = Sandbox::poisoning();
    project.replace("venom/Poison.effect.ron", "3.0", "20");
    project.replace("venom/Bite.scenario.ron", "duration: 5", "duration: 20");
    project
}

/// One hit of 40, with a 25% chance of double damage.
pub fn gamble() -> Sandbox {
    let hit =
        r#"(modifiers: [(attribute: "Health", op: Add, magnitude: "-40 * if(random() < 0.25, 2, 1)")])"#;
    let roll = r#"(duration: 1, actors: {"dummy": (template: "Dummy")}, steps: [(at: 0, do: Apply(effect: "Hit", target: "dummy"))])"#;
    Sandbox::poisoning().with("Hit.effect.ron", hit).with("Roll.scenario.ron", roll)
}

fn table(project: &Sandbox, arguments: &str, exit: i32) -> String {
    project.gasworks(&format!("{arguments} --csv out.csv")).exits(exit);
    project.read("out.csv")
}

#[test]
fn a_quarter_chance_of_double_damage_is_worth_a_quarter_more_on_any_number_of_threads() {
    let project = gamble();
    let sweep = "sweep . Roll --measure loss(dummy.Health) --runs 20000 --threads";
    let [one, two] = [1, 2].map(|threads| table(&project, &format!("{sweep} {threads}"), 0));
    assert_eq!(one, two);
    let row: Vec<f64> = one.lines().nth(1).unwrap().split(',').flat_map(str::parse).collect();
    let (low, high) = (row[1], row[2]);
    assert!((low..=high).contains(&(1.25 * 40.0)), "{one}");
    let margin = 1.96 * 40.0 * (0.25_f64 * 0.75 / 20_000.0).sqrt();
    assert!(((high - low) / 2.0 / margin - 1.0).abs() < 0.02, "{one}");
    assert_eq!([row[3], row[6], row[8], row[10]], [40.0, 40.0, 80.0, 20_000.0]);
}

#[test]
fn many_runs_of_one_point_print_a_histogram_and_the_seed_changes_it() {
    let (project, sweep) = (gamble(), "sweep . Roll --measure dummy.Health --runs 200");
    project
        .gasworks_changing_nothing(sweep)
        .exits(0)
        .says("over 200 runs, 95% confidence interval")
        .says("###");
    assert_ne!(table(&project, sweep, 0), table(&project, &format!("{sweep} --seed 5000"), 0));
}

#[test]
fn two_numbers_give_every_pair_even_if_the_scenario_sets_neither() {
    let sweep = "sweep . bite --measure dummy.Health --vary HERO.power=1..2:1 --vary poison.duration=2..4:2";
    let rows = [(1, 2), (1, 4), (2, 2), (2, 4)]
        .map(|(power, ticks)| format!("{power},{ticks},{},\n", 100 - power * ticks));
    let expected = format!("hero.Power,Poison.duration,dummy.Health,note\n{}", rows.concat());
    assert_eq!(table(&Sandbox::poisoning(), sweep, 0), expected);
}

#[test]
fn a_number_in_a_formula_keeps_its_meaning_when_it_turns_negative() {
    let project = Sandbox::poisoning();
    project.replace("venom/Poison.effect.ron", "-source.Power", "(-1) - 2^2 * source.Power");
    let sweep = "sweep . Bite --measure dummy.Health --vary Poison.modifiers[0].magnitude";
    let csv =
        table(&project, &format!("{sweep}#1=-5..-5:1 --vary Poison.modifiers[0].magnitude#2=-1..-1:1"), 0);
    assert!(csv.ends_with(&format!("-5,-1,{},\n", 100 + 3 * (-5 - 4))), "{csv}");
    project
        .gasworks(&format!("{sweep}=1..2:1"))
        .exits(2)
        .complains("magnitude#1 = -1")
        .complains("magnitude#3 = 2");
}

#[test]
fn every_number_of_the_sample_can_be_found_by_its_path_and_set() {
    let document = Sandbox::copy_of("sample-project").open();
    let (checked, scenario) = (document.checked(), "Playground.scenario.ron");
    let all = knobs(checked, scenario, |_| true);
    for knob in &all {
        let axis = Axis { knob: knob.clone(), values: Vec::new() };
        let changed = plan(&document, scenario, vec![axis]).assets_at(document.project(), &[977.0]).unwrap();
        let mut project = document.project().clone();
        project.insert(gasworks_schemas::AssetFile::bare(&knob.file, changed[0].1.clone()));
        assert_ne!(project.asset(&knob.file), document.project().asset(&knob.file), "{}", knob.path);
    }
    for (path, value) in
        [("fireball.graph.nodes.throw.speed", 10.0), ("Bleed.effect.modifiers[0].magnitude#2", 0.1)]
    {
        assert_eq!(find_knob(checked, scenario, path).unwrap().value, value);
    }
}

fn plan(document: &gasworks::document::Document, scenario: &str, axes: Vec<Axis>) -> Plan {
    let (library, scenario, measure) = (document.library().clone(), scenario.to_owned(), "time()".to_owned());
    Plan { library, scenario, measure, axes, runs: 1, seed: None, threads: None }
}

#[test]
fn a_cancelled_sweep_gives_nothing_and_plays_no_more() {
    let (document, scenario, progress) =
        (Sandbox::poisoning().open(), "venom/Bite.scenario.ron", Progress::default());
    let knob = find_knob(document.checked(), scenario, "hero.Power").unwrap();
    let axis = Axis::new(knob, Range { from: 0.0, to: 0.3, step: 0.1 }).unwrap();
    assert_eq!(axis.values, [0.0, 0.1, 0.2, 0.3]);
    progress.cancel();
    assert!(plan(&document, scenario, vec![axis]).run(&progress).is_none());
    assert_eq!(progress.counts(), (0, 4));
}

#[test]
fn points_without_a_value_say_why_and_are_not_zero() {
    let csv = table(&slow_death(), &format!("{TIME_TO_KILL} --vary hero.Power=4..5:1"), 0);
    assert!(csv.ends_with("4,,never\n5,20,\n"), "{csv}");
    let csv =
        table(&slow_death(), "sweep . Bite --measure dummy.Health --vary Poison.period.every=0..1:1", 1);
    assert!(csv.contains("\n0,,") && csv.contains("error: venom/Poison.effect.ron"), "{csv}");
    assert!(csv.ends_with(&format!("1,{},\n", 100 - 20 * 4)), "{csv}");
    let ran = gamble().gasworks("sweep . Roll --measure first(dummy.Health<50) --runs 100");
    ran.exits(0).says("left out: never in ");
}

#[test]
fn solving_gives_the_range_that_meets_a_goal_or_says_why_none_does() {
    let project = slow_death();
    let solve =
        |goal: &str| project.gasworks(&format!("{TIME_TO_KILL} --vary hero.Power=1..41:10 --solve {goal}"));
    // Eight ticks kill from 100 / 8, and seven from 100 / 7 = 14.286.
    solve("8s").exits(0).says("The goal of 8 is met from 12.5 to 14.28");
    solve("7.4").exits(1).says("jumps from 8 at 14.28").says("The nearest is 7 at");
    solve("1").exits(1).says("out of this range. The nearest is 3 at 41");
    let smooth = "sweep . Bite --measure dummy.Health --vary hero.Power=0..4:1 --solve 53";
    project.gasworks(smooth).exits(0).says(&format!("is met at {}.", (100.0 - 53.0) / 20.0));
}

#[test]
fn a_plan_that_cannot_work_is_refused_with_what_to_do() {
    let project = Sandbox::poisoning();
    for (options, complaint) in [
        ("--vary hero.Power=1..2:0", "must be above 0"),
        ("--vary hero.Power=0..1e9:1", "take a longer step"),
        ("--vary hero.Power=0..inf:1", "finite"),
        ("--vary hero.Power=1..999:1 --vary dummy.Power=1..999:1", "998001 points"),
        ("--vary hero.Power=1..2:1 --vary hero.power=1..2:1", "varied twice"),
        ("--vary hero.Power=1..2", "a path, a range and a step"),
        ("--vary Poison.period.evry=1..2:1", "nearest are:\n  Poison.period.every = 1"),
        ("--runs 0", "at least 1 run"),
        ("--runs 9999999999", "fewer runs"),
        ("--solve 3", "exactly one --vary"),
    ] {
        project
            .gasworks(&format!("sweep . Bite --measure dummy.Health {options}"))
            .exits(2)
            .complains(complaint);
    }
    project.gasworks("sweep . Bite --measure dummy.Helth").exits(2).complains("`Health`");
    project.write("venom/Poison.effect.ron", MISSPELT);
    project.gasworks("sweep . Bite --measure dummy.Health").exits(1).complains("uses a file with errors");
}

#[test]
fn a_measure_stays_text_in_a_spreadsheet() {
    let csv = table(&Sandbox::poisoning(), "sweep . Bite --measure -dummy.Health", 0);
    assert_eq!(csv, format!("'-dummy.Health,note\n{},\n", -(100 - 3 * 4)));
}
