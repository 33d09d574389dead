//! Where hair and fur grow, how long, and in what color.

use glam::{DVec2, DVec3};

use crate::plan_support::*;
use crate::simulation::points;
use crate::support::*;

const LINKS: usize = 8;

/// Hair on a scalp of radius 0.3, with nothing to disturb its style.
fn hair(fields: &str) -> String {
    format!("hair {{ name = 's', radius = 0.3, links = {LINKS}, gravity = 0, stiffness = 1, {fields} }}")
}

/// Each guide, from root to tip.
fn guides(fields: &str) -> Vec<Vec<DVec3>> {
    let points = points(&sample(&format!("shot {{ duration = 1, {} }}", hair(fields)), &[0.0])[0], "s");
    points.chunks(LINKS + 1).map(<[DVec3]>::to_vec).collect()
}

fn length(guide: &[DVec3]) -> f64 {
    guide.windows(2).map(|link| link[0].distance(link[1])).sum()
}

/// Short of `full` by no more than a ragged cut leaves.
#[track_caller]
fn assert_cut_to(length: f64, full: f64) {
    assert!((0.87 * full..1.01 * full).contains(&length), "{length} is not just under {full}");
}

#[test]
fn hair_grows_evenly_within_its_cover_of_the_crown() {
    for (crown, cover) in [(DVec3::X, 30.0), (DVec3::new(0.0, 0.6, -0.8), 100.0)] {
        let fields = format!("guides = 200, crown = {{ {}, {}, {} }}, cover = {cover}", crown.x, crown.y, crown.z);
        let roots: Vec<DVec3> = guides(&fields).iter().map(|guide| guide[0]).collect();
        roots.iter().for_each(|root| assert_near(root.length(), 0.3, 1e-4));
        let widest = roots.iter().map(|root| root.angle_between(crown).to_degrees()).fold(0.0, f64::max);
        assert_near(widest, cover, 0.5);
        // The centroid of a cap is halfway up it.
        let centroid = crown * 0.3 * (1.0 + f64::to_radians(cover).cos()) / 2.0;
        assert_at(roots.iter().sum::<DVec3>() / 200.0, centroid, 2e-3);
    }
}

#[test]
fn hair_stands_on_end_or_goes_the_way_that_it_is_combed() {
    let patch = "guides = 20, crown = { 0, 0, -1 }, cover = 20, length = 0.5";
    for guide in guides(&format!("{patch}, comb = {{ 0, 0, 0 }}")) {
        assert_at((guide[LINKS] - guide[0]).normalize(), guide[0].normalize(), 0.02);
        assert_cut_to(length(&guide), 0.5);
    }
    for guide in guides(&format!("{patch}, comb = {{ 10, 0, 0 }}")) {
        assert_at((guide[LINKS] - guide[LINKS - 1]).normalize(), DVec3::X, 0.15);
    }
}

#[test]
fn hair_over_the_face_ends_at_the_fringe() {
    for fringe in [-10.0, 25.0] {
        let fields = format!("guides = 10, crown = {{ 0, 2, 1 }}, cover = 5, length = 2, fringe = {fringe}");
        for guide in guides(&fields) {
            // The way down the scalp to the fringe, and up to 15% for lying above it.
            let arc = 0.3 * (guide[0].normalize().y.asin() - f64::to_radians(fringe));
            assert_near(length(&guide) / arc, 1.075, 0.08);
        }
    }
}

#[test]
fn a_seed_repeats_its_cut_and_another_is_unrelated() {
    let lengths = |seed: u32| -> Vec<f64> {
        let fields = format!("guides = 200, crown = {{ 0, 0, -1 }}, cover = 60, length = 1, seed = {seed}");
        guides(&fields).iter().map(|guide| length(guide)).collect()
    };
    let (first, second) = (lengths(1), lengths(2));
    assert_eq!(first, lengths(1));
    // Of two independent cuts, each is the longer half the time.
    let longer = first.iter().zip(&second).filter(|(first, second)| first > second).count();
    assert_near(longer as f64, 100.0, 25.0);
}

/// Straight strands that rise from the top of the scalp, at y = 0.3, to near 0.9.
fn upright(fields: &str) -> String {
    hair(&format!("crown = {{ 0, 1, 0 }}, comb = {{ 0, 0, 0 }}, length = 0.6, fringe = -90, {fields}"))
}

#[test]
fn hair_runs_from_its_color_to_its_tip_color() {
    let plan =
        Plan::of(&upright("guides = 1, cover = 1, children = 0, width = 0.1, color = 'red', tip_color = 'blue'"));
    let top = plan.extent()[3];
    let blueness = |y: f64| {
        let [red, green, blue, _] = plan.at(0.0, y).map(f64::from);
        assert_eq!(green, 0.0);
        blue / (red + blue)
    };
    assert_near(blueness(0.28), 0.0, 0.05);
    assert_near(blueness(0.58), 0.5, 0.2);
    assert_near(blueness(top - 0.03), 1.0, 0.08);
}

#[test]
fn clumped_children_end_on_their_guide() {
    let strands_near_the_tips = |children: u32, clump: f64| {
        let plan = Plan::of(&upright(&format!(
            "guides = 3, cover = 25, width = 0.01, children = {children}, clump = {clump}"
        )));
        let far = plan.places(is_drawn).into_iter().filter(|place| place.length() > 0.75);
        far.count() as f64
    };
    let guides_alone = strands_near_the_tips(0, 0.0);
    assert!(strands_near_the_tips(6, 0.0) > 3.0 * guides_alone);
    assert!(strands_near_the_tips(6, 1.0) < 2.0 * guides_alone);
}

