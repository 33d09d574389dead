//! What makes a drawing act: swaps, order, warps and depth.

use crate::puppet_support::*;
use crate::support::*;

fn eyes() -> String {
    let open = group("eyes", &(rect("white", "white", [20, 20, 60, 40]) + &rect("iris", "blue", [30, 20, 40, 40])));
    group("head", &(open + &hidden(&rect("shut", "red", [20, 50, 60, 55]))))
}

fn raised(dial: &str) -> String {
    format!("play = clip {{ duration = 1, tracks = {{ face = {{ {dial} = 1 }} }} }}")
}

#[test]
fn a_group_gives_way_to_one_substitute_for_several_dials() {
    let options = "layers = { ['head/eyes'] = { swap = { asleep = 'shut', joy = 'shut' } } }";
    let colors = |actor: &str| [WHITE, BLUE, RED].map(|color| shows(&canvas(&eyes(), options, actor, 0.0), color));
    assert_eq!(colors(""), [true, true, false]);
    assert_eq!(colors(&raised("asleep")), [false, false, true]);
    assert_eq!(colors(&raised("joy")), [false, false, true]);
}

#[test]
fn a_layer_can_simply_hide() {
    let picture = canvas(&eyes(), "layers = { iris = { swap = { blank = false } } }", &raised("blank"), 0.0);
    assert_eq!([WHITE, BLUE, RED].map(|color| shows(&picture, color)), [true, false, false]);
}

#[test]
fn a_group_or_a_path_names_parts() {
    for hide in ["eyes", "head/eyes", "eyes/*"] {
        let layers = eyes() + &rect("body", "red", [0, 80, 100, 100]);
        let picture = canvas(&layers, "", &format!("hide = {{ '{hide}' }}"), 0.0);
        assert_eq!([WHITE, BLUE, RED].map(|color| shows(&picture, color)), [false, false, true], "{hide}");
    }
}

#[test]
fn layers_are_listed_by_path_and_a_wrong_one_gets_a_hint() {
    let report = Folder::with_script(&script(&eyes(), "", "")).json(&["info", "main.lua", "--json"]);
    let layers = report["shots"][0]["actors"][0]["layers"].as_array().unwrap();
    let paths: Vec<_> = layers.iter().map(|layer| layer["path"].as_str().unwrap()).collect();
    assert_eq!(paths, ["head", "head/eyes", "head/eyes/white", "head/eyes/iris", "head/shut"]);
    let message = error_of(&script(&eyes(), "layers = { ['head/eyes/iriss'] = {} }", ""));
    assert_says(&message, &["did you mean 'head/eyes/iris'"]);
}

#[test]
fn order_can_be_keyed_on_the_drawing_or_on_the_actor() {
    let layers = rect("arm", "blue", [0, 0, 100, 100]) + &rect("body", "red", [0, 0, 100, 100]);
    let keyed = "{ arm = { order = { { 0, 1, ease = 'step' }, { 0.5, 3 } } } }";
    for (options, actor) in [(format!("layers = {keyed}"), String::new()), (String::new(), format!("parts = {keyed}"))]
    {
        assert_eq!([0.4, 0.6].map(|time| canvas(&layers, &options, &actor, time)[(50, 50)].0), [RED, BLUE]);
    }
}

#[test]
fn pins_carry_their_points_exactly_and_in_proportion_to_the_dial() {
    let dots =
        "<rect x='10' y='40' width='80' height='20' fill='white'/><rect x='77' y='47' width='6' height='6' fill='red'/>
        <rect x='17' y='47' width='6' height='6' fill='blue'/>";
    let options = "layers = { mouth = { morphs = { smirk = { { 80, 50, to = { 80, 34 } }, { 20, 50 } } } } }";
    let actor = "play = clip { tracks = { morphs = { smirk = { { 0, 0, ease = 'linear' }, { 1, 1 } } } } }";
    for (time, y) in [(0.0, 50.0), (0.5, 42.0), (1.0, 34.0)] {
        let picture = canvas(&group("mouth", dots), options, actor, time);
        let [moved, pinned] =
            [RED, BLUE].map(|color| extent(&picture, color)).map(|edges| f64::from(edges[1] + edges[3]) / 2.0);
        assert_near(moved, y, 0.6);
        assert_near(pinned, 50.0, 0.6);
    }
}

