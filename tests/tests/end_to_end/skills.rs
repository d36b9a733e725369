//! Genres, the starters of skills, and what can be added to a hit.

use gasworks::analysis::log::describe_outcome;
use gasworks::analysis::quick_look;
use gasworks::analysis::timeline::Timeline;
use gasworks::analysis::trace::Trace;
use gasworks::document::recipes::{self, Mapping};
use gasworks::document::skills::on_hit::{Change, Reset};
use gasworks::document::skills::pipeline::pipelines;
use gasworks::document::skills::{Mechanic, conventions, hero};
use gasworks::document::{Document, Edit, Setup, Template};
use gasworks::starter::{Genre, Sample, Starter};
use gasworks_runtime::scenario::Options;
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, AssetKind};

use crate::sandbox::{Sandbox, files_in, repository};

const IT: &str = "It.ability.ron";
const GENRES: [(Genre, &str); 3] =
    [(Genre::Action, "action"), (Genre::Moba, "moba"), (Genre::TurnBased, "turn-based")];

pub fn started(starter: Starter) -> Sandbox {
    let sandbox = Sandbox::empty();
    starter.create(sandbox.folder()).unwrap();
    sandbox
}

/// No name in it is one that the editor knows, and its Ward takes a hit before its Vigour does.
fn renamed() -> Sandbox {
    let stats = r#"(attributes: [(name: "Clan"), (name: "Vigour", base: 100, min: 0), (name: "Ward", min: 0),
        (name: "Harm", meta: true, on_execute: [Let(name: "held", value: "min(target.Ward, amount)"),
            Modify(attribute: "Ward", op: Add, magnitude: "-held"),
            Modify(attribute: "Vigour", op: Add, magnitude: "held - amount")])])"#;
    Sandbox::empty().with("gasworks.ron", r#"(format: 1, team: "Clan")"#).with("Stats.attributes.ron", stats)
}

fn create(document: &mut Document, name: &str, template: Template) {
    let (name, setup) = (name.to_owned(), template.usual_setup());
    document.edit(Edit::CreateAbility { folder: String::new(), name, template, setup }, None).unwrap();
}

fn on_hit(document: &mut Document, ability: &str, change: Change) {
    document.edit(Edit::OnHit { ability: ability.to_owned(), change }, None).unwrap();
}

#[track_caller]
pub fn assert_clean(document: &Document, what: &str) {
    let problems: Vec<_> = document.checked().diagnostics().map(ToString::to_string).collect();
    assert!(problems.is_empty(), "{what}: {problems:#?}");
}

#[track_caller]
fn passing(document: &Document, file: AssetFile, what: &str) -> Trace {
    assert!(!file.is_broken(), "{}", file.text());
    let trace = Trace::record(document.library(), file.into(), Options::default());
    let failures = trace.outcomes.iter().filter(|outcome| outcome.is_failure());
    let failures: Vec<_> =
        failures.map(|it| format!("at {}: {}", it.at, describe_outcome(it, trace.step(it.step)))).collect();
    assert!(trace.passed(), "{what}: {failures:#?}");
    trace
}

