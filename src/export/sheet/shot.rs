//! One shot as a sheet sees it: from each direction, through an orthographic camera tied to the pivot.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec3A};
use rayon::prelude::*;

use super::SheetOptions;
use super::cell::SpriteCell;
use super::extent::Extent;
use super::layers::{self, Layer};
use super::page::{FrameInfo, SheetAnimation, Tag};
use super::sprite::Sprite;
use crate::base::{Bounds, Result, bail};
use crate::curve::{Curve, Ease, Space, Track, Value};
use crate::frame::{Camera, Frame, Item, Shading, Style};
use crate::motion::MarkKind;
use crate::overlay::Overlaid;
use crate::rig::JointId;
use crate::scene::{ActorId, CameraSpec, FollowSpec, Output, Place, SceneSpec, Shot, ShotSpec, Timeline};

/// The way that a figure faces on the screen, clockwise from toward the viewer.
const COMPASS: [&str; 16] =
    ["s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw", "n", "nne", "ne", "ene", "e", "ese", "se", "sse"];
/// Degrees that the camera looks down.
const DEFAULT_PITCH: f32 = 30.0;

pub struct SheetShot {
    /// One for all views, or one for each if something in it turns to face the camera.
    shots: Vec<Shot>,
    pub directions: Vec<Direction>,
    pub timeline: Timeline,
    loops: bool,
    /// The point of the floor that stays on the pivot.
    origin: Curve<Vec3>,
    sockets: Vec<(String, Place)>,
}

#[derive(Clone)]
pub struct Direction {
    /// The animation's name in the sheet.
    pub name: String,
    rotation: Quat,
    /// How far the camera has gone round for this direction; a light that the script gives goes with it.
    turn: Quat,
}

impl SheetShot {
    pub fn new(shot: &Shot, options: &SheetOptions, must_loop: bool) -> Result<Self> {
        let is_endless = shot.actors().iter().any(|actor| actor.motion.timing().endless);
        let loops = must_loop || shot.spec().looping.unwrap_or(is_endless);
        let mut spec = SceneSpec { shadow: Some(false), ..shot.spec().clone() };
        if must_loop {
            spec.looping = Some(true);
        }
        if let Some(ground) = &mut spec.ground {
            ground.visible = false;
        }
        spec.actors.retain(|actor| actor.pin.is_none());
        for actor in &mut spec.actors {
            actor.in_place |= options.in_place;
        }
        let build = |scene: SceneSpec| Shot::new(ShotSpec { scene, output: shot.output().clone() });
        let origin = if options.in_place { drift(&build(spec.clone())?) } else { Curve::constant(Vec3::ZERO) };

        let [yaw, pitch] = angles(shot, options)?;
        let count = options.directions.unwrap_or(1);
        // Two directions are a side-scroller's: west and east.
        let point = |step: usize| step * COMPASS.len() / count + if count == 2 { COMPASS.len() / 4 } else { 0 };
        let turns: Vec<f32> = (0..count).map(|step| 360.0 * point(step) as f32 / COMPASS.len() as f32).collect();
        let faces_camera = !spec.guides.is_empty() || !shot.effects().is_empty() || spec.depends_on_view();
        let seen_from = |turn: &f32| {
            // Tied to the origin, this camera also finds that a walk on the spot ends as it began.
            let camera = CameraSpec {
                yaw: Some(Curve::constant(yaw + turn)),
                pitch: Some(Curve::constant(pitch)),
                target: Some(origin.clone()),
                orthographic: Some(true),
                follow: FollowSpec::Nothing,
                ..CameraSpec::default()
            };
            build(SceneSpec { camera, ..spec.clone() })
        };
        let shots: Vec<Shot> =
            turns[..if faces_camera { count } else { 1 }].iter().map(seen_from).collect::<Result<_>>()?;
        let direction = |(step, turn): (usize, &f32)| Direction {
            name: match options.directions {
                Some(_) => format!("{}_{}", shot.name(), COMPASS[point(step)]),
                None => shot.name().to_owned(),
            },
            rotation: Camera::orbit(yaw + turn, pitch),
            turn: Camera::orbit(*turn, 0.0),
        };
        shots.iter().try_for_each(|shot| shot.composition().map(drop))?;
        Ok(Self {
            directions: turns.iter().enumerate().map(direction).collect(),
            timeline: shots[0].timeline(shot.output().fps)?,
            sockets: sockets(&shots[0], &options.sockets)?,
            shots,
            loops,
            origin,
        })
    }

    fn with_size(&self, size: [usize; 2]) -> Result<Self> {
        let shots: Vec<Shot> =
            self.shots.iter().map(|shot| shot.with_output(Output { size, ..shot.output().clone() })).collect();
        shots.iter().try_for_each(|shot| shot.composition().map(drop))?;
        Ok(Self {
            shots,
            directions: self.directions.clone(),
            origin: self.origin.clone(),
            sockets: Vec::new(),
            ..*self
        })
    }

