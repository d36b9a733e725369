//! Times by this thread's own clock, which other work on the machine disturbs least, by that of all threads, and by
//! the wall's.

use std::time::Instant;

use cpu_time::{ProcessTime, ThreadTime};

/// In milliseconds.
#[derive(Default)]
pub struct Times {
    thread: Vec<f64>,
    process: Vec<f64>,
    wall: Vec<f64>,
}

fn quantile(times: &[f64], share: f64) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

impl Times {
    pub fn of<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (wall, process, thread) = (Instant::now(), ProcessTime::now(), ThreadTime::now());
        let result = std::hint::black_box(work());
        self.thread.push(thread.elapsed().as_secs_f64() * 1e3);
        self.process.push(process.elapsed().as_secs_f64() * 1e3);
        self.wall.push(wall.elapsed().as_secs_f64() * 1e3);
        result
    }

    pub fn median(&self) -> f64 {
        quantile(&self.thread, 0.5)
    }

    pub fn worst(&self) -> f64 {
        quantile(&self.thread, 1.0)
    }

    pub fn process(&self) -> f64 {
        quantile(&self.process, 0.5)
    }

    pub fn wall(&self) -> f64 {
        quantile(&self.wall, 0.5)
    }
}