/// Plays a scenario whose expectations must all be met. Each of `expected` is a time, a formula and its value.
#[track_caller]
pub fn play(document: &Document, actors: &str, steps: &str, expected: &[(f64, &str, f64)]) {
    let expect = |(at, value, is): &(f64, &str, f64)| {
        format!(r#"(at: {at}, do: Expect(value: "{value}", is: {is})),"#)
    };
    let expectations: String = expected.iter().map(expect).collect();
    let text = format!("(duration: 20, actors: {{{actors}}}, steps: [{steps} {expectations}])");
    let file = AssetFile::parse("Try.scenario.ron", AssetKind::Scenario, text);
    let errors: Vec<_> = gasworks_schemas::check::check_file(document.project(), document.names(), &file);
    assert!(errors.iter().all(|problem| !problem.is_error()), "{errors:#?}");
    passing(document, file, steps);
}

pub fn cast(at: f64, ability: &str) -> String {
    format!(r#"(at: {at}, do: Activate(actor: "hero", ability: "{ability}", target: "dummy")),"#)
}

fn end_turn(at: f64) -> String {
    format!(r#"(at: {at}, do: Activate(actor: "hero", ability: "EndTurn")),"#)
}

/// The quick look of an asset, in which the dummy starts with this value.
#[track_caller]
fn look(document: &Document, path: &str, value: Option<(&str, f64)>) -> Timeline {
    let mut scenario = quick_look::of_asset(document.library(), document.project().file(path).unwrap(), 1.0);
    let (_, dummy) = scenario.actors.iter_mut().find(|(name, _)| name == "dummy").unwrap();
    dummy.values.extend(value.map(|(name, value)| (name.to_owned(), value)));
    let file = AssetFile::new(quick_look::FILE, Asset::Scenario(scenario)).unwrap();
    Timeline::new(&passing(document, file, path))
}

fn change(timeline: &Timeline, actor: &str, attribute: &str) -> f64 {
    let lane = timeline.attribute(actor, attribute);
    lane.map_or(0.0, |lane| lane.points.last().unwrap().current - lane.points[0].current)
}

#[test]
fn each_genre_is_its_folder_and_is_clean_and_canonical() {
    for (genre, folder) in GENRES {
        let sandbox = started(Starter::Genre(genre));
        let (mut made, mut kept) =
            (sandbox.files(), files_in(&repository(&format!("editor/genres/{folder}"))));
        made.remove("gasworks.ron");
        kept.remove("gasworks.ron");
        assert!(made == kept, "{folder}");
        let document = sandbox.open();
        assert_eq!(Some(document.name()), sandbox.folder().file_name().unwrap().to_str());
        assert_clean(&document, folder);
        for file in document.project().files() {
            assert_eq!(file.formatted().as_ref().map_or(file.text(), AssetFile::text), file.text());
        }
    }
}

#[test]
fn the_command_line_starts_a_genre() {
    let sandbox = Sandbox::empty();
    sandbox.gasworks_changing_nothing("new a --genre chess").exits(2).complains("action, moba, turn-based");
    sandbox.gasworks_changing_nothing("new a --genre moba --sample").exits(2);
    sandbox.gasworks("new a --genre turn-based").exits(0);
    sandbox.gasworks("test a").exits(0).says("1 passed");
}

const PAIR: &str = r#""hero": (template: "Hero"), "dummy": (template: "Dummy", position: (1, 0)),"#;

#[test]
fn in_the_action_genre_a_slash_hurts_and_a_dodge_avoids_a_hit() {
    let document = started(Starter::Genre(Genre::Action)).open();
    let hit =
        |at: f64| format!(r#"(at: {at}, do: Apply(effect: "DealDamage", source: "dummy", target: "hero")),"#);
    let steps = [cast(0.0, "Slash"), cast(1.0, "Dodge"), hit(1.1), hit(2.0)].concat();
    let expected = [
        (1.0, "dummy.Health", 500.0 - 15.0),
        (1.5, "hero.Health", 100.0),
        (1.5, "distance(hero, dummy)", 3.0 - 1.0),
        (2.0, "hero.Health", 100.0 - 20.0 * 100.0 / 125.0),
    ];
    play(&document, PAIR, &steps, &expected);
}

#[test]
fn in_the_moba_genre_attacks_are_physical_and_skills_are_magic_and_scale() {
    let mut document = started(Starter::Genre(Genre::Moba)).open();
    create(&mut document, "It", Template::SkillShot);
    let actors = r#""hero": (template: "Hero", values: {"AbilityPower": 40}),
        "dummy": (template: "Dummy", values: {"Armor": 100, "MagicResist": 200})"#;
    let expected =
        [(1.0, "loss(dummy.Health)", 50.0 / 2.0), (3.0, "loss(dummy.Health)", 25.0 + (40.0 + 20.0) / 3.0)];
    play(&document, actors, &(cast(0.0, "Attack") + &cast(2.0, "It")), &expected);
}

#[test]
fn every_template_works_at_once_in_every_kind_of_project_through_its_defences() {
    // Each with its health, a defence, and the pipeline that it has or gets.
    let projects = [
        (started(Starter::Empty), "Health", "Armor", "DealDamage"),
        (started(Starter::Genre(Genre::Action)), "Health", "Armor", "DealDamage"),
        (started(Starter::Genre(Genre::Moba)), "Health", "MagicResist", "MagicDamage"),
        (started(Starter::Genre(Genre::TurnBased)), "Health", "Armor", "DealDamage"),
        (started(Starter::Sample(Sample::Arena)), "Health", "Armor", "Strike"),
        (started(Starter::Sample(Sample::Tactics)), "Health", "Armor", "Hit"),
        (renamed(), "Vigour", "Ward", "DealDamage"),
    ];
    for (sandbox, health, defence, pipeline) in projects {
        let mut document = sandbox.open();
        for template in Template::ALL {
            let what = format!("{} with {pipeline} and {defence} in {}", template.title(), document.name());
            create(&mut document, "It", template);
            assert_clean(&document, &what);
            let timeline = look(&document, IT, None);
            if template.deals_damage() {
                assert_eq!(pipelines(document.project(), document.names())[0].effect, pipeline, "{what}");
                let bare = change(&timeline, "dummy", health);
                let defended = change(&look(&document, IT, Some((defence, 2.0))), "dummy", health);
                assert!(bare < 0.0 && defended > bare, "{what}: {bare} and {defended}");
                assert_eq!(change(&timeline, "hero", health), 0.0, "{what}");
            } else if template == Template::Passive {
                assert!(change(&timeline, "hero", health) > 0.0, "{what}");
            }
            if template != Template::Empty {
                let Some(Asset::Ability(ability)) = document.project().asset(IT) else { panic!("{what}") };
                let text = ability.display.text.as_ref().unwrap();
                assert!(!ability.params.is_empty(), "{what}");
                assert!(ability.params.iter().all(|(name, _)| text.contains(&format!("{{{name}"))), "{text}");
            }
            document.undo();
            assert_eq!(document.unsaved().count(), 0, "{what}");
        }
    }
}

#[test]
fn every_ready_made_effect_is_clean_and_plays_in_every_kind_of_project() {
    let starters = [Starter::Empty, Starter::Genre(Genre::TurnBased), Starter::Sample(Sample::Tactics)];
    for sandbox in starters.map(started).into_iter().chain([renamed()]) {
        let mut document = sandbox.open();
        for mechanic in Mechanic::ALL {
            document
                .edit(Edit::CreateMechanic { folder: String::new(), name: "It".to_owned(), mechanic }, None)
                .unwrap();
            assert_clean(&document, mechanic.title());
            look(&document, "It.effect.ron", None);
            document.undo();
        }
    }
}

const IN_EMPTY: &str =
    r#""hero": (template: "Hero"), "dummy": (sets: ["Body", "Vitals"], position: (3, 0)),"#;

#[test]
fn a_dash_and_a_teleport_move_their_caster_and_a_buff_raises_damage_and_speed() {
    let mut document = started(Starter::Empty).open();
    for (name, template) in
        [("Hunter's Rush", Template::Dash), ("Blink", Template::Teleport), ("Rage", Template::Buff)]
    {
        create(&mut document, name, template);
    }
    let blink = r#"(at: 2, do: Activate(actor: "hero", ability: "Blink", point: (9, 0))),"#;
    let steps = cast(0.0, "Rage") + &cast(0.0, "Hunter's Rush") + blink;
    let expected = [
        (1.0, "distance(hero, dummy)", 5.0 - 3.0),
        (1.0, "loss(dummy.Health)", 10.0 * 1.2),
        (1.0, "hero.Speed", 5.0 * 1.2),
        (2.0, "distance(hero, dummy)", 9.0 - 3.0),
        (6.0, "hero.Speed", 5.0),
    ];
    play(&document, IN_EMPTY, &steps, &expected);
}

#[test]
fn a_summon_fights_until_its_time_is_up_or_it_dies() {
    let mut document = started(Starter::Empty).open();
    create(&mut document, "Wolf", Template::Summon);
    let summon = r#"(at: 0, do: Activate(actor: "hero", ability: "Wolf", point: (1, 1))),"#;
    let expected = [
        (3.5, "spawned(hero, 'WolfMinion')", 1.0),
        (9.0, "spawned(hero, 'WolfMinion')", 0.0),
        (9.0, "loss(dummy.Health)", 6.0 * 8.0),
    ];
    play(&document, IN_EMPTY, summon, &expected);

    create(&mut document, "Nova", Template::Area);
    let actors =
        r#""hero": (template: "Hero"), "dummy": (template: "Hero", values: {"Team": 2}, position: (6, 0)),"#;
    let kill = r#"(at: 1.5, do: SetLevel(actor: "dummy", ability: "Nova", level: 5)),
        (at: 1.5, do: Activate(actor: "dummy", ability: "Nova", point: (1, 1))),"#;
    play(
        &document,
        actors,
        &format!("{summon}{kill}"),
        &[(2.0, "spawned(hero, 'WolfMinion')", 0.0), (9.0, "loss(dummy.Health)", 8.0)],
    );
}

#[test]
fn in_turns_a_summon_a_zone_and_a_stun_count_turns_and_the_order_goes_on() {
    let starts = r#"(at: 0, do: Apply(effect: "NextTurn", target: "hero")),"#;
    for (starter, enemy) in
        [(Starter::Genre(Genre::TurnBased), "Goblin"), (Starter::Sample(Sample::Tactics), "Troll")]
    {
        let mut document = started(starter).open();
        let name = hero::hero(document.project()).unwrap().0.name().to_owned();
        let actors =
            format!(r#""hero": (template: "{name}"), "dummy": (template: "{enemy}", position: (1, 0)),"#);
        let turns = [4.0, 8.0, 12.0, 16.0].map(end_turn).concat();
        // Numbers start at half in turns: a summon deals 4 in each of 3, and a zone 3 at once and in each.
        for (template, at_once, each) in [(Template::Summon, 0.0, 4.0), (Template::Zone, 3.0, 3.0)] {
            create(&mut document, "It", template);
            let dealt = "gain(dummy.Damage, by_ability('It'))";
            let steps = format!(
                r#"{starts}(at: 0, do: Activate(actor: "hero", ability: "It", point: (1, 2))),{turns}"#
            );
            let expected = [
                (3.0, dealt, at_once),
                (7.0, dealt, at_once + each),
                (20.0, dealt, at_once + 3.0 * each),
                (20.0, "has(hero, 'State.Acting')", 1.0),
            ];
            play(&document, &actors, &steps, &expected);
            document.undo();
        }
        create(&mut document, "It", Template::Instant);
        on_hit(&mut document, IT, Change::Add(Mechanic::Stun));
        let steps = format!("{starts}{}{turns}", cast(0.0, "It"));
        play(
            &document,
            &actors,
            &steps,
            &[(7.0, "loss(hero.Health)", 0.0), (11.0, "loss(hero.Health) > 0", 1.0)],
        );
    }
}

#[test]
fn each_extra_of_a_hit_works_is_one_undo_step_and_can_be_taken_out_again() {
    type Expectations<'a> = &'a [(f64, &'a str, f64)];
    let cases: [(Mechanic, Expectations<'_>); 5] = [
        (Mechanic::Slow, &[(1.0, "dummy.Speed", 5.0 * 0.8), (2.0, "dummy.Speed", 5.0)]),
        (
            Mechanic::Stun,
            &[
                (0.5, "dummy.Speed", 0.0),
                (0.5, "has(dummy, 'State.Stunned')", 1.0),
                (1.0, "dummy.Speed", 5.0),
            ],
        ),
        (
            Mechanic::Mark,
            &[(3.0, "has(dummy, 'State.Marked')", 1.0), (4.0, "has(dummy, 'State.Marked')", 0.0)],
        ),
        (Mechanic::DamageOverTime, &[(9.0, "loss(dummy.Health)", 20.0 + 3.0 * 4.0)]),
        (Mechanic::Knockback, &[(1.0, "distance(hero, dummy)", 3.0 + 2.0)]),
    ];
    let mut document = started(Starter::Empty).open();
    create(&mut document, "It", Template::Instant);
    let before = document.project().clone();
    for (mechanic, expected) in cases {
        on_hit(&mut document, IT, Change::Add(mechanic));
        assert_clean(&document, mechanic.title());
        play(&document, IN_EMPTY, &cast(0.0, "It"), expected);
        on_hit(&mut document, IT, Change::Remove(format!("It{}", mechanic.ending())));
        assert!(
            document.project().text_differences(&before).all(|path| path.ends_with(".tags.ron")),
            "{}",
            document.project().text(IT).unwrap()
        );
        document.undo();
        document.undo();
        assert_eq!(*document.project(), before);
    }
}

#[test]
fn only_a_kill_resets_and_never_takes_that_back() {
    let mut document = started(Starter::Empty).open();
    create(&mut document, "It", Template::Instant);
    let before = document.project().clone();
    on_hit(&mut document, IT, Change::Reset(Reset::OnKill));
    assert_clean(&document, "a reset");
    let actors = r#""hero": (template: "Hero"), "dummy": (sets: ["Body", "Vitals"], values: {"Health": 30})"#;
    let steps = [0.0, 4.0, 5.0].map(|at| cast(at, "It")).concat();
    let waits = "cooldown(hero, 'It')";
    play(&document, actors, &steps, &[(0.0, waits, 3.0), (4.0, waits, 0.0), (5.0, waits, 3.0)]);
    on_hit(&mut document, IT, Change::Reset(Reset::Never));
    assert_eq!(*document.project(), before);
}

#[test]
fn an_ability_that_shares_its_hit_gets_one_of_its_own() {
    let mut document = started(Starter::Genre(Genre::Action)).open();
    let shared = document.project().text("core/DealDamage.effect.ron").unwrap().to_owned();
    on_hit(&mut document, "abilities/Slash.ability.ron", Change::Add(Mechanic::Slow));
    assert_clean(&document, "a slow");
    assert_eq!(document.project().text("core/DealDamage.effect.ron"), Some(&*shared));
    play(
        &document,
        PAIR,
        &cast(0.0, "Slash"),
        &[(1.0, "dummy.Speed", 4.0), (1.0, "loss(dummy.Health)", 15.0)],
    );
}

#[test]
fn the_pipeline_can_be_chosen_and_the_heros_input_is_free_in_its_scenarios_too() {
    let mut document = started(Starter::Sample(Sample::Arena)).open();
    let setup = Setup { ranks: 3, is_for_hero: true, pipeline: Some("SpellHit".to_owned()) };
    let edit = Edit::CreateAbility {
        folder: String::new(),
        name: "It".to_owned(),
        template: Template::SkillShot,
        setup,
    };
    document.edit(edit, None).unwrap();
    assert_eq!(change(&look(&document, IT, Some(("Armor", 100.0))), "dummy", "Health"), -40.0);
    assert_eq!(change(&look(&document, IT, Some(("Shield", 15.0))), "dummy", "Health"), -40.0 + 15.0);
    let input = hero::hero(document.project()).unwrap().1.abilities[0].input.clone().unwrap();
    let scenarios = document.project().files().filter(|file| file.kind() == AssetKind::Scenario);
    let mut with_hero = scenarios.filter(|file| file.text().contains("template: \"Hero\",\n"));
    assert!(with_hero.all(|file| !file.text().contains(&input)), "{input}");
}

#[test]
fn a_new_modifier_never_starts_on_the_team() {
    let likely = |sandbox: Sandbox| conventions::likely_attribute(sandbox.open().names());
    assert_eq!(likely(started(Starter::Empty)), "Speed");
    assert_eq!(likely(renamed()), "Vigour");
    assert_eq!(likely(crate::recipes::foreign()), "HP");
}

#[test]
fn recipes_keep_to_the_pace_of_a_project_that_walks_in_meters() {
    let mut document = started(Starter::Empty).open();
    for recipe in recipes::all() {
        document.edit(Edit::AddRecipe { recipe, mapping: Mapping::default() }, None).unwrap();
    }
    assert_clean(&document, "the recipes");
    for file in document.project().files() {
        let mut lines =
            file.text().lines().filter(|line| line.contains("Speed") || line.contains("more speed"));
        assert!(lines.all(|line| !line.contains("600") && !line.contains("100 more")), "{}", file.text());
        if file.kind() == AssetKind::Scenario {
            passing(&document, file.moved(file.path()), file.path());
        }
    }
    let fleetness = document.project().text("recipes/purge-one-buff/Fleetness.effect.ron").unwrap();
    assert!(fleetness.contains("magnitude: 1)"), "{fleetness}");
}

#[test]
fn one_abilitys_extras_never_reach_later_skills() {
    let mut document = started(Starter::Genre(Genre::TurnBased)).open();
    on_hit(&mut document, "abilities/Attack.ability.ron", Change::Add(Mechanic::Stun));
    let all = pipelines(document.project(), document.names());
    assert_eq!(all.iter().map(|pipeline| &pipeline.effect).collect::<Vec<_>>(), ["DealDamage"]);
}

#[test]
fn a_designers_words_outlast_an_extra() {
    for (words, left) in [("Hurls a bolt", "Hurls a bolt."), ("Boom!", "Boom!"), ("冰箭。", "冰箭。")] {
        let mut document = started(Starter::Empty).open();
        create(&mut document, "It", Template::Instant);
        let Some(Asset::Ability(mut ability)) = document.project().asset(IT).cloned() else { panic!() };
        ability.display.text = Some(words.to_owned());
        document.edit(Edit::change(IT, Asset::Ability(ability)), None).unwrap();
        on_hit(&mut document, IT, Change::Add(Mechanic::Slow));
        on_hit(&mut document, IT, Change::Remove("ItSlow".to_owned()));
        let Some(Asset::Ability(ability)) = document.project().asset(IT) else { panic!() };
        assert_eq!(ability.display.text.as_deref(), Some(left));
    }
}

#[test]
fn an_effect_that_was_made_by_hand_outlasts_its_place_in_a_hit() {
    let sandbox = started(Starter::Empty).with("Itch.effect.ron", "(duration: Seconds(1))");
    let mut document = sandbox.open();
    create(&mut document, "It", Template::Instant);
    let text = r#"(on_applied: [Apply(effect: "Itch")])"#.to_owned();
    document.edit(Edit::Retype { path: "ItHit.effect.ron".to_owned(), text }, None).unwrap();
    on_hit(&mut document, IT, Change::Remove("Itch".to_owned()));
    assert!(!document.project().text("ItHit.effect.ron").unwrap().contains("Itch"));
    assert!(document.project().file("Itch.effect.ron").is_some());
}

#[test]
fn a_targeted_starter_spares_allies_and_has_a_range() {
    for template in [Template::Instant, Template::Cast, Template::Channel] {
        let mut document = started(Starter::Empty).open();
        create(&mut document, "It", template);
        for dummy in [r#"template: "Hero""#, r#"sets: ["Body", "Vitals"], position: (30, 0)"#] {
            let actors = format!(r#""hero": (template: "Hero"), "dummy": ({dummy}),"#);
            play(&document, &actors, &cast(0.0, "It"), &[(9.0, "loss(dummy.Health)", 0.0)]);
        }
    }
}

#[test]
fn a_ready_made_shield_absorbs_and_an_aura_heals() {
    let apply = |at: f64, effect: &str, more: &str| {
        format!(r#"(at: {at}, do: Apply(effect: "{effect}", source: "hero", target: "hero"{more})),"#)
    };
    // The action genre has an attribute for shields, and the turn-based one has none.
    for genre in [Genre::Action, Genre::TurnBased] {
        let mut document = started(Starter::Genre(genre)).open();
        for (name, mechanic) in [("Guard", Mechanic::Shield), ("Glow", Mechanic::Aura)] {
            let edit = Edit::CreateMechanic { folder: String::new(), name: name.to_owned(), mechanic };
            document.edit(edit, None).unwrap();
        }
        let hit = |at: f64| apply(at, "DealDamage", r#", caller: {"Data.Damage": 8}"#);
        play(&document, PAIR, &(apply(0.0, "Guard", "") + &hit(1.0)), &[(2.0, "loss(hero.Health)", 0.0)]);
        let expected = [(0.5, "loss(hero.Health) > 0", 1.0), (2.0, "gain(hero.Health) > 0", 1.0)];
        play(&document, PAIR, &(hit(0.0) + &apply(1.0, "Glow", "")), &expected);
    }
}
