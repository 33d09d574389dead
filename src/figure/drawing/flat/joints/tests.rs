//! Figures are painted from capsules, so their joints are known. Their units are hundredths of the picture's height.

use glam::{IVec2, Vec2, vec2};

use super::{FoundJoints, find_joints};
use crate::art::grid::{Grid, center_of};
use crate::base::Image;
use crate::rig::FOUND_ROLES;

type Color = [u8; 4];

const CLEAR: Color = [0; 4];
const INK: Color = [30, 25, 40, 255];
const PAPER: Color = [255; 4];
const SKIN: Color = [240, 195, 150, 255];
const SHIRT: Color = [200, 60, 50, 255];
const TROUSERS: Color = [50, 80, 160, 255];
const FUR: Color = [120, 85, 50, 255];

const NOTHING_GIVEN: [Option<Vec2>; 15] = [None; 15];

/// Capsules in the order of painting. Each has its ends, its radii there, and its color.
#[derive(Default)]
struct Painting(Vec<([Vec2; 2], [f32; 2], Color)>);

impl Painting {
    fn line(&mut self, from: Vec2, to: Vec2, radius: f32, color: Color) {
        self.0.push(([from, to], [radius; 2], color));
    }

    fn disc(&mut self, center: Vec2, radius: f32, color: Color) {
        self.line(center, center, radius, color);
    }

    fn face(&mut self, center: Vec2, radius: f32, color: Color) {
        self.disc(center, radius + 0.4, INK);
        self.disc(center, radius, color);
        for side in [-1.0, 1.0] {
            self.disc(center + vec2(0.4 * side, 0.0) * radius, 0.12 * radius, INK);
        }
        self.line(center + vec2(-0.2, 0.5) * radius, center + vec2(0.2, 0.5) * radius, 0.05 * radius, INK);
    }

    fn color_at(&self, point: Vec2) -> Color {
        let covers = |&&([from, to], radii, _): &&([Vec2; 2], [f32; 2], Color)| {
            let along = ((point - from).dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
            point.distance(from.lerp(to, along)) < radii[0] + (radii[1] - radii[0]) * along
        };
        self.0.iter().rev().find(covers).map_or(CLEAR, |capsule| capsule.2)
    }

    fn image(&self, size: i32) -> Image {
        Grid::from_fn(IVec2::splat(size), |pixel| self.color_at(center_of(pixel) * 100.0 / size as f32)).into_image()
    }
}

/// Its joints are those of its left side, measured from the middle of the picture. The right side mirrors them.
#[derive(Clone, Copy)]
struct Figure {
    head: Vec2,
    head_radius: f32,
    arm: [Vec2; 3],
    leg: [Vec2; 3],
    trunk_radius: f32,
    limb_radius: f32,
    /// Of the skin, the shirt and the trousers.
    colors: [Color; 3],
}

const ADULT: Figure = Figure {
    head: vec2(0.0, 20.0),
    head_radius: 8.0,
    arm: [vec2(9.0, 33.0), vec2(21.0, 39.0), vec2(32.0, 44.0)],
    leg: [vec2(4.5, 58.0), vec2(8.0, 75.0), vec2(10.0, 91.0)],
    trunk_radius: 8.0,
    limb_radius: 2.8,
    colors: [SKIN, SHIRT, TROUSERS],
};

const CHIBI: Figure = Figure {
    head: vec2(0.0, 30.0),
    head_radius: 23.0,
    arm: [vec2(13.0, 58.0), vec2(21.0, 63.0), vec2(28.0, 68.0)],
    leg: [vec2(6.5, 76.0), vec2(7.5, 84.0), vec2(8.0, 91.0)],
    trunk_radius: 12.0,
    limb_radius: 3.8,
    ..ADULT
};

fn placed(point: Vec2, side: f32) -> Vec2 {
    vec2(50.0 + side * point.x, point.y)
}

impl Figure {
    fn with_arm(self, elbow: Vec2, wrist: Vec2) -> Self {
        Self { arm: [self.arm[0], elbow, wrist], ..self }
    }

