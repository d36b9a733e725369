//! What the hero and the enemies share: a body, a health bar, and coming back from the dead.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use gasworks_bevy::runtime::{AttributeId, EventKind, TagId};
use gasworks_bevy::{Actor, ActorMessage, ActorWorld, Error, Facing, Gasworks, GasworksView, Named};

use crate::field::METER;
use crate::text;

pub const RADIUS: f32 = 0.5 * METER;
const BAR: Vec2 = Vec2::new(72.0, 7.0);

pub static HEALTH: Named<AttributeId> = Named::new("Health");
pub static DEAD: Named<TagId> = Named::new("State.Dead");
static RESPAWN: Named<TagId> = Named::new("Event.Respawn");

#[derive(Component)]
pub struct Fighter {
    pub home: Vec2,
    colour: Color,
}

/// The plugin mirrors the attributes into it.
#[derive(Component, PartialEq)]
pub struct Health {
    pub now: f64,
    pub most: f64,
}

#[derive(Component)]
pub struct HealthBar;

#[derive(Component)]
pub struct Caption;

pub fn fighter(template: &str, home: Vec2, colour: Color) -> impl Bundle {
    let body = Transform::from_translation(home.extend(0.0));
    (Actor::new(template), Fighter { home, colour }, body, Facing(Vec3::X), Visibility::default())
}

/// In pixels a second, by the project's `speed`. Walking waits while a motion moves the actor.
pub fn speed(actors: &ActorWorld, entity: Entity) -> f32 {
    let (Ok(world), Ok(actor)) = (actors.world(), actors.actor(entity)) else { return 0.0 };
    if world.motion(actor).is_some() { 0.0 } else { world.speed(actor).unwrap_or(0.0) as f32 * METER }
}

pub fn dress(
    added: On<Add, Fighter>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    let bar_at = |z| (Anchor::CENTER_LEFT, Transform::from_xyz(-BAR.x / 2.0, RADIUS + 12.0, z));
    commands.entity(added.entity).insert((
        Mesh2d(meshes.add(Circle::new(RADIUS))),
        MeshMaterial2d(materials.add(Color::WHITE)),
        children![
            (Sprite::from_color(Color::srgb_u8(14, 15, 19), BAR), bar_at(1.0)),
            (HealthBar, Sprite::from_color(Color::srgb_u8(95, 220, 124), BAR), bar_at(2.0)),
            (
                Caption,
                text("", 13.0, Vec3::new(0.0, -RADIUS - 5.0, 3.0)),
                TextLayout::justify(Justify::Center),
                Anchor::TOP_CENTER,
            ),
        ],
    ));
}

type Looks<'a> = (&'a Fighter, &'a MeshMaterial2d<ColorMaterial>, &'a Children);

pub fn show(
    gasworks: GasworksView,
    fighters: Query<(Entity, &Actor, &Health, Looks)>,
    mut bars: Query<&mut Transform, With<HealthBar>>,
    mut captions: Query<&mut Text2d, With<Caption>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    for (entity, actor, &Health { now: health, most }, (fighter, material, parts)) in &fighters {
        let effects = effects(&gasworks, entity).unwrap_or_default();
        let caption = format!("{} {health:.0}\n{effects}", actor.template().unwrap_or_default());
        for part in parts {
            if let Ok(mut bar) = bars.get_mut(*part) {
                bar.scale.x = (health / most.max(1.0)) as f32;
            } else if let Ok(words) = captions.get_mut(*part) {
                words.map_unchanged(|words| &mut words.0).clone_from_if_neq(&caption);
            }
        }
        let colour = if health > 0.0 { fighter.colour } else { Color::srgb_u8(70, 74, 84) };
        if let Some(mut material) = materials.get_mut(material).filter(|material| material.color != colour) {
            material.color = colour;
        }
    }
}

fn effects(actors: &ActorWorld, entity: Entity) -> Result<String, Error> {
    let world = actors.world()?;
    let timed = world.effects(actors.actor(entity)?)?.filter(|effect| effect.remaining().is_some());
    Ok(timed.map(|effect| world.library().name(effect.spec().effect())).collect::<Vec<_>>().join(", "))
}

/// The mage's `Fall` ability asks for a new body, and `Rise` answers when it gets one.
pub fn respawn(
    mut gasworks: Gasworks,
    mut messages: MessageReader<ActorMessage>,
    mut bodies: Query<(&mut Transform, &Fighter)>,
) {
    for message in messages.read() {
        if let EventKind::Sent { tag, .. } = message.event.kind
            && RESPAWN.is(tag, &message.library)
            && let Some(entity) = message.entity
            && let Ok((mut body, fighter)) = bodies.get_mut(entity)
        {
            body.translation = fighter.home.extend(0.0);
            let _ = gasworks.drive().map(|mut game| game.swap_avatar(message.event.actor, entity.to_bits()));
        }
    }
}
