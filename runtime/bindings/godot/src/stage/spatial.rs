//! A node that has a place, in 2D or in 3D.

use glam::{DAffine3, DVec3};
use godot::prelude::*;

use super::space::{from_2d, from_3d, raw, to_2d, to_3d};
use super::{Owners, Space};
use crate::loader::call_singleton;

/// In units: how far short of a wall something with no shape stops.
pub const SKIN: f64 = 0.001;
/// A surface that a motion meets at less than about 6 degrees is slid along.
const GRAZING: f64 = -0.1;
/// The upward part of a floor's normal, at Godot's usual steepest slope.
const FLOOR: f64 = 0.7;
/// In units: how far around a moving body others are let through before it meets them.
const NEAR: f64 = 4.0;
const MOST_COLLISIONS: usize = 32;

pub enum Spatial {
    Flat(Gd<Node2D>),
    Solid(Gd<Node3D>),
}

/// A `Transform2D` or a `Transform3D` in units, without its scale.
fn pose(transform: &Variant, space: &Space) -> DAffine3 {
    let flat = |it: Transform2D| [from_2d(it.a), from_2d(it.b), DVec3::Z, from_2d(it.origin)];
    let solid =
        |it: Transform3D| [it.basis.col_a(), it.basis.col_b(), it.basis.col_c(), it.origin].map(from_3d);
    let [x, y, z, origin] =
        transform.try_to().map(flat).or_else(|_| transform.try_to().map(solid)).unwrap_or_default();
    let (_, rotation, origin) = DAffine3::from_cols(x, y, z, origin).to_scale_rotation_translation();
    DAffine3::from_rotation_translation(rotation.normalize(), origin / space.scale)
}

impl Spatial {
    pub fn of(node: Gd<Node>) -> Option<Self> {
        node.try_cast().map(Self::Flat).or_else(|node| node.try_cast().map(Self::Solid)).ok()
    }

    /// `None` once it is freed.
    pub fn find(id: InstanceId) -> Option<Self> {
        Self::of(Gd::try_from_instance_id(id).ok()?)
    }

    pub fn bare(space: &Space) -> Self {
        if space.is_3d { Self::Solid(Node3D::new_alloc()) } else { Self::Flat(Node2D::new_alloc()) }
    }

    pub fn node(&self) -> Gd<Node> {
        match self {
            Self::Flat(node) => node.clone().upcast(),
            Self::Solid(node) => node.clone().upcast(),
        }
    }

    pub fn id(&self) -> InstanceId {
        self.node().instance_id()
    }

    pub fn is_in_tree(&self) -> bool {
        self.node().is_inside_tree()
    }

    pub fn is_3d(&self) -> bool {
        matches!(self, Self::Solid(_))
    }

    /// Whether physics has a shape for it.
    pub fn has_physics(&self) -> bool {
        let has_shapes =
            |owner: &i32| self.node().call("shape_owner_get_shape_count", &variants![owner]).to::<i64>() > 0;
        self.is_collision_object()
            && self
                .node()
                .call("get_shape_owners", &[])
                .to::<PackedInt32Array>()
                .as_slice()
                .iter()
                .any(has_shapes)
    }

    pub fn is_collision_object(&self) -> bool {
        self.node().is_class(if self.is_3d() { "CollisionObject3D" } else { "CollisionObject2D" })
    }

    fn is_physics_body(&self) -> bool {
        self.node().is_class(if self.is_3d() { "PhysicsBody3D" } else { "PhysicsBody2D" })
    }

    /// From where a collision object is to where physics has it, which for most bodies is as of its last step.
    pub fn lag(&self, space: &Space) -> DAffine3 {
        const BODY_STATE_TRANSFORM: i64 = 0;
        let server = if self.is_3d() { "PhysicsServer3D" } else { "PhysicsServer2D" };
        let rid = self.node().call("get_rid", &[]);
        let known = match self.is_physics_body() {
            true => call_singleton(server, "body_get_state", &variants![rid, BODY_STATE_TRANSFORM]),
            false => call_singleton(server, "area_get_transform", &[rid]),
        };
        let lag = pose(&known, space) * pose(&self.node().get("global_transform"), space).inverse();
        if lag.is_finite() { lag } else { DAffine3::IDENTITY }
    }

    /// Its `World2D` or `World3D`.
    pub fn physics(&self) -> Variant {
        self.node().call(if self.is_3d() { "get_world_3d" } else { "get_world_2d" }, &[])
    }

    pub fn position(&self, space: &Space) -> DVec3 {
        match self {
            Self::Flat(node) => from_2d(node.get_global_position()) / space.scale,
            Self::Solid(node) => from_3d(node.get_global_position()) / space.scale,
        }
    }

