//! Whole-process time and memory with ten times as much of one thing.

use std::path::Path;

use crate::process::{Call, project_file};

/// The parameters of `scaling.lua`, each with a value at which it is most of the work.
const AMOUNTS: [(&str, usize); 5] =
    [("frames", 500), ("actors", 20), ("keys", 20_000), ("triangles", 50_000), ("pixels", 1_000_000)];

pub fn run(folder: &Path) {
    println!("\nTen times the work, from script to GIF");
    for (name, amount) in AMOUNTS {
        let [small, large] = [amount, 10 * amount].map(|amount| {
            let call =
                Call::limber(&format!("render --set {name}={amount}")).and(project_file("benches/peers/scaling.lua"));
            let call = call.to(folder.join(format!("{name}.gif")));
            let (seconds, megabytes) = call.seconds_and_megabytes();
            (seconds.min(call.seconds(2)), megabytes)
        });
        let ratio = large.0 / small.0;
        println!(
            "  {amount:>7} {name:<9} {:6.2} s {:4.0} MB   then {:6.2} s {:4.0} MB   {ratio:4.1} times as long",
            small.0, small.1, large.0, large.1
        );
    }
}
