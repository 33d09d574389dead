//! Keys, splines, eases and rotations, against values worked out from the mathematics.

use glam::DVec3;

use crate::support::*;

/// The positions of a prop with some fields.
fn positions(fields: &str, times: &[f64]) -> Vec<DVec3> {
    let script = format!("shot {{ prop {{ name = 'p', shape = sphere {{ radius = 0.1 }}, {fields} }} }}");
    sample(&script, times).iter().map(|sample| sample.at("p")).collect()
}

/// The far end of a bone of length 1 along x, with some tracks on its root.
fn tips(channels: &str, times: &[f64]) -> Vec<DVec3> {
    let script = format!(
        "local bone = skeleton {{ {{ 'a' }}, {{ 'b', parent = 'a', offset = {{ 1, 0, 0 }} }} }}
         shot {{ actor {{ name = 'x', figure = bone, play = clip {{ tracks = {{ a = {{ {channels} }} }} }} }} }}"
    );
    sample(&script, times).iter().map(|sample| sample.at("x.b")).collect()
}

fn degrees(tip: DVec3) -> f64 {
    tip.y.atan2(tip.x).to_degrees()
}

fn eased(ease: &str, times: &[f64]) -> Vec<f64> {
    let keys = format!("position = {{ {{ 0, {{ 0, 0, 0 }}, ease = {ease} }}, {{ 1, {{ 1, 0, 0 }} }} }}");
    positions(&keys, times).iter().map(|position| position.x).collect()
}

const THREE_KEYS: &str = "{ 0, { -2.2, 0.5, 0 } }, { 0.5, { 0, 1.9, -0.6 } }, { 1, { 2.2, 0.7, 0 } }";

#[test]
fn linear_keys_interpolate_and_hold_their_ends() {
    let at = positions(&format!("position = {{ {THREE_KEYS} }}"), &[0.25, -1.0, 5.0]);
    assert_at(at[0], [-1.1, 1.2, -0.3], 1e-6);
    assert_at(at[1], [-2.2, 0.5, 0.0], 1e-6);
    assert_at(at[2], [2.2, 0.7, 0.0], 1e-6);
}

#[test]
fn catmull_rom_has_one_velocity_from_both_sides() {
    let at = positions(&format!("position = {{ interpolate = 'spline', {THREE_KEYS} }}"), &[0.499, 0.5, 0.501]);
    assert_at((at[1] - at[0]) / 0.001, [4.4, 0.2, 0.0], 0.02);
    assert_at((at[2] - at[1]) / 0.001, [4.4, 0.2, 0.0], 0.02);
}

#[test]
fn hermite_follows_its_tangents() {
    // x = t³ has slopes 0 and 3 at its ends.
    let keys = "{ 0, { 0, 0, 0 }, tangent = { 0, 0, 0 } }, { 1, { 1, 0, 0 }, tangent = { 3, 0, 0 } }";
    assert_near(positions(&format!("position = {{ interpolate = 'hermite', {keys} }}"), &[0.4])[0].x, 0.064, 1e-6);
}

#[test]
fn bezier_eases_match_css() {
    for ease in ["{ 0.42, 0, 0.58, 1 }", "'in_out'"] {
        for (got, wanted) in eased(ease, &[0.1, 0.25, 0.5]).into_iter().zip([0.01972, 0.12916, 0.5]) {
            assert_near(got, wanted, 1e-5);
        }
    }
    assert_near(eased("{ 0.25, 0.1, 0.25, 1 }", &[0.5])[0], 0.80240, 1e-5);
}

#[test]
fn ease_families_have_their_textbook_values() {
    let back = 2.70158 * 0.125 - 1.70158 * 0.25;
    let cases = [
        ("'in_quad'", 0.3, 0.09),
        ("'out_cubic'", 0.5, 0.875),
        ("'in_out_quart'", 0.25, 0.03125),
        ("'in_out_sine'", 1.0 / 3.0, 0.25),
        ("'in_expo'", 0.5, 1.0 / 32.0),
        ("'out_circ'", 0.4, 0.8),
        ("'in_back'", 0.5, back),
        ("'out_back'", 0.5, 1.0 - back),
        ("'out_elastic'", 0.15, 1.0 + 2f64.powf(-1.5)),
        ("'out_bounce'", 1.5 / 2.75, 0.75),
        ("'out_bounce'", 0.2, 7.5625 * 0.04),
        ("'step'", 0.99, 0.0),
        ("function(x) return x ^ 5 end", 0.5, 1.0 / 32.0),
    ];
    for (ease, time, wanted) in cases {
        assert_near(eased(ease, &[time])[0], wanted, 1e-4);
    }
}

#[test]
fn a_handle_past_the_next_key_is_shortened_along_itself() {
    let with = |handle: &str| {
        let keys = format!("{{ 0, {{ 0, 0, 0 }}, out_handle = {handle} }}, {{ 1, {{ 1, 0, 0 }}, in_handle = 'flat' }}");
        positions(&format!("position = {{ interpolate = 'bezier', {keys} }}"), &times(1.0, 20.0))
    };
    let (long, short) = (with("{ 4, { 2, 0, 0 } }"), with("{ 1, { 0.5, 0, 0 } }"));
    long.iter().zip(&short).for_each(|(&long, &short)| assert_at(long, short, 1e-6));
    assert!(long.windows(2).all(|pair| pair[1].x > pair[0].x));
    assert_near(long[1].x / 0.05, 0.5, 0.02);
}

