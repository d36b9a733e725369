//! A recording that outlasts the world that it began in.

use std::io::Write;

use bevy_ecs::prelude::ResMut;
use gasworks_runtime::World;

use crate::actor_world::Shared;

type Writer = Box<dyn Write + Send + Sync>;

/// Without a writer, it leaves the world's recording to the game.
#[derive(Default)]
pub(crate) struct Recording(Option<Writer>);

impl Recording {
    pub fn start(&mut self, to: Writer, mut world: Option<&mut World>) {
        self.stop(world.as_deref_mut());
        self.0 = Some(to);
        if let Some(world) = world {
            self.follow(world);
        }
    }

    /// A new world is a new part.
    pub fn follow(&self, world: &mut World) {
        if self.0.is_some() {
            world.start_recording();
        }
    }

    pub fn write(&mut self, world: &mut World) {
        if let Some(writer) = &mut self.0
            && !append(writer, &world.drain_recording())
        {
            self.0 = None;
            world.stop_recording();
        }
    }

    pub fn stop(&mut self, world: Option<&mut World>) {
        if let Some((mut writer, world)) = self.0.take().zip(world) {
            append(&mut writer, &world.stop_recording());
        }
    }
}

/// It flushes, since the editor may be following the file.
fn append(writer: &mut Writer, bytes: &[u8]) -> bool {
    let written = writer.write_all(bytes).and_then(|()| writer.flush());
    written
        .inspect_err(|error| log::error!("the recording ends, since it cannot be written: {error}"))
        .is_ok()
}

pub(crate) fn write(mut shared: ResMut<Shared>) {
    let actors = &mut shared.0;
    if let Some(world) = &mut actors.world {
        actors.recording.write(world);
    }
}
