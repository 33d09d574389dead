//! The order in which a shot is evaluated follows from what each step reads and writes.

use crate::support::*;

/// `tail` is a springy stalk whose base is shoved a meter sideways, so that its tip lags far behind. `arm` has two
/// bones of 2 m.
const FIGURES: &str = r#"
  local tail = skeleton { { "root" }, { "a", parent = "root", offset = { 0, 0.5, 0 } }, { "tip", parent = "a", offset = { 0, 1, 0 } } }
  local arm = skeleton { { "s" }, { "e", parent = "s", offset = { 0, 2, 0.1 } }, { "w", parent = "e", offset = { 0, 2, -0.1 } } }
  local soft = { { "a", frequency = 1, damping = 0.2 } }
  local shove = { { 0.05, { 0, 0, 0 } }, { 0.35, { 1, 0, 0 } } }
  local ball = sphere { radius = 0.1 }
"#;

fn shot(things: &str, times: &[f64]) -> Vec<Sample> {
    sample(&format!("{FIGURES} shot {{ duration = 2, {things} }}"), times)
}

/// How far the springy tip is from straight above its base.
fn lag(sample: &Sample, actor: &str) -> f64 {
    (sample.at(&format!("{actor}.tip")).x - sample.at(actor).x).abs()
}

#[test]
fn a_prop_held_on_a_spring_bone_stays_on_it() {
    let things = "prop { name = 'lamp', shape = ball },
        actor { name = 'f', figure = tail, springs = soft, position = shove, hold = { { 'lamp', at = 'tip' } } }";
    let samples = shot(things, &[0.9, 0.2, 0.5]);
    assert!(lag(&samples[1], "f") > 0.2);
    for sample in samples {
        assert_at(sample.at("lamp"), sample.at("f.tip"), 1e-4);
    }
}

#[test]
fn a_prop_is_put_down_where_the_spring_bone_is() {
    let things = "prop { name = 'lamp', shape = ball },
        actor { name = 'f', figure = tail, springs = soft, position = shove, hold = { { 'lamp', at = 'tip', stop = 0.2 } } }";
    let samples = shot(things, &[0.2, 1.5]);
    assert!(lag(&samples[0], "f") > 0.2);
    assert_at(samples[1].at("lamp"), samples[0].at("f.tip"), 1e-4);
}

#[test]
fn a_rigid_body_is_thrown_from_where_the_spring_bone_is() {
    let things = "gravity = { 0, 0, 0 }, rigid { name = 'stone', shape = ball },
        actor { name = 'f', figure = tail, springs = soft, solid = false, position = shove,
          hold = { { 'stone', at = 'tip', stop = 0.2 } } }";
    let samples = shot(things, &[0.199, 0.205]);
    assert!(lag(&samples[0], "f") > 0.2);
    // Nothing here moves at 10 m/s.
    assert_at(samples[1].at("stone"), samples[0].at("f.tip"), 0.06);
}

#[test]
fn ik_reaches_a_spring_bone_whichever_actor_comes_first() {
    let reacher = "actor { name = 'r', figure = arm, position = { 0, 0, 2 }, ik = { { from = 's', to = 'w', target = 'f.tip' } } }";
    let springy = "actor { name = 'f', figure = tail, springs = soft, position = shove }";
    for things in [format!("{reacher}, {springy}"), format!("{springy}, {reacher}")] {
        let sample = shot(&things, &[0.2]).remove(0);
        assert!(lag(&sample, "f") > 0.2);
        assert_at(sample.at("r.w"), sample.at("f.tip"), 1e-3);
    }
}

#[test]
fn springs_can_hang_from_springs() {
    let things = "prop { name = 'lamp', shape = ball },
        actor { name = 'g', figure = tail, springs = soft, hold = { { 'lamp', at = 'tip' } } },
        actor { name = 'f', figure = tail, springs = soft, position = shove, hold = { { 'g', at = 'tip' } } }";
    let sample = shot(things, &[0.5]).remove(0);
    assert_at(sample.at("g"), sample.at("f.tip"), 1e-4);
    assert_at(sample.at("lamp"), sample.at("g.tip"), 1e-4);
    // With no spring of its own, the second stalk would be straight.
    assert!(sample.at("g.tip").distance(sample.at("g.root")) < 1.499);
}

