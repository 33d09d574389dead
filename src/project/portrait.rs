//! A figure seen from the front, measured for a stage: the square that holds its portrait, and where its head is.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::base::{Bounds, Color, Origin, Result};
use crate::figure::{Figure, find_face};
use crate::frame::{Camera, Frame, Lens, Shading, Style};
use crate::render::render;
use crate::scene::{Actor, ActorSpec, ActorState};

/// A humanoid's portrait, in half widths of its head: its side, and how far its middle is below the head's.
const BUST_SIDE: f32 = 2.8;
const BUST_DROP: f32 = 0.12;
/// The pixels on a side of the picture in which eyes are looked for.
const EYE_PICTURE: usize = 192;

/// Points and lengths are on the stage, where the portrait is one unit square about the origin.
pub struct Portrait {
    /// What it can play, by the names that scripts see.
    pub kind: &'static str,
    /// From the stage to figure space.
    pub square: Affine3A,
    /// The middle of the head, and its half width and half height. A picture with no limbs is all head.
    pub head: Vec3,
    pub radii: Vec2,
    /// Around the whole figure.
    pub bounds: Bounds,
    /// The top of the head, with its hair or hat.
    pub top: f32,
    /// The length of an arm, if it has any.
    pub arm: Option<f32>,
    actor: Actor,
    posed: ActorState,
}

impl Portrait {
    pub fn of(figure: &Arc<Figure>) -> Result<Self> {
        let spec = ActorSpec::new(String::new(), figure.clone(), Origin::default());
        let actor = Actor::new(spec.clone(), &spec.bind_context(1.0))?;
        let rig = &figure.rig;
        let basis = if rig.roles.is_some() { &rig.stance } else { &rig.base };
        let posed = actor.in_pose(basis.pose.clone(), 0.0, 0.0);
        let mut points = actor.hull_points(&posed, 0.0);
        if points.is_empty() {
            points.extend(rig.skeleton.ids().map(|joint| posed.position(rig, joint)));
        }
        let whole = Bounds::around(points.iter().copied());
        let (head, radii) = head_of(&actor, &posed).unwrap_or((whole.center(), whole.size().truncate() / 2.0));
        let radii = radii.max(Vec2::splat(1e-4));
        let on_head = points.iter().filter(|point| ((*point - head).truncate() / radii).length() < 1.45);
        let top = on_head.map(|point| point.y).fold(head.y + radii.y, f32::max);

        let (center, side) = if rig.roles.is_some() {
            let side = BUST_SIDE * radii.x.max(0.85 * radii.y);
            (head.with_y((head.y - BUST_DROP * radii.x).max(top - side / 2.0)), side)
        } else {
            let side = whole.size().truncate().max_element().max(1e-4);
            (whole.center().with_y(whole.min.y + side / 2.0), side)
        };
        let on_stage = |point: Vec3| (point - center) / side;
        let arm = rig.roles.as_ref().map(|roles| {
            let [shoulder, elbow, wrist] = roles.arms[0].all().map(|joint| posed.position(rig, joint));
            (shoulder.distance(elbow) + elbow.distance(wrist)) / side
        });
        let drawing = figure.drawing.as_ref();
        let kind = match &rig.roles {
            Some(_) => "humanoid",
            None if rig.is_partial => "bust",
            None if drawing.is_some_and(|drawing| drawing.timeline.is_some()) => "animation",
            None => "still",
        };
        Ok(Self {
            kind,
            square: Affine3A::from_translation(center) * Affine3A::from_scale(Vec3::splat(side)),
            head: on_stage(head),
            radii: radii / side,
            bounds: Bounds { min: on_stage(whole.min), max: on_stage(whole.max) },
            top: (top - center.y) / side,
            arm,
            actor,
            posed,
        })
    }

    pub fn figure(&self) -> &Arc<Figure> {
        &self.actor.spec.figure
    }

    /// The middle of the eyes, and the distance between them. They are looked for in its picture, unless it has bones
    /// for them; failing both, they are where a face's usually are.
    pub fn eyes(&self) -> (Vec2, f32) {
        let usual = (self.head.truncate() - Vec2::Y * 0.05 * self.radii.y, 0.8 * self.radii.x);
        self.eye_bones().or_else(|| self.eyes_in_picture()).unwrap_or(usual)
    }

    fn eye_bones(&self) -> Option<(Vec2, f32)> {
        let rig = self.actor.rig();
        let gazing = self.actor.spec.figure.face.iter().filter_map(|control| Some(control.turn?.0));
        let to_stage = self.square.inverse();
        let eyes = Bounds::around(gazing.map(|joint| to_stage.transform_point3(self.posed.position(rig, joint))));
        // The bones are at the backs of the eyes, which are closer together than what is seen of them.
        (!eyes.is_empty()).then(|| (eyes.center().truncate(), eyes.size().x.max(0.7 * self.radii.x)))
    }

    fn eyes_in_picture(&self) -> Option<(Vec2, f32)> {
        let side = self.square.matrix3.x_axis.x;
        let camera = Camera {
            eye: self.square.translation.into(),
            rotation: Quat::IDENTITY,
            lens: Lens::Orthographic(side / 2.0),
            near: 0.0,
            focus: 0.0,
        };
        let style = Style { shading: Shading::Flat, antialias: Some(1), ..Style::default() };
        let frame =
            Frame { items: self.actor.draw(&self.posed, 0.0, None), ..Frame::empty(camera, Color::CLEAR, style) };
        let pixels = Vec2::new(1.0, -1.0) * EYE_PICTURE as f32;
        let middle = EYE_PICTURE as f32 / 2.0;
        let picture = render(&frame, [EYE_PICTURE; 2]);
        let (eyes, span) = find_face(&picture, self.head.truncate() * pixels + middle, self.radii * pixels.x)?;
        Some(((eyes - middle) / pixels, span / pixels.x))
    }
}

/// Its middle, and its half width and height, in figure space.
fn head_of(actor: &Actor, posed: &ActorState) -> Option<(Vec3, Vec2)> {
    let rig = actor.rig();
    let is_all_head = actor.spec.figure.drawing.as_ref().is_some_and(|drawing| drawing.picture.is_some());
    match &rig.roles {
        Some(roles) => {
            let head = rig.skeleton.matrix(&posed.pose.joints, roles.head) * rig.volumes[0].shape;
            Some((head.translation.into(), Vec2::new(head.matrix3.x_axis.length(), head.matrix3.y_axis.length())))
        }
        None if is_all_head => None,
        None => {
            let head = Bounds::around(actor.hull_points_under(rig.find_joint("head")?, posed, 0.0));
            (!head.is_empty()).then(|| (head.center(), head.size().truncate() / 2.0))
        }
    }
}
