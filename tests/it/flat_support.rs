//! A flat figure whose joints are known, with each part in a color of its own.

use glam::{Vec2, vec2};
use image::RgbaImage;

use crate::support::Folder;

pub const SIZE: [u32; 2] = [240, 320];
pub const SKIN: [u8; 4] = [250, 200, 150, 255];
pub const SHIRT: [u8; 4] = [220, 40, 40, 255];
pub const EYE: [u8; 4] = [0, 0, 0, 255];
/// Left, then right.
pub const SLEEVES: [[u8; 4]; 2] = [[40, 200, 60, 255], [40, 200, 220, 255]];
pub const TROUSERS: [u8; 4] = [40, 60, 200, 255];
pub const SHOES: [[u8; 4]; 2] = [[250, 240, 0, 255], [250, 0, 250, 255]];
pub const ARM_RADIUS: f32 = 9.0;

/// Those of its left side. The right mirrors them.
pub struct Doll {
    pub arm: [Vec2; 3],
    pub leg: [Vec2; 3],
}

pub const SPREAD: Doll = Doll {
    arm: [vec2(148.0, 100.0), vec2(180.0, 128.0), vec2(208.0, 156.0)],
    leg: [vec2(136.0, 190.0), vec2(140.0, 240.0), vec2(142.0, 290.0)],
};
/// The arms lie on the sides of the shirt.
pub const AT_SIDES: Doll = Doll { arm: [vec2(148.0, 100.0), vec2(153.0, 140.0), vec2(155.0, 180.0)], ..SPREAD };
pub const RAISED: Doll = Doll { arm: [vec2(148.0, 100.0), vec2(185.0, 80.0), vec2(205.0, 44.0)], ..SPREAD };

fn mirrored(point: Vec2) -> Vec2 {
    point.with_x(240.0 - point.x)
}

fn is_near(point: Vec2, line: &[Vec2], radius: f32) -> bool {
    line.windows(2).any(|ends| {
        let along = ends[1] - ends[0];
        point.distance(ends[0] + along * ((point - ends[0]).dot(along) / along.length_squared()).clamp(0.0, 1.0))
            < radius
    })
}

impl Doll {
    pub fn color_at(&self, point: Vec2) -> [u8; 4] {
        let side = usize::from(point.x < 120.0);
        let own = if side == 0 { point } else { mirrored(point) };
        match own {
            _ if is_near(own, &self.arm, ARM_RADIUS) => SLEEVES[side],
            _ if own.distance(vec2(132.0, 48.0)) < 4.0 => EYE,
            _ if own.distance(vec2(120.0, 52.0)) < 32.0 => SKIN,
            Vec2 { x: ..152.0, y: 90.0..180.0 } => SHIRT,
            Vec2 { x: ..129.0, y: 80.0..90.0 } => SKIN,
            _ if is_near(own, &[self.leg[2], self.leg[2] + vec2(6.0, 8.0)], 12.0) && own.y > self.leg[2].y => {
                SHOES[side]
            }
            Vec2 { x: ..149.0, y: 180.0..200.0 } => TROUSERS,
            _ if is_near(own, &self.leg, 12.0) => TROUSERS,
            _ => [0; 4],
        }
    }

    /// With smooth edges against what is clear.
    pub fn picture(&self) -> RgbaImage {
        RgbaImage::from_fn(SIZE[0], SIZE[1], |x, y| {
            let samples =
                (0..16).map(|at| vec2(x as f32, y as f32) + (vec2((at % 4) as f32, (at / 4) as f32) + 0.5) / 4.0);
            let drawn: Vec<[u8; 4]> = samples.map(|point| self.color_at(point)).filter(|color| color[3] > 0).collect();
            let [red, green, blue, _] = drawn.first().copied().unwrap_or_default();
            [red, green, blue, (drawn.len() * 255 / 16) as u8].into()
        })
    }

    pub fn joints(&self) -> Vec<(String, Vec2)> {
        let left =
            ["shoulder", "elbow", "wrist", "hip", "knee", "ankle"].into_iter().zip([self.arm, self.leg].concat());
        left.flat_map(|(role, point)| [(format!("{role}_L"), point), (format!("{role}_R"), mirrored(point))]).collect()
    }

    /// Holds `doll.png`, and `main.lua`, in which it is rigged at its true joints and has some fields as an actor.
    pub fn folder(&self, actor: &str) -> Folder {
        let joints =
            self.joints().into_iter().map(|(role, point)| format!("{role} = {{ {}, {} }}, ", point.x, point.y));
        let folder = Folder::with_script(&format!(
            "local emotes, gait = require 'limber.emotes', require 'limber.gait'
             local doll = rig {{ 'doll.png', joints = {{ {} }} }}
             shot {{ camera = 'canvas', actor {{ figure = doll, {actor} }} }}",
            joints.collect::<String>()
        ));
        self.picture().save(folder.path("doll.png")).unwrap();
        folder
    }
}

pub fn frame(folder: &Folder, time: f64) -> RgbaImage {
    folder.ok(&["render", "main.lua", "--at", &time.to_string(), "-o", "frame.png"]);
    folder.picture("frame.png")
}

/// The centers of the pixels that have a color.
pub fn points_of(picture: &RgbaImage, color: [u8; 4]) -> Vec<Vec2> {
    let has_it = |pixel: &image::Rgba<u8>| pixel.0.iter().zip(color).all(|(&own, wanted)| own.abs_diff(wanted) < 12);
    picture
        .enumerate_pixels()
        .filter(|(_, _, pixel)| has_it(pixel))
        .map(|(x, y, _)| vec2(x as f32, y as f32) + 0.5)
        .collect()
}

#[track_caller]
pub fn middle_of(picture: &RgbaImage, color: [u8; 4]) -> Vec2 {
    let points = points_of(picture, color);
    assert!(!points.is_empty(), "{color:?} does not show");
    points.iter().sum::<Vec2>() / points.len() as f32
}
