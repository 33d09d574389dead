//! Motion in three dimensions, as a drawn humanoid shows it. The doll's legs are 100 pixels long, and its arms 83.

use crate::flat_support::*;

#[test]
fn a_kick_goes_out_to_the_side_over_a_planted_foot() {
    let folder = SPREAD.folder("play = emotes.kick");
    let [before, strike] = [0.0, 0.76].map(|time| frame(&folder, time));
    let moved = |shoe: usize| middle_of(&strike, SHOES[shoe]) - middle_of(&before, SHOES[shoe]);
    assert!(moved(0).length() < 1.5, "{}", moved(0));
    assert!(moved(1).x < -60.0 && moved(1).y < -60.0, "{}", moved(1));
}

#[test]
fn a_bow_shows() {
    let folder = SPREAD.folder("play = emotes.bow");
    let [before, low] = [0.0, 1.0].map(|time| middle_of(&frame(&folder, time), EYE));
    // The eyes are 140 above the hips, and the trunk tilts by over 30 degrees.
    assert!(low.distance(before) > 60.0 && low.y > before.y + 20.0, "{before} {low}");
}

#[test]
fn clapping_hands_meet_in_front_of_the_body() {
    let picture = frame(&SPREAD.folder("play = emotes.clap"), 0.8);
    let [left, right] = SLEEVES.map(|sleeve| points_of(&picture, sleeve));
    assert!(left.iter().any(|point| point.x < 126.0) && right.iter().any(|point| point.x > 114.0));
}

#[test]
fn a_walk_is_seen_from_the_side() {
    let folder = SPREAD.folder("play = gait.walk {}, in_place = true");
    let places: Vec<f32> = (0..8)
        .map(|step| points_of(&frame(&folder, 0.1 * f64::from(step)), SHOES[0]))
        .flat_map(|shoe| shoe.first().map(|point| point.x))
        .collect();
    let swing = places.iter().copied().fold(f32::MIN, f32::max) - places.iter().copied().fold(f32::MAX, f32::min);
    assert!(swing > 35.0, "{places:?}");
}

#[test]
fn an_arm_that_points_at_the_viewer_keeps_most_of_its_length() {
    let area = |actor: &str| points_of(&frame(&SPREAD.folder(actor), 0.0), SLEEVES[1]).len() as f32;
    let pointing = area("play = emote { duration = 1, tracks = { arm_R = { rx = -90, rz = 0, stretch = 1 } } }");
    assert!(pointing > 0.8 * area(""));
}

#[test]
fn a_figure_drawn_with_its_arms_up_plays_from_a_neutral_stance() {
    let picture = frame(&RAISED.folder("play = emotes.idle"), 0.0);
    for sleeve in SLEEVES {
        assert!(middle_of(&picture, sleeve).y > 125.0);
    }
}

#[test]
fn a_fixed_face_gets_symbols_and_no_seam() {
    let folder = SPREAD.folder("");
    folder.ok(&["render", "doll.png", "--emote", "love", "--at", "0.8", "-o", "love.png"]);
    assert!(points_of(&folder.picture("love.png"), [0xff, 0x3d, 0x6e, 255]).len() > 200);
    assert!(folder.ok(&["info", "doll.png", "--emote", "dance"]).contains("48 frames"));
}

#[test]
fn ik_takes_a_hand_away_from_what_it_touches() {
    // The origin is at (120, 310), and 320 pixels make a meter.
    let picture =
        frame(&SPREAD.folder("play = emotes.love, ik = { { limb = 'arm_L', target = { 0.3, 0.65, 0 } } }"), 0.8);
    assert!(points_of(&picture, SLEEVES[0]).iter().any(|point| point.x > 200.0));
}

#[test]
fn a_pose_in_the_plane_is_kept_at_any_depth_and_with_its_back_turned() {
    let posed =
        |tracks: &str| frame(&SPREAD.folder(&format!("play = clip {{ duration = 1, tracks = {{ {tracks} }} }}")), 0.0);
    let rest = middle_of(&posed(""), SHOES[0]);
    assert!(middle_of(&posed("pelvis = { z = 0.2 }"), SHOES[0]).distance(rest) < 0.5);
    let turned = posed("pelvis = { ry = 180 }");
    assert!(points_of(&turned, SLEEVES[0]).iter().all(|point| point.x < 120.0));
}

#[test]
fn a_limb_that_is_scaled_to_nothing_leaves_the_rest() {
    let folder = SPREAD.folder("play = clip { duration = 1, tracks = { shoulder_L = { scale = 0 } } }");
    folder.ok(&["render", "main.lua", "--view", "front", "-o", "a.png"]);
    assert!(!points_of(&folder.picture("a.png"), SHIRT).is_empty());
}

#[test]
fn a_raised_arm_has_an_outline_where_it_was_cut_from_the_body() {
    const INK: [u8; 4] = [30, 20, 50, 255];
    // The sleeves have the shirt's color, and a line 3 wide runs round the whole figure.
    let fill = |x: i32, y: i32| match SPREAD.color_at(glam::ivec2(x, y).as_vec2() + 0.5) {
        color if SLEEVES.contains(&color) => SHIRT,
        color => color,
    };
    let near = || (-3..=3).flat_map(|x| (-3..=3).map(move |y| (x, y))).filter(|(x, y)| x * x + y * y <= 10);
    let drawing = image::RgbaImage::from_fn(SIZE[0], SIZE[1], |x, y| match fill(x as i32, y as i32) {
        [.., 0] if near().any(|(across, down)| fill(x as i32 + across, y as i32 + down)[3] > 0) => INK.into(),
        color => color.into(),
    });
    let bare_edge = |hide: &str| {
        let folder =
            SPREAD.folder(&format!("{hide} play = emote {{ duration = 1, tracks = {{ arm_LR = {{ rz = 120 }} }} }}"));
        drawing.save(folder.path("doll.png")).unwrap();
        let picture = frame(&folder, 0.5);
        let is_clear =
            |x: f32, y: f32| picture.get_pixel_checked(x as u32, y as u32).is_some_and(|pixel| pixel[3] < 64);
        let is_at_edge =
            |at: &&glam::Vec2| is_clear(at.x, at.y + 2.0) || is_clear(at.x - 2.0, at.y) || is_clear(at.x + 2.0, at.y);
        points_of(&picture, SHIRT).iter().filter(is_at_edge).count()
    };
    let [lined, unlined] = ["", "hide = { '*_line' },"].map(bare_edge);
    assert!(2 * lined < unlined, "{lined} {unlined}");
}
