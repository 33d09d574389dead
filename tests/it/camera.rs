//! The camera's fields, against the geometry of projection.

use crate::plan_support::*;
use crate::support::*;

/// A square with a side of 1 that faces +z.
fn card(color: &str, more: &str) -> String {
    format!("prop {{ shape = box {{ size = {{ 1, 1, 0.001 }}, color = '{color}' }}, {more} }}")
}

fn seen(camera: &str, things: &str) -> Plan {
    Plan::of_shot(&format!("style = 'flat', camera = {{ {camera} }}, {things}"), 0.0)
}

#[test]
fn zoom_multiplies_sizes_through_either_lens() {
    // Each shows 4 m at the card.
    for lens in ["height = 4", "fov = 90"] {
        for zoom in [0.5, 1.0, 2.0, 3.0] {
            let camera = format!("eye = {{ 0, 0, 2 }}, target = {{ 0, 0, 0 }}, {lens}, zoom = {zoom}");
            assert_near(seen(&camera, &card("red", "")).width_of(RED), 0.5 * zoom, 2.0 * PIXEL);
        }
    }
}

#[test]
fn twice_as_far_is_half_as_large_only_in_perspective() {
    let cards = [card("red", "position = { 0, 0.6, 0 }"), card("blue", "position = { 0, -0.6, -4 }")].join(", ");
    for (projection, ratio) in [("perspective", 0.5), ("orthographic", 1.0)] {
        let plan = seen(&format!("eye = {{ 0, 0, 4 }}, target = {{ 0, 0, 0 }}, projection = '{projection}'"), &cards);
        assert_near(plan.width_of(BLUE) / plan.width_of(RED), ratio, 0.01);
    }
}

#[test]
fn the_margin_is_the_clear_share_of_each_side() {
    for projection in ["perspective", "orthographic"] {
        for margin in [0.1, 0.3] {
            let plan =
                seen(&format!("view = 'front', projection = '{projection}', margin = {margin}"), &card("red", ""));
            let edge = 1.0 - 2.0 * margin;
            plan.assert_extent([-edge, -edge, edge, edge], 2.0 * PIXEL);
        }
    }
}

#[test]
fn a_framing_fills_the_picture_with_the_figure_its_bust_or_its_head() {
    let bald = "actor { name = 'a', figure = require 'limber.humanoid' { hair = 'none', ears = 'none' },
        parts = { head = { color = 'red' } } }";
    let standing = &sample(&format!("shot {{ {bald} }}"), &[0.0])[0];
    let top = standing.bounds("a")[1].y;
    let waist = standing.at("a.pelvis").lerp(standing.at("a.neck"), 0.3).y;
    // The skull is wider than it is tall.
    let skull = 0.57;
    for (framing, meters) in [("full", top), ("bust", top - waist), ("face", skull)] {
        let camera = format!("view = 'front', projection = 'orthographic', margin = 0.1, framing = '{framing}'");
        assert_near(seen(&camera, bald).width_of(RED), 1.6 * skull / meters, 0.04);
    }
}

#[test]
fn a_billboard_is_not_foreshortened() {
    for (billboard, area) in [(false, 60f64.to_radians().cos() * 30f64.to_radians().cos()), (true, 1.0)] {
        let camera = "yaw = 60, pitch = 30, target = { 0, 0, 0 }, height = 2";
        assert_near(seen(camera, &card("red", &format!("billboard = {billboard}"))).area(), area, 0.005);
    }
}

#[test]
fn a_named_target_stays_in_the_middle() {
    let moving = card("red", "name = 'card', position = { { 0, { 0, 0, 0 } }, { 1, { 3, 1, 0 } } }");
    for camera in ["eye = { 0, 0, 9 }, fov = 30, follow = false", "view = 'front', height = 4"] {
        let plan = Plan::of_shot(&format!("style = 'flat', camera = {{ {camera}, target = 'card' }}, {moving}"), 1.0);
        let [left, bottom, right, top] = plan.extent();
        assert_near((left + right).hypot(bottom + top), 0.0, 0.03);
    }
}

#[test]
fn a_roll_turns_the_picture_clockwise() {
    let plan =
        seen("view = 'front', target = { 0, 0, 0 }, height = 4, roll = 90", &card("red", "position = { 0, 1, 0 }"));
    plan.assert_extent([0.25, -0.25, 0.75, 0.25], 2.0 * PIXEL);
}

#[test]
fn a_shake_moves_the_picture_within_its_share() {
    let fields = format!(
        "duration = 1, style = 'flat', camera = {{ view = 'front', target = {{ 0, 0, 0 }}, height = 4, shake = 0.05 }}, {}",
        card("red", "")
    );
    let shifts = [0.1, 0.23, 0.41, 0.66, 0.87].map(|time| {
        let [left, bottom, right, top] = Plan::of_shot(&fields, time).extent();
        (left + right).abs().max((bottom + top).abs()) / 2.0
    });
    // The picture is 2 high.
    assert!(shifts.iter().all(|&shift| shift <= 0.1 + PIXEL) && shifts.iter().any(|&shift| shift > 0.02), "{shifts:?}");
}

#[test]
fn each_cut_is_framed_by_itself() {
    let cuts = "camera = { { 0, { view = 'front', margin = 0.1 } }, { 0.5, { view = 'front', margin = 0.3 } } }";
    let fields = format!("duration = 1, style = 'flat', {cuts}, {}", card("red", ""));
    for (time, width) in [(0.49, 1.6), (0.5, 0.8)] {
        assert_near(Plan::of_shot(&fields, time).width_of(RED), width, 2.0 * PIXEL);
    }
}

#[test]
fn keys_of_follow_go_from_one_thing_to_another() {
    let cards = [card("red", "name = 'a'"), card("blue", "name = 'b', position = { 9, 0, 0 }")].join(", ");
    let camera = "camera = { view = 'front', height = 4, target = { 0, 0, 0 }, follow = { { 0, 'a' }, { 1, 'b' } } }";
    let fields = format!("duration = 3, style = 'flat', {camera}, {cards}");
    assert_eq!([0.0, 3.0].map(|time| Plan::of_shot(&fields, time).at(0.0, 0.0)), [RED, BLUE]);
}

#[test]
fn a_shot_lasts_until_its_last_cut_or_change_of_subject() {
    for camera in ["{ { 0, 'front' }, { 5, 'side' } }", "{ follow = { { 0, 'a' }, { 5, 'b' } } }"] {
        let cards = [card("red", "name = 'a'"), card("blue", "name = 'b'")].join(", ");
        let folder = Folder::with_script(&format!("shot {{ camera = {camera}, {cards} }}"));
        assert_eq!(folder.json(&["info", "main.lua", "--json"])["shots"][0]["duration"], 5.0);
    }
}
