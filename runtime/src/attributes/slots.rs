use crate::AttributeId;

/// An attribute's bounds, as last worked out. Infinite where there is none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limits {
    pub min: f64,
    pub max: f64,
    /// The lowest that base can be: `min`, less a temporary bonus that can be spent.
    pub floor: f64,
}

impl Limits {
    pub const NONE: Self = Self { min: f64::NEG_INFINITY, max: f64::INFINITY, floor: f64::NEG_INFINITY };

    pub fn clamp_current(&self, value: f64) -> f64 {
        self.clamp(value, self.min)
    }

    pub fn clamp_base(&self, value: f64) -> f64 {
        self.clamp(value, self.floor)
    }

    fn clamp(&self, value: f64, lowest: f64) -> f64 {
        // If the bounds cross, `min` wins. Adding 0 turns -0 into 0, on which platforms' `min` and `max` disagree.
        value.min(self.max.max(self.min)).max(lowest) + 0.0
    }

    /// What base becomes under these bounds. `old_max` is given if it is to keep its ratio.
    pub fn enforce(&self, base: f64, old_max: Option<f64>) -> f64 {
        let scaled = match old_max.filter(|old| *old != self.max && *old != 0.0 && old.is_finite()) {
            // Full stays exactly full, whatever the rounding.
            Some(old) if base == old => self.max,
            Some(old) => base * self.max / old,
            None => base,
        };
        self.clamp_base(if scaled.is_finite() { scaled } else { base })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Value {
    pub base: f64,
    pub current: f64,
    pub limits: Limits,
}

impl Value {
    pub fn unmodified(base: f64) -> Self {
        Self { base, current: base, limits: Limits::NONE }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub id: AttributeId,
    /// Whether a lasting modifier is on it. If not, working it out need not look at the actor's effects.
    pub modified: bool,
    /// Its place among the world's unsettled changes.
    pub change: Option<u32>,
    pub value: Value,
}

/// The attributes that one actor has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Attributes {
    /// Sorted by id.
    slots: Vec<Slot>,
}

impl Attributes {
    fn position(&self, id: AttributeId) -> Result<usize, usize> {
        // Most actors have the project's first sets, which puts an attribute at its own index.
        match self.slots.get(id.0 as usize) {
            Some(slot) if slot.id == id => Ok(id.0 as usize),
            _ => self.slots.binary_search_by_key(&id, |slot| slot.id),
        }
    }

    pub fn get(&self, id: AttributeId) -> Option<&Slot> {
        self.position(id).ok().map(|index| &self.slots[index])
    }

    pub fn get_mut(&mut self, id: AttributeId) -> Option<&mut Slot> {
        self.position(id).ok().map(|index| &mut self.slots[index])
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    pub fn slots_mut(&mut self) -> &mut [Slot] {
        &mut self.slots
    }

    /// Whether it is new. One that is already there is left alone.
    pub fn insert(&mut self, id: AttributeId, base: f64) -> bool {
        let slot = Slot { id, modified: false, change: None, value: Value::unmodified(base) };
        self.position(id).map_err(|index| self.slots.insert(index, slot)).is_err()
    }

    pub fn remove(&mut self, id: AttributeId) -> Option<Slot> {
        self.position(id).ok().map(|index| self.slots.remove(index))
    }
}
