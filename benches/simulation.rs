//! Steps large simulations with collisions on, and says how many times faster than real time each runs.
//!
//! Each is stepped straight to its end, and then afresh with all its points read 25 times a second. Nothing is drawn.

use std::time::Instant;

const SECONDS: f64 = 4.0;
const FPS: f64 = 25.0;

/// Each thing shares its shot with the ground, a box and a walking figure. With no lead-in, all that is stepped counts.
const CASES: [(&str, &str); 3] = [
    (
        "64 x 64 cloth, self-colliding",
        "cloth { name = 'x', size = { 2, 2 }, grid = { 64, 64 }, position = { 0, 1.7, 0.2 }, rotation = { -80, 0, 0 },
           weight = 0.5, settle = 0 }",
    ),
    (
        "1,000,000 particles",
        "particles { name = 'x', position = { 0, 2, 0 }, area = { 2, 0, 2 }, velocity = { 0, -1, 0 }, spread = 60, drag = 0.5,
           size = 0.005, bursts = { { 0, 1000000 } }, life = 5 }",
    ),
    (
        "10,000 guide hairs of 16 links",
        "hair { name = 'x', on = 'walker.head', guides = 10000, links = 16, length = 0.7, wind = { 1, 0, 0 }, settle = 0 }",
    ),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    for (name, thing) in CASES {
        let path = folder.path().join("main.lua");
        let source = format!(
            "shot {{ duration = {SECONDS}, ground {{}}, {thing},
               prop {{ shape = box {{ size = 0.4 }}, position = {{ 0.6, 0.2, 0 }} }},
               actor {{ name = 'walker', figure = require 'limber.humanoid' {{}}, play = require('limber.gait').walk {{ speed = 0.3 }} }} }}"
        );
        std::fs::write(&path, source)?;
        for frames in [1, (SECONDS * FPS) as u32] {
            let script = limber::Script::load(&path, &[])?;
            for shot in script.shots() {
                let (start, mut count) = (Instant::now(), 0);
                for frame in 1..=frames {
                    count = shot.points("x", SECONDS * f64::from(frame) / f64::from(frames))?.len();
                }
                let pace = SECONDS / start.elapsed().as_secs_f64();
                println!("{name}: {count} points, {frames} readings in {SECONDS} s, {pace:.2} times real time");
            }
        }
    }
    Ok(())
}
