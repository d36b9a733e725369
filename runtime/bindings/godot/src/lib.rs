//! Gasworks as a Godot extension.
//!
//! The nodes are thin: each call goes to a [`session::Session`], and no node is bound while a script runs. So a signal's
//! handler or a hook may call anything. The comments on the classes are the help that Godot shows.

/// A dictionary for a script.
macro_rules! record {
    ($($key:literal => $value:expr),* $(,)?) => {{
        let mut record = VarDictionary::new();
        $(record.set(&$key.to_variant(), &$value.to_variant());)*
        record
    }};
}

/// The arguments of a signal or of a dynamic call.
macro_rules! variants {
    ($($value:expr),* $(,)?) => { [$($value.to_variant()),*] };
}

mod actor;
mod arguments;
mod editor;
mod loader;
mod problem;
mod project;
mod session;
mod stage;
mod world;

#[expect(unsafe_code, reason = "the entry point of an extension")]
mod entry {
    use godot::prelude::*;

    struct Gasworks;

    // SAFETY: Godot's objects are used on the thread that Godot calls from, and never sent to another.
    #[gdextension]
    unsafe impl ExtensionLibrary for Gasworks {
        fn on_stage_init(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::loader::register();
            }
        }

        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::loader::unregister();
            }
        }
    }
}
