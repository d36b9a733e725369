//! Letting time pass. The world stops at each hit and each wall on the way, so the length of a frame hardly shows.

use gasworks_runtime::Micros;

use super::signals::Note;
use super::{Machine, Session};
use crate::problem::{Outcome, Problem, fail, report};
use crate::stage::{Report, Space};

/// A longer advance is cut into steps of this length, so that what is launched in it can hit in time.
const STEP: Micros = Micros::new(20_000);
const PATIENCE: Micros = Micros::new(500_000);
const MAX_STEPS: u64 = 3000;

impl Session {
    /// One physics frame. `seconds` is `None` if the game moves time itself.
    pub fn tick(&self, seconds: Option<f64>) {
        self.follow_project();
        self.follow_peer();
        self.prepare();
        if self.library().is_ok() {
            self.follow_link();
            let advanced = seconds.map_or(Ok(()), |seconds| self.advance(seconds));
            advanced.unwrap_or_else(|Problem(words)| report(&words));
            self.write_recording();
        }
        self.run_jobs();
        self.flush(true);
    }

    pub fn advance(&self, seconds: f64) -> Outcome<()> {
        if !(seconds.is_finite() && seconds >= 0.0) {
            return fail(format!("time cannot advance by {seconds} seconds"));
        } else if self.is_dry.get() && self.loan.can_drive() {
            return self.write(move |game| Ok(game.advance(Micros::from_seconds(seconds))?));
        } else if !self.loan.is_free() {
            return Self::busy();
        }
        let exact = seconds * 1e6 + self.carry.get();
        self.carry.set(exact - exact.round());
        let mut left = exact.round() as u64;
        let (space, step) = (self.space(), STEP.get().max(left / MAX_STEPS));
        self.follow_owners();
        while left > 0 {
            let time = Micros::new(left.min(step));
            self.step(time, &space)?;
            left -= time.get();
        }
        self.exchange();
        self.flush(true);
        Ok(())
    }

    fn step(&self, time: Micros, space: &Space) -> Outcome<()> {
        let is_server = self.is_server();
        let catch_up = || self.on_stage(|stage, view| stage.catch_up(view, space, is_server));
        catch_up()?;
        if self.is_client() {
            self.pass(time)?;
            self.on_stage(|stage, view| {
                stage.next_report(view, space, view.now());
                // The server says nothing more of one whose owner it has hidden since.
                let overdue = stage.flights.iter().filter(|(_, flight)| flight.ends + PATIENCE < view.now());
                overdue.for_each(|(projectile, _)| self.note(Note::Landed(*projectile)));
            })?;
            return catch_up();
        }
        let now = || self.read(|view| Ok(view.now()));
        let until = now()? + time;
        // Projectiles that launch each other in no time go on in the next frame.
        let mut budget = self.on_stage(|stage, _| 256 + 8 * stage.flights.len() + stage.bodies.len())?;
        let mut has_arrived = false;
        while budget > 0 {
            budget -= 1;
            match self.on_stage(|stage, view| stage.next_report(view, space, until))? {
                Some((at, report)) => {
                    self.pass(at - now()?)?;
                    if self.on_stage(|stage, view| stage.arrive(report, view, space))? {
                        self.report(report);
                    }
                }
                None if has_arrived => break,
                None => {
                    self.pass(until - now()?)?;
                    has_arrived = true;
                }
            }
        }
        if !has_arrived {
            self.pass(until - now()?)?;
        }
        catch_up()
    }

    fn pass(&self, time: Micros) -> Outcome<()> {
        self.operate(|machine, host| {
            match machine {
                Machine::Own(world, None) => world.drive(host).advance(time)?,
                Machine::Own(world, Some(server)) => server.advance(world, host, time),
                Machine::Client(client) => client.advance(time, host),
            }
            Ok(())
        })?;
        self.run_jobs();
        Ok(())
    }

    fn report(&self, report: Report) {
        let _it_may_have_ended = self.write(move |game| {
            Ok(match report {
                Report::Block(actor) => game.block_motion(actor).map(drop),
                Report::Hit(projectile, actor, hit) => {
                    game.projectile_hit(projectile, actor, Some(hit)).map(drop)
                }
                Report::End(projectile) => game.end_projectile(projectile),
            }?)
        });
        self.run_jobs();
    }
}
