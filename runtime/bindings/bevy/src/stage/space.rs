use bevy_math::{DVec3, Quat, Vec3};
use gasworks_runtime::Targets;

/// How `Transform`s map to the places of the content. With one, the plugin answers where actors are and who is in a
/// shape, and does each [`Duty`].
///
/// ```
/// # use gasworks_bevy::{Duty, Space};
/// // A meter is 44 pixels, and the game's physics moves the bodies.
/// const SPACE: Space = Space::new_2d(44.0).without(Duty::Motions);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    pub(super) is_flat: bool,
    unit: f64,
    pub(super) forward: Vec3,
    pub(super) body_radius: f64,
    /// A bit for each duty.
    left_to_game: u8,
}

/// Something that the plugin does for content, unless the game takes it over. The game's `Host` is told either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Duty {
    /// Turning an actor to its aim.
    Turns,
    /// Putting an actor somewhere else.
    Teleports,
    /// Moving an actor that dashes, or is pushed or pulled.
    Motions,
    /// Making an entity for an actor that content spawns. Without one, it stands where it appeared.
    Spawns,
    /// Flying each projectile as an entity, and reporting its hits.
    Projectiles,
}

impl Space {
    /// The plane of x and y, with z only a layer. An actor faces its own +x. One unit of the content is `unit` long.
    ///
    /// # Panics
    /// If `unit` is not a number above 0.
    pub const fn new_2d(unit: f32) -> Self {
        assert!(unit > 0.0 && unit.is_finite(), "a space's unit must be a number above 0");
        Self { is_flat: true, unit: unit as f64, forward: Vec3::X, body_radius: 0.5, left_to_game: 0 }
    }

    /// Up is +y, and an actor faces its `Transform::forward`, which is -z. One unit of the content is `unit` long.
    ///
    /// # Panics
    /// If `unit` is not a number above 0.
    pub const fn new_3d(unit: f32) -> Self {
        Self { is_flat: false, forward: Vec3::NEG_Z, ..Self::new_2d(unit) }
    }

    /// Sets which of its own axes an entity faces along: +y for a sprite that points up, or +z for a glTF model.
    #[must_use]
    pub const fn with_forward(self, forward: Vec3) -> Self {
        Self { forward, ..self }
    }

    /// Sets how far from an actor's middle a projectile touches it, in the content's units. The preview's 0.5 is the default.
    #[must_use]
    pub const fn with_body_radius(self, body_radius: f64) -> Self {
        Self { body_radius, ..self }
    }

    /// Leaves something to the game.
    #[must_use]
    pub const fn without(self, duty: Duty) -> Self {
        Self { left_to_game: self.left_to_game | 1 << duty as u8, ..self }
    }

    /// A global translation as a point of the content.
    pub fn point(&self, translation: Vec3) -> [f64; 3] {
        self.position(translation).to_array()
    }

    /// A point of the content as a global translation.
    pub fn translation(&self, point: [f64; 3]) -> Vec3 {
        (self.flatten(point) * self.unit).as_vec3()
    }

    /// An aim at a global translation.
    pub fn aim(&self, translation: Vec3) -> Targets {
        Targets::default().with_point(self.point(translation))
    }

    pub(crate) fn does(&self, duty: Duty) -> bool {
        self.left_to_game & 1 << duty as u8 == 0
    }

    pub(super) fn position(&self, translation: Vec3) -> DVec3 {
        self.flatten(translation.as_dvec3() / self.unit)
    }

    pub(super) fn flatten(&self, vector: impl Into<DVec3>) -> DVec3 {
        let vector = vector.into();
        if self.is_flat { vector.with_z(0.0) } else { vector }
    }

    pub(super) fn up(&self) -> Vec3 {
        if self.is_flat { Vec3::Z } else { Vec3::Y }
    }

    /// Of an upright entity that faces this way.
    pub(super) fn rotation(&self, facing: DVec3) -> Quat {
        turn(self.up(), self.forward, facing.as_vec3())
    }
}

/// Around `up` alone, so that nobody leans.
pub(super) fn turn(up: Vec3, from: Vec3, to: Vec3) -> Quat {
    let Some(up) = up.try_normalize() else { return Quat::IDENTITY };
    let level = |way: Vec3| way.reject_from_normalized(up).try_normalize();
    let (Some(from), Some(to)) = (level(from), level(to)) else { return Quat::IDENTITY };
    Quat::from_axis_angle(up, from.cross(to).dot(up).atan2(from.dot(to)))
}
