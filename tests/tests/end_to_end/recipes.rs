//! Copying the cookbook's recipes into projects.

use gasworks::analysis::trace::Trace;
use gasworks::analysis::trial::Trial;
use gasworks::document::recipes;
use gasworks::document::recipes::{Choice, Fate, Mapping, Recipe};
use gasworks::document::{Document, Edit};
use gasworks_runtime::EventKind;
use gasworks_runtime::scenario::Options;
use gasworks_schemas::assets::{AssetKind, Clock, NameKind, Settings};

use crate::sandbox::{Sandbox, files_in, repository};

const STATS: &str = r#"(attributes: [
    (name: "Vigour", base: 100), (name: "HP", base: 100, min: 0, max: "self.Vigour"),
    (name: "Damage", description: "A weapon's strength.", base: 7),
    (name: "MoveSpeed", base: 4, min: 150, max: 1000), (name: "Faction", base: 3),
    (name: "Max_MP", base: 20), (name: "MP", base: 20, min: 0, max: "self.Max_MP"),
])"#;

fn empty() -> Sandbox {
    Sandbox::empty().with("gasworks.ron", "(format: 1)")
}

/// Its names and numbers are not the sample's.
pub fn foreign() -> Sandbox {
    empty()
        .with("Stats.attributes.ron", STATS)
        .with("Game.tags.ron", r#"(tags: {"Status.Bad": ""})"#)
        .with("Hurt.effect.ron", "(duration: Seconds(1))")
}

fn recipe(title: &str) -> &'static Recipe {
    recipes::all().iter().find(|recipe| recipe.title == title).unwrap()
}

fn add(document: &mut Document, recipe: &'static Recipe, mapping: &Mapping) {
    document.edit(Edit::AddRecipe { recipe, mapping: mapping.clone() }, None).unwrap();
}

fn text<'a>(document: &'a Document, path: &str) -> &'a str {
    document.project().file(path).unwrap_or_else(|| panic!("no {path}")).text()
}

fn settings(document: &Document) -> Settings {
    document.project().settings().unwrap().clone()
}

/// Each with its rate, and then the default.
fn clocks_of(document: &Document) -> (Vec<String>, Option<String>) {
    let Settings { clocks, default_clock, .. } = settings(document);
    let written =
        |clock: &Clock| format!("{}: {}", clock.name, clock.rate.as_ref().map_or("", |rate| rate.text()));
    (clocks.iter().map(written).collect(), default_clock)
}

/// There is no error or warning, and so many scenarios were copied, all of which pass.
#[track_caller]
fn assert_sound(document: &Document, scenarios: usize) {
    let problems: Vec<_> = document.checked().diagnostics().map(ToString::to_string).collect();
    assert!(problems.is_empty(), "{problems:#?}");
    let copied = document.project().files().filter(|file| file.path().starts_with("recipes/"));
    let copied: Vec<_> = copied.filter(|file| file.kind() == AssetKind::Scenario).collect();
    assert_eq!(copied.len(), scenarios);
    for file in copied {
        let trace = Trace::record(document.library(), file.clone(), Options::default());
        let failure = trace.outcomes.iter().find(|outcome| outcome.is_failure());
        assert!(trace.passed(), "{}: {failure:?}\n{}", file.path(), file.text());
        let warning = trace.events.iter().find(|event| matches!(event.kind, EventKind::Warning(_)));
        assert!(warning.is_none(), "{}: {warning:?}", file.path());
    }
}

#[test]
fn every_folder_of_the_cookbook_is_one_recipe_with_a_text() {
    let files = files_in(&repository("sample-project/cookbook"));
    let mut folders: Vec<_> =
        files.keys().map(|path| format!("cookbook/{}", path.rsplit_once('/').unwrap().0)).collect();
    folders.retain(|folder| folder != "cookbook/basics");
    folders.dedup();
    let mut found: Vec<_> = recipes::all().iter().map(|recipe| recipe.folder.clone()).collect();
    found.sort();
    folders.sort();
    assert_eq!(found, folders);
    assert!(recipes::all().iter().all(|recipe| !recipe.text.is_empty()));
}

#[test]
fn each_recipe_passes_alone_in_an_empty_or_a_foreign_project_and_is_one_undo_step() {
    for project in [empty(), foreign()] {
        let mut document = project.open();
        let before = document.project().clone();
        for recipe in recipes::all() {
            add(&mut document, recipe, &Mapping::default());
            assert_sound(&document, 1);
            let mut others = before.files().filter(|file| file.kind() != AssetKind::Settings);
            assert!(others.all(|file| document.project().file(file.path()) == Some(file)));
            let (clocks, default_clock) = clocks_of(&document);
            let expected = match recipe.title.as_str() {
                "Hitstop" | "Slow motion field" => (vec!["Body: self.TimeRate"], Some("Body")),
                "Hasted runes" => (vec!["Runes: self.RuneHaste"], None),
                _ => (Vec::new(), None),
            };
            assert_eq!((clocks.iter().map(String::as_str).collect(), default_clock.as_deref()), expected);
            let rest = Settings {
                team: None,
                speed: None,
                clocks: Vec::new(),
                default_clock: None,
                ..settings(&document)
            };
            assert_eq!(rest, Settings::default());
            document.undo();
            assert_eq!(*document.project(), before, "{}", recipe.title);
        }
    }
}

