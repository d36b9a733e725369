//! Handing events to the game without borrowing the world, and without allocating each frame.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::Event;

/// The buffer that a world fills next. A [`Drain`] puts its own here when it is dropped.
#[derive(Default)]
pub(super) struct SpareBuffer(Arc<Mutex<Vec<Event>>>);

/// A copy of a world has buffers of its own.
impl Clone for SpareBuffer {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl SpareBuffer {
    /// Takes the events, and leaves room for as many again.
    #[inline]
    pub fn drain(&self, events: &mut Vec<Event>) -> Drain {
        if events.is_empty() {
            return Drain { events: VecDeque::new(), home: None };
        }
        let mut spare = self.0.lock().map(|mut spare| std::mem::take(&mut *spare)).unwrap_or_default();
        spare.reserve(events.len());
        Drain { events: std::mem::replace(events, spare).into(), home: Some(Arc::clone(&self.0)) }
    }
}

pub(crate) struct Drain {
    events: VecDeque<Event>,
    home: Option<Arc<Mutex<Vec<Event>>>>,
}

impl Iterator for Drain {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.events.len(), Some(self.events.len()))
    }
}

impl Drop for Drain {
    #[inline]
    fn drop(&mut self) {
        if let Some(home) = &self.home
            && let Ok(mut spare) = home.lock()
        {
            self.events.clear();
            *spare = std::mem::take(&mut self.events).into();
        }
    }
}
