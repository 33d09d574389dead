//! Shapes, skins and blend shapes.

use glam::DVec3;

use crate::support::*;

/// The bounds of a mesh on two bones: A at the origin, and its child B at (1, 0, 0).
fn skinned(vertices: &str, weights: &str, tracks: &str, skinning: &str) -> [DVec3; 2] {
    let script = format!(
        "local vertices, weights = {vertices}, {{}}
         for index in ipairs(vertices) do weights[index] = {weights} end
         local figure = skeleton {{ {{ 'A' }}, {{ 'B', parent = 'A', offset = {{ 1, 0, 0 }} }},
           body = mesh {{ vertices = vertices, faces = {{ {{ 1, 1, 1 }} }}, weights = weights, skinning = '{skinning}' }} }}
         shot {{ actor {{ name = 'm', figure = figure, play = clip {{ tracks = {tracks} }} }} }}"
    );
    sample(&script, &[0.0])[0].bounds("m")
}

#[test]
fn a_vertex_goes_where_the_mathematics_says() {
    let at = |weights, skinning| {
        skinned("{ { 1.5, 0.1, 0 } }", weights, "{ A = { rz = 30 }, B = { rz = 45 } }", skinning)[0]
    };
    assert_at(at("{ A = 1 }", "linear"), [1.249, 0.837, 0.0], 1e-3);
    assert_at(at("{ B = 1 }", "linear"), [0.899, 1.009, 0.0], 1e-3);
    assert_at(at("{ A = 1, B = 1 }", "linear"), [1.074, 0.923, 0.0], 1e-3);
    assert_at(at("{ A = 1, B = 1 }", "dual_quaternion"), [1.091, 0.958, 0.0], 1e-3);
}

#[test]
fn a_twisted_ring_collapses_only_when_linear() {
    let radius = |skinning| {
        skinned("{ { 1, 1, 0 } }", "{ A = 1, B = 1 }", "{ B = { rx = 120 } }", skinning)[0].with_x(0.0).length()
    };
    assert_near(radius("linear"), 0.5, 1e-6);
    assert_near(radius("dual_quaternion"), 1.0, 1e-6);
}

#[test]
fn dual_quaternions_take_scale_about_the_joint() {
    let at = skinned("{ { 1, 1, 0 } }", "{ A = 1, B = 1 }", "{ B = { scale = 3 } }", "dual_quaternion")[0];
    assert_at(at, [1.0, 2.0, 0.0], 1e-6);
}

#[test]
fn normals_stay_true_under_uneven_scale() {
    let draw = |prop: &str| {
        still(
            &format!(
                "shot {{ size = 96, style = 'smooth', camera = {{ eye = {{ 1, 2, 15 }}, target = {{ 0, 0, 0 }} }}, {prop} }}"
            ),
            &[],
        )
    };
    let made = draw("prop { shape = ellipsoid { radius = { 3, 1, 1 } } }");
    let stretched = draw(
        "actor { figure = skeleton { { 'a', shape = sphere { radius = 1 } } }, play = clip { tracks = { a = { scale = { 3, 1, 1 } } } } }",
    );
    let opaque = made.pixels().zip(stretched.pixels()).filter(|(a, b)| a[3] == 255 && b[3] == 255);
    let differences: Vec<u8> = opaque.map(|(a, b)| a[0].abs_diff(b[0])).collect();
    assert!(differences.len() > 1500 && differences.iter().all(|&difference| difference <= 4));
}

#[test]
fn every_shape_fills_its_bounds_rigid_or_melted() {
    let cases = [
        ("sphere { radius = 0.5 }", [0.5, 0.5, 0.5]),
        ("ellipsoid { radius = { 0.5, 0.3, 0.4 } }", [0.5, 0.3, 0.4]),
        ("capsule { length = 1, radius = 0.25 }", [0.25, 0.75, 0.25]),
        ("capsule { length = 1, radius = { 0.4, 0.2 } }", [0.4, 0.7, 0.4]),
        ("box { size = { 1, 0.6, 0.8 } }", [0.5, 0.3, 0.4]),
        ("cylinder { length = 1, radius = 0.3 }", [0.3, 0.5, 0.3]),
        ("cone { length = 1, radius = { 0.3, 0.2 } }", [0.3, 0.5, 0.3]),
        ("torus { radius = 0.4, tube = 0.1 }", [0.5, 0.1, 0.5]),
    ];
    for (shape, corner) in cases {
        let script = format!(
            "shot {{ prop {{ name = 'rigid', shape = {shape} }}, prop {{ name = 'melted', shape = skin {{ {shape} }} }} }}"
        );
        let sample = &sample(&script, &[0.0])[0];
        assert_at(sample.bounds("rigid")[1], corner, 2e-3);
        assert_at(sample.bounds("melted")[1], corner, 1e-2);
    }
}

#[test]
fn a_melted_arm_bends_with_its_bones() {
    let script = "local arm = skeleton { melt = true,
          { 'a', shape = capsule { radius = 0.1 } },
          { 'b', parent = 'a', offset = { 1, 0, 0 }, shape = capsule { radius = 0.1 } },
          { 'c', parent = 'b', offset = { 1, 0, 0 } } }
        shot { actor { name = 'arm', figure = arm, play = clip { tracks = { b = { rz = { { 0, 0 }, { 1, 90 } } } } } } }";
    let at = sample(script, &[0.0, 1.0]);
    // Straight, the two capsules make no bulge where they meet.
    assert_at(at[0].bounds("arm")[1], [2.1, 0.1, 0.1], 5e-3);
    assert_at(at[1].bounds("arm")[1], [1.1, 1.1, 0.1], 3e-2);
}

#[test]
fn blend_shapes_add_unless_they_replace() {
    let top = |replace: bool| {
        let script = format!(
            "local point = mesh {{ vertices = {{ {{ 0, 0, 0 }} }}, faces = {{ {{ 1, 1, 1 }} }},
               morphs = {{ {{ 'right', {{ {{ 1, 0, 0 }} }} }}, {{ 'up', function(x, y, z) return {{ x, y + 2, z }} end, replace = {replace} }} }} }}
             shot {{ prop {{ name = 'p', shape = point, play = clip {{ tracks = {{ morphs = {{ right = 1, up = 0.25 }} }} }} }} }}"
        );
        sample(&script, &[0.0])[0].bounds("p")[0]
    };
    assert_at(top(false), [1.0, 0.5, 0.0], 1e-6);
    assert_at(top(true), [0.75, 0.5, 0.0], 1e-6);
}
