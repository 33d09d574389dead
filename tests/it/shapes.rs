//! Shapes and skins, by the areas of their silhouettes.

use std::f64::consts::PI;

use crate::plan_support::*;
use crate::support::*;

fn skin(fields: &str) -> Plan {
    Plan::of(&format!("prop {{ shape = skin {{ color = 'blue', detail = 0.02, {fields} }} }}"))
}

/// A square with a side of 1, and a rod of radius 0.3 through it.
fn pierced(rod: &str) -> Plan {
    skin(&format!(
        "blend = 0, box {{ size = {{ 1, 1, 0.1 }} }},
         cylinder {{ from = {{ 0, 0, -1 }}, to = {{ 0, 0, 1 }}, radius = 0.3, color = 'red', {rod} }}"
    ))
}

#[test]
fn rounding_a_box_takes_off_its_corners() {
    for radius in [0.0, 0.2, 0.4] {
        let plan = Plan::of(&format!("prop {{ shape = box {{ size = 1, round = {radius} }} }}"));
        assert_near(plan.area(), 1.0 - (4.0 - PI) * radius * radius, 0.006);
        plan.assert_extent([-0.5, -0.5, 0.5, 0.5], PIXEL);
    }
}

#[test]
fn carving_cuts_a_hole() {
    let plan = pierced("carve = true");
    assert_near(plan.area(), 1.0 - PI * 0.09, 0.006);
    assert_eq!([plan.at(0.0, 0.28), plan.at(0.0, 0.4)], [CLEAR, BLUE]);
}

#[test]
fn painting_colors_the_surface_and_adds_none() {
    let plan = pierced("paint = true");
    assert_near(plan.area(), 1.0, 0.006);
    assert_near(plan.area_of(RED), PI * 0.09, 0.01);
    let script = "shot { prop { name = 'p', shape = skin { detail = 0.05, box { size = 1 },
        capsule { length = 3, radius = 0.3, paint = true, color = 'red' } } } }";
    assert_at(sample(script, &[0.0])[0].bounds("p")[1], [0.5; 3], 0.01);
}

#[test]
fn a_blend_fills_a_corner_with_a_parabola_of_its_width() {
    let corner = |of_skin: f64, of_shape: &str| {
        skin(&format!(
            "blend = {of_skin}, box {{ at = {{ 0, -0.5, 0 }}, size = {{ 3, 0.4, 0.6 }} }},
             box {{ at = {{ -0.5, 0, 0 }}, size = {{ 0.4, 3, 0.2 }}, {of_shape} }}"
        ))
    };
    // A parabola that touches both sides of a right angle at w from the corner cuts off w² / 6. A cross has four.
    let sharp = corner(0.0, "").area();
    assert_near(corner(0.3, "").area() - sharp, 4.0 * 0.09 / 6.0, 0.004);
    assert_near(corner(0.3, "blend = 0.2").area() - sharp, 4.0 * 0.04 / 6.0, 0.004);
}

#[test]
fn half_the_detail_makes_four_times_the_triangles() {
    let triangles = |detail: f64| {
        let script = format!("shot {{ prop {{ shape = skin {{ detail = {detail}, sphere {{ radius = 0.5 }} }} }} }}");
        let folder = Folder::with_script(&script);
        folder.ok(&["export", "main.lua", "-o", "ball.glb"]);
        // The length of a GLB's JSON is at byte 12, and its text at byte 20.
        let file = folder.read("ball.glb");
        let length = u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
        let json: serde_json::Value = serde_json::from_slice(&file[20..][..length]).unwrap();
        let indices = json["meshes"][0]["primitives"][0]["indices"].as_u64().unwrap() as usize;
        json["accessors"][indices]["count"].as_f64().unwrap() / 3.0
    };
    assert_near(triangles(0.025) / triangles(0.05), 4.0, 0.2);
}