#[test]
fn a_hand_with_a_springy_ribbon_reaches_its_own_springy_ear() {
    let script = "local f = skeleton { { 'root' },
          { 'ear', parent = 'root', offset = { 0, 1, 0 } }, { 'tip', parent = 'ear', offset = { 0, 1, 0 } },
          { 's', parent = 'root', offset = { 0, 0, 1 } }, { 'e', parent = 's', offset = { 0, 2, 0.1 } },
          { 'w', parent = 'e', offset = { 0, 2, -0.1 } },
          { 'ribbon', parent = 'w' }, { 'end', parent = 'ribbon', offset = { 0, 0.5, 0 } } }
        shot { duration = 1, actor { name = 'f', figure = f, position = { { 0.05, { 0, 0, 0 } }, { 0.35, { 1, 0, 0 } } },
          springs = { { 'ear', frequency = 1 }, 'ribbon' }, ik = { { from = 's', to = 'w', target = 'f.tip' } } } }";
    let sample = sample(script, &[0.2]).remove(0);
    assert!(lag(&sample, "f") > 0.1);
    assert_at(sample.at("f.w"), sample.at("f.tip"), 1e-3);
}

#[test]
fn springy_figures_that_reach_for_each_other_are_no_cycle() {
    let script = "local f = skeleton { { 'root' }, { 'post', parent = 'root', offset = { 0, 1, 0 } },
          { 's', parent = 'root' }, { 'e', parent = 's', offset = { 0, 2, 0.1 } }, { 'w', parent = 'e', offset = { 0, 2, -0.1 } } }
        local function one(name, x, other)
          return actor { name = name, figure = f, position = { x, 0, 0 }, springs = { 'root' },
            ik = { { from = 's', to = 'w', target = other .. '.post' } } }
        end
        shot { duration = 1, one('a', 0, 'b'), one('b', 2, 'a') }";
    let sample = sample(script, &[0.5]).remove(0);
    assert_at(sample.at("a.w"), [2.0, 1.0, 0.0], 1e-3);
    assert_at(sample.at("b.w"), [0.0, 1.0, 0.0], 1e-3);
}

#[test]
fn a_cycle_is_an_error_that_names_its_members() {
    let things = "prop { name = 'lamp', shape = ball },
        actor { name = 'a', figure = arm, ik = { { from = 's', to = 'w', target = 'lamp' } } },
        actor { name = 'b', figure = arm, ik = { { from = 's', to = 'w', target = 'a.w' } }, hold = { { 'lamp', at = 'w' } } }";
    let message = error_of(&format!("{FIGURES} shot {{ {things} }}"));
    assert_says(
        &message,
        &["main.lua:", "the IK of 'a.w' needs 'b' holding 'lamp' needs the IK of 'b.w' needs the IK of 'a.w'"],
    );
}

/// Seen from the side, a billboard turns its x across the picture. What it holds 1 m along its x must go there too.
#[test]
fn a_prop_turns_with_the_billboard_that_holds_it() {
    let script = "local f = skeleton { { 'root', shape = sphere { radius = 0.05 } }, { 'hand', parent = 'root', offset = { 1, 0, 0 } } }
        shot { style = 'flat', size = 100, camera = { view = 'left', target = { 0, 0, 0 }, height = 4 },
          prop { name = 'lamp', shape = sphere { radius = 0.2, color = 'blue' } },
          actor { figure = f, billboard = true, hold = { { 'lamp', at = 'hand' } } } }";
    assert_eq!(still(script, &[]).get_pixel(75, 50).0, [0, 0, 255, 255]);
}
