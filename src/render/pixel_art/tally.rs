//! How much there is of each of a few things, such as the colors in a pixel.

#[derive(Clone)]
pub struct Tally<T>(Vec<(T, f32)>);

impl<T> Default for Tally<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy + PartialEq> Tally<T> {
    /// Each of `things` counts `weight`.
    pub fn of(things: impl IntoIterator<Item = T>, weight: f32) -> Self {
        let mut tally = Self::default();
        things.into_iter().for_each(|thing| tally.add(thing, weight));
        tally
    }

    pub fn add(&mut self, thing: T, weight: f32) {
        match self.0.iter_mut().find(|share| share.0 == thing) {
            Some(share) => share.1 += weight,
            None => self.0.push((thing, weight)),
        }
    }

    pub fn sum(&self, counts: impl Fn(T) -> bool) -> f32 {
        self.0.iter().filter(|share| counts(share.0)).map(|share| share.1).sum()
    }

    pub fn total(&self) -> f32 {
        self.sum(|_| true)
    }

    pub fn things(&self) -> impl Iterator<Item = T> {
        self.0.iter().map(|share| share.0)
    }

    /// The one that there is most of, when each is multiplied by its `worth`.
    pub fn winner(&self, worth: impl Fn(T) -> f32) -> Option<T> {
        self.0.iter().max_by(|a, b| (a.1 * worth(a.0)).total_cmp(&(b.1 * worth(b.0)))).map(|share| share.0)
    }

    pub fn most(&self) -> Option<T> {
        self.winner(|_| 1.0)
    }
}
