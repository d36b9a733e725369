//! Numbers and words that float up from a fighter.

use bevy::prelude::*;
use gasworks_bevy::runtime::EventKind;
use gasworks_bevy::{ActorMessage, LibraryLoaded};

use crate::fighters::{HEALTH, RADIUS};
use crate::text;

const SECONDS: f32 = 1.4;
/// In pixels a second.
const RISE: f32 = 45.0;
const HURT: Color = Color::srgb_u8(255, 214, 140);
const HEALED: Color = Color::srgb_u8(95, 220, 124);

#[derive(Component, Default)]
pub struct Popup {
    age: f32,
}

pub fn spawn(
    mut messages: MessageReader<ActorMessage>,
    mut loads: MessageReader<LibraryLoaded>,
    bodies: Query<&Transform>,
    mut is_left: Local<bool>,
    mut commands: Commands,
) {
    let mut pop = |words: String, size, colour, at: Vec2| {
        commands.spawn((Popup::default(), text(words, size, at.extend(20.0)), TextColor(colour)));
    };
    for ActorMessage { entity, event, library, .. } in messages.read() {
        let Some(body) = entity.and_then(|entity| bodies.get(entity).ok()) else { continue };
        let above = body.translation.xy() + Vec2::Y * (RADIUS + 30.0);
        match &event.kind {
            EventKind::Executed { attribute, amount, .. }
                if HEALTH.is(*attribute, library) && amount.abs() >= 0.5 =>
            {
                let colour = if *amount < 0.0 { HURT } else { HEALED };
                // Left and right in turn, so that two hits at once can both be read.
                *is_left = !*is_left;
                let side = if *is_left { -28.0 } else { 28.0 };
                pop(format!("{amount:+.0}"), 22.0, colour, above + Vec2::X * side);
            }
            EventKind::Denied { reason, .. } => {
                pop(reason.describe(library), 14.0, Color::srgb_u8(255, 157, 138), above);
            }
            _ => {}
        }
    }
    if loads.read().any(|load| load.is_reload) {
        pop("Content reloaded".to_owned(), 22.0, Color::WHITE, Vec2::Y * 220.0);
    }
}

pub fn float(
    time: Res<Time>,
    mut popups: Query<(Entity, &mut Popup, &mut Transform, &mut TextColor)>,
    mut commands: Commands,
) {
    for (entity, mut popup, mut at, mut colour) in &mut popups {
        popup.age += time.delta_secs();
        at.translation.y += RISE * time.delta_secs();
        colour.0.set_alpha((3.0 * (1.0 - popup.age / SECONDS)).clamp(0.0, 1.0));
        if popup.age >= SECONDS {
            commands.entity(entity).despawn();
        }
    }
}
