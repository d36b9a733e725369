//! One running world, which its nodes share.
//!
//! A call runs at once, and its signals follow when it is done, so a handler may call again. A hook runs inside a call: it
//! reads the world as it is then, and its changes wait for the call's end.

mod content;
mod frame;
mod host;
mod loan;
mod messages;
mod network;
mod nodes;
mod saves;
mod scenes;
mod signals;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::rc::{Rc, Weak};

use gasworks_runtime::net::{Client, Server, Status};
use gasworks_runtime::{
    ActorId, Commands, Driver, DryRunDice, Event, EventKind, Interest, Library, View, World,
};
use godot::prelude::*;

use crate::problem::{Outcome, Problem, fail, or_report, report};
use crate::stage::{Body, Frame, Space, Stage};
use crate::world::GasworksWorld;
pub use host::{Bridge, Hooks};
use loan::{Access, Loan};
pub use network::{MESSAGE, PACKET};
use nodes::{Arrival, Tie};
use scenes::Unplaced;
use signals::Note;

/// Hooks and handlers that set each other off are stopped after so many rounds.
const MAX_ROUNDS: usize = 1000;

fn interest() -> Interest {
    let state = Interest::ACTORS | Interest::ATTRIBUTES | Interest::TAGS | Interest::EFFECTS;
    let news = Interest::EXECUTIONS | Interest::ABILITIES | Interest::CUES | Interest::GAMEPLAY;
    state | news | Interest::NETWORK | Interest::WARNINGS
}

enum Machine {
    Own(Box<World>, Option<Box<Server>>),
    Client(Box<Client>),
}

impl Machine {
    fn world(&self) -> &World {
        match self {
            Self::Own(world, _) => world,
            Self::Client(client) => client.world(),
        }
    }

    fn own(&mut self) -> Outcome<&mut World> {
        match self {
            Self::Own(world, _) => Ok(world),
            Self::Client(_) => {
                fail("a client only gives input, such as `press`; make this call on the server")
            }
        }
    }
}

type Job = Box<dyn FnOnce(&Session) -> Outcome<()>>;

#[derive(Default)]
pub struct Session {
    this: Weak<Self>,
    node: Cell<Option<InstanceId>>,
    /// Tells its own saves from others', in which the ids of nodes mean nothing.
    run: u64,
    loan: Loan,
    machine: RefCell<Option<Machine>>,
    library: RefCell<Option<Library>>,
    stage: RefCell<Stage>,
    is_3d: Cell<bool>,
    /// The `World2D` or `World3D` of the latest body.
    physics: RefCell<Variant>,
    pub hooks: RefCell<Hooks>,
    /// While a custom step runs.
    commands: RefCell<Option<Commands>>,
    is_dry: Cell<bool>,
    jobs: RefCell<VecDeque<Job>>,

    ties: RefCell<BTreeMap<ActorId, Tie>>,
    /// The actor that is spawning, and whose id is not yet known.
    arriving: RefCell<Option<Arrival>>,
    unplaced: RefCell<Vec<Unplaced>>,
    freed: RefCell<Vec<ActorId>>,

    notes: RefCell<VecDeque<Note>>,
    /// What hooks have to say, which follows the events of their call.
    hook_notes: RefCell<Vec<Note>>,
    is_signalling: Cell<bool>,
    /// Whether the signals that are going out come at a moment when nodes may be added.
    is_safe_moment: Cell<bool>,
    is_flush_due: Cell<bool>,
    /// The part of a microsecond that the last frame left over.
    carry: Cell<f64>,

    content: RefCell<content::Content>,
    network: RefCell<network::Network>,
}

