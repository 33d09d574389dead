//! What must hold for any curve, limb, animation and sheet. The cases are random, from a fixed seed.

use glam::DVec3;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::formats_support::{play, render, source};
use crate::sheets::Sheet;
use crate::support::*;

/// `PROPTEST_CASES` sets how many there are.
fn cases(count: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(count, |cases| cases.parse().unwrap());
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn lua(DVec3 { x, y, z }: DVec3) -> String {
    format!("{{ {x}, {y}, {z} }}")
}

fn point_within(reach: f64) -> impl Strategy<Value = DVec3> {
    prop::array::uniform3(-reach..reach).prop_map(DVec3::from)
}

/// Values at rising times.
fn keys(values: impl Strategy<Value = DVec3>) -> impl Strategy<Value = Vec<(f64, DVec3)>> {
    vec((0.01..2.0, values), 2..7).prop_map(|mut keys| {
        (1..keys.len()).for_each(|key| keys[key].0 += keys[key - 1].0);
        keys
    })
}

fn key_list(keys: &[(f64, DVec3)], interpolate: &str, ease: &str) -> String {
    let keys: String =
        keys.iter().map(|&(time, value)| format!("{{ {time}, {}, ease = '{ease}' }}, ", lua(value))).collect();
    format!("{{ {keys} interpolate = '{interpolate}' }}")
}

/// Balls of flat colors, each going from one point to another, as the contents of a shot.
fn balls() -> impl Strategy<Value = String> {
    let ball = (0.1..0.8, any::<[u8; 3]>(), point_within(1.0), point_within(1.0)).prop_map(|(radius, [r, g, b], from, to)| {
        format!(
            "prop {{ shape = sphere {{ radius = {radius}, color = '#{r:02x}{g:02x}{b:02x}' }}, position = {{ {{ 0, {} }}, {{ 0.4, {} }} }} }},",
            lua(from),
            lua(to)
        )
    });
    vec(ball, 1..4).prop_map(|balls| balls.concat())
}

proptest! {
    #![proptest_config(cases(48))]

    #[test]
    fn a_curve_meets_its_keys_holds_its_ends_and_overshoots_only_if_asked(
        keys in keys(point_within(50.0)),
        interpolate in select(&["linear", "spline", "bezier"][..]),
        ease in select(&["linear", "in_out", "out_cubic", "in_back", "out_elastic"][..]),
        share in 0.0..1.0,
    ) {
        let position = key_list(&keys, interpolate, ease);
        let script = format!("shot {{ duration = 20, prop {{ name = 'p', shape = box {{ size = 1 }}, position = {position} }} }}");
        let (first, second, last) = (keys[0], keys[1], keys[keys.len() - 1]);
        let wanted = [&keys[..], &[(0.0, first.1), (20.0, last.1)]].concat();
        let times: Vec<f64> = wanted.iter().map(|key| key.0).chain([first.0 + share * (second.0 - first.0)]).collect();
        let samples = sample(&script, &times);
        samples.iter().zip(&wanted).for_each(|(sample, key)| assert_at(sample.at("p"), key.1, 1e-3));
        if interpolate != "spline" && !["in_back", "out_elastic"].contains(&ease) {
            let between = samples[wanted.len()].at("p");
            assert_at(between, between.clamp(first.1.min(second.1), first.1.max(second.1)), 1e-3);
        }
    }

    #[test]
    fn keyed_rotations_meet_their_keys_and_keep_a_bones_length(
        keys in keys(point_within(180.0)),
        interpolate in select(&["slerp", "nlerp", "squad"][..]),
    ) {
        let script = format!(
            "shot {{ actor {{ name = 'a', figure = skeleton {{ {{ 'root' }}, {{ 'tip', parent = 'root', offset = {{ 1, 2, 2 }} }} }},
               play = clip {{ tracks = {{ root = {{ rotation = {} }} }} }} }} }}",
            key_list(&keys, interpolate, "linear")
        );
        let times: Vec<f64> = keys.iter().map(|key| key.0).chain(times(keys[keys.len() - 1].0, 5.0)).collect();
        let samples = sample(&script, &times);
        for (sample, (_, degrees)) in samples.iter().zip(&keys) {
            let [x, y, z] = degrees.to_array().map(f64::to_radians);
            assert_at(sample.at("a.tip"), DVec3::new(1.0, 2.0, 2.0).rotate_x(x).rotate_y(y).rotate_z(z), 1e-3);
        }
        samples.iter().for_each(|sample| assert_near(sample.at("a.tip").length(), 3.0, 1e-4));
    }

    #[test]
    fn two_bones_come_as_near_as_they_can_and_bend_toward_the_pole(
        [upper, lower] in prop::array::uniform2(0.2f64..2.0),
        target in point_within(2.5),
        pole in point_within(5.0),
    ) {
        let line = target.normalize();
        prop_assume!(target.length() > 0.05 && pole.reject_from(line).length() > 0.5);
        let script = format!(
            "local arm = skeleton {{ {{ 'a' }}, {{ 'b', parent = 'a', offset = {{ {upper}, 0, 0 }} }}, {{ 'c', parent = 'b', offset = {{ {lower}, 0, 0 }} }} }}
             shot {{ actor {{ name = 'arm', figure = arm, ik = {{ {{ from = 'a', to = 'c', target = {}, pole = {} }} }} }} }}",
            lua(target),
            lua(pole)
        );
        let posed = &sample(&script, &[0.0])[0];
        let reach = target.length().clamp((upper - lower).abs(), upper + lower);
        // The law of cosines.
        let along = (upper * upper - lower * lower + reach * reach) / (2.0 * reach);
        let aside = pole.reject_from(line).normalize() * (upper * upper - along * along).max(0.0).sqrt();
        assert_at(posed.at("arm.c"), line * reach, 1e-3);
        assert_at(posed.at("arm.b"), line * along + aside, 5e-3);
    }

    #[test]
    fn a_chain_keeps_its_lengths_and_reaches_what_is_in_range(
        lengths in vec(0.5f64..1.0, 3..8),
        direction in point_within(1.0),
        share in 0.3..0.9,
        solver in select(&["ccd", "jacobian"][..]),
    ) {
        let joints: String = (1..).zip(&lengths).map(|(n, length)| format!("{{ 'j{n}', parent = 'j{}', offset = {{ 0, {length}, 0 }} }},", n - 1)).collect();
        let (total, tip) = (lengths.iter().sum::<f64>(), lengths.len());
        let target = direction.normalize() * share * total;
        let script = format!(
            "shot {{ actor {{ name = 'a', figure = skeleton {{ {{ 'j0' }}, {joints} }},
               ik = {{ {{ from = 'j0', to = 'j{tip}', target = {}, solver = '{solver}' }} }} }} }}",
            lua(target)
        );
        let posed = &sample(&script, &[0.0])[0];
        let at = |joint: usize| posed.at(&format!("a.j{joint}"));
        (0..tip).for_each(|bone| assert_near(at(bone).distance(at(bone + 1)), lengths[bone], 1e-4));
        assert_at(at(tip), target, 0.01 * total);
    }
}

