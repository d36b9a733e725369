//! What a choice of stacking policies does, played on the runtime with round numbers.

use gasworks_runtime::Library;
use gasworks_runtime::scenario::Options;
use gasworks_schemas::assets::{
    Action, Asset, Effect, Lifetime, Participant, Period, Scenario, ScenarioStep, Settings, Stacking,
};
use gasworks_schemas::{AssetFile, Formula, Project, SETTINGS_FILE};

use super::timeline::{Bar, Timeline};
use super::trace::Trace;

pub const DURATION: f64 = 4.0;
/// Off the beat, so that a kept rhythm and a reset one differ.
pub const APPLICATIONS: [f64; 4] = [0.0, 1.3, 2.2, 3.5];
pub const LENGTH: f64 = 17.0;

/// Any higher limit is shown as one that the last application just passes.
pub fn shown_limit(stacking: &Stacking) -> Option<f64> {
    let highest = APPLICATIONS.len() as f64 - 1.0;
    stacking.limit.as_ref().map(|limit| limit.as_number().unwrap_or(highest).clamp(1.0, highest).floor())
}

/// `on_application` is that of the effect's period, if it has one.
pub fn bars(stacking: &Stacking, on_application: Option<bool>) -> Vec<Bar> {
    let mut stacking = stacking.clone();
    stacking.limit = shown_limit(&stacking).map(Formula::from);
    stacking.overflow.steps.clear();
    let effect = Effect {
        duration: Some(Lifetime::Seconds(DURATION.into())),
        stacking: Some(Some(stacking)),
        period: Some(on_application.map(|on_application| Period { on_application, ..Period::default() })),
        ..Effect::default()
    };
    let mut project = Project::default();
    project.insert(AssetFile::bare(SETTINGS_FILE, Asset::Settings(Settings::default())));
    project.insert(AssetFile::bare("Sketch.effect.ron", Asset::Effect(effect)));
    let Ok(library) = Library::compile(&project) else { return Vec::new() };

    let mut scenario = Scenario { duration: LENGTH, ..Scenario::default() };
    scenario.actors.push(("dummy".to_owned(), Participant::default()));
    scenario.steps =
        APPLICATIONS.map(|at| ScenarioStep::new(at, Action::apply("Sketch", None, "dummy", 1.0))).into();
    let file = AssetFile::bare("Sketch.scenario.ron", Asset::Scenario(scenario));
    let timeline = Timeline::new(&Trace::record(&library, file.into(), Options::default()));
    timeline
        .actors
        .into_iter()
        .flat_map(|actor| actor.effects.into_values())
        .flat_map(|lane| lane.bars)
        .collect()
}