#[test]
fn limbs_that_are_spread_to_be_bound_do_not_melt_together() {
    // At rest their rods overlap.
    let legs = |bind: f64| {
        Plan::of(&format!(
            "actor {{ play = clip {{ tracks = {{ left = {{ rz = 30 }}, right = {{ rz = -30 }} }} }},
               figure = skeleton {{
               {{ 'root' }},
               {{ 'left', parent = 'root', offset = {{ 0.08, 0.5, 0 }}, bind = {{ 0, 0, {bind} }} }},
               {{ 'right', parent = 'root', offset = {{ -0.08, 0.5, 0 }}, bind = {{ 0, 0, -{bind} }} }},
               body = skin {{ detail = 0.02, blend = 0.02, color = 'blue',
                 capsule {{ joint = 'left', from = {{ 0, -0.3, 0 }}, to = {{ 0, -1, 0 }}, radius = 0.1 }},
                 capsule {{ joint = 'right', from = {{ 0, -0.3, 0 }}, to = {{ 0, -1, 0 }}, radius = 0.1 }} }} }} }}"
        ))
    };
    let (spread, webbed) = (legs(60.0), legs(0.0));
    assert_near(spread.area(), 2.0 * (0.7 * 0.2 + PI * 0.01), 0.008);
    assert_eq!(spread.at(0.08 + 0.5, 0.5 - 0.75f64.sqrt()), BLUE);
    assert_eq!([spread.at(0.0, -0.2), webbed.at(0.0, -0.2)], [CLEAR, BLUE]);
}

#[test]
fn a_shape_or_a_layer_rides_on_the_joint_that_it_names() {
    let slide = "play = clip { tracks = { b = { x = 0.5 } } }";
    let shaped = "skeleton { { 'a' }, { 'b', parent = 'a' }, body = box { joint = 'b', size = 0.4 } }";
    let drawn = r#"drawing { origin = { 5, 5 }, height = 0.4, layers = { card = { joint = 'b' } },
        joints = { { 'a', pivot = { 5, 5 } }, { 'b', parent = 'a', pivot = { 5, 5 } } },
        svg = [[<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">
          <g id="card"><rect width="10" height="10"/></g></svg>]] }"#;
    for figure in [shaped, drawn] {
        Plan::of(&format!("actor {{ figure = {figure}, {slide} }}")).assert_extent([0.3, -0.2, 0.7, 0.2], PIXEL);
    }
}

#[test]
fn parts_are_recolored_tinted_and_hidden_by_name() {
    let fields = "parts = { ['l*'] = { color = 'red' }, middle = { tint = 'cyan' }, right = { visible = false } },
        shape = { box { name = 'left', at = { -0.6, 0, 0 }, size = 0.4, color = 'yellow' },
          box { name = 'middle', size = 0.4, color = 'yellow' },
          box { name = 'right', at = { 0.6, 0, 0 }, size = 0.4, color = 'yellow' } }";
    for thing in ["prop", "rigid"] {
        let plan = Plan::of(&format!("{thing} {{ {fields} }}"));
        assert_eq!([-0.6, 0.0, 0.6].map(|x| plan.at(x, 0.0)), [RED, LIME, CLEAR], "{thing}");
    }
}

#[test]
fn the_numbers_of_a_mesh_may_stand_in_a_row() {
    let script = |vertices: &str| {
        format!(
            "shot {{ prop {{ name = 'a', shape = mesh {{ vertices = {vertices}, faces = {{ {{ 1, 2, 3 }} }} }} }} }}"
        )
    };
    let [low, high] = sample(&script("{ 0, 0, 0, 1, 0, 0, 0, 2, 3 }"), &[0.0])[0].bounds("a");
    assert_at(high - low, [1.0, 2.0, 3.0], 1e-6);
    assert_says(&error_of(&script("{ 0, 0, 0, 1 }")), &["mesh.vertices", "three numbers for each point"]);
    assert_says(&error_of(&script("{ 0, 0, 0 / 0 }")), &["mesh.vertices[3]", "NaN"]);
}