proptest! {
    #![proptest_config(cases(24))]

    /// The pixel style has at most 32 colors and no soft edges, so a GIF can hold it exactly.
    #[test]
    fn a_lossless_gif_decodes_to_the_frames_that_went_in(
        balls in balls(),
        [width, height] in prop::array::uniform2(1..70u32),
        fps in 3..50u32,
        background in select(&["transparent", "navy"][..]),
    ) {
        let look = format!("style = 'pixel', size = {{ {width}, {height} }}, fps = {fps}, background = '{background}'");
        let folder = Folder::with_script(&format!("shot {{ {look}, duration = 0.6, loop = true, {balls} }}"));
        render(&folder, "a.gif", &["--quality", "100"]);
        let (played, frames) = (play(&folder, "a.gif"), source(&folder, &[]));
        assert_eq!(played.milliseconds.iter().sum::<u32>(), 600);
        let ends: Vec<u32> = played.milliseconds.iter().scan(0, |end, delay| { *end += delay; Some(*end) }).collect();
        for (index, frame) in frames.iter().enumerate() {
            let middle = 600.0 * (index as f64 + 0.5) / frames.len() as f64;
            let shown = &played.pictures[ends.partition_point(|&end| f64::from(end) <= middle)];
            prop_assert!(frame.pixels().zip(shown.pixels()).all(|(a, b)| a == b || a[3] == 0 && b[3] == 0), "frame {index}");
        }
    }

    #[test]
    fn packing_keeps_every_frame_whole_apart_and_on_its_page(
        balls in balls(),
        [padding, extrude] in prop::array::uniform2(0..4u32),
        side in 64..160u32,
    ) {
        let folder = Folder::with_script(&format!("shot {{ name = 'a', size = 40, fps = 15, {balls} }}"));
        let common = ["sheet", "main.lua", "--directions", "4"];
        folder.ok(&[&common[..], &["-o", "grid.png"]].concat());
        let options = format!("-o s.png --pack --padding {padding} --extrude {extrude} --max-page {side}");
        let files = folder.ok(&common.into_iter().chain(options.split(' ')).collect::<Vec<_>>());
        let (grid, mut count) = (Sheet::read(&folder, "grid.json"), 0);
        for sheet in files.lines().filter(|file| file.ends_with(".json")).map(|file| Sheet::read(&folder, file)) {
            prop_assert!(sheet.page.width().max(sheet.page.height()) <= side);
            let mut boxes = Vec::new();
            for (name, frame) in sheet.json["frames"].as_object().unwrap() {
                prop_assert!(sheet.rebuild(frame) == grid.rebuild(&grid.json["frames"][name]), "frame {name}");
                boxes.push(["x", "y", "w", "h"].map(|field| frame["frame"][field].as_u64().unwrap() as u32));
                count += 1;
            }
            let gap = padding + 2 * extrude;
            let is_before = |a: &[u32; 4], b: &[u32; 4]| a[0] + a[2] + gap <= b[0] || a[1] + a[3] + gap <= b[1];
            prop_assert!(boxes.iter().all(|a| boxes.iter().all(|b| a == b || is_before(a, b) || is_before(b, a))));
        }
        prop_assert_eq!(count, grid.json["frames"].as_object().unwrap().len());
    }
}
