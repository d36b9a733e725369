//! Whose view of a networked run the Stage and the Log show. Without a network, there is only the server's.

use gasworks_runtime::World;
use gasworks_schemas::names::same_name;

use super::Preview;
use crate::analysis::log::Line;
use crate::analysis::trace::Trace;

impl Preview {
    fn client(&self, name: &str) -> Option<usize> {
        self.at_playhead.clients().position(|client| same_name(client, name))
    }

    fn seen_by(&self) -> Option<usize> {
        self.client(self.view.as_deref()?)
    }

    fn world_of(&self, client: Option<usize>) -> &World {
        client.and_then(|client| self.at_playhead.client_world(client)).unwrap_or(self.at_playhead.world())
    }

    pub(super) fn seen_world(&self) -> &World {
        self.world_of(self.seen_by())
    }

    pub(super) fn seen_trace(&self) -> &Trace {
        self.seen_by().and_then(|client| self.run.trace.clients.get(client)).unwrap_or(&self.run.trace)
    }

    pub(super) fn seen_log(&self, with_nodes: bool) -> &[Line] {
        self.run.log(self.seen_by(), with_nodes)
    }

    /// Where the caster's keys are pressed, whichever view is shown: on its owner's client, if it has one.
    pub(super) fn casters_world(&self) -> &World {
        let owner = || self.client(self.run.trace.scenario()?.client_of(self.caster()?.0)?);
        self.world_of(owner())
    }
}
