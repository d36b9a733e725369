//! The keys that walk the caster. They go by their place on the keyboard, so they are ZQSD on AZERTY.

use egui::{Context, Event, Id, Key};

use super::stage::Scene;
use crate::analysis::amendment::Amendment;
use crate::ui::command::PreviewCommand;

const KEYS: [(Key, (i8, i8)); 4] = [(Key::W, (0, 1)), (Key::A, (-1, 0)), (Key::S, (0, -1)), (Key::D, (1, 0))];

#[derive(Clone, Default)]
struct WalkKeys {
    /// For each that is down, what the layout calls it.
    down: [Option<Key>; KEYS.len()],
    /// Whether the stage asked for them in the frame before.
    are_wanted: bool,
}

fn id() -> Id {
    Id::new("walk keys")
}

/// Takes the keys that are meant for the stage, before any pane can see them as its own shortcuts.
pub fn take_walk_keys(ctx: &Context) {
    let mut keys: WalkKeys = ctx.data(|data| data.get_temp(id())).unwrap_or_default();
    let are_wanted = std::mem::take(&mut keys.are_wanted) && ctx.memory(|memory| memory.focused().is_none());
    ctx.input_mut(|input| {
        input.events.retain(|event| {
            let Event::Key { key, physical_key, pressed, modifiers, .. } = event else { return true };
            let place = KEYS.iter().position(|(own, _)| *own == physical_key.unwrap_or(*key));
            let Some(down) = place.map(|place| &mut keys.down[place]) else { return true };
            let is_taken = down.is_some() || (are_wanted && !modifiers.command && !modifiers.alt);
            *down = (is_taken && *pressed).then_some(*key);
            !is_taken
        });
        // A key may have come up while the window had lost the focus.
        for down in &mut keys.down {
            down.take_if(|key| !input.key_down(*key));
        }
    });
    ctx.data_mut(|data| data.insert_temp(id(), keys));
}

/// Records a `Steer` step whenever the keys that are down give a new heading.
pub(super) fn steer(ctx: &Context, scene: &mut Scene<'_>, wants_keys: bool) {
    let down = ctx.data_mut(|data| {
        let keys: &mut WalkKeys = data.get_temp_mut_or_default(id());
        keys.are_wanted = wants_keys && scene.has_keys;
        keys.down
    });
    let ways = KEYS.iter().zip(down).filter(|(_, down)| down.is_some() && scene.has_keys);
    let (x, y) = ways.fold((0, 0), |(x, y), ((_, way), _)| (x + way.0, y + way.1));
    let heading = f64::from(y).atan2(x.into()).to_degrees().round().rem_euclid(360.0);
    let steering = ((x, y) != (0, 0)).then(|| (scene.caster.0.to_owned(), heading));
    let before = &scene.preview.hand.steering;
    if steering == *before {
        return;
    }
    if let Some((actor, _)) = before
        && steering.as_ref().is_none_or(|(now, _)| now != actor)
    {
        scene.amendments.push(Amendment::steer(scene.time(), actor, None));
    }
    if let Some((actor, heading)) = &steering {
        scene.amendments.push(Amendment::steer(scene.time(), actor, Some(*heading)));
        scene.ask(PreviewCommand::PlayOn);
    }
    scene.ask(PreviewCommand::Steer(steering));
}
