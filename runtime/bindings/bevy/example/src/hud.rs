//! The ability bar, the hero's energy, and the state of the content.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::text::TextBounds;
use gasworks_bevy::runtime::GrantInfo;
use gasworks_bevy::{ActorWorld, GasworksView};

use crate::export::Exporter;
use crate::hero::{Hero, KEYS};
use crate::text;

const SLOT: Vec2 = Vec2::new(150.0, 64.0);
const HELP: &str =
    "WASD moves. Spells go for the nearest enemy; hold 2 to aim. Edit the project as you play.";

#[derive(Component)]
pub enum Label {
    /// By its place in [`KEYS`].
    Slot(usize),
    Energy,
    Problem,
}

#[derive(Component)]
pub struct CooldownShade(usize);

pub fn spawn(mut commands: Commands) {
    for slot in 0..KEYS.len() {
        let middle = Vec2::new((slot as f32 - 2.0) * (SLOT.x + 10.0), -314.0);
        let left = Transform::from_translation((middle - Vec2::X * SLOT.x / 2.0).extend(11.0));
        let shade = Sprite::from_color(Color::srgb_u8(122, 62, 48), SLOT);
        let back = Sprite::from_color(Color::srgb_u8(52, 60, 77), SLOT);
        commands.spawn((back, Transform::from_translation(middle.extend(10.0))));
        commands.spawn((CooldownShade(slot), shade, Anchor::CENTER_LEFT, left));
        let centered = TextLayout::justify(Justify::Center);
        commands.spawn((Label::Slot(slot), text("", 15.0, middle.extend(12.0)), centered));
    }
    commands.spawn((Label::Energy, text("", 16.0, Vec3::new(0.0, -261.0, 12.0))));
    commands.spawn((text(HELP, 15.0, Vec3::new(-616.0, 344.0, 12.0)), Anchor::TOP_LEFT));
    commands.spawn((
        Label::Problem,
        text("", 16.0, Vec3::new(-604.0, 300.0, 30.0)),
        TextColor(Color::srgb_u8(255, 157, 138)),
        TextBounds::new_horizontal(1208.0),
        Anchor::TOP_LEFT,
    ));
}

fn grant_in(actors: &ActorWorld, hero: Entity, slot: usize) -> Option<GrantInfo<'_>> {
    let input = actors.library().ok()?.id(KEYS[slot].2).ok()?;
    actors.grants(hero).ok()?.find(|grant| grant.input() == Some(input))
}

fn describe(actors: &ActorWorld, hero: Entity, slot: usize) -> Option<String> {
    let grant = grant_in(actors, hero, slot)?;
    let state = match (grant.cooldown(), grant.charges()) {
        (0.0, (_, 1)) => "ready".to_owned(),
        (0.0, (left, most)) => format!("{left} of {most}"),
        (seconds, _) => format!("{seconds:.1} s"),
    };
    Some(format!("[{}]\n{}\n{state}", KEYS[slot].1, actors.library().ok()?.name(grant.ability())))
}

pub fn show(
    gasworks: GasworksView,
    exporter: NonSend<Exporter>,
    hero: Single<Entity, With<Hero>>,
    mut labels: Query<(&Label, &mut Text2d)>,
    mut shades: Query<(&CooldownShade, &mut Transform)>,
) {
    for (label, words) in &mut labels {
        words.map_unchanged(|words| &mut words.0).set_if_neq(match label {
            Label::Slot(slot) => describe(&gasworks, *hero, *slot).unwrap_or_default(),
            Label::Energy => ["Mana", "Stamina"]
                .map(|name| format!("{name} {:3.0}", gasworks.current(*hero, name).unwrap_or(0.0)))
                .join("     "),
            Label::Problem => match &exporter.problem {
                Some(problem) => format!("The old content stays, since {problem}"),
                None => String::new(),
            },
        });
    }
    for (CooldownShade(slot), mut shade) in &mut shades {
        let recharge = grant_in(&gasworks, *hero, *slot).and_then(|grant| grant.recharge());
        shade.scale.x = recharge.map_or(0.0, |(left, whole)| (left.seconds() / whole.seconds()) as f32);
    }
}