    fn painting(&self) -> Painting {
        let [skin, shirt, trousers] = self.colors;
        let (radius, girth) = (self.limb_radius, self.trunk_radius);
        let mut painting = Painting::default();
        for side in [1.0, -1.0] {
            let [hip, knee, ankle] = self.leg.map(|joint| placed(joint, side));
            painting.line(hip, knee, 1.3 * radius, trousers);
            painting.line(knee, ankle, 1.1 * radius, trousers);
            painting.line(ankle + vec2(0.0, 2.0), ankle + vec2(3.5 * side, 2.5), radius, INK);
        }
        let [chest, pelvis] = [self.arm[0].y, self.leg[0].y].map(|y| vec2(50.0, y));
        painting.line(placed(self.head, 1.0), chest, radius, skin);
        painting.line(chest + Vec2::Y * 0.5 * girth, pelvis - Vec2::Y * 0.6 * girth, girth, shirt);
        for side in [1.0, -1.0] {
            let [shoulder, elbow, wrist] = self.arm.map(|joint| placed(joint, side));
            painting.line(shoulder, elbow, radius + 0.4, INK);
            painting.line(elbow, wrist, 0.85 * radius + 0.4, INK);
            painting.line(chest, shoulder, radius, shirt);
            painting.line(shoulder, elbow, radius, shirt);
            painting.line(elbow, wrist, 0.85 * radius, skin);
            painting.line(wrist, wrist + 3.5 * (wrist - elbow).normalize(), radius, skin);
        }
        painting.face(placed(self.head, 1.0), self.head_radius, if skin == INK { PAPER } else { skin });
        painting
    }

    /// In pixels, in the order of the roles from `shoulder_L`.
    fn limb_joints(&self, size: i32) -> Vec<Vec2> {
        let limbs = [(self.arm, 1.0), (self.arm, -1.0), (self.leg, 1.0), (self.leg, -1.0)];
        limbs.iter().flat_map(|&(limb, side)| limb.map(|joint| placed(joint, side) * size as f32 / 100.0)).collect()
    }

    /// On average the joints are within 5% of the figure's height, and no wrist or ankle is off by 9%.
    #[track_caller]
    fn assert_found_in(&self, painting: &Painting, size: i32) -> FoundJoints {
        let found = find_joints(&painting.image(size), &NOTHING_GIVEN).expect("a humanoid");
        let height = (96.0 - self.head.y + self.head_radius) * size as f32 / 100.0;
        let pairs = found.points[3..].iter().zip(self.limb_joints(size));
        let errors: Vec<f32> = pairs.map(|(found, drawn)| found.distance(drawn) / height).collect();
        assert!(errors.iter().sum::<f32>() / 12.0 < 0.05, "{errors:?}");
        assert!(errors.chunks(3).all(|limb| limb[2] < 0.09), "{errors:?}");
        assert_sound(&found);
        found
    }

    #[track_caller]
    fn assert_found(&self) -> FoundJoints {
        self.assert_found_in(&self.painting(), 200)
    }

