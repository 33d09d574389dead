//! Runs a script from a Rust program: `cargo run --release --example from_rust`.

fn main() -> limber::Result<()> {
    let script = limber::Script::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/hills.lua"), &[("speed", "1")])?;
    for shot in script.shots() {
        let [x, y, z] = shot.position("pip.head", shot.duration())?;
        println!("after {:.1} s the head is at {x:.2}, {y:.2}, {z:.2}", shot.duration());
        shot.save(format!("out/{}.png", shot.name()))?;
    }
    Ok(())
}
