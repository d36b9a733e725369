use crate::manual;
use crate::starter::{Sample, Starter};

/// A page of the manual to follow, and the project that it starts from.
#[derive(Clone, Copy, Debug)]
pub struct Tutorial {
    pub page: &'static str,
    pub starter: Starter,
}

impl Tutorial {
    pub const ALL: [Self; 4] = [
        Self { page: "start.md", starter: Starter::Empty },
        Self { page: "tutorial.md", starter: Starter::Empty },
        Self { page: "first-ability.md", starter: Starter::Empty },
        Self { page: "balancing.md", starter: Starter::Sample(Sample::Arena) },
    ];

    pub fn title(self) -> &'static str {
        manual::page(self.page).map_or(self.page, manual::Page::title)
    }
}
