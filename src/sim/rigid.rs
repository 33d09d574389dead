//! Rigid bodies. This is the one file that speaks to rapier, whose vectors are types of its own.

use glam::{Quat, Vec2, Vec3};
use rapier3d::parry::query::intersection_test;
use rapier3d::parry::shape::TriMeshFlags;
use rapier3d::prelude::{
    ActiveHooks, CoefficientCombineRule, ColliderBuilder, GenericJointBuilder, JointAxesMask, JointAxis,
    PairFilterContext, PhysicsHooks, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle, RigidBodyType, Rotation,
    SharedShape, SolverFlags, Vector,
};
use rustc_hash::FxHashSet;

use super::{Floor, Solid};
use crate::base::math;
use crate::mesh::{Material, Shape};
use crate::rig::Transform;

/// Kilograms in a cubic meter of a body that is given no mass: about that of wood.
const DENSITY: f32 = 600.0;
/// Cells along each side of hilly ground.
const HILL_CELLS: usize = 120;
const BORDER_CELLS: usize = 16;

/// In its body's space.
#[derive(Clone)]
pub enum Collider {
    Solid(Solid),
    Hull(Vec<Vec3>),
}

#[derive(Clone, Copy)]
pub struct PhysicsMaterial {
    pub mass: Option<f32>,
    pub friction: f32,
    pub restitution: f32,
    /// How fast it loses speed and spin, per second.
    pub drag: f32,
    pub sleeps: bool,
}

impl Default for PhysicsMaterial {
    fn default() -> Self {
        Self { mass: None, friction: 0.6, restitution: 0.0, drag: 0.0, sleeps: true }
    }
}

/// A body starts out driven: it goes where it is put, until it is released.
pub struct BodySpec<'a> {
    pub colliders: &'a [Collider],
    pub place: Transform,
    pub material: PhysicsMaterial,
}

/// Limits are in radians or meters, from where the bodies are when they are joined.
#[derive(Clone, Copy)]
pub enum JointKind {
    Fixed,
    /// Its limits are of twist about the axis, and of swing away from it.
    Ball(Option<[f32; 2]>),
    Hinge(Option<[f32; 2]>),
    Slider(Option<[f32; 2]>),
}

pub struct JointSpec {
    pub kind: JointKind,
    pub at: Vec3,
    pub axis: Vec3,
    /// How fast it slows, per second.
    pub friction: f32,
}

/// What passes through what.
#[derive(Default)]
struct Ignored {
    /// The lower first.
    pairs: FxHashSet<[usize; 2]>,
    /// These meet nothing but the ground.
    ghosts: FxHashSet<usize>,
}

impl PhysicsHooks for Ignored {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2].map(|collider| pair.colliders[collider].user_data as usize);
        let is_ghostly = a.min(b) != 0 && (self.ghosts.contains(&a) || self.ghosts.contains(&b));
        (!is_ghostly && !self.pairs.contains(&[a.min(b), a.max(b)])).then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }
}

/// Bodies are numbered as they are added. Number 0 is the world itself.
pub struct RigidWorld {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
    ignored: Ignored,
}

fn vector(own: Vec3) -> Vector {
    Vector::from_array(own.to_array())
}

fn pose(translation: Vec3, rotation: Quat) -> Pose {
    Pose::from_parts(vector(translation), Rotation::from_array(rotation.to_array()))
}

impl Collider {
    /// The exact shape where rapier has one, and its hull where not.
    fn shape(&self) -> Option<(Pose, SharedShape)> {
        let hull = |points: Vec<Vec3>| {
            let points: Vec<Vector> = points.into_iter().map(vector).collect();
            Some((Pose::IDENTITY, SharedShape::convex_hull(&points)?))
        };
        let Solid { shape, place } = match self {
            Self::Solid(solid) => solid,
            Self::Hull(points) => return hull(points.clone()),
        };
        let Transform { rotation, translation, scale } = Transform::nearest(place);
        let scale = scale.abs().max(Vec3::splat(1e-6));
        let is_even = |sizes: Vec3| sizes.max_element() < 1.001 * sizes.min_element();
        let exact = match *shape {
            Shape::Ellipsoid { radii } if is_even(radii * scale) => SharedShape::ball(radii.x * scale.x),
            Shape::Box { size, round } if round < 0.15 * size.min_element() => {
                let half = size * scale / 2.0;
                SharedShape::cuboid(half.x, half.y, half.z)
            }
            Shape::Capsule { length, radii: [a, b] } if a == b && is_even(scale) => {
                SharedShape::capsule_y(length * scale.y / 2.0, a * scale.x)
            }
            Shape::Cylinder { length, radii: [a, b] } if a == b && is_even(scale) => {
                SharedShape::cylinder(length * scale.y / 2.0, a * scale.x)
            }
            _ => {
                let mut mesh = shape.mesh(Material::colored(Material::DEFAULT_COLOR), 16);
                mesh.transform(place);
                return hull(mesh.positions);
            }
        };
        Some((pose(translation, rotation), exact))
    }
}