#[test]
fn all_recipes_pass_together_and_a_second_copy_brings_nothing() {
    for (project, hurts) in [(empty(), 1), (foreign(), 2)] {
        let mut document = project.open();
        recipes::all().iter().for_each(|recipe| add(&mut document, recipe, &Mapping::default()));
        assert_sound(&document, recipes::all().len());
        let effects = document.names().written_names(NameKind::Effect);
        assert_eq!(effects.filter(|name| name.starts_with("Hurt")).count(), hurts);
        for recipe in recipes::all() {
            let again = recipe.copy_into(document.project(), &Mapping::default()).unwrap();
            assert!(!again.changes_anything(), "{:?}", again.files);
        }
        document.save().unwrap();
        assert_sound(&project.open(), recipes::all().len());
    }
}

#[test]
fn the_sample_has_every_recipe_already() {
    let document = Sandbox::copy_of("sample-project").open();
    for recipe in recipes::all() {
        let copied = recipe.copy_into(document.project(), &Mapping::default()).unwrap();
        assert!(copied.files.iter().all(|brought| brought.fate == Fate::Reused), "{:?}", copied.files);
        assert_eq!(copied.project, *document.project());
    }
}

#[test]
fn a_copy_beside_an_edited_one_takes_free_names_and_a_folder_of_its_own() {
    let (project, thorns) = (empty(), recipe("Thorns"));
    let mut document = project.open();
    add(&mut document, thorns, &Mapping::default());
    let path = "recipes/thorns/Thorns.effect.ron";
    let edited = text(&document, path).replacen("description: \"", "description: \"Mine. ", 1);
    document.edit(Edit::Retype { path: path.to_owned(), text: edited.clone() }, None).unwrap();
    add(&mut document, thorns, &Mapping::default());
    assert_sound(&document, 2);
    assert_eq!(text(&document, path), edited);
    assert!(!text(&document, "recipes/thorns2/Thorns2.effect.ron").contains("Mine."));
    assert!(text(&document, "recipes/thorns2/ThornsReflectDamage2.scenario.ron").contains("\"Thorns2\""));
}

#[test]
fn attributes_go_to_their_equivalents_and_a_created_one_reads_those() {
    let mut document = foreign().open();
    add(&mut document, recipe("Thorns"), &Mapping::default());
    // The project's Damage is no mailbox, so another is made.
    let created = text(&document, "recipes/basics/Basics.attributes.ron");
    assert!(created.contains("\"Damage2\"") && created.contains("attribute: \"HP\""), "{created}");
    assert!(!created.contains("Health"), "{created}");
    let scenario = text(&document, "recipes/thorns/ThornsReflectDamage.scenario.ron");
    for words in ["\"Stats\"", "\"Basics\"", "\"HP\": 1000", "\"Vigour\": 1000", "\"Hurt2\""] {
        assert!(scenario.contains(words), "{words} in {scenario}");
    }
}

#[test]
fn a_choice_wins_over_the_default_and_a_tag_takes_those_below_it_along() {
    let mut mapping = Mapping::default();
    mapping.choose(NameKind::Tag, "Effect.Debuff", Choice::Use("Status.Bad".to_owned()));
    let mut document = foreign().open();
    let mut first = mapping.clone();
    first.choose(NameKind::Attribute, "Health", Choice::Create);
    add(&mut document, recipe("Thorns"), &first);
    // From then on, Health goes to its namesake before it goes to HP.
    recipes::all().iter().for_each(|recipe| add(&mut document, recipe, &mapping));
    assert_sound(&document, recipes::all().len());
    assert!(document.names().find(NameKind::Tag, "Effect.Debuff").is_err());
    assert!(document.names().find(NameKind::Tag, "Status.Bad.Slow").is_ok());
    assert!(text(&document, "recipes/basics/Mend.effect.ron").contains("\"Health\""));
}

#[test]
fn a_choice_of_something_that_is_not_there_changes_nothing() {
    let (mut document, mut mapping) = (foreign().open(), Mapping::default());
    mapping.choose(NameKind::Attribute, "Health", Choice::Use("Vigor".to_owned()));
    let why = document.edit(Edit::AddRecipe { recipe: recipe("Thorns"), mapping }, None).unwrap_err();
    assert!(why.contains("did you mean `Vigour`?"), "{why}");
    assert_eq!(document.unsaved().count(), 0);
}

#[test]
fn comments_survive_the_copy() {
    let comments = |text: &str| text.lines().filter(|line| line.contains("// ")).count();
    let (document, mut seen) = (foreign().open(), 0);
    for recipe in recipes::all() {
        let copied = recipe.copy_into(document.project(), &Mapping::default()).unwrap();
        for file in recipe.own_files() {
            let copy = copied.assets().find(|copy| copy.file_name() == file.file_name()).unwrap();
            assert_eq!(comments(copy.text()), comments(file.text()), "{}", file.path());
            seen += comments(file.text());
        }
    }
    assert!(seen > 0);
}

