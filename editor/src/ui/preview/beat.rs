//! How far the playhead goes after a step, in a paused game of turns.

use gasworks_runtime::scenario::Playback;
use gasworks_runtime::{AbilityId, ActorId, Micros, NoHost};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, NameKind};

use super::end_turn::{counts_turns, has_priorities, may_end_turn};
use super::stage::Scene;
use crate::analysis::amendment::{AFTERMATH, Amendment, take_over};
use crate::ui::command::PreviewCommand;

/// The seconds between two steps that are played by hand.
const BEAT: f64 = 0.5;
/// The most that the others' turns are waited for.
const MAX_BEATS: u32 = 120;
const MAX_WORK: u64 = 500_000;

/// A real-time game may count turns for an asset or two. It is played in beats only once this fight has to do with them.
pub(super) fn is_in_turns(scene: &Scene<'_>) -> bool {
    let (run, world) = (&scene.preview.run, scene.preview.at_playhead.world());
    let (library, names) = (world.library(), scene.document.names());
    let cools_in_turns = |ability| library.is_stepped(library.cooldown_clock(ability));
    let has_cooldown = |ability: AbilityId| {
        let index = names.find(NameKind::Ability, library.name(ability)).ok();
        index
            .and_then(|index| names.ability(scene.document.project(), index))
            .is_some_and(|it| it.cooldown.is_some())
    };
    let mut grants = world.grants(scene.caster.1).into_iter().flatten();
    let is_turn_based =
        || library.ids::<AbilityId>().all(|ability| cools_in_turns(ability) || !has_cooldown(ability));
    // The first cast of a turn-based game may be what brings turns into its run.
    if !run.counts_turns {
        return is_turn_based() && counts_turns(library);
    }
    !run.timeline.turns.is_empty()
        || scene.amendments.iter().any(|new| new.advances_at().is_some())
        || may_end_turn(world, scene.caster.1).is_some()
        || grants.any(|grant| cools_in_turns(grant.ability()))
        || is_turn_based()
}

/// Call it once the frame's steps are among the scene's amendments.
pub(super) fn move_on(scene: &mut Scene<'_>) {
    let time = next_turn(scene).unwrap_or(scene.time() + BEAT);
    if time >= scene.time() + AFTERMATH {
        scene.amendments.push(Amendment::Lengthen(time + BEAT));
    }
    scene.ask(PreviewCommand::Beat(time));
}

/// Where the content keeps the order, the others' turns may take time. This gives the first beat at which an actor
/// that is played by hand may act again, or else that at which the fight is over.
fn next_turn(scene: &Scene<'_>) -> Option<f64> {
    may_end_turn(scene.preview.at_playhead.world(), scene.caster.1)?;
    let actors = scene.preview.standing().filter(|member| member.is_named()).map(|member| member.actor);
    let players: Vec<ActorId> =
        actors.filter(|actor| *actor == scene.caster.1 || !has_priorities(scene, *actor)).collect();
    let mut playback = with_new_steps(scene)?;
    let mut last_news = scene.time() + BEAT;
    for time in (1..=MAX_BEATS).map(|beats| scene.time() + BEAT * f64::from(beats)) {
        playback.play_until(Micros::from_seconds(time), &mut NoHost).ok()?;
        if players.iter().any(|actor| may_end_turn(playback.world(), *actor) == Some(true)) {
            return Some(time);
        } else if playback.drain_events().next().is_some() {
            last_news = time;
        }
    }
    // Others that fight on for ever are not waited for.
    Some(last_news).filter(|last| last + AFTERMATH <= playback.world().now().seconds())
}

fn with_new_steps(scene: &Scene<'_>) -> Option<Playback> {
    let (preview, mut scenario) = (scene.preview, scene.scenario()?.clone());
    let steps: Vec<_> = scene.amendments.iter().filter_map(Amendment::as_played).collect();
    let is_first = preview.tries().iter().all(|tried| tried.amendment.as_played().is_none());
    if is_first && preview.is_quick_look(scene.document) {
        take_over(&mut scenario, steps.first()?);
    }
    scene.amendments.iter().for_each(|amendment| amendment.apply(&mut scenario));
    scenario.duration = scene.time() + BEAT * f64::from(MAX_BEATS);
    let places = steps.iter().filter_map(|new| {
        scenario.steps.iter().rposition(|step| (step.at, &step.action) == (new.at, &new.action))
    });
    let (added, mut playback): (Vec<usize>, _) = (places.collect(), preview.at_playhead.clone());
    playback.amend(
        &AssetFile::bare(preview.run.trace.file.path(), Asset::Scenario(scenario)),
        &added,
        MAX_WORK,
    );
    Some(playback)
}
