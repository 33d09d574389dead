//! Whole-process time and memory with ten times as much of one thing.

use std::path::Path;

use crate::process::{Call, project_file};

/// The parameters of `scaling.lua`, each with a value at which it is most of the work.
const DRAWN: [(&str, usize); 5] =
    [("frames", 500), ("actors", 20), ("keys", 20_000), ("triangles", 50_000), ("pixels", 1_000_000)];
/// Likewise for `crowding.lua`. The trail's is its length in seconds.
const TRAIL: (&str, usize) = ("trail", 4);
const LOADED: [(&str, usize); 7] =
    [TRAIL, ("emitters", 1000), ("props", 1000), ("joints", 2000), ("mascots", 20), ("layers", 100), ("next", 10_000)];

pub fn run(folder: &Path) {
    let render = |script: &str, name: &str| {
        Call::limber("render").and(project_file(script)).to(folder.join(format!("{name}.gif")))
    };
    println!("\nTen times the work, from script to GIF");
    for (name, amount) in DRAWN {
        compare(&render("benches/peers/scaling.lua", name), name, amount);
    }
    compare(&render("benches/peers/crowding.lua", TRAIL.0), TRAIL.0, TRAIL.1);
    println!("\nTen times the work, to load and frame a shot");
    for (name, amount) in LOADED {
        compare(&Call::limber("info").and(project_file("benches/peers/crowding.lua")), name, amount);
    }
}

/// Prints a row for a parameter at some amount, and at ten times that.
fn compare(call: &Call, name: &str, amount: usize) {
    let [small, large] = [amount, 10 * amount].map(|amount| {
        let call = call.clone().with(&format!("--set {name}={amount}"));
        let (seconds, megabytes) = call.seconds_and_megabytes();
        (seconds.min(call.seconds(2)), megabytes)
    });
    let ratio = large.0 / small.0;
    println!(
        "  {amount:>7} {name:<9} {:6.2} s {:4.0} MB   then {:6.2} s {:4.0} MB   {ratio:4.1} times as long",
        small.0, small.1, large.0, large.1
    );
}