impl Session {
    pub fn new() -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            run: RandomState::new().hash_one(()),
            ..Self::default()
        })
    }

    pub fn belong_to(&self, node: InstanceId) {
        self.node.set(Some(node));
    }

    /// `None` if a script has just freed it.
    pub fn node(&self) -> Option<Gd<GasworksWorld>> {
        Gd::try_from_instance_id(self.node.get()?).ok()
    }

    pub fn library(&self) -> Outcome<Library> {
        self.library.borrow().clone().map_or_else(|| self.no_content(), Ok)
    }

    fn no_content<T>(&self) -> Outcome<T> {
        match self.project() {
            Some(_) => {
                fail("this world has no content, since its project has errors; mend those that were logged")
            }
            None => fail("this world has no content; set its `project`"),
        }
    }

    fn busy<T>() -> Outcome<T> {
        fail("this cannot be done inside a hook, a batch or a dry run; use `call_deferred`")
    }

    pub fn space(&self) -> Space {
        let space = Space {
            is_3d: self.is_3d.get(),
            physics: self.physics.borrow().clone(),
            is_frozen: self.is_dry.get(),
            frame: Frame::now(),
            scale: 1.0,
            ..Space::default()
        };
        match self.node() {
            Some(node) => node.bind().shape(space),
            None => space,
        }
    }

    /// A script's call, with all that has to come before and after it.
    pub fn serve<T: Default>(&self, caller: InstanceId, call: impl FnOnce(&Self) -> Outcome<T>) -> T {
        self.prepare();
        let answer = or_report(caller, call(self));
        self.run_jobs();
        self.flush_soon();
        answer
    }

    /// Starts the world if it can, and catches up with the nodes that were freed.
    fn prepare(&self) {
        if !self.loan.is_free() {
            return;
        }
        if self.library.borrow().is_none() {
            self.follow_project();
        }
        self.despawn_freed();
    }

    pub fn read<T>(&self, read: impl FnOnce(&View) -> Outcome<T>) -> Outcome<T> {
        self.loan.take(|access| match access {
            Access::Free => {
                self.machine.borrow().as_ref().map_or_else(|| self.no_content(), |it| read(it.world()))
            }
            Access::View(view) => read(view),
            Access::Driver(driver) => read(driver),
            Access::Busy => Self::busy(),
        })
    }

    pub fn on_stage<T>(&self, look: impl FnOnce(&mut Stage, &View) -> T) -> Outcome<T> {
        self.read(|view| Ok(look(&mut self.stage.borrow_mut(), view)))
    }

    /// For what needs the whole machine, and so cannot be done inside another call.
    fn operate<T>(&self, call: impl FnOnce(&mut Machine, &mut Bridge<'_>) -> Outcome<T>) -> Outcome<T> {
        self.loan.take(|access| {
            if !matches!(access, Access::Free) {
                return Self::busy();
            }
            let mut machine = self.machine.borrow_mut();
            let Some(machine) = machine.as_mut() else { return self.no_content() };
            let answer = call(machine, &mut Bridge::new(self));
            self.take_events(machine);
            answer
        })
    }

    fn take_events(&self, machine: &mut Machine) {
        let library = machine.world().library().clone();
        let (events, is_cut_off): (Vec<Event>, _) = match machine {
            Machine::Own(world, _) => (world.drain_events().collect(), false),
            Machine::Client(client) => {
                (client.drain_events().collect(), client.status() != Status::Connected)
            }
        };
        let mut notes = self.notes.borrow_mut();
        notes.extend(events.into_iter().map(|event| match event.kind {
            EventKind::Despawned if is_cut_off => Note::Lost(event.actor),
            _ => Note::Event(library.clone(), event),
        }));
        notes.extend(self.hook_notes.take());
    }

    /// Changes the world. Inside a hook it is left for later, and gives nothing.
    pub fn write<T: Default>(
        &self,
        call: impl FnOnce(&mut Driver<'_>) -> Outcome<T> + 'static,
    ) -> Outcome<T> {
        if self.loan.is_free() {
            return self.operate(|machine, host| call(&mut machine.own()?.drive(host)));
        }
        self.loan.take(|access| match access {
            Access::Driver(driver) => call(driver),
            _ => {
                self.when_free(|session| session.write(call).map(drop));
                Ok(T::default())
            }
        })
    }

    /// In a custom step, a change that the runtime can queue runs right after the step. Says whether this is one.
    pub fn command(&self, queue: impl FnOnce(&mut Commands)) -> bool {
        !self.is_client() && self.commands.borrow_mut().as_mut().map(queue).is_some()
    }

    fn when_free(&self, job: impl FnOnce(&Self) -> Outcome<()> + 'static) {
        // Nothing of a dry run may be left.
        if !self.is_dry.get() {
            self.jobs.borrow_mut().push_back(Box::new(job));
        }
    }

    fn run_jobs(&self) {
        for _ in 0..MAX_ROUNDS {
            if !self.loan.is_free() || self.jobs.borrow().is_empty() {
                return;
            }
            for job in self.jobs.take() {
                job(self).unwrap_or_else(|Problem(words)| report(&words));
            }
        }
        self.jobs.take();
        report("hooks keep making changes that call them again; the rest of those changes are dropped");
    }

    pub fn batch(&self, calls: Callable) -> Outcome<()> {
        let session = self.this.clone();
        self.write(move |game| {
            if let Some(session) = session.upgrade() {
                game.batch(|game| session.loan.lend_driver(game, || calls.call(&[])));
            }
            Ok(())
        })
    }

    pub fn dry_run(&self, calls: &Callable, dice: DryRunDice) -> Outcome<Variant> {
        self.operate(|machine, _| {
            let world = machine.own()?;
            self.is_dry.set(true);
            let script = |game: &mut Driver<'_>| self.loan.lend_driver(game, || calls.call(&[]));
            let answer = world.dry_run(&mut Bridge::new(self), dice, script);
            self.is_dry.set(false);
            self.stage.borrow_mut().bodies.values_mut().for_each(Body::end_dry_run);
            Ok(answer)
        })
    }

    pub fn keep_accounts(&self, is_on: bool) -> Outcome<()> {
        self.operate(|machine, _| {
            machine.own()?.keep_accounts(is_on);
            Ok(())
        })
    }
}
