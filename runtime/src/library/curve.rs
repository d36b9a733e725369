use gasworks_schemas::assets::{Curve, Interpolation};

pub(super) struct CurveDef {
    /// Sorted by x; the check has made sure that there is one, and that no two share an x.
    keys: Vec<(f64, f64)>,
    interpolation: Interpolation,
}

impl CurveDef {
    pub fn new(curve: &Curve) -> Self {
        let mut keys = curve.keys.clone();
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { keys, interpolation: curve.interpolation }
    }

    pub fn at(&self, x: f64) -> f64 {
        if x.is_nan() {
            return x;
        }
        let right = self.keys.partition_point(|(key, _)| *key <= x);
        let (x0, y0) = self.keys[right.saturating_sub(1)];
        let Some(&(x1, y1)) = self.keys.get(right).filter(|_| right > 0) else { return y0 };
        let width = x1 - x0;
        let t = (x - x0) / width;
        match self.interpolation {
            Interpolation::Step => y0,
            Interpolation::Cubic => {
                let (m0, m1) = (self.tangent(right - 1) * width, self.tangent(right) * width);
                y0 + t * (m0 + t * (3.0 * (y1 - y0) - 2.0 * m0 - m1 + t * (m0 + m1 - 2.0 * (y1 - y0))))
            }
            _ => y0 + (y1 - y0) * (x - x0) / width,
        }
    }

    fn tangent(&self, key: usize) -> f64 {
        match (key.checked_sub(1).map(|before| self.keys[before]), self.keys.get(key + 1)) {
            (Some((x0, y0)), Some((x1, y1))) => (y1 - y0) / (x1 - x0),
            _ => 0.0,
        }
    }
}