    pub fn shot(&self) -> &Shot {
        &self.shots[0]
    }

    /// Visits each view with the frame at a time, which is skinned once for all if it can be. With a cell, the frame
    /// has that cell's camera.
    fn each_direction<T>(
        &self,
        time: f64,
        cell: Option<&SpriteCell>,
        mut visit: impl FnMut(&Direction, &mut Frame) -> T,
    ) -> Result<Vec<T>> {
        let mut shared: Option<Frame> = None;
        let mut results = Vec::new();
        for (index, direction) in self.directions.iter().enumerate() {
            let shot = self.shots.get(index).unwrap_or(self.shot());
            let camera = cell.map(|cell| cell.camera(self.origin.at(time), direction.rotation));
            // The pixel style holds a figure on the pixels of one camera.
            let is_snapped = cell.is_some() && shot.output().style.shading == Shading::Pixel;
            let mut frame = match (shared.take().filter(|_| index >= self.shots.len() && !is_snapped), camera) {
                (Some(frame), _) => frame,
                (None, Some(camera)) => Overlaid::new(shot).frame_from(camera, shot.state(time), time)?,
                (None, None) => Overlaid::new(shot).frame(time)?,
            };
            frame.camera = camera.unwrap_or(frame.camera);
            results.push(visit(direction, &mut frame));
            shared = Some(frame);
        }
        Ok(results)
    }

    /// Around everything in every frame and view, in the camera's axes, from the pivot.
    pub fn extent(&self) -> Result<Extent> {
        let at_frame = |frame: usize| {
            let time = self.timeline.time(frame);
            let origin = self.origin.at(time);
            let directions = self.each_direction(time, None, |direction, frame| {
                let to_view = glam::Mat3A::from_quat(direction.rotation.conjugate());
                let around = |item: &Item| {
                    Bounds::around(item.vertices.positions.iter().map(|&point| to_view * (point - Vec3A::from(origin))))
                };
                let ends = frame.strokes.iter().flat_map(|stroke| stroke.ends).map(|end| to_view * (end - origin));
                frame.items.iter().map(around).fold(Bounds::around(ends), Bounds::union)
            })?;
            Ok(directions.into_iter().map(Extent::of_frame).fold(Extent::EMPTY, Extent::union))
        };
        (0..self.timeline.frames()).into_par_iter().map(at_frame).try_reduce(|| Extent::EMPTY, |a, b| Ok(a.union(b)))
    }

    /// One animation for each direction.
    pub fn render(&self, cell: &SpriteCell, layers: &[Layer]) -> Result<Vec<SheetAnimation>> {
        let sized = self.with_size(cell.size)?;
        let timeline = self.timeline;
        let events = self.events();
        let render = |frame| Ok((sized.sprites(frame, cell, layers)?, self.socket_offsets(frame)));
        let frames: Vec<_> =
            (0..timeline.frames()).into_par_iter().with_max_len(1).map(render).collect::<Result<_>>()?;
        let mut animations: Vec<SheetAnimation> = self
            .directions
            .iter()
            .map(|direction| SheetAnimation { tag: self.tag(direction), frames: Vec::new() })
            .collect();
        for (frame, (sprites, offsets)) in frames.into_iter().enumerate() {
            for ((sprite, direction), animation) in sprites.into_iter().zip(&self.directions).zip(&mut animations) {
                let info = FrameInfo {
                    milliseconds: timeline.shown_at(frame + 1, 1000.0) - timeline.shown_at(frame, 1000.0),
                    events: events.iter().filter(|(at, _)| *at == frame).map(|(_, name)| name.clone()).collect(),
                    sockets: offsets.iter().map(|&offset| direction.locate(offset, cell)).collect(),
                };
                animation.frames.push((Arc::new(sprite), info));
            }
        }
        Ok(animations)
    }

    fn tag(&self, direction: &Direction) -> Tag {
        Tag {
            name: direction.name.clone(),
            part: 0,
            loops: self.loops,
            fps: if self.timeline.duration > 0.0 { 1.0 / self.timeline.time(1) } else { self.timeline.fps },
            socket_names: self.sockets.iter().map(|(name, _)| name.clone()).collect(),
        }
    }

    /// One frame from every direction.
    fn sprites(&self, frame: usize, cell: &SpriteCell, layers: &[Layer]) -> Result<Vec<Sprite>> {
        let time = self.timeline.time(frame);
        let style = &self.shot().output().style;
        let lit = self.shot().spec().lighting.lit(style, time);
        self.each_direction(time, Some(cell), |direction, frame| {
            frame.style = Style { outline: Some(cell.outline_factor(style)), shadow: None, ..lit.clone() };
            frame.style.turn_lights(direction.turn);
            Sprite::trimmed(&layers::draw(frame, self.shot(), cell, layers))
        })
    }

