//! Finds the body that costs least. Several starts are improved in rounds, and the worse ones drop out after each.

use rayon::prelude::*;

use super::anneal::{Random, Scope, anneal};
use super::body::{ARMS, Body, END, LEGS, Limb, Pins, Skirt, is_arm};
use super::evidence::Evidence;
use super::fit::Fit;
use super::proposals::propose_limbs;
use super::ribbons::Ribbons;
use super::starts::starts;

struct Round {
    /// How many bodies take part.
    bodies: usize,
    /// How many new places for each limb are refined.
    rivals: usize,
    /// How many small changes are tried on the whole body.
    tries: usize,
}

const ROUNDS: [Round; 4] = [
    Round { bodies: usize::MAX, rivals: 1, tries: 750 },
    Round { bodies: 6, rivals: 2, tries: 1400 },
    Round { bodies: 3, rivals: 4, tries: 2500 },
    Round { bodies: 2, rivals: 5, tries: 3000 },
];
/// The rise in cost that annealing accepts at first.
const HEAT: f32 = 0.5;
/// How many places for a limb are judged as they are proposed.
const PROPOSALS: usize = 22;
/// How many small changes a new limb or skirt gets, before it is compared with the old one.
const SETTLING_TRIES: usize = 28;
/// Limbs whose ends are nearer than this many cells are in the same place.
const SAME_PLACE: f32 = 9.0;

/// A body that the search has tried.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub body: Body,
    pub cost: f32,
}

impl Candidate {
    fn of(fit: &Fit) -> Self {
        Self { body: fit.body, cost: fit.cost }
    }
}

/// The best body first, and then others that were tried, by their cost.
pub fn search(evidence: &Evidence, pins: &Pins) -> Vec<Candidate> {
    let ribbons = Ribbons::of(evidence);
    let mut searchers: Vec<Searcher> = (0..)
        .zip(starts(evidence, pins))
        .map(|(seed, body)| Searcher {
            fit: Fit::new(evidence, pins, body),
            ribbons: &ribbons,
            random: Random(seed),
            tried: Vec::new(),
        })
        .collect();
    let mut tried = Vec::new();
    for round in &ROUNDS {
        searchers.truncate(round.bodies);
        let others: Vec<Body> = searchers.iter().map(|searcher| searcher.fit.body).collect();
        searchers.par_iter_mut().for_each(|searcher| searcher.improve(round, &others));
        searchers.sort_by(|a, b| a.fit.cost.total_cmp(&b.fit.cost));
        tried.extend(searchers.iter_mut().flat_map(|searcher| searcher.tried.drain(..)));
    }
    tried.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    tried
}

struct Searcher<'a> {
    fit: Fit<'a>,
    ribbons: &'a Ribbons,
    /// Each has its own, so that threads change nothing.
    random: Random,
    tried: Vec<Candidate>,
}

impl Searcher<'_> {
    fn anneal(&mut self, scope: Scope, tries: usize, heat: f32) {
        anneal(&mut self.fit, scope, tries, heat, &mut self.random);
    }

    fn improve(&mut self, round: &Round, others: &[Body]) {
        for limb in LEGS.into_iter().chain(ARMS) {
            self.replace_limb(limb, round.rivals, others);
        }
        self.uncross();
        self.anneal(Scope::Whole, round.tries / 3, HEAT);
        self.change_skirt();
        self.anneal(Scope::Whole, 2 * round.tries / 3, HEAT);
        self.tried.push(Candidate::of(&self.fit));
    }

    /// Tries a limb along the picture's ribbons, where other bodies have it, and as the mirror image of its fellow.
    fn replace_limb(&mut self, limb: usize, rivals: usize, others: &[Body]) {
        let before = Candidate::of(&self.fit);
        let mut proposals = propose_limbs(&self.fit, self.ribbons, limb, PROPOSALS);
        proposals.extend(others.iter().map(|other| other.limbs[limb]));
        proposals.push(mirrored(&before.body, limb ^ 1));
        let with_limb = |proposal: Limb| {
            let mut body = before.body;
            body.limbs[limb] = proposal;
            body
        };
        let judged = self.judge(proposals.into_iter().map(with_limb));

        let mut places = Vec::new();
        let mut best = before;
        let mut runner_up = None;
        for Candidate { body, .. } in judged {
            let end = body.limbs[limb].joints[END];
            if places.len() > rivals || places.iter().any(|&place| end.distance(place) < SAME_PLACE) {
                continue;
            }
            places.push(end);
            best = self.better_of(best, body, Scope::Limb(limb));
            if end.distance(before.body.limbs[limb].joints[END]) >= SAME_PLACE {
                runner_up.get_or_insert(self.fit.body);
            }
        }
        self.fit.adopt(best.body);
        // Two limbs that are wrong alike hold each other there, by their symmetry.
        if let Some(mut body) = runner_up.filter(|_| is_arm(limb)) {
            body.limbs[limb ^ 1] = mirrored(&body, limb);
            best = self.better_of(best, body, Scope::Limb(limb ^ 1));
            self.fit.adopt(best.body);
        }
    }

    /// Tries left for right. One limb at a time could not do this, since each would have to take the other's place.
    fn uncross(&mut self) {
        for [left, right] in [ARMS, LEGS] {
            let before = Candidate::of(&self.fit);
            let mut body = before.body;
            if body.limbs[left].joints[END].x < body.limbs[right].joints[END].x {
                body.limbs.swap(left, right);
                let best = self.better_of(before, body, Scope::Trunk);
                self.fit.adopt(best.body);
            }
        }
    }

    /// Takes the skirt off, or tries the best of a few.
    fn change_skirt(&mut self) {
        let before = Candidate::of(&self.fit);
        let Body { girths, is_all_head, .. } = before.body;
        let leg = before.body.stature() - before.body.spine();
        let mut skirts = Vec::new();
        if before.body.skirt.is_some() || is_all_head {
            skirts.push(None);
        } else {
            for length in [0.25, 0.4, 0.55, 0.75, 0.95] {
                skirts.extend(
                    [1.0, 1.4, 1.9, 2.6].map(|flare| Some(Skirt { length: length * leg, flare: flare * girths[1] })),
                );
            }
        }
        let judged = self.judge(skirts.into_iter().map(|skirt| Body { skirt, ..before.body }));
        let best = self.better_of(before, judged[0].body, Scope::Trunk);
        self.fit.adopt(best.body);
    }

    /// The cheapest first.
    fn judge(&mut self, bodies: impl Iterator<Item = Body>) -> Vec<Candidate> {
        let mut judged = Vec::new();
        for body in bodies {
            self.fit.adopt(body);
            judged.push(Candidate::of(&self.fit));
        }
        judged.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        judged
    }

    /// Lets a rival settle, and then compares it.
    fn better_of(&mut self, best: Candidate, rival: Body, scope: Scope) -> Candidate {
        self.fit.adopt(rival);
        self.anneal(scope, SETTLING_TRIES, 0.0);
        let rival = Candidate::of(&self.fit);
        self.tried.push(rival);
        if rival.cost < best.cost { rival } else { best }
    }
}

/// A limb's mirror image in the spine.
fn mirrored(body: &Body, limb: usize) -> Limb {
    let left = body.left();
    let joints = body.limbs[limb].joints.map(|joint| joint - 2.0 * (joint - body.neck).dot(left) * left);
    Limb { joints, ..body.limbs[limb] }
}
