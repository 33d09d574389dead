//! Lists of parts to hide, and that what is hidden does not collide. Distances are those of the shapes.

use crate::simulation::points;
use crate::support::{Folder, assert_near, assert_says};

#[test]
fn a_list_is_split_at_commas_unless_it_is_a_name() {
    let folder = Folder::with_script(
        "local function part(name, x) return box { name = name, size = 1, at = { x, 0, 0 } } end
         local row = skeleton { { 'root' }, body = { part('core', 0), part('a', 1), part('b', 2), part('x,y', -1) } }
         for _, name in ipairs { 'one', 'two', 'three' } do shot { name = name, actor { name = 'row', figure = row } } end",
    );
    for (list, left, right) in [("b", -1.5, 1.5), ("a,b", -1.5, 0.5), ("b, x*", -0.5, 1.5), ("x,y", -0.5, 2.5)] {
        let [low, high] = folder.sample(&["main.lua", "--shot", "one", "--hide", list], &[0.0])[0].bounds("row");
        assert_near(low.x, left, 1e-4);
        assert_near(high.x, right, 1e-4);
    }
    assert_says(&folder.fails(&["info", "main.lua", "--hide", "a,cor"]), &["'cor'", "'core'"]);
    let written = folder.ok(&["render", "main.lua", "--shot", "one,three", "--size", "8"]);
    assert_eq!(written.lines().collect::<Vec<_>>(), ["out/one.gif", "out/three.gif"]);
}

/// How far from its middle a ball and a particle land on a body of radius 1, inside a hat of radius 2 on some joint.
fn landing_radii(joint: &str, fields: &str, arguments: &[&str]) -> [f64; 2] {
    let folder = Folder::with_script(&format!(
        "local statue = skeleton {{
           {{ 'base' }}, {{ 'top', parent = 'base' }}, {{ 'other', parent = 'base' }},
           body = {{
             sphere {{ name = 'body', joint = 'base', radius = 1 }},
             sphere {{ name = 'hat', joint = '{joint}', radius = 2 }},
           }},
         }}
         shot {{ duration = 1, actor {{ figure = statue, {fields} }},
           rigid {{ name = 'ball', shape = sphere {{ radius = 0.1 }}, position = {{ 0, 2.3, 0 }}, restitution = 0 }},
           particles {{ name = 'p', bursts = {{ {{ 0, 1 }} }}, position = {{ 0, 2.3, 0 }}, velocity = {{ 0, 0, 0 }},
             radius = 0.1, bounce = 0, life = 9 }} }}"
    ));
    let sample = &folder.sample(&[&["main.lua"], arguments].concat(), &[1.0])[0];
    [sample.at("ball"), points(sample, "p")[0]].map(|place| place.length() - 0.1)
}

#[test]
fn things_fall_through_a_hidden_part_of_a_figure() {
    let goes = "parts = { hat = { visible = { { 0, true }, { 0.4, false } } } }";
    for (joint, fields, arguments, radius) in [
        ("top", "", &[][..], 2.0),
        ("top", "hide = 'hat'", &[], 1.0),
        ("base", "hide = 'hat'", &[], 1.0),
        ("base", "", &["--hide", "hat"], 1.0),
        ("top", goes, &[], 1.0),
    ] {
        println!("{joint} {fields} {arguments:?}");
        landing_radii(joint, fields, arguments).into_iter().for_each(|got| assert_near(got, radius, 0.03 * radius));
    }
}

#[test]
fn a_rigid_body_does_not_rest_on_a_hidden_part() {
    let folder = Folder::with_script(
        "local shapes = { box { name = 'core', size = 0.2 }, box { name = 'crate', size = 1 } }
         shot { duration = 2, ground {}, rigid { name = 'body', shape = shapes, position = { 0, 0.6, 0 } } }",
    );
    assert_near(folder.sample(&["main.lua"], &[2.0])[0].at("body").y, 0.5, 0.005);
    assert_near(folder.sample(&["main.lua", "--hide", "crate"], &[2.0])[0].at("body").y, 0.1, 0.005);
}