#[test]
fn automatic_handles_never_pass_a_key() {
    let keys = "{ 0, { 0, 0, 0 } }, { 0.1, { 1, 0, 0 } }, { 1, { 1.05, 0, 0 } }";
    let peak = |kind| {
        positions(&format!("position = {{ interpolate = '{kind}', {keys} }}"), &times(1.0, 50.0))
            .iter()
            .map(|at| at.x)
            .fold(0.0, f64::max)
    };
    assert_near(peak("bezier"), 1.05, 1e-6);
    assert!(peak("spline") > 1.1);
}

#[test]
fn one_ease_retimes_a_whole_path() {
    assert_at(
        positions(&format!("position = {{ ease = 'in_quad', {THREE_KEYS} }}"), &[0.5])[0],
        [-1.1, 1.2, -0.3],
        1e-6,
    );
}

#[test]
fn functions_are_followed_closely_and_keep_their_jumps() {
    let wave = "position = function(t) return { math.sin(40 * t), t < 0.3 and 0 or 1, 0 } end";
    let at = positions(wave, &[0.123456, 0.29999, 0.3]);
    assert_near(at[0].x, (40.0f64 * 0.123456).sin(), 2e-4);
    assert_eq!([at[1].y, at[2].y], [0.0, 1.0]);
}

#[test]
fn thirty_degrees_about_y_is_the_textbook_quaternion() {
    assert_at(
        positions("position = { quat { 0, 30, 0 }.y, quat({ 0, 1, 0 }, 30).w, 0 }", &[0.0])[0],
        [0.2588, 0.9659, 0.0],
        1e-4,
    );
    assert_at(tips("rotation = { 0, 0.2588, 0, 0.9659 }", &[0.0])[0], [0.866, 0.0, -0.5], 1e-3);
}

#[test]
fn angles_turn_about_x_then_y_then_z() {
    assert_at(tips("rotation = { 0, 90, 90 }", &[0.0])[0], [0.0, 0.0, -1.0], 1e-6);
    assert_at(tips("rotation = { 90, 0, 90 }", &[0.0])[0], [0.0, 1.0, 0.0], 1e-6);
}

#[test]
fn slerp_is_steady_and_nlerp_is_not() {
    let keys = "{ 0, { 0, 0, 0 } }, { 1, { 0, 0, 120 } }";
    assert_near(degrees(tips(&format!("rotation = {{ {keys} }}"), &[0.25])[0]), 30.0, 1e-3);
    assert_near(degrees(tips(&format!("rotation = {{ interpolate = 'nlerp', {keys} }}"), &[0.25])[0]), 27.796, 1e-3);
}

#[test]
fn a_swung_bone_keeps_its_length() {
    for swing in [20.0, 60.0, 90.0, 180.0] {
        let tip = tips(&format!("rotation = {{ {{ 0, {{ 0, 0, 0 }} }}, {{ 1, {{ 0, 0, {swing} }} }} }}"), &[0.5])[0];
        assert_near(tip.length(), 1.0, 1e-6);
        assert_near(degrees(tip).abs(), swing / 2.0, 1e-3);
    }
}

#[test]
fn negating_a_quaternion_key_changes_nothing() {
    let with = |middle: &str| {
        tips(
            &format!("rotation = {{ {{ 0, {{ 0, 0, 0 }} }}, {{ 1, {middle} }}, {{ 2, {{ 40, 10, 0 }} }} }}"),
            &times(2.0, 4.0),
        )
    };
    for (plain, negated) in with("{ 0.1, 0.3, 0.5, 0.8 }").into_iter().zip(with("{ -0.1, -0.3, -0.5, -0.8 }")) {
        assert_at(negated, plain, 1e-6);
    }
}

#[test]
fn squad_passes_through_uneven_keys_with_continuous_velocity() {
    let keys = "{ 0, { 0, 0, 0 } }, { 0.3, { 0, 0, 90 } }, { 1.5, { 0, 80, 20 } }";
    let at = tips(&format!("rotation = {{ interpolate = 'squad', {keys} }}"), &[0.2999, 0.3, 0.3001]);
    assert_at(at[1], [0.0, 1.0, 0.0], 1e-6);
    assert!((at[1] - at[0]).length() > 5e-5);
    assert_at((at[1] - at[0]) / 1e-4, (at[2] - at[1]) / 1e-4, 0.01);
}

#[test]
fn squad_through_wide_turns_has_no_jump() {
    let keys = "{ 0, { 0, 0, 0 } }, { 0.8, { 50, 0, -70 } }, { 1.6, { -30, 70, 80 } }, { 2.4, { 0, 0, 0 } }";
    let at = tips(&format!("rotation = {{ interpolate = 'squad', closed = true, {keys} }}"), &times(2.4, 200.0));
    assert!(at.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.04));
}

#[test]
fn plain_angles_spin_the_long_way() {
    assert_near(degrees(tips("rz = { { 0, 0 }, { 1, 720 } }", &[0.625])[0]), 90.0, 1e-3);
}
