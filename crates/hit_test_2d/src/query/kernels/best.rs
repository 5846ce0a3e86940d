use fearless_simd::{Simd, f32x8, prelude::*};

/// The highest score that has been offered, with its number. Each lane keeps its own.
pub(crate) struct Best<S: Simd> {
    scores: f32x8<S>,
    numbers: f32x8<S>,
    lanes: f32x8<S>,
}

impl<S: Simd> Best<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let lanes = f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        Self { scores: f32x8::splat(simd, f32::NEG_INFINITY), numbers: lanes, lanes }
    }

    /// For the numbers from `first` on.
    #[inline(always)]
    pub fn offer(&mut self, scores: f32x8<S>, first: usize) {
        let is_higher = scores.simd_gt(self.scores);
        self.scores = is_higher.select(scores, self.scores);
        self.numbers = is_higher.select(self.lanes + first as i32 as f32, self.numbers);
    }

    /// Of equals, the lowest number.
    #[inline(always)]
    pub fn get(&self) -> (f32, usize) {
        let score = self.scores.reduce_max();
        let numbers = self.scores.simd_eq(score).select(self.numbers, self.lanes + 1e6);
        (score, numbers.reduce_min() as u32 as usize)
    }
}