    #[track_caller]
    fn assert_head(&self, found: &FoundJoints) {
        let (center, radius) = (2.0 * placed(self.head, 1.0), 2.0 * self.head_radius);
        assert!(found.head_center.distance(center) < 0.25 * radius, "{found:?}");
        assert!((found.head_radii / radius - 1.0).abs().max_element() < 0.25, "{found:?}");
    }
}

fn role(name: &str) -> usize {
    FOUND_ROLES.iter().position(|&role| role == name).unwrap()
}

#[track_caller]
fn assert_sound(found: &FoundJoints) {
    let point = |name: &str| found.points[role(name)];
    assert!(found.points.iter().all(|point| point.is_finite()) && found.head_center.is_finite(), "{found:?}");
    assert!(found.head_radii.min_element() > 0.0);
    assert!(point("shoulder_L").x > point("shoulder_R").x && point("hip_L").x > point("hip_R").x, "{found:?}");
    assert!(found.points.chunks(3).all(|chain| chain[0] != chain[1] && chain[1] != chain[2]), "{found:?}");
}

#[test]
fn a_plain_figure_is_found_with_its_head_and_without_doubt() {
    let found = ADULT.assert_found();
    ADULT.assert_head(&found);
    assert!(found.unsure.is_empty(), "{found:?}");
}

#[test]
fn arms_are_found_raised_at_the_sides_and_on_the_hips() {
    ADULT.with_arm(vec2(20.0, 26.0), vec2(25.0, 15.0)).assert_found();
    ADULT.with_arm(vec2(10.5, 46.0), vec2(11.0, 58.0)).assert_found();
    ADULT.with_arm(vec2(19.0, 43.0), vec2(11.0, 52.0)).assert_found();
}

#[test]
fn legs_are_found_together_and_under_a_skirt() {
    Figure { leg: [vec2(3.6, 58.0), vec2(3.2, 75.0), vec2(3.0, 91.0)], ..ADULT }.assert_found();
    let mut painting = ADULT.painting();
    for pleat in -5..=5 {
        painting.line(vec2(50.0 + pleat as f32, 53.0), vec2(50.0 + 3.0 * pleat as f32, 75.0), 2.5, SHIRT);
    }
    ADULT.assert_found_in(&painting, 200);
}

#[test]
fn a_hat_and_a_tail_are_no_limbs() {
    let mut painting = Painting::default();
    painting.line(vec2(52.0, 58.0), vec2(70.0, 68.0), 2.0, FUR);
    painting.line(vec2(70.0, 68.0), vec2(80.0, 62.0), 2.0, FUR);
    painting.0.extend(ADULT.painting().0);
    painting.0.push(([vec2(50.0, 10.0), vec2(50.0, 2.0)], [5.0, 1.0], FUR));
    painting.line(vec2(37.0, 13.0), vec2(63.0, 13.0), 1.2, FUR);
    let found = ADULT.assert_found_in(&painting, 200);
    ADULT.assert_head(&found);
}

#[test]
fn a_chibi_is_found_at_any_size() {
    CHIBI.assert_head(&CHIBI.assert_found());
    for size in [16, 32, 1000] {
        CHIBI.assert_found_in(&CHIBI.painting(), size);
    }
}

#[test]
fn a_stick_figure_is_found() {
    let arm = [vec2(0.3, 34.0), vec2(13.0, 40.0), vec2(25.0, 36.0)];
    let leg = [vec2(0.3, 60.0), vec2(7.0, 76.0), vec2(13.0, 92.0)];
    let figure = Figure { arm, leg, trunk_radius: 0.4, limb_radius: 0.3, colors: [INK; 3], ..ADULT };
    figure.assert_found_in(&figure.painting(), 400);
}

#[test]
fn a_body_that_is_all_head_has_its_head_on_its_face() {
    let arm = [vec2(23.0, 36.0), vec2(32.0, 29.0), vec2(40.0, 21.0)];
    let leg = [vec2(10.0, 66.0), vec2(12.0, 79.0), vec2(13.0, 92.0)];
    let (head, head_radius) = (vec2(0.0, 44.0), 25.0);
    let figure = Figure { head, head_radius, arm, leg, trunk_radius: 0.5, limb_radius: 0.6, colors: [INK; 3] };
    figure.assert_head(&figure.assert_found());
}

#[test]
fn a_given_joint_is_kept_and_steers_its_limb() {
    // The figure has a second pair of arms, so only the given wrist tells which is meant.
    let raised = ADULT.with_arm(vec2(20.0, 26.0), vec2(27.0, 16.0));
    let mut painting = ADULT.painting();
    painting.0.extend(raised.painting().0);
    for figure in [ADULT, raised] {
        let [elbow, wrist] = [1, 2].map(|joint| figure.limb_joints(200)[joint]);
        let mut given = NOTHING_GIVEN;
        given[role("wrist_L")] = Some(wrist);
        let found = find_joints(&painting.image(200), &given).unwrap();
        assert_eq!(found.points[role("wrist_L")], wrist);
        assert!(found.points[role("elbow_L")].distance(elbow) < 9.0, "{found:?}");
        assert!(!found.unsure.contains(&"wrist_L"));
    }
}

#[test]
fn the_head_is_found_when_every_joint_is_given() {
    let spine = [vec2(100.0, 116.0), vec2(100.0, 60.0), vec2(100.0, 54.0)];
    let joints = [&spine[..], &ADULT.limb_joints(200)].concat();
    let found = find_joints(&ADULT.painting().image(200), &std::array::from_fn(|role| Some(joints[role]))).unwrap();
    assert_eq!(found.points[..], joints);
    assert!(found.unsure.is_empty());
    ADULT.assert_head(&found);
}

#[test]
fn arms_that_are_not_drawn_are_doubted() {
    let mut painting = ADULT.painting();
    // The sleeves, the forearms and the hands are all that reaches so far out so high up.
    painting.0.retain(|([_, to], _, _)| to.y > 50.0 || (to.x - 50.0).abs() < 8.0);
    let mut given = NOTHING_GIVEN;
    given[role("ankle_L")] = Some(ADULT.limb_joints(200)[8]);
    let found = find_joints(&painting.image(200), &given).unwrap();
    assert!(found.unsure.contains(&"wrist_L") && found.unsure.contains(&"wrist_R"), "{found:?}");
    assert!(!found.unsure.contains(&"ankle_R"), "{found:?}");
}

#[test]
fn heads_busts_and_blobs_are_refused() {
    let [mut face, mut rabbit, mut bust, mut blob] = std::array::from_fn(|_| Painting::default());
    face.face(vec2(50.0, 50.0), 45.0, SKIN);
    for side in [1.0, -1.0] {
        rabbit.line(placed(vec2(12.0, 45.0), side), placed(vec2(22.0, 10.0), side), 7.0, FUR);
    }
    rabbit.face(vec2(50.0, 66.0), 30.0, FUR);
    bust.line(vec2(35.0, 95.0), vec2(65.0, 95.0), 28.0, SHIRT);
    bust.face(vec2(50.0, 38.0), 30.0, SKIN);
    blob.0.push(([vec2(50.0, 25.0), vec2(50.0, 62.0)], [12.0, 35.0], SHIRT));
    for (index, painting) in [face, rabbit, bust, blob].iter().enumerate() {
        assert!(find_joints(&painting.image(128), &NOTHING_GIVEN).is_none(), "{index}");
    }
}

#[test]
fn degenerate_pictures_are_refused_unless_a_limb_is_given() {
    let mut given = NOTHING_GIVEN;
    given[role("shoulder_R")] = Some(vec2(0.5, 0.5));
    for (width, height) in [(1, 1), (3000, 1), (1, 3000), (64, 64)] {
        let image = Image::filled(width, height, INK);
        assert!(find_joints(&image, &NOTHING_GIVEN).is_none(), "{width} by {height}");
        assert_sound(&find_joints(&image, &given).unwrap());
    }
    for image in [Image::filled(0, 0, INK), Image::filled(9, 9, CLEAR)] {
        assert!(find_joints(&image, &NOTHING_GIVEN).is_none());
    }
}

#[test]
fn given_joints_may_be_anywhere() {
    let image = ADULT.painting().image(100);
    let mut given = NOTHING_GIVEN;
    given[role("wrist_L")] = Some(vec2(-5000.0, 1e30));
    given[role("head")] = Some(vec2(900.0, 900.0));
    given[role("hip_R")] = Some(vec2(130.0, -20.0));
    given[role("knee_L")] = Some(Vec2::NAN);
    assert_sound(&find_joints(&image, &given).unwrap());
    let heaped = find_joints(&image, &[Some(Vec2::ZERO); 15]).unwrap();
    assert_eq!(heaped.points, [Vec2::ZERO; 15]);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let image = CHIBI.painting().image(100);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        format!("{:?}", pool.install(|| find_joints(&image, &NOTHING_GIVEN)))
    });
    assert_eq!(one, three);
}
