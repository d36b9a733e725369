//! The live link to the editor.

use bevy_app::{App, PreUpdate};
use bevy_ecs::prelude::*;
use gasworks_link::{Link, Options};

use crate::plugin::Swap;
use crate::{Error, Gasworks, bundle};

/// The open link, for its address and its token. Removing this resource closes it, and inserting one is another way to
/// open it.
#[derive(Resource, Debug)]
pub struct LiveLink(pub Link);

pub(crate) fn open_and_follow(app: &mut App, options: Option<Options>) {
    app.add_systems(PreUpdate, poll.in_set(Swap).run_if(resource_exists::<LiveLink>));
    match options.map(Link::open) {
        Some(Ok(link)) => _ = app.insert_resource(LiveLink(link)),
        Some(Err(error)) => log::error!("{error}"),
        None => {}
    }
}

fn poll(mut link: ResMut<LiveLink>, mut gasworks: Gasworks, mut has_warned: Local<bool>) {
    match gasworks.world_mut().map(|world| link.0.poll(world)) {
        Ok(Some(library)) => bundle::swap_in(&library, &mut gasworks),
        Err(Error::OnClient) if link.0.is_attached() && !*has_warned => {
            *has_warned = true;
            log::warn!("a client shows the editor nothing and takes no edits: attach to its server");
        }
        _ => {}
    }
}