/// A grid between two corners, and a border of ever longer cells that carries its edge outward.
fn hills(heights: &dyn Fn(f32, f32) -> f32, [low, high]: [Vec2; 2]) -> ColliderBuilder {
    let side = HILL_CELLS + 1 + 2 * BORDER_CELLS;
    let share = |index: usize| {
        let inner = index as f32 - BORDER_CELLS as f32;
        let last = HILL_CELLS as f32;
        let beyond = inner - inner.clamp(0.0, last);
        (inner + beyond * beyond * beyond) / last
    };
    let vertex = |index: usize| {
        let point = low + (high - low) * Vec2::new(share(index % side), share(index / side));
        Vector::new(point.x, heights(point.x, point.y), point.y)
    };
    let row = side as u32;
    let cells = (0..side * (side - 1)).filter(|corner| corner % side != side - 1);
    let triangles = cells.map(|at| at as u32).flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]);
    let vertices = (0..side * side).map(vertex).collect();
    // Without the flag, what rolls would trip on the edges between triangles.
    ColliderBuilder::trimesh_with_flags(vertices, triangles.collect(), TriMeshFlags::FIX_INTERNAL_EDGES)
        .unwrap_or_else(|_| ColliderBuilder::new(SharedShape::halfspace(Vector::Y)))
}

