//! Rearranging a tree of steps.

use gasworks_schemas::assets::Step;
use gasworks_schemas::graph::Field;

/// Leads to a step, or to the gap before one: an index, then for each level down a branch and an index.
pub(super) type Address = Vec<usize>;

#[derive(Clone)]
pub(super) enum Change {
    /// `to` is a gap, as the steps stand before the move.
    Move {
        from: Address,
        to: Address,
    },
    Duplicate(Address),
    Wrap(Address),
    /// Puts the steps inside a step in its place.
    Unwrap(Address),
    Remove(Address),
}

/// The lists inside a step, each with what a menu calls it.
pub(super) fn branches(step: &mut Step) -> Vec<(String, &mut Vec<Step>)> {
    let (keyword, mut lists) = (step.keyword(), Vec::new());
    for (name, field) in step.fields() {
        match field {
            Field::Steps(steps) => {
                lists.push((format!("the {}", if lists.is_empty() { keyword } else { name }), steps))
            }
            Field::Ways(ways) => {
                lists.extend((1..).zip(ways).map(|(number, way)| (format!("way {number}"), &mut way.steps)))
            }
            _ => {}
        }
    }
    lists
}

fn locate<'a>(steps: &'a mut Vec<Step>, address: &[usize]) -> Option<(&'a mut Vec<Step>, usize)> {
    match address {
        [index] => (*index <= steps.len()).then_some((steps, *index)),
        [index, branch, rest @ ..] => {
            locate(branches(steps.get_mut(*index)?).into_iter().nth(*branch)?.1, rest)
        }
        [] => None,
    }
}

/// Puts what `with` makes of a step in its place.
fn replace(steps: &mut Vec<Step>, at: &[usize], with: impl FnOnce(Step) -> Vec<Step>) -> Option<()> {
    let (list, index) = locate(steps, at)?;
    let replacements = with(list.get(index)?.clone());
    list.splice(index..=index, replacements);
    Some(())
}

/// Whether a move would change anything, and not put a step inside itself.
pub(super) fn can_move(from: &[usize], to: &[usize]) -> bool {
    !to.starts_with(from) && to != shifted(from, 1)
}

/// So many places further along the same list.
pub(super) fn shifted(address: &[usize], by: isize) -> Address {
    let mut address = address.to_vec();
    address.last_mut().into_iter().for_each(|index| *index = index.saturating_add_signed(by));
    address
}

impl Change {
    /// `None` if it does not fit the steps, which are then as they were.
    pub(super) fn apply(self, steps: &mut Vec<Step>) -> Option<()> {
        match self {
            Self::Move { from, mut to } => {
                locate(steps, &to).filter(|_| can_move(&from, &to))?;
                let (list, index) = locate(steps, &from).filter(|(list, index)| *index < list.len())?;
                let (moved, depth) = (list.remove(index), from.len() - 1);
                if to.starts_with(&from[..depth]) && to[depth] > index {
                    to[depth] -= 1;
                }
                locate(steps, &to).map(|(list, index)| list.insert(index, moved))
            }
            Self::Duplicate(at) => replace(steps, &at, |step| vec![step.clone(), step]),
            Self::Wrap(at) => {
                let mut wrapper = Step::blanks().into_iter().find(|step| matches!(step, Step::If { .. }))?;
                replace(steps, &at, |step| {
                    branches(&mut wrapper)[0].1.push(step);
                    vec![wrapper]
                })
            }
            Self::Unwrap(at) => replace(steps, &at, |mut step| {
                branches(&mut step).into_iter().flat_map(|(_, list)| std::mem::take(list)).collect()
            }),
            Self::Remove(at) => replace(steps, &at, |_| Vec::new()),
        }
    }
}
