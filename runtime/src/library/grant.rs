use crate::{ActorId, TagId};

/// The terms on which an actor gets an ability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grant {
    pub(crate) level: f64,
    pub(crate) input: Option<TagId>,
    pub(crate) item: Option<ActorId>,
}

impl Default for Grant {
    fn default() -> Self {
        Self { level: 1.0, input: None, item: None }
    }
}

impl Grant {
    /// Sets the level, which is 1 to start with.
    #[must_use]
    pub fn with_level(self, level: f64) -> Self {
        Self { level, ..self }
    }

    /// Sets the tag of the button that starts it.
    #[must_use]
    pub fn with_input(self, input: TagId) -> Self {
        Self { input: Some(input), ..self }
    }

    /// Sets the actor that the ability's formulas and costs know as `item`.
    #[must_use]
    pub fn with_item(self, item: ActorId) -> Self {
        Self { item: Some(item), ..self }
    }
}