impl RigidWorld {
    /// `unit` is about the size of a body, which sets how far one may sink into another.
    pub fn new(gravity: Vec3, seconds: f32, unit: f32) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = vector(gravity);
        let settings = &mut world.integration_parameters;
        settings.dt = seconds;
        settings.length_unit = unit;
        settings.num_solver_iterations = 6;
        settings.num_internal_pgs_iterations = 3;
        // Stiff enough that a stack of ten sinks by less than a hundredth of one.
        settings.contact_softness.natural_frequency = 120.0;
        settings.static_contact_softness.natural_frequency = 120.0;
        settings.normalized_allowed_linear_error = 0.001;
        settings.normalized_max_linear_velocity = 1000.0 / unit;
        settings.normalized_max_corrective_velocity = 1.5 / unit.min(1.0);
        let bodies = vec![world.insert_body(RigidBodyBuilder::fixed())];
        Self { world, bodies, ignored: Ignored::default() }
    }

    pub fn add_ground(&mut self, floor: &Floor) {
        let collider = match floor {
            Floor::Level => ColliderBuilder::new(SharedShape::halfspace(Vector::Y)),
            Floor::Hills(heights, area) => hills(&**heights, *area),
        };
        self.world.insert_collider(collider.friction(1.0), Some(self.bodies[0]));
    }

    pub fn add(&mut self, spec: &BodySpec) -> usize {
        let material = &spec.material;
        let body = RigidBodyBuilder::kinematic_position_based()
            .pose(pose(spec.place.translation, spec.place.rotation))
            .linear_damping(material.drag)
            .angular_damping(material.drag)
            .can_sleep(material.sleeps)
            .ccd_enabled(true);
        let body = self.world.insert_body(body);
        let mut shapes: Vec<_> = spec.colliders.iter().filter_map(Collider::shape).collect();
        let volume =
            |shapes: &[(Pose, SharedShape)]| shapes.iter().map(|(_, shape)| shape.mass_properties(1.0).mass()).sum();
        if !f32::is_normal(volume(&shapes)) {
            shapes = vec![(Pose::IDENTITY, SharedShape::ball(0.05 * self.world.integration_parameters.length_unit))];
        }
        let density = material.mass.map_or(DENSITY, |mass| mass / volume(&shapes));
        for (place, shape) in shapes {
            // The slipperier and the bouncier of two surfaces decide, so that a body's own numbers hold on the ground.
            let collider = ColliderBuilder::new(shape)
                .position(place)
                .density(density)
                .friction(material.friction)
                .friction_combine_rule(CoefficientCombineRule::Min)
                .restitution(material.restitution)
                .restitution_combine_rule(CoefficientCombineRule::Max)
                .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
                .user_data(self.bodies.len() as u128);
            self.world.insert_collider(collider, Some(body));
        }
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    pub fn join(&mut self, bodies: [usize; 2], spec: &JointSpec) {
        let handles = bodies.map(|body| self.bodies[body]);
        let frame = pose(spec.at, math::arc(Vec3::X, spec.axis));
        let [first, second] = handles.map(|body| self.world.bodies[body].position().inverse() * frame);
        let either_way = |limit: f32| [-limit, limit];
        let (locked, free) = match spec.kind {
            JointKind::Fixed => (JointAxesMask::LOCKED_FIXED_AXES, vec![]),
            JointKind::Hinge(limits) => (JointAxesMask::LOCKED_REVOLUTE_AXES, vec![(JointAxis::AngX, limits)]),
            JointKind::Slider(limits) => (JointAxesMask::LOCKED_PRISMATIC_AXES, vec![(JointAxis::LinX, limits)]),
            JointKind::Ball(limits) => {
                let [twist, swing] = [0, 1].map(|which| limits.map(|limits| either_way(limits[which])));
                let free = vec![(JointAxis::AngX, twist), (JointAxis::AngY, swing), (JointAxis::AngZ, swing)];
                (JointAxesMask::LOCKED_SPHERICAL_AXES, free)
            }
        };
        let mut joint = GenericJointBuilder::new(locked).local_frame1(first).local_frame2(second);
        for (axis, limits) in free {
            joint = limits.map_or(joint, |limits| joint.limits(axis, limits));
            if spec.friction > 0.0 {
                joint = joint.motor_velocity(axis, 0.0, spec.friction);
            }
        }
        self.world.insert_impulse_joint(handles[0], handles[1], joint.contacts_enabled(bodies.contains(&0)));
    }

    /// Takes a body to a place by the end of the next step, through whatever is in the way. `None` puts it away.
    pub fn drive(&mut self, body: usize, place: Option<&Transform>) {
        let handle = self.bodies[body];
        let next = place.map(|place| pose(place.translation, place.rotation));
        let body = &self.world.bodies[handle];
        // Left alone, a driven body that stays where it is lets what lies on it sleep.
        if body.is_kinematic()
            && body.is_enabled() == next.is_some()
            && next.is_none_or(|next| next == *body.position())
        {
            return;
        }
        let body = &mut self.world.bodies[handle];
        body.set_body_type(RigidBodyType::KinematicPositionBased, true);
        match next {
            Some(next) if body.is_enabled() => body.set_next_kinematic_position(next),
            Some(next) => body.set_position(next, true),
            None => {}
        }
        body.set_enabled(next.is_some());
    }

    /// Lets a body go, with its origin moving at `velocity`. `spin` is in radians a second.
    pub fn release(&mut self, body: usize, velocity: Vec3, spin: Vec3) {
        let body = &mut self.world.bodies[self.bodies[body]];
        body.set_body_type(RigidBodyType::Dynamic, true);
        body.recompute_mass_properties_from_colliders(&self.world.colliders);
        let arm = body.center_of_mass() - body.translation();
        body.set_linvel(vector(velocity) + vector(spin).cross(arm), true);
        body.set_angvel(vector(spin), true);
    }

    pub fn overlap(&self, bodies: [usize; 2]) -> bool {
        let [a, b] = bodies.map(|body| {
            let body = &self.world.bodies[self.bodies[body]];
            body.colliders().iter().map(move |&collider| {
                let collider = &self.world.colliders[collider];
                (*body.position() * collider.position_wrt_parent().copied().unwrap_or_default(), collider.shape())
            })
        });
        a.into_iter()
            .any(|a| b.clone().any(|b| intersection_test(&a.0, a.1, &b.0, b.1).is_ok_and(|met| met.intersecting)))
    }

    pub fn ignore(&mut self, [a, b]: [usize; 2], ignored: bool) {
        let pair = [a.min(b), a.max(b)];
        _ = if ignored { self.ignored.pairs.insert(pair) } else { self.ignored.pairs.remove(&pair) };
    }

    pub fn set_ghost(&mut self, body: usize, is_ghost: bool) {
        _ = if is_ghost { self.ignored.ghosts.insert(body) } else { self.ignored.ghosts.remove(&body) };
    }

    /// Gives a body of one collider another.
    pub fn reshape(&mut self, body: usize, collider: &Collider) {
        if let (Some((_, shape)), &[own]) = (collider.shape(), self.world.bodies[self.bodies[body]].colliders()) {
            self.world.colliders[own].set_shape(shape);
        }
    }

    pub fn step(&mut self) {
        self.world.step_with_events(&self.ignored, &());
    }

    pub fn place(&self, body: usize) -> Transform {
        let pose = self.world.bodies[self.bodies[body]].position();
        let translation = Vec3::from_array(pose.translation.to_array());
        Transform { rotation: Quat::from_array(pose.rotation.to_array()), ..Transform::at(translation) }
    }
}