    pub fn set_position(&self, point: DVec3, space: &Space) {
        match self {
            Self::Flat(node) => node.clone().set_global_position(to_2d(point * space.scale)),
            Self::Solid(node) => node.clone().set_global_position(to_3d(point * space.scale)),
        }
    }

    /// For a node that is about to get this parent, so that it is in its place from the start.
    pub fn prepare_position(&self, point: DVec3, parent: &Gd<Node>, space: &Space) {
        let (flat, solid) = (to_2d(point * space.scale), to_3d(point * space.scale));
        match (self, Self::of(parent.clone()).filter(Self::is_in_tree)) {
            (Self::Flat(node), Some(Self::Flat(parent))) => node.clone().set_position(parent.to_local(flat)),
            (Self::Solid(node), Some(Self::Solid(parent))) => {
                node.clone().set_position(parent.to_local(solid))
            }
            (Self::Flat(node), _) => node.clone().set_position(flat),
            (Self::Solid(node), _) => node.clone().set_position(solid),
        }
    }

    /// Godot's own: +x in 2D, and -z in 3D.
    pub fn forward(&self) -> DVec3 {
        let forward = match self {
            Self::Flat(node) => from_2d(node.get_global_transform().a),
            Self::Solid(node) if node.is_inside_tree() => -from_3d(node.get_global_basis().col_c()),
            Self::Solid(node) => -from_3d(node.get_basis().col_c()),
        };
        forward.normalize_or(DVec3::X)
    }

    /// It stays upright.
    pub fn turn(&self, way: DVec3) {
        match self {
            Self::Flat(node) => node.clone().set_global_rotation(way.y.atan2(way.x) as f32),
            Self::Solid(node) if node.is_inside_tree() => {
                let angles = Vector3 { y: (-way.x).atan2(-way.z) as real, ..node.get_global_rotation() };
                node.clone().set_global_rotation(angles);
            }
            Self::Solid(_) => {}
        }
    }

    /// From a 3D body's feet up to the middle of its first collision shape.
    pub fn lift(&self, space: &Space) -> DVec3 {
        let Self::Solid(node) = self else { return DVec3::ZERO };
        let shape = node.get_children().iter_shared().find(|child| child.is_class("CollisionShape3D"));
        let height = shape.and_then(Self::of).map(|shape| (shape.position(space) - self.position(space)).y);
        DVec3::Y * height.unwrap_or(0.0)
    }

    /// Moves it straight towards a point, through other actors. Says whether a wall has stopped it.
    pub fn travel(&self, to: DVec3, space: &Space, owners: &Owners) -> bool {
        if self.is_physics_body() {
            return self.collide(to, space, owners);
        }
        let (from, lift) = (self.position(space), self.lift(space));
        // Off the floor that it may stand on.
        let lift = if space.is_3d && lift == DVec3::ZERO { DVec3::Y * 10.0 * SKIN } else { lift };
        let wall = space.first_wall(from + lift, to + lift, owners);
        self.set_position(wall.map_or(to, |far| from.move_towards(to, (far - SKIN).max(0.0))), space);
        wall.is_some()
    }

    fn collide(&self, to: DVec3, space: &Space, owners: &Owners) -> bool {
        let (mut node, from) = (self.node(), self.position(space));
        let (mut left, heading) = (to - from, (to - from).normalize_or(DVec3::X));
        let own_exceptions = node.call("get_collision_exceptions", &[]).to::<AnyArray>();
        let mut passed = Vec::new();
        let mut pass = |node: &mut Gd<Node>, other: InstanceId| {
            let body = Self::find(other).filter(Self::is_physics_body).map(|body| body.node().to_variant());
            if let Some(body) = body.filter(|body| !own_exceptions.contains(body) && !passed.contains(body)) {
                node.call("add_collision_exception_with", std::slice::from_ref(&body));
                passed.push(body);
            }
        };
        // Godot would first push it out of those that it overlaps.
        for other in space.swept(from, heading, left.length(), NEAR) {
            if owners.has(other) && other != node.instance_id() {
                pass(&mut node, other);
            }
        }
        let mut is_blocked = false;
        for _ in 0..MOST_COLLISIONS {
            let collision = node.call("move_and_collide", &[space.vector(left)]);
            if collision.try_to::<Gd<Object>>().is_err() {
                break;
            }
            let normal = raw(&collision.call("get_normal", &[]));
            left = raw(&collision.call("get_remainder", &[])) / space.scale;
            if let Some(other) = collision.call("get_collider", &[]).object_id().filter(|it| owners.has(*it))
            {
                pass(&mut node, other);
            } else if normal.dot(heading) > GRAZING || (space.is_3d && normal.y > FLOOR) {
                left -= normal * left.dot(normal);
            } else {
                is_blocked = true;
                break;
            }
        }
        for other in passed {
            node.call("remove_collision_exception_with", &[other]);
        }
        is_blocked
    }
}