    /// Where each socket is in the shot, from the pivot.
    fn socket_offsets(&self, frame: usize) -> Vec<Vec3> {
        let shot = self.shot();
        let time = self.timeline.time(frame);
        if self.sockets.is_empty() {
            return Vec::new();
        }
        let state = shot.state(time);
        let position = |place: &Place| place.position(shot.actors(), &state);
        self.sockets.iter().map(|(_, place)| position(place) - self.origin.at(time)).collect()
    }

    /// Each event's name, with the frame nearest to it.
    fn events(&self) -> Vec<(usize, String)> {
        let shot = self.shot();
        let frames = self.timeline.frames();
        let frame_at = |time: f64| match (time.max(0.0) / self.timeline.time(1).max(1e-9)).round() as usize {
            frame if self.loops => frame % frames,
            frame => frame.min(frames - 1),
        };
        let marks = shot
            .actors()
            .iter()
            .flat_map(|actor| actor.marks(shot.duration()))
            .filter(|mark| mark.time <= shot.duration());
        let mut events: Vec<_> = marks
            .filter_map(
                |mark| if let MarkKind::Event(name) = mark.kind { Some((frame_at(mark.time), name)) } else { None },
            )
            .collect();
        events.sort();
        events.dedup();
        events
    }
}

impl Direction {
    /// Pixels from the cell's top left, then pixels toward the viewer.
    fn locate(&self, offset: Vec3, cell: &SpriteCell) -> Vec3 {
        let seen = self.rotation.conjugate() * offset * cell.scale;
        (cell.pivot + seen.truncate() * Vec2::new(1.0, -1.0)).extend(seen.z)
    }
}

/// The yaw and pitch of the first view.
fn angles(shot: &Shot, options: &SheetOptions) -> Result<[f32; 2]> {
    let [yaw, pitch] = match options.directions {
        Some(count) if !count.is_power_of_two() || count > COMPASS.len() => {
            bail!("there can be 1, 2, 4, 8 or 16 directions, not {count}")
        }
        Some(count) => {
            let own_pitch = shot.spec().camera.pitch.as_ref().map(|pitch| pitch.at(0.0));
            [0.0, own_pitch.unwrap_or(if count == 2 { 0.0 } else { DEFAULT_PITCH })]
        }
        None => {
            let rotation = shot.camera(&shot.state(0.0), 0.0)?.rotation;
            let right = rotation * Vec3::X;
            let up = rotation * Vec3::Y;
            let back = rotation * Vec3::Z;
            [libm::atan2f(-right.z, right.x), libm::atan2f(back.y, up.y)].map(f32::to_degrees)
        }
    };
    Ok([yaw, options.pitch.unwrap_or(pitch)])
}

/// Root motion that is in the joints or the actor's box: how far the least moved joint of the first
/// actor gets over the floor, at an even pace. So a step is taken out, and a fall on the spot is not.
fn drift(shot: &Shot) -> Curve<Vec3> {
    let actor = match shot.actors().first() {
        Some(actor) if shot.duration() > 0.0 => actor,
        _ => return Curve::constant(Vec3::ZERO),
    };
    let rig = actor.rig();
    let ends = [0.0, shot.duration()].map(|time| shot.state(time));
    let on_floor =
        |joint: JointId| ends.each_ref().map(|state| state.actors[ActorId::FIRST].position(rig, joint).with_y(0.0));
    let moves = rig.skeleton.subtree(rig.trunk).into_iter().map(on_floor).map(|[from, to]| to - from);
    let least = moves.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
    // A capture starts wherever the performer stood.
    let reach = rig.leg_length * ends[0].actors[ActorId::FIRST].placement.matrix3.y_axis.length();
    let [start, _] = on_floor(rig.trunk);
    let start = if start.length() > 2.0 * reach { start } else { Vec3::ZERO };
    let values = vec![start.pack(), (start + least).pack()];
    Curve::new(Track::uniform(vec![0.0, shot.duration()], values, Space::Linear, Ease::Linear))
}

/// The first actor's sockets; or those asked for, which may also be joints, or `actor.joint`.
fn sockets(shot: &Shot, wanted: &[String]) -> Result<Vec<(String, Place)>> {
    let Some(rig) = shot.actors().first().map(|actor| actor.rig()) else { return Ok(Vec::new()) };
    let own = |socket| Place { actor: ActorId::FIRST, socket: Some(socket) };
    if wanted.is_empty() {
        return Ok(rig.sockets.iter().map(|socket| (socket.name.clone(), own(socket.clone()))).collect());
    }
    let find = |name: &String| match rig.place(name) {
        Ok(socket) => Ok((name.clone(), own(socket))),
        Err(error) => Place::find(shot.actors(), name).map(|place| (name.clone(), place)).map_err(|_| error),
    };
    wanted.iter().map(find).collect()
}
