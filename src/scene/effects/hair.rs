//! Hair in a shot: guides planted on a scalp, children drawn between them, and light on their tangents.

use glam::{Affine3A, Vec3, Vec3A, Vec4};

use super::context::{DrawContext, EffectContext};
use crate::base::{Color, math, noise};
use crate::figure::HairSpec;
use crate::frame::{Frame, Shading, Stroke};
use crate::mesh::Shape;
use crate::rig::{JointId, Transform};
use crate::sim::{Hair, SimCache, Solid, Solver, Strands};

/// Seconds that hair hangs before the shot starts.
const SETTLE: f64 = 1.0;
/// Of a scalp that is on nothing, and has no radius of its own.
const USUAL_RADIUS: f32 = 0.12;
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

/// A drawn hair: its guide, two guides beside that, and how far it stands toward each.
struct Child {
    guides: [usize; 3],
    shares: [f32; 2],
    brightness: f32,
}

pub struct HairInstance {
    spec: HairSpec,
    pub cache: SimCache<Hair>,
    scalp: Solid,
    /// Whether the scalp is already among the solids that it collides with.
    is_collider: bool,
    children: Vec<Child>,
    /// Each guide's length, as a share of the longest.
    reaches: Vec<f32>,
    width: f32,
}

/// Kajiya and Kay's diffuse and specular light on a strand: the sines of its angles to the light and to halfway.
fn kajiya_kay(tangent: Vec3, light: Vec3, halfway: Vec3) -> (f32, f32) {
    (tangent.cross(light).length(), libm::powf(tangent.cross(halfway).length(), 90.0))
}

/// Directions spread evenly over a cap by the golden angle, from its middle outward.
fn roots(spec: &HairSpec) -> Vec<Vec3> {
    let turn = math::arc(Vec3::Y, spec.crown);
    let root = |guide: usize| {
        let height = math::lerp(1.0, libm::cosf(spec.cover), (guide as f32 + 0.5) / spec.guides as f32);
        let (sine, cosine) = libm::sincos(guide as f64 * GOLDEN_ANGLE);
        let radius = (1.0 - height * height).max(0.0).sqrt();
        turn * Vec3::new(radius * cosine as f32, height, radius * sine as f32)
    };
    (0..spec.guides).map(root).collect()
}

fn children(spec: &HairSpec, roots: &[Vec3], reaches: &[f32]) -> Vec<Child> {
    // On such a spiral, a point's nearest neighbors are Fibonacci numbers of places away.
    let gaps: Vec<usize> =
        std::iter::successors(Some((1, 2)), |&(a, b)| Some((b, a + b))).map(|pair| pair.0).take(16).collect();
    let mut children = Vec::new();
    for guide in 0..spec.guides {
        let around = gaps.iter().flat_map(|&gap| [guide.checked_sub(gap), Some(guide + gap)]);
        let mut near: Vec<usize> = around.flatten().filter(|&other| other < spec.guides).collect();
        near.sort_by(|&a, &b| {
            roots[a].distance_squared(roots[guide]).total_cmp(&roots[b].distance_squared(roots[guide]))
        });
        near.truncate(5);
        near.retain(|&other| (reaches[other] - reaches[guide]).abs() < 0.25);
        for child in 0..=spec.children {
            let random = |which: usize| noise::random(spec.seed, ((guide * 256 + child) * 4 + which) as i64) as f32;
            let beside = |step: usize| near.get((child + step) % near.len().max(1)).copied().unwrap_or(guide);
            let shares = if child == 0 { [0.0; 2] } else { [0.3 + 0.25 * random(0), 0.2 * random(1)] };
            children.push(Child { guides: [guide, beside(0), beside(1)], shares, brightness: 0.95 + 0.05 * random(2) });
        }
    }
    children
}

