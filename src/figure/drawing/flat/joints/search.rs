//! Finds the body that costs least. Several starts are improved in rounds, and the worse ones drop out after each.

use rayon::prelude::*;

use super::anneal::{Random, Scope, anneal};
use super::body::{ARMS, Body, END, LEGS, Limb, Pins, Skirt};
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
    /// How many small changes each gets, before it is compared with the old one.
    settling: usize,
    /// How many small changes are tried on the whole body.
    tries: usize,
    /// Whether broader shoulders are tried.
    broadens: bool,
}

const ROUNDS: [Round; 4] = [
    Round { bodies: usize::MAX, rivals: 2, settling: 20, tries: 500, broadens: false },
    Round { bodies: 6, rivals: 3, settling: 35, tries: 1100, broadens: false },
    Round { bodies: 3, rivals: 5, settling: 60, tries: 1500, broadens: true },
    Round { bodies: 2, rivals: 5, settling: 90, tries: 1700, broadens: true },
];
/// With every limb given, little but the head is left to find.
const SHORT_ROUNDS: [Round; 2] = [
    Round { bodies: usize::MAX, rivals: 1, settling: 6, tries: 250, broadens: false },
    Round { bodies: 3, rivals: 1, settling: 20, tries: 900, broadens: false },
];
/// The rise in cost that annealing accepts at first.
const HEAT: f32 = 0.5;
/// How many places for a limb are judged as they are proposed.
const PROPOSALS: usize = 22;
/// How many small changes the trunk gets to suit a new skirt, or limbs that have changed sides.
const TRUNK_SETTLING: usize = 60;
/// How much further out each shoulder is tried, as a share of the stature, and how many small changes follow.
const BROADENING: f32 = 0.06;
const BROADENING_TRIES: usize = 400;
/// About how much more such a body will gain, when it has been refined as long as the old one.
const HANDICAP: f32 = 2.5;
/// The skirts that are tried: their lengths as shares of a leg, and their hems as multiples of the hips' width.
const SKIRT_LENGTHS: [f32; 5] = [0.25, 0.4, 0.55, 0.75, 0.95];
const SKIRT_FLARES: [f32; 4] = [1.0, 1.4, 1.9, 2.6];
/// Limbs whose joints are within this many cells of each other, on average, are in the same place.
const SAME_PLACE: f32 = 7.0;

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
    for round in if pins.has_every_limb() { &SHORT_ROUNDS[..] } else { &ROUNDS } {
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
        for pair in [LEGS, ARMS] {
            self.replace_pair(pair, round, others);
        }
        self.uncross();
        self.anneal(Scope::Whole, round.tries / 3, HEAT);
        self.change_skirt();
        if round.broadens {
            self.broaden_shoulders(others);
        }
        self.anneal(Scope::Whole, 2 * round.tries / 3, HEAT);
        self.tried.push(Candidate::of(&self.fit));
    }

    /// Tries both arms or both legs in new places.
    fn replace_pair(&mut self, [left, right]: [usize; 2], round: &Round, others: &[Body]) {
        let before = Candidate::of(&self.fit);
        // Two limbs that are wrong alike would hold each other there by their symmetry, so each is first judged alone.
        self.fit.counts_symmetry = false;
        let [mut lefts, mut rights] = [left, right].map(|limb| self.rivals(&before.body, limb, round, others));
        self.fit.counts_symmetry = true;
        let best = [lefts[0], rights[0]];
        lefts.extend([before.body.limbs[left], mirrored(&before.body, best[1])]);
        rights.extend([before.body.limbs[right], mirrored(&before.body, best[0])]);
        let pairs =
            lefts.iter().flat_map(|&a| rights.iter().map(move |&b| before.body.with_limb(left, a).with_limb(right, b)));
        let judged = self.judge(pairs);
        self.fit.adopt(judged[0].body);
        self.tried.extend(judged);
    }

    /// The best limb in each of a few places, and the best of those first. They follow the picture's ribbons, or are
    /// borrowed from other bodies.
    fn rivals(&mut self, body: &Body, limb: usize, round: &Round, others: &[Body]) -> Vec<Limb> {
        self.fit.adopt(*body);
        let mut proposals = propose_limbs(&self.fit, self.ribbons, limb, PROPOSALS);
        proposals.extend(others.iter().map(|other| other.limbs[limb]));
        let mut taken = vec![body.limbs[limb]];
        let mut settled = Vec::new();
        for Candidate { body, .. } in self.judge(proposals.into_iter().map(|proposal| body.with_limb(limb, proposal))) {
            if settled.len() < round.rivals && taken.iter().all(|other| other.distance(&body.limbs[limb]) >= SAME_PLACE)
            {
                taken.push(body.limbs[limb]);
                settled.push(self.settled(body, Scope::Limb(limb), round.settling));
            }
        }
        settled.push(self.settled(*body, Scope::Limb(limb), round.settling / 2));
        settled.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        settled.iter().map(|candidate| candidate.body.limbs[limb]).collect()
    }

    /// Arms that start too far in have their elbows on the picture's shoulders, and no change to them alone mends that.
    fn broaden_shoulders(&mut self, others: &[Body]) {
        let before = Candidate::of(&self.fit);
        let mut body = before.body;
        let more = BROADENING * body.stature();
        body.shoulder.x += more;
        body.girths[0] += 0.5 * more;
        self.fit.adopt(body);
        self.replace_pair(ARMS, &ROUNDS[1], others);
        self.anneal(Scope::Whole, BROADENING_TRIES, 0.0);
        self.tried.push(before);
        self.challenge(Candidate { cost: before.cost + HANDICAP, ..before }, self.fit.body);
    }

    /// Tries left for right. One limb at a time could not do this, since each would have to take the other's place.
    fn uncross(&mut self) {
        for [left, right] in [ARMS, LEGS] {
            let before = Candidate::of(&self.fit);
            let mut body = before.body;
            if body.limbs[left].joints[END].x < body.limbs[right].joints[END].x {
                body.limbs.swap(left, right);
                self.challenge(before, body);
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
            for length in SKIRT_LENGTHS {
                skirts.extend(SKIRT_FLARES.map(|flare| Some(Skirt { length: length * leg, flare: flare * girths[1] })));
            }
        }
        let judged = self.judge(skirts.into_iter().map(|skirt| Body { skirt, ..before.body }));
        self.challenge(before, judged[0].body);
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

    fn settled(&mut self, body: Body, scope: Scope, tries: usize) -> Candidate {
        self.fit.adopt(body);
        self.anneal(scope, tries, 0.0);
        Candidate::of(&self.fit)
    }

    /// Lets a rival's trunk settle, and goes on with the better of the two.
    fn challenge(&mut self, holder: Candidate, rival: Body) {
        if self.settled(rival, Scope::Trunk, TRUNK_SETTLING).cost >= holder.cost {
            self.fit.adopt(holder.body);
        }
    }
}

/// A limb's mirror image in the spine.
fn mirrored(body: &Body, limb: Limb) -> Limb {
    let left = body.left();
    Limb { joints: limb.joints.map(|joint| joint - 2.0 * (joint - body.neck).dot(left) * left), ..limb }
}
