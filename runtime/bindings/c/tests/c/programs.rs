//! C programs, against both libraries.

use std::fs;

use gasworks_build::Output;
use gasworks_runtime::scenario::{Options, Playback};
use gasworks_runtime::{Library, NoHost, Recording};

use crate::header::{declarations, generated};
use crate::preview::{line, played};
use crate::workshop::{Linking, Workshop, in_crate, library_of, sample};

const SCENARIOS: [&str; 7] = [
    "BleedBursts",
    "BlockArmorAndCrit",
    "FireballBurns",
    "MeteorSparesAllies",
    "TwoDashes",
    "LungeThenStrike",
    "HoldToCharge",
];

/// What `arena.c` should print.
fn preview(library: &Library, scenario: &str) -> Vec<String> {
    let (playback, events) = played(library, scenario);
    let name = |actor| playback.actors().find(|(_, own)| *own == actor).unwrap().0.to_owned();
    let lines = events.iter().filter_map(|event| line(event, library, name));
    std::iter::once(format!("# {scenario}")).chain(lines).collect()
}

#[test]
fn a_c_game_gets_the_previews_numbers_even_through_saves_and_swaps() {
    let library = sample();
    let expected: Vec<String> = SCENARIOS.iter().flat_map(|scenario| preview(&library, scenario)).collect();
    let workshop = Workshop::for_game(&library);
    for linking in [Linking::Static, Linking::Shared] {
        let program = workshop.build(&in_crate("examples/arena.c"), linking);
        for arguments in [&["game.bundle"][..], &["game.bundle", "--reload"]] {
            let printed = workshop.play(&program, arguments);
            for (place, (printed, expected)) in printed.lines().zip(&expected).enumerate() {
                assert_eq!(printed, expected, "line {place}, {linking:?}, {arguments:?}");
            }
            assert_eq!(printed.lines().count(), expected.len());
        }
    }
}

