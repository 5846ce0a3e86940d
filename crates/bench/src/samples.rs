//! Statistics of repeated measurements.

/// Repeated measurements of one quantity.
#[derive(Default)]
pub struct Samples(Vec<f64>);

impl Samples {
    pub fn push(&mut self, sample: f64) {
        self.0.push(sample);
    }

    pub fn median(&self) -> Option<f64> {
        self.percentile(50)
    }

    pub fn mean(&self) -> Option<f64> {
        (!self.0.is_empty()).then(|| self.0.iter().sum::<f64>() / self.0.len() as f64)
    }

    /// The 99th percentile against the median, if there are enough samples to have one.
    pub fn tail_ratio(&self) -> Option<f64> {
        if self.0.len() < 100 {
            return None;
        }
        Some(self.percentile(99)? / self.median()?)
    }

    /// By nearest rank.
    fn percentile(&self, percent: usize) -> Option<f64> {
        let rank = (self.0.len() * percent).div_ceil(100).checked_sub(1)?;
        let mut samples = self.0.clone();
        Some(*samples.select_nth_unstable_by(rank, f64::total_cmp).1)
    }
}

impl FromIterator<f64> for Samples {
    fn from_iter<I: IntoIterator<Item = f64>>(samples: I) -> Self {
        Self(samples.into_iter().collect())
    }
}
