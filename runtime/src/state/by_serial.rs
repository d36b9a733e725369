use smallvec::SmallVec;

/// A list in order of serial, which is oldest first.
#[derive(Debug)]
pub(crate) struct BySerial<T>(Vec<T>);

impl<T: Clone> Clone for BySerial<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }
}

pub(crate) trait Numbered {
    fn serial(&self) -> u64;
}

impl<T> BySerial<T> {
    pub(super) const EMPTY: Self = Self(Vec::new());

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}

impl<T> Default for BySerial<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T> std::ops::Deref for BySerial<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Numbered> BySerial<T> {
    /// The newest is the likeliest to be asked for.
    #[inline]
    fn position(&self, serial: u64) -> Option<usize> {
        if self.0.last()?.serial() == serial { Some(self.0.len() - 1) } else { self.search(serial) }
    }

    #[inline(never)]
    fn search(&self, serial: u64) -> Option<usize> {
        self.0.binary_search_by_key(&serial, T::serial).ok()
    }

    #[inline]
    pub fn get(&self, serial: u64) -> Option<&T> {
        self.0.get(self.position(serial)?)
    }

    #[inline]
    pub fn get_mut(&mut self, serial: u64) -> Option<&mut T> {
        let place = self.position(serial)?;
        self.0.get_mut(place)
    }

    #[cfg(feature = "net")]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut()
    }

    /// It goes last, but for those with local serials.
    #[inline]
    pub fn push(&mut self, item: T) {
        if self.0.capacity() == 0 {
            // Most lists never hold more than one.
            self.0.reserve_exact(1);
        }
        let serial = item.serial();
        self.0.push(item);
        let mut place = self.0.len() - 1;
        while place > 0 && self.0[place - 1].serial() >= serial {
            self.0.swap(place - 1, place);
            place -= 1;
        }
    }

    #[inline]
    pub fn remove(&mut self, serial: u64) -> Option<T> {
        let place = self.position(serial)?;
        if place + 1 == self.0.len() { self.0.pop() } else { Some(self.0.remove(place)) }
    }

    pub fn retain_mut(&mut self, keeps: impl FnMut(&mut T) -> bool) {
        self.0.retain_mut(keeps);
    }

    /// The serials of those that pass now, for going through them while the list changes.
    #[inline]
    pub fn serials(&self, test: impl Fn(&T) -> bool) -> SmallVec<[u64; 4]> {
        let mut serials = SmallVec::new();
        for item in &self.0 {
            if test(item) {
                serials.push(item.serial());
            }
        }
        serials
    }
}