#[test]
fn the_highlight_on_hair_is_as_white_as_its_shine() {
    for shine in [0.0, 0.4, 1.0] {
        let hair = hair(&format!("crown = {{ 0, 1, 1 }}, fringe = -60, color = 'black', shine = {shine}"));
        let plan = Plan::of_shot(&format!("{PLAN}, light = {{ from = {{ 0, 0, 1 }} }}, {hair}"), 0.0);
        let level = (255.0 * shine) as u8;
        assert!(plan.places(|pixel| pixel[0] > level).is_empty());
        assert!(plan.places(|pixel| pixel == [level, level, level, 255]).len() > 50, "{shine}");
    }
}

/// Fur on a white ball of radius 0.4.
fn furry(fields: &str) -> Plan {
    Plan::of(&format!(
        "prop {{ shape = sphere {{ radius = 0.4, color = 'white' }}, wear = fur {{ spacing = 0.04, {fields} }} }}"
    ))
}

#[test]
fn fur_stands_out_by_its_length() {
    for length in [0.1, 0.4] {
        // Tufts at the silhouette stand up to a quarter taller.
        for edge in furry(&format!("length = {length}, gravity = 0")).extent() {
            assert_near((edge.abs() - 0.4) / length, 1.05, 0.2);
        }
    }
}

#[test]
fn fur_leans_in_proportion_to_wind_and_gravity() {
    // On a flat card, every tip moves alike.
    let tips = |fields: &str| {
        let plan = Plan::of(&format!(
            "prop {{ wear = fur {{ length = 0.4, spacing = 0.1, shells = 1, color = 'red', {fields} }},
               shape = mesh {{ color = 'black', faces = {{ {{ 1, 2, 3, 4 }} }},
                 vertices = {{ {{ -0.5, -0.5, 0 }}, {{ 0.5, -0.5, 0 }}, {{ 0.5, 0.5, 0 }}, {{ -0.5, 0.5, 0 }} }} }} }}"
        ));
        let places = plan.places(|pixel| pixel == RED);
        (places.iter().sum::<DVec2>() / places.len() as f64).extend(0.0)
    };
    let upright = tips("gravity = 0");
    for (once, twice, way) in [
        ("gravity = 0.5", "gravity = 1", DVec3::NEG_Y),
        ("gravity = { -3, 4, 0 }", "gravity = { -6, 8, 0 }", DVec3::new(-0.6, 0.8, 0.0)),
        ("gravity = 0, wind = { 2, 0, 0 }", "gravity = 0, wind = { 4, 0, 0 }", DVec3::X),
    ] {
        let lean = tips(once) - upright;
        assert_at(lean.normalize(), way, 0.1);
        assert_at(tips(twice) - upright, 2.0 * lean, 0.02);
    }
}

#[test]
fn fur_grows_on_the_parts_named_in_its_own_color_while_visible() {
    let pair = |fields: &str| {
        Plan::of(&format!(
            "prop {{ wear = fur {{ parts = 'r*', length = 0.15, gravity = 0, color = 'red', {fields} }}, shape = {{
               sphere {{ name = 'left', at = {{ -0.5, 0, 0 }}, radius = 0.2, color = 'blue' }},
               sphere {{ name = 'right', at = {{ 0.5, 0, 0 }}, radius = 0.2, color = 'blue' }} }} }}"
        ))
    };
    let plan = pair("");
    assert_near(plan.extent()[0], -0.7, PIXEL);
    let [left, _, right, _] = plan.extent_of(|[red, _, blue, alpha]| red > 128 && blue == 0 && alpha >= 128);
    assert_near(left, 0.15, 0.04);
    assert_near(right, 0.85, 0.04);
    pair("visible = false").assert_extent([-0.7, -0.2, 0.7, 0.2], PIXEL);
}

/// Red fur on a black wall that fills the picture, seen along the hairs.
fn pelt(fields: &str) -> Plan {
    Plan::of(&format!(
        "prop {{ shape = box {{ size = {{ 4, 4, 0.1 }}, color = 'black' }},
           wear = fur {{ length = 0.05, gravity = 0, color = 'red', {fields} }} }}"
    ))
}

#[test]
fn fur_has_a_tuft_for_each_square_of_its_spacing() {
    // One shell cuts each tuft near its tip, so the dots are apart. The shortest tufts do not reach it.
    let dots = |spacing: f64| {
        let pixels = pelt(&format!("shells = 1, spacing = {spacing}")).places(|pixel| pixel[0] > 128);
        let mut dots: Vec<DVec2> = Vec::new();
        for pixel in pixels {
            if dots.iter().all(|dot| dot.distance(pixel) > 0.35 * spacing) {
                dots.push(pixel);
            }
        }
        dots.len() as f64
    };
    let (wide, close) = (dots(0.125), dots(0.0625));
    assert!((0.4..1.0).contains(&(wide / 256.0)), "{wide}");
    assert_near(close / wide, 4.0, 0.6);
}

#[test]
fn each_shell_of_fur_has_a_tone_of_its_own() {
    for shells in [2, 5] {
        let plan = pelt(&format!("spacing = 0.25, shells = {shells}"));
        let tones = (128..=255).filter(|&red| plan.area_of([red, 0, 0, 255]) > 0.02);
        assert_eq!(tones.count(), shells);
    }
}

#[test]
fn a_seed_repeats_its_tufts_and_another_is_unrelated() {
    let tips = |seed: u32| pelt(&format!("spacing = 0.125, shells = 1, seed = {seed}"));
    let (first, second) = (tips(1), tips(2));
    assert!(first == tips(1));
    let dots = first.places(|pixel| pixel == RED);
    let shared = dots.iter().filter(|dot| second.at(dot.x, dot.y) == RED).count();
    assert!(dots.len() > 500 && shared < dots.len() / 5, "{shared} of {}", dots.len());
}
