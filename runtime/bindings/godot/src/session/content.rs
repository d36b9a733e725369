//! Where the world's content comes from, and who watches it play: saves of the project, the live link and recordings.

use std::fs::File;
use std::io::Write;

use gasworks_link::{Link, Options};
use gasworks_runtime::{Library, World};
use godot::classes::Os;
use godot::prelude::*;

use super::signals::Note;
use super::{Machine, Session, interest};
use crate::loader::{call_singleton, on_disk};
use crate::problem::{Outcome, Problem, fail, report, warn};
use crate::project::GasworksProject;

#[derive(Default)]
pub struct Content {
    /// The resource and its version, as of the last look.
    seen: Option<(InstanceId, u64)>,
    link: Option<Link>,
    /// The checkbox, as of the last look.
    is_link_checked: bool,
    recording: Option<File>,
}

impl Session {
    pub fn project(&self) -> Option<Gd<GasworksProject>> {
        self.node()?.bind().project.clone()
    }

    /// Starts the world, or swaps in what has been saved.
    pub(super) fn follow_project(&self) {
        let Some(project) = self.project().filter(|_| self.loan.is_free()) else { return };
        GasworksProject::poll(project.clone());
        let seen = Some((project.instance_id(), project.bind().version()));
        let Some(library) = project.bind().library().cloned() else { return };
        if std::mem::replace(&mut self.content.borrow_mut().seen, seen) == seen {
            return;
        }
        if self.library().is_err() {
            self.library.replace(Some(library));
            self.follow_peer();
            if self.machine.borrow().is_none() {
                self.start_afresh();
            }
        } else if !self.is_client() {
            self.swap(&library);
        }
    }

    /// In place of a server's. Says whether that differs.
    pub(super) fn return_to_own_content(&self) -> bool {
        let Some(own) = self.project().and_then(|project| project.bind().library().cloned()) else {
            return false;
        };
        self.library
            .replace(Some(own.clone()))
            .is_some_and(|old| old.to_exact_bundle() != own.to_exact_bundle())
    }

    /// An empty world of its own, in which the nodes that are there spawn.
    pub(super) fn start_afresh(&self) {
        let Some((library, node)) = self.library().ok().zip(self.node()) else { return };
        let seed = u64::try_from(node.bind().dice_seed).unwrap_or_else(|_| godot::global::randi() as u64);
        let mut world = World::new(&library, seed);
        world.listen(interest());
        self.untie_all();
        self.machine.replace(Some(Machine::Own(Box::new(world), None)));
        self.spawn_waiting();
    }

    fn swap(&self, library: &Library) {
        // An edit comes over the link and then again as it is saved, and each swap costs the clients their sessions.
        if self.library().is_ok_and(|old| old.to_exact_bundle() == library.to_exact_bundle()) {
            return;
        }
        match self.operate(|machine, host| Ok(machine.own()?.drive(host).swap_library(library)?)) {
            Ok(carry_over) => carry_over.lost().for_each(warn),
            Err(Problem(words)) => return report(&words),
        }
        self.take_library(library);
        self.reconcile_flights();
        self.spawn_waiting();
    }

    pub(super) fn take_library(&self, library: &Library) {
        self.library.replace(Some(library.clone()));
        self.network.borrow_mut().askers.values_mut().for_each(|asker| asker.copies = 0);
        self.note(Note::World("content_changed", Vec::new()));
    }

    /// A swap may lose a projectile without an event.
    pub(super) fn reconcile_flights(&self) {
        let lost = self.on_stage(|stage, view| {
            stage.flights.keys().copied().filter(|it| view.projectile(*it).is_err()).collect::<Vec<_>>()
        });
        lost.into_iter().flatten().for_each(|projectile| self.note(Note::Landed(projectile)));
    }

    pub fn open_link(&self, address: &str, token: &str) -> Outcome<()> {
        let name = call_singleton("ProjectSettings", "get_setting", &variants!["application/config/name"]);
        let mut options = Options::new(name.to_string());
        if !address.is_empty() {
            let Ok(address) = address.trim().parse() else {
                return fail(format!("`{address}` is no address with a port, such as 0.0.0.0:7777"));
            };
            options = options.with_address(address);
        }
        if !token.is_empty() {
            options = options.with_token(token);
        }
        self.close_link();
        self.content.borrow_mut().link = Some(Link::open(options)?);
        Ok(())
    }

    pub fn close_link(&self) {
        self.content.borrow_mut().link = None;
    }

    pub fn link_details(&self) -> VarDictionary {
        self.content.borrow().link.as_ref().map_or_else(VarDictionary::new, |link| {
            record! { "address" => link.address().to_string(), "token" => link.token(), "is_attached" => link.is_attached() }
        })
    }

    pub(super) fn follow_link(&self) {
        let is_checked = self.node().is_some_and(|node| node.bind().live_link)
            && Os::singleton().is_debug_build()
            && !self.is_client();
        let was_checked = std::mem::replace(&mut self.content.borrow_mut().is_link_checked, is_checked);
        if is_checked && !was_checked && self.content.borrow().link.is_none() {
            self.open_link("", "").unwrap_or_else(|Problem(words)| warn(&words));
        } else if was_checked && !is_checked {
            self.close_link();
        }
        let edited = self.operate(|machine, _| {
            let world = machine.own()?;
            Ok(self.content.borrow_mut().link.as_mut().and_then(|link| link.poll(world)))
        });
        if let Ok(Some(library)) = edited {
            self.swap(&library);
        }
    }

    pub fn start_recording(&self, path: &GString) -> Outcome<()> {
        self.stop_recording()?;
        let file = File::create(on_disk(path)).or_else(|why| fail(format!("cannot write {path}: {why}")))?;
        self.content.borrow_mut().recording = Some(file);
        self.resume_recording()
    }

    /// A restored world begins a new part of the same file.
    pub(super) fn resume_recording(&self) -> Outcome<()> {
        self.operate(|machine, _| {
            if self.content.borrow().recording.is_some() {
                machine.own()?.start_recording();
            }
            Ok(())
        })
    }

    pub(super) fn write_recording(&self) {
        if self.content.borrow().recording.is_none() {
            return;
        }
        let written = self.operate(|machine, _| {
            let bytes = machine.own()?.drain_recording();
            self.content.borrow_mut().recording.iter_mut().try_for_each(|file| Ok(file.write_all(&bytes)?))
        });
        if let Err(Problem(words)) = written {
            report(&format!("the recording has stopped: {words}"));
            let _it_has_failed_already = self.stop_recording();
            self.content.borrow_mut().recording = None;
        }
    }

    pub fn stop_recording(&self) -> Outcome<()> {
        self.operate(|machine, _| {
            let rest = machine.own()?.stop_recording();
            self.content.borrow_mut().recording.take().map_or(Ok(()), |mut file| Ok(file.write_all(&rest)?))
        })
    }

    /// As the world's node goes.
    pub fn finish_recording(&self) {
        if let (Some(mut file), Ok(mut machine)) =
            (self.content.borrow_mut().recording.take(), self.machine.try_borrow_mut())
            && let Some(Machine::Own(world, _)) = machine.as_mut()
            && let Err(why) = file.write_all(&world.stop_recording())
        {
            report(&format!("the end of the recording is lost: {why}"));
        }
    }
}