impl HairInstance {
    pub fn new(spec: &HairSpec, context: &EffectContext) -> Self {
        let vertices = context.place.and_then(|place| {
            if spec.radii.is_some() {
                return None;
            }
            let actor = &context.world.actors[place.actor];
            let figure = &actor.spec.figure;
            let joint = place.socket.as_ref().map_or(JointId::FIRST, |socket| socket.joint);
            // Hair keeps its place on a head that is hidden altogether.
            let solid =
                actor.colliders().iter().chain(figure.colliders()).find(|collider| collider.joint == joint)?.solid;
            // Into the anchor's space, which has the figure's scale and not the joint's.
            let rest = Transform::nearest(&figure.rig.skeleton.matrix(figure.rig.skeleton.rest(), joint));
            let (turn, offset) = place
                .socket
                .as_ref()
                .map_or_else(Default::default, |socket| (socket.local.rotation, socket.local.translation));
            let to_anchor = Affine3A::from_quat(turn.conjugate())
                * Affine3A::from_scale(rest.scale)
                * Affine3A::from_translation(-offset);
            Some(Solid { place: to_anchor * solid.place, ..solid })
        });
        let radii = spec.radii.unwrap_or(Vec3::splat(USUAL_RADIUS));
        let scalp = vertices.unwrap_or(Solid { shape: Shape::Ellipsoid { radii }, place: Affine3A::IDENTITY });
        let radius = scalp.shape.bounds().max.element_sum() / 3.0 * scalp.place.matrix3.y_axis.length();
        let length = spec.length.unwrap_or(2.2 * radius);
        let to_scalp = math::safe_inverse(&scalp.place);
        let roots = roots(spec);
        // A point's height over the scalp, and the way up from it.
        let over = |point: Vec3| {
            let (distance, normal) = scalp.shape.distance(to_scalp.transform_point3(point));
            let up = scalp.place.transform_vector3(normal);
            (distance * up.length(), up.normalize_or(Vec3::Y))
        };
        let mut points = Vec::with_capacity(spec.guides * (spec.links + 1));
        let mut reaches = Vec::new();
        for (guide, &root) in roots.iter().enumerate() {
            let mut point = Vec3::from(scalp.place.translation) + root * radius;
            (0..4).for_each(|_| point -= over(point).1 * over(point).0);
            let is_over_face = root.with_y(0.0).normalize_or_zero().z > 0.45;
            let to_brow = (libm::asinf(root.y.clamp(-1.0, 1.0)) - spec.fringe).max(0.1) * radius * 1.15;
            let ragged = 1.0 - 0.12 * noise::random(spec.seed, !(guide as i64)) as f32;
            let link_length = ragged * if is_over_face { to_brow.min(length) } else { length } / spec.links as f32;
            reaches.push(link_length * spec.links as f32 / length);
            points.push(point.into());
            for link in 0..spec.links {
                let (height, up) = over(point);
                let comb = spec.comb * (1.5 + 4.0 * link as f32 / spec.links as f32);
                let into_scalp = if height < link_length { comb.dot(up).min(0.0) } else { 0.0 };
                point += (0.5 * root + comb - up * into_scalp).normalize_or(up) * link_length;
                points.push(point.into());
            }
        }
        let length = length * context.scale;
        let volume = 0.14 * radius * context.scale;
        let strands = Strands { points, links: spec.links };
        let hair = Hair { strands, stiffness: spec.stiffness, drag: spec.drag, gusts: spec.gusts, volume, length };
        // Wide enough, all together, to hide the scalp.
        let drawn = (spec.guides * (spec.children + 1)) as f32;
        let width = spec.width.unwrap_or(3.2 * radius * ((1.0 - libm::cosf(spec.cover)) / drawn).sqrt());
        let cache = SimCache::new(hair, context.schedule(Hair::RATE, SETTLE));
        let is_collider = vertices.is_some() && context.spec.collides;
        Self {
            spec: spec.clone(),
            cache,
            scalp,
            is_collider,
            children: children(spec, &roots, &reaches),
            reaches,
            width,
        }
    }

