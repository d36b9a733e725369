//! Lets a script reach a world that is in the middle of a call: a hook may read it, and a batch or a dry run may drive it.

#![expect(unsafe_code, reason = "a borrow cannot pass through a script")]

use std::cell::Cell;

use gasworks_runtime::{Driver, View};

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Free,
    Busy,
    Viewing(*const View),
    Driving(*mut Driver<'static>),
}

/// What a call may use.
pub enum Access<'a, 'b> {
    /// Nothing else is under way.
    Free,
    Busy,
    View(&'a View),
    Driver(&'a mut Driver<'b>),
}

#[derive(Default)]
pub struct Loan(Cell<State>);

/// Puts the state back, after a panic too.
struct Guard<'a>(&'a Cell<State>, State);

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        self.0.set(self.1);
    }
}

impl Loan {
    fn set(&self, state: State) -> Guard<'_> {
        Guard(&self.0, self.0.replace(state))
    }

    pub fn is_free(&self) -> bool {
        matches!(self.0.get(), State::Free)
    }

    pub fn can_drive(&self) -> bool {
        matches!(self.0.get(), State::Free | State::Driving(_))
    }

    pub fn lend_view<T>(&self, view: &View, script: impl FnOnce() -> T) -> T {
        let _guard = self.set(State::Viewing(view));
        script()
    }

    pub fn lend_driver<T>(&self, driver: &mut Driver<'_>, script: impl FnOnce() -> T) -> T {
        let _guard = self.set(State::Driving(std::ptr::from_mut(driver).cast()));
        script()
    }

    /// Any call that comes meanwhile finds it busy.
    pub fn take<T>(&self, call: impl for<'a, 'b> FnOnce(Access<'a, 'b>) -> T) -> T {
        let guard = self.set(State::Busy);
        call(match guard.1 {
            State::Free => Access::Free,
            State::Busy => Access::Busy,
            // SAFETY: a pointer is in the state only while the `lend_…` call that holds its borrow is further up the
            // stack. It is out of the state for as long as `call` runs, so no second reference is made from it, and
            // `call` works for any lifetime, so it cannot keep this one.
            State::Viewing(view) => Access::View(unsafe { &*view }),
            // SAFETY: as above.
            State::Driving(driver) => Access::Driver(unsafe { &mut *driver }),
        })
    }
}
