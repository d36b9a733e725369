//! Effects that remember and react, and what makes abilities feel right: buffers, global cooldowns and overdrafts.

mod applications;
mod carrying_over;
mod changes;
mod exclusive;
mod far_steps;
mod limits;
mod passing_on;
mod periods;
mod presses;
mod shorthand;
mod vars;