    pub fn scalp(&self, anchor: &Affine3A) -> Option<Solid> {
        (!self.is_collider).then(|| Solid { place: *anchor * self.scalp.place, ..self.scalp })
    }

    pub fn draw(&self, view: &DrawContext, frame: &mut Frame) {
        let spec = &self.spec;
        let style = &frame.style;
        let links = self.spec.links;
        let local = self.cache.positions(view.time, view.surroundings);
        let points: Vec<Vec3A> = local.iter().map(|&point| view.anchor.transform_point3a(point)).collect();
        let middle = Vec3::from(view.anchor.transform_point3a(self.scalp.place.translation));
        let light = style.toward_light(view.camera.rotation);
        let away = view.camera.toward(middle);
        let halfway = (light - away).normalize_or(light);
        let width = self.width * view.anchor.matrix3.y_axis.length();
        let outline = style.outline_width(512);
        let stroke_width = view.stroke_width(width, middle);
        for child in &self.children {
            let point = |link: usize| {
                let [own, first, second] = child.guides.map(|guide| points[guide * (links + 1) + link]);
                let open = 1.0 - spec.clump * math::smoothstep(link as f32 / links as f32);
                // A neighbor that has fallen the other way round the head is not followed through it.
                let toward =
                    |other: Vec3A| (other - own).clamp_length_max(4.0 * width * ((spec.children + 1) as f32).sqrt());
                Vec3::from(own + (toward(first) * child.shares[0] + toward(second) * child.shares[1]) * open)
            };
            for link in 0..links {
                let ends = [point(link), point(link + 1)];
                let along = (link as f32 + 0.5) / links as f32;
                let (diffuse, gleam) = kajiya_kay((ends[1] - ends[0]).normalize_or(Vec3::Y), light, halfway);
                // The head's own shadow.
                let exposed = math::smoothstep(0.55 + 1.6 * (ends[0] - middle).normalize_or_zero().dot(light));
                // Only the side of the head that faces halfway shines, or every stray strand would.
                let gleam = gleam * math::smoothstep(5.0 * (ends[0] - middle).normalize_or_zero().dot(halfway) - 3.6);
                let (lit, gleam) = match style.shading {
                    Shading::Flat => (1.0, 0.0),
                    Shading::Smooth => (diffuse * exposed, gleam * exposed),
                    Shading::Toon | Shading::Pixel => {
                        (math::smoothstep(3.0 * diffuse * exposed - 0.8), math::smoothstep(3.0 * gleam * exposed - 1.6))
                    }
                };
                let own =
                    spec.colors[0].0.lerp(spec.colors[1].0, math::smoothstep(along * self.reaches[child.guides[0]]))
                        * child.brightness;
                let color =
                    Color((own * style.shade.0.lerp(style.light_color.0, lit)).lerp(Vec4::ONE, gleam * spec.shine));
                let width = stroke_width * (1.0 - 0.95 * along * along * along * along);
                frame.strokes.push(Stroke { ends, width, color, on_top: false });
                if outline > 0.0 {
                    // Set back, it shows only where a lock stands clear of what is behind it.
                    let ends = ends.map(|end| end + view.camera.toward(end) * (0.9 * self.cache.solver.volume));
                    frame.strokes.push(Stroke {
                        ends,
                        width: width + 1.5 * outline,
                        color: style.outline_color,
                        on_top: false,
                    });
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn diffuse_light_is_the_sine_of_the_angle_between_strand_and_light() {
        for (degrees, sine) in [(0.0f32, 0.0), (30.0, 0.5), (90.0, 1.0), (150.0, 0.5)] {
            let light = Vec3::new(degrees.to_radians().sin(), degrees.to_radians().cos(), 0.0);
            assert!((kajiya_kay(Vec3::Y, light, Vec3::Z).0 - sine).abs() < 1e-6);
        }
    }
}
