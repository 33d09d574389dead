//! Motion that should flow and does not: single-frame jumps, and the seam of a loop.

use glam::Vec3;

use super::trace::Trace;
use super::{Finding, LEG_LENGTHS, Reading, Rule, worst};
use crate::base::Result;
use crate::motion::MarkKind;

const JUMP: Rule = Rule {
    name: "jump",
    limit: 0.1,
    unit: LEG_LENGTHS,
    fault: "jumps in one frame, beyond its pace just before and after, by",
    cure: "spread the change over more time or give it a fade; if it is meant, use ease = \"step\"",
};
const SEAM: Rule = Rule {
    name: "loop_seam",
    limit: 0.01,
    unit: LEG_LENGTHS,
    fault: "ends the loop away from where it began by",
    cure: "make the last key equal the first, and the duration a whole number of cycles",
};
const SEAM_SPEED: Rule = Rule {
    name: "loop_seam",
    limit: 0.5,
    unit: "leg lengths a second",
    fault: "changes velocity across the loop's seam by",
    cure: "ease into and out of the seam, or use interpolate = \"spline\" with closed = true",
};

/// Seconds that count as one frame.
const FRAME: f64 = 1.0 / 25.0;
/// How many times faster than its surroundings a frame may be: the start of a hard ease-out is about three.
const BURST: f32 = 4.0;
/// The share of a joint's top speed by which its velocity may change across a seam.
const SEAM_SHARE: f32 = 0.4;

/// The joint and a point beside it, which shows it turning; in leg lengths.
fn probes(trace: &Trace, sample: usize, joint: usize) -> [Vec3; 2] {
    let matrix = &trace.joints[sample][joint];
    let center = Vec3::from(matrix.translation) / trace.unit;
    [center, center + matrix.transform_vector3(Vec3::ONE).normalize_or_zero() * 0.15]
}

pub(super) fn check(trace: &Trace) -> Result<Vec<Finding>> {
    let skeleton = &trace.rig.skeleton;
    let bones: Vec<usize> = match &trace.rig.roles {
        Some(roles) => roles.named().map(|role| role.1).collect(),
        None => (0..skeleton.len()).filter(|&joint| skeleton.joints()[joint].is_bone).collect(),
    };
    // One fault moves every joint below it, so only the worst is reported.
    let report = |rule: &Rule, measure: &dyn Fn(usize) -> Option<Reading>| {
        let readings = bones.iter().filter_map(|&joint| Some((joint, measure(joint)?)));
        let (joint, reading) =
            readings.reduce(|worst, next| if next.1.value > worst.1.value { next } else { worst })?;
        trace.judge(rule, Some(joint), Some(reading))
    };
    let last = trace.times.len() - 1;
    let frame = ((FRAME / trace.step()).round() as usize).max(1);
    let mut is_meant = vec![false; last + 1];
    let leaders =
        if trace.shot.is_led(trace.index) { &trace.shot.actors[..] } else { std::slice::from_ref(trace.actor) };
    for mark in leaders.iter().flat_map(|actor| trace.shot.marks(actor)).filter(|mark| mark.kind == MarkKind::Jump) {
        let sample = (mark.time / trace.step()) as usize;
        is_meant.iter_mut().take(sample + 2).skip(sample.saturating_sub(frame + 1)).for_each(|meant| *meant = true);
    }
    let timing = trace.actor.motion.timing();
    let cycles = trace.shot.duration() / timing.duration;
    let repeats = timing.endless && (cycles - cycles.round()).abs() < 1e-4 && trace.shot.survey()?.closes;
    let loops = trace.shot.spec.looping.unwrap_or(repeats);
    let jump = |joint: usize| {
        let moved = |sample: usize, probe: usize| {
            probes(trace, (sample + frame).min(last), joint)[probe]
                .distance(probes(trace, sample.min(last), joint)[probe])
        };
        trace.worst(|sample| {
            // Beyond an end, a loop goes round again, and anything else is taken to be as it is on the other side.
            let beside = |frames: usize, probe| {
                let (ahead, behind) = (sample + frames * frame, sample.checked_sub(frames * frame));
                let after = if ahead + frame <= last { Some(ahead) } else { loops.then(|| ahead.saturating_sub(last)) };
                let before = behind.or(loops.then(|| (sample + last - frames * frame).min(last - frame)));
                [after.or(before), before.or(after)].map(|sample| sample.map_or(0.0, |sample| moved(sample, probe)))
            };
            // Only the quieter next frame counts, so that a joint that jumps out and straight back does not excuse itself.
            let around = |probe| {
                [beside(2, probe), beside(3, probe)]
                    .concat()
                    .into_iter()
                    .fold(beside(1, probe)[0].min(beside(1, probe)[1]), f32::max)
            };
            let excess = |probe| moved(sample, probe) - BURST * around(probe);
            if is_meant[sample] || last < 4 * frame { 0.0 } else { excess(0).max(excess(1)) }
        })
    };
    let mut findings: Vec<Finding> = report(&JUMP, &jump).into_iter().collect();

    let shows = trace.actor.spec.visible.at(0.0) && trace.actor.spec.visible.at(trace.times[last]);
    if last < 4 || !shows || !loops || is_meant[last - 1] {
        return Ok(findings);
    }
    // As the camera sees it, so that a walk that is followed loops, and one that leaves does not.
    let cameras = trace
        .samples()
        .map(|sample| trace.shot.camera(&trace.moments[sample], trace.times[sample]))
        .collect::<Result<Vec<_>>>()?;
    let seen = |sample: usize, joint: usize| {
        probes(trace, sample, joint)
            .map(|probe| cameras[sample].rotation.conjugate() * (probe - cameras[sample].eye / trace.unit))
    };
    let at_seam = |values: [f32; 2]| worst(values.map(|value| Reading { time: trace.shot.duration(), value }));
    let gap = |joint| at_seam([0, 1].map(|probe| seen(0, joint)[probe].distance(seen(last, joint)[probe])));
    let swerve = |joint| {
        // A knee that locks straight always stops short, however gently the hips arrive.
        if trace.rig.legs().any(|(_, leg, _)| joint == leg.upper || joint == leg.lower) {
            return None;
        }
        at_seam([0, 1].map(|probe| {
            let velocity =
                |sample: usize| (seen(sample + 1, joint)[probe] - seen(sample, joint)[probe]) / trace.step() as f32;
            // Each side's velocity carried on to the seam itself, so that a steady acceleration is no fault.
            let change =
                (1.5 * velocity(0) - 0.5 * velocity(1)).distance(1.5 * velocity(last - 1) - 0.5 * velocity(last - 2));
            let nearby = velocity(0).distance(velocity(1)).max(velocity(last - 1).distance(velocity(last - 2)));
            if change
                > 2.0 * nearby + SEAM_SHARE * (0..last).map(|sample| velocity(sample).length()).fold(0.0, f32::max)
            {
                change
            } else {
                0.0
            }
        }))
    };
    findings.extend(report(&SEAM, &gap).or_else(|| report(&SEAM_SPEED, &swerve)));
    Ok(findings)
}