#[test]
fn a_trial_tells_when_the_projects_rules_break_the_scenario() {
    let capped = empty().with("Stats.attributes.ron", r#"(attributes: [(name: "Life", max: 100)])"#).open();
    let trial = Trial::new(recipe("Thorns"), capped.project(), &Mapping::default()).unwrap();
    assert!(trial.problem.is_some_and(|problem| problem.contains("Life")));
    assert_eq!(Trial::alone(recipe("Thorns")).unwrap().problem, None);
}

#[test]
fn a_recipe_sets_the_team_and_the_speed_only_if_it_needs_them() {
    for (project, team, speed) in
        [(empty(), "Team", "self.Speed / 100"), (foreign(), "Faction", "self.MoveSpeed")]
    {
        let mut document = project.open();
        add(&mut document, recipe("Backstab"), &Mapping::default());
        assert_eq!(settings(&document), Settings::default());
        add(&mut document, recipe("Hook"), &Mapping::default());
        assert_eq!(settings(&document), Settings { team: Some(team.to_owned()), ..Settings::default() });
        add(&mut document, recipe("Trap"), &Mapping::default());
        let expected = format!("if(has(self, 'State.Stunned'), 0, {speed})");
        assert_eq!(settings(&document).speed.unwrap().text(), expected);
    }
}

#[test]
fn a_projects_own_team_and_speed_stay_and_the_recipes_use_them() {
    let own = r#"(format: 1, team: "Clan", speed: "self.Pace / 50")"#;
    let stats = r#"(attributes: [(name: "Team"), (name: "Clan"), (name: "Pace", base: 200)])"#;
    let mut document = Sandbox::empty().with("gasworks.ron", own).with("Stats.attributes.ron", stats).open();
    for title in ["Trap", "Turret", "Capped summons"] {
        add(&mut document, recipe(title), &Mapping::default());
    }
    assert_sound(&document, 3);
    assert_eq!(text(&document, "gasworks.ron"), own);
    assert!(text(&document, "recipes/turret/Turret.actor.ron").contains("\"Stats\""));
}

#[test]
fn a_spawned_template_and_a_link_follow_their_new_names() {
    let project = foreign()
        .with("Skeleton.actor.ron", r#"(sets: ["Stats"])"#)
        .with("Sorcery.attributes.ron", r#"(attributes: [(name: "Runes")])"#)
        .with("Lists.tags.ron", r#"(tags: {"Aggro": ""})"#);
    let (mut document, mut mapping) = (project.open(), Mapping::default());
    mapping.choose(NameKind::Tag, "Link.Threat", Choice::Use("Aggro".to_owned()));
    add(&mut document, recipe("Capped summons"), &mapping);
    add(&mut document, recipe("Threat table"), &mapping);
    assert_sound(&document, 2);
    assert!(text(&document, "recipes/capped-summons/RaiseSkeleton.ability.ron").contains("\"Skeleton2\""));
    assert!(text(&document, "recipes/capped-summons/Skeleton2.actor.ron").contains("\"Sorcery2\""));
    assert!(document.names().find(NameKind::Tag, "Link.Threat").is_err());
}

#[test]
fn a_projects_own_clocks_and_its_default_stay() {
    let own =
        r#"(format: 1, clocks: [(name: "Body"), (name: "Mine", rate: "self.Pace")], default_clock: "Mine")"#;
    let stats = r#"(attributes: [(name: "Pace", base: 1)])"#;
    let project = Sandbox::empty().with("gasworks.ron", own).with("Stats.attributes.ron", stats);
    let mut document = project.open();
    let notes = recipe("Hitstop").copy_into(document.project(), &Mapping::default()).unwrap().notes;
    assert!(notes.concat().contains("clock Body2. The default clock stays Mine"), "{notes:?}");
    for title in ["Hitstop", "Slow motion field", "Hitstop"] {
        add(&mut document, recipe(title), &Mapping::default());
    }
    assert_sound(&document, 2);
    let (clocks, default_clock) = clocks_of(&document);
    assert_eq!(clocks, ["Body: ", "Mine: self.Pace", "Body2: self.TimeRate"]);
    assert_eq!(default_clock.as_deref(), Some("Mine"));

    // With the attribute that one of its clocks reads, that clock serves.
    let (mut document, mut mapping) = (project.open(), Mapping::default());
    mapping.choose(NameKind::Attribute, "TimeRate", Choice::Use("Pace".to_owned()));
    add(&mut document, recipe("Hitstop"), &mapping);
    assert_sound(&document, 1);
    assert_eq!(text(&document, "gasworks.ron"), own);
    assert!(text(&document, "recipes/hitstop/CrushingBlow.ability.ron").contains("clock: \"Mine\""));
}
