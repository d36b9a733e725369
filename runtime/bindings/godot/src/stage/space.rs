//! Godot's units, and the questions that its physics answers. The physics classes are called by name, since the short
//! build of the `godot` crate leaves them out, and since their 2D and 3D forms then share this code.

use std::cell::OnceCell;

use glam::DVec3;
use godot::classes::{ClassDb, Engine};
use godot::prelude::*;

use super::Owners;
use crate::problem::{Outcome, fail};

/// In units. A shape with no thickness touches nothing.
const THINNEST: f64 = 0.005;
const MOST_TOUCHED: i64 = 1024;

#[derive(Default)]
pub struct Space {
    pub is_3d: bool,
    /// How many pixels or meters one of the content's units is.
    pub scale: f64,
    pub wall_layers: u32,
    pub walls_block_targeting: bool,
    /// A `World2D` or a `World3D`.
    pub physics: Variant,
    /// In a dry run, no node may move.
    pub is_frozen: bool,
    pub frame: Frame,
    pub queries: Queries,
}

/// Which of Godot's frames it is.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Frame {
    pub physics: u64,
    drawn: u64,
    pub is_physics: bool,
}

impl Frame {
    pub fn now() -> Self {
        let engine = Engine::singleton();
        Self {
            physics: engine.get_physics_frames(),
            drawn: engine.get_process_frames(),
            is_physics: engine.is_in_physics_frame(),
        }
    }
}

/// Made when they are first needed.
#[derive(Default)]
pub struct Queries {
    ray: OnceCell<Gd<Object>>,
    sweep: OnceCell<Gd<Object>>,
    capsule: OnceCell<Gd<Object>>,
}

pub fn from_2d(vector: Vector2) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), 0.0)
}

pub fn from_3d(vector: Vector3) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

pub fn to_2d(point: DVec3) -> Vector2 {
    Vector2::new(point.x as real, point.y as real)
}

pub fn to_3d(point: DVec3) -> Vector3 {
    Vector3::new(point.x as real, point.y as real, point.z as real)
}

/// A vector that Godot gave, unscaled.
pub fn raw(vector: &Variant) -> DVec3 {
    vector.try_to().map(from_2d).or_else(|_| vector.try_to().map(from_3d)).unwrap_or_default()
}

fn collider(found: &VarDictionary) -> Option<InstanceId> {
    InstanceId::try_from_i64(found.get("collider_id")?.try_to().ok()?)
}

impl Space {
    /// What a fan of projectiles turns around.
    pub fn up(&self) -> DVec3 {
        if self.is_3d { DVec3::Y } else { DVec3::Z }
    }

    /// The part of a vector that lies along the ground.
    pub fn level(&self, vector: DVec3) -> DVec3 {
        vector - self.up() * vector.dot(self.up())
    }

    pub fn direction(&self, direction: DVec3) -> Variant {
        if self.is_3d { to_3d(direction).to_variant() } else { to_2d(direction).to_variant() }
    }

    /// A point as a script sees it.
    pub fn vector(&self, point: impl Into<DVec3>) -> Variant {
        self.direction(point.into() * self.scale)
    }

    /// A point that a script gave.
    pub fn point(&self, vector: &Variant) -> Outcome<DVec3> {
        let (point, wanted) = match self.is_3d {
            true => (vector.try_to_relaxed().map(from_3d), "Vector3"),
            false => (vector.try_to_relaxed().map(from_2d), "Vector2"),
        };
        match point {
            Ok(point) if point.is_finite() => Ok(point / self.scale),
            _ => fail(format!(
                "expected a point in this world, which is a finite {wanted}, but got `{vector}`"
            )),
        }
    }

    fn state(&self) -> Option<Gd<Object>> {
        self.physics.try_to::<Gd<Object>>().ok()?.get("direct_space_state").try_to().ok()
    }

    fn helper(&self, cell: &OnceCell<Gd<Object>>, class: &str) -> Gd<Object> {
        let class = || format!("{class}{}", if self.is_3d { "3D" } else { "2D" });
        cell.get_or_init(|| ClassDb::singleton().instantiate(class().as_str()).to()).clone()
    }

    /// How far it is to the first wall on a line. An actor's body is no wall.
    pub fn first_wall(&self, from: DVec3, to: DVec3, owners: &Owners) -> Option<f64> {
        let mut state = self.state().filter(|_| self.vector(from) != self.vector(to))?;
        let mut query = self.helper(&self.queries.ray, "PhysicsRayQueryParameters");
        query.set("from", &self.vector(from));
        query.set("to", &self.vector(to));
        query.set("collision_mask", &self.wall_layers.to_variant());
        let mut passed = Array::<Rid>::new();
        loop {
            query.set("exclude", &passed.to_variant());
            let found: VarDictionary = state.call("intersect_ray", &variants![query]).try_to().ok()?;
            let point = raw(&found.get("position")?) / self.scale;
            if !collider(&found).is_some_and(|node| owners.has(node)) {
                return Some(from.distance(point));
            }
            passed.push(found.get("rid")?.try_to::<Rid>().ok()?);
        }
    }

    /// The bodies and areas that a ball touches on its way.
    pub fn swept(&self, from: DVec3, direction: DVec3, length: f64, radius: f64) -> Vec<InstanceId> {
        let Some(mut state) = self.state() else { return Vec::new() };
        let (radius, middle) = (radius.max(THINNEST), (from + direction * length / 2.0) * self.scale);
        let mut capsule = self.helper(&self.queries.capsule, "CapsuleShape");
        capsule.set("radius", &(radius * self.scale).to_variant());
        capsule.set("height", &((length + 2.0 * radius) * self.scale).to_variant());
        // A capsule lies along its own y.
        let transform = if self.is_3d {
            let across = direction.any_orthonormal_vector();
            let basis = Basis::from_cols(to_3d(across), to_3d(direction), to_3d(across.cross(direction)));
            Transform3D::new(basis, to_3d(middle)).to_variant()
        } else {
            Transform2D::from_cols(to_2d(direction.cross(DVec3::Z)), to_2d(direction), to_2d(middle))
                .to_variant()
        };
        let mut query = self.helper(&self.queries.sweep, "PhysicsShapeQueryParameters");
        query.set("shape", &capsule.to_variant());
        query.set("transform", &transform);
        query.set("collide_with_areas", &true.to_variant());
        let found = state.call("intersect_shape", &variants![query, MOST_TOUCHED]).try_to::<AnyArray>();
        found.iter().flat_map(AnyArray::iter_shared).filter_map(|it| collider(&it.try_to().ok()?)).collect()
    }
}