#[test]
fn depth_slides_a_layer_by_the_sine_of_the_turn() {
    let layers = group("head", &(rect("face", "white", [10, 10, 90, 90]) + &rect("nose", "red", [45, 45, 55, 55])));
    let options = "joints = { { 'head', pivot = { 50, 50 } } }, layers = { nose = { depth = 20 } }";
    let middle = |turn: &str| {
        let actor = format!("play = clip {{ tracks = {{ head = {{ {turn} }} }} }}");
        let [left, top, right, bottom] = extent(&canvas(&layers, options, &actor, 0.0), RED);
        [(left + right) / 2, (top + bottom) / 2]
    };
    assert_eq!([middle("ry = 0"), middle("ry = 30"), middle("rx = 30")], [[50, 50], [60, 50], [50, 60]]);
}

#[test]
fn bad_layer_fields_are_refused_with_their_place() {
    for (field, says) in [
        ("blend = 'multipy'", "did you mean 'multiply'"),
        ("swap = { blink = 'head' }", "a group that it is in"),
        ("morphs = { a = { { 1, 1 }, { 1, 1, to = { 2, 2 } } } }", "two pins"),
        ("order = function(t) return t end", "the actor's parts"),
        ("clip = 'nothing'", "unknown layer"),
    ] {
        assert_says(
            &error_of(&script(&eyes(), &format!("layers = {{ iris = {{ {field} }} }}"), "")),
            &["main.lua:1", says],
        );
    }
}

#[test]
fn a_bust_with_its_own_joints_plays_every_stock_emote_and_its_face_can_be_framed() {
    let layers = rect("chest", "red", [10, 50, 90, 100]) + &rect("head", "blue", [35, 20, 65, 50]);
    let joints = "joints = { { 'chest', pivot = { 50, 100 } }, { 'head', parent = 'chest', pivot = { 50, 50 } } }";
    let bust = drawing(&layers, joints);
    let every = format!(
        "local bust = {bust}
         for name, emote in pairs(require 'limber.emotes') do shot {{ name = name, actor {{ figure = bust, play = emote }} }} end"
    );
    assert!(Folder::with_script(&every).json(&["info", "main.lua", "--json"])["shots"].as_array().unwrap().len() > 20);
    let close = still(&format!("shot {{ size = 100, camera = 'face', actor {{ figure = {bust} }} }}"), &[]);
    let [left, top, right, bottom] = extent(&close, BLUE);
    assert!(right - left > 75 && bottom - top > 75, "the head is {left} to {right}, and {top} to {bottom}");
}

#[test]
fn a_group_answers_to_its_given_name_and_to_its_id() {
    let layers = rect("arm_L", "blue", [0, 0, 100, 100]).replacen("<g ", "<g data-name='left arm' ", 1);
    for name in ["arm_L", "left arm"] {
        let picture = canvas(&layers, &format!("layers = {{ ['{name}'] = {{ opacity = 0.5 }} }}"), "", 0.0);
        assert!(picture[(50, 50)][3].abs_diff(128) <= 1, "{name}");
    }
}

#[test]
fn two_layers_that_swap_for_each_other_still_show_one() {
    let options = "layers = { eyes = { swap = { a = 'shut' } }, shut = { swap = { b = 'eyes' } } }";
    let picture = canvas(&eyes(), options, "play = clip { tracks = { morphs = { a = 1 } } }", 0.0);
    assert_eq!([WHITE, RED].map(|color| shows(&picture, color)), [false, true]);
}