#[test]
fn each_call_does_its_work_and_each_mistake_gets_a_code() {
    let workshop = Workshop::for_game(&library_of(&in_crate("tests/c/project")));
    // A patch that moves every effect's dense id, renames one and drops another.
    let patch = tempfile::tempdir().unwrap();
    for file in fs::read_dir(in_crate("tests/c/project")).unwrap().map(Result::unwrap) {
        let (name, text) =
            (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap());
        let text =
            text.replace("format: 1,", r#"format: 1, redirects: [(kind: Effect, from: "Hit", to: "Blow")],"#);
        fs::write(patch.path().join(name.replace("Hit", "Blow").replace("Might", "Another")), text).unwrap();
    }
    workshop.export(&library_of(patch.path()), Output::Bundle, "patch.bundle");
    for linking in [Linking::Static, Linking::Shared] {
        assert_eq!(workshop.play(&workshop.build(&in_crate("tests/c/calls.c"), linking), &[]), "done\n");
    }
}

#[test]
fn the_manuals_program_prints_what_the_manual_says() {
    let page = fs::read_to_string(in_crate("../../../docs/c.md")).unwrap();
    let block =
        |language: &str| page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap();
    let workshop = Workshop::for_game(&sample());
    assert_eq!(
        workshop.play(&workshop.build(&workshop.write("game.c", block("c")), Linking::Shared), &[]),
        block("text")
    );
}

fn run_checks(workshop: &Workshop, source: &str, arguments: &[&str]) {
    let program = workshop.build(&in_crate(&format!("tests/c/{source}")), Linking::Shared);
    assert_eq!(workshop.play(&program, arguments), "done\n");
}

fn skirmish() -> Workshop {
    Workshop::for_game(&library_of(&in_crate("tests/c/skirmish")))
}

#[test]
fn hooks_give_bodies_to_a_dash_a_blink_a_zone_and_a_projectile() {
    run_checks(&skirmish(), "bodies.c", &[]);
}

#[test]
fn kits_turns_explanations_dry_runs_and_replays_give_their_numbers() {
    run_checks(&skirmish(), "kits.c", &[]);
}

#[test]
fn events_and_values_in_bulk_are_those_that_come_one_by_one() {
    run_checks(&skirmish(), "bulk.c", &[]);
}

#[test]
fn a_client_predicts_and_its_server_has_the_last_word() {
    let workshop = skirmish();
    workshop.export(&library_of(&in_crate("tests/c/project")), Output::Bundle, "other.bundle");
    run_checks(&workshop, "multiplayer.c", &[]);
}

#[test]
fn a_recording_replays_in_step_and_a_scenario_gives_its_outcomes() {
    let workshop = skirmish();
    run_checks(&workshop, "playback.c", &[in_crate("tests/c/skirmish").to_str().unwrap()]);

    let recording = Recording::read(&fs::read(workshop.path("fight.recording")).unwrap()).unwrap();
    assert_eq!(recording.parts().len(), 2);
    for part in recording.parts() {
        let mut playback = Playback::of_recording(part, Options::default());
        playback.play(&mut NoHost).unwrap();
        assert!(!playback.is_out_of_step() && part.end() > part.start());
    }
}

#[test]
fn the_benchmark_reads_as_many_events_in_bulk_as_one_by_one() {
    let (workshop, project) = (skirmish(), in_crate("../../../sample-project"));
    let program = workshop.build(&in_crate("benches/reads.c"), Linking::Shared);
    let [bulk, single] =
        ["take_events", "next_event"].map(|row| workshop.play(&program, &[project.to_str().unwrap(), row]));
    assert!(bulk == single && bulk.trim().parse::<u32>().unwrap() > 1000, "{bulk} {single}");
}

#[test]
fn the_manuals_fragments_compile() {
    let page = fs::read_to_string(in_crate("../../../docs/c.md")).unwrap();
    let mut source = "#include <stdio.h>
        #include \"names.h\"
        gw_status must(gw_status);
        int transport_receive(gw_client_id *, char *, size_t *);
        void transport_send(gw_client_id, const char *, size_t);
        extern uint64_t library, world, hero, dummy, milliseconds_since_1970, fire_was_pressed;
        void fragments(void) {"
        .to_owned();
    for block in page.split("```c\n").skip(2) {
        source += &format!("{{ {} }}", block.split("```").next().unwrap());
    }
    assert!(source.contains("gw_client_input"));
    let workshop = Workshop::for_game(&sample());
    workshop.write("fragments.c", &(source + "}\n"));
    workshop
        .compile("cc", &["-std=c99", "-fsyntax-only", "fragments.c"])
        .unwrap_or_else(|said| panic!("{said}"));
}

/// With zeros alone, and then with each kind of world or a library, which gets a call further before it meets a null.
#[test]
fn no_call_crashes_or_meets_a_fault_on_zeros_and_nulls() {
    let mut calls = String::new();
    for declaration in declarations(&generated()) {
        let Some((name, parameters)) =
            declaration.strip_prefix("gw_status ").and_then(|own| own.split_once('('))
        else {
            continue;
        };
        let arguments = parameters.replace("(void *user, gw_world world)", "");
        let arguments = arguments.split(", ").map(|parameter| match parameter.split_once(' ').unwrap() {
            ("struct", rest) if !rest.contains('*') => "(gw_handle){0, 0}",
            (_, rest) if rest.contains('*') => "NULL",
            ("gw_world", _) => "worlds[round]",
            ("gw_library", _) => "round ? library : 0",
            ("gw_actor", _) => "round ? hero : 0",
            _ => "0",
        });
        let call = format!("{name}({})", arguments.collect::<Vec<_>>().join(", "));
        calls += &format!("if (!round) CHECK({call} < 0);\n");
        if !name.ends_with("_free") && name != "gw_despawn" {
            calls += &format!("CHECK({call} != GW_ERROR_INTERNAL);\n");
        }
    }
    assert!(calls.contains("gw_dry_run(worlds[round], 0, 0, NULL, NULL)"));
    let source = format!(
        r#"#include "{}"
        int main(int count, char **arguments) {{
            gw_library library;
            gw_world worlds[5] = {{0}};
            gw_actor hero;
            OK(gw_library_compile(arguments[count - 1], &library));
            for (int i = 1; i < 3; i++) {{
                OK(gw_world_new(library, 1, &worlds[i]));
                OK(gw_spawn(worlds[i], GWN_TEMPLATE_FIGHTER, NULL, 0, &hero));
            }}
            OK(gw_server_start(worlds[2], SIZED(gw_server_options, .aim_check = GW_AIM_CHECK_HOST)));
            OK(gw_client_new(library, 1, &worlds[3]));
            OK(gw_playback_of_scenario(library, "Smoulders", NULL, &worlds[4]));
            for (int round = 0; round < 5; round++) {{
                {calls}
                if (round) OK(gw_world_free(worlds[round]));
            }}
            return gw_library_free(library);
        }}
        "#,
        in_crate("tests/c/check.h").display()
    );
    let workshop = skirmish();
    let program = workshop.build(&workshop.write("zeros.c", &source), Linking::Shared);
    workshop.play(&program, &[in_crate("tests/c/skirmish").to_str().unwrap()]);
}
