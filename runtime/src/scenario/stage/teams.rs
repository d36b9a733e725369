//! A grid for each team, so that a crowd of allies costs nothing in the search for an enemy.

use std::collections::BTreeMap;

use super::grid::{Grid, Patch};

/// The bits of the team attribute. Those with none are each their own only ally.
pub(super) type Team = Option<u64>;

/// Where something is filed.
pub(super) type Shelf = (Team, Patch);

/// None of the grids is empty.
#[derive(Clone, Debug)]
pub(super) struct TeamGrids<K>(BTreeMap<Team, Grid<K>>);

impl<K> Default for TeamGrids<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Copy + Ord> TeamGrids<K> {
    pub fn refile(&mut self, key: K, old: Option<Shelf>, new: Option<Shelf>) {
        if old == new {
            return;
        }
        if let Some((team, patch)) = old
            && let Some(grid) = self.0.get_mut(&team)
        {
            grid.remove(key, patch);
            if grid.is_empty() {
                self.0.remove(&team);
            }
        }
        if let Some((team, patch)) = new {
            self.0.entry(team).or_default().insert(key, patch);
        }
    }

    /// All but that of one team.
    pub fn against(&self, team: Team) -> impl Iterator<Item = &Grid<K>> {
        self.0.iter().filter(move |(own, _)| team.is_none() || **own != team).map(|(_, grid)| grid)
    }

    /// All that may be in a patch, other than those of the `spared` team.
    pub fn within(&self, patch: Patch, spared: Team, work: &mut u64) -> Vec<K> {
        self.against(spared).flat_map(|grid| grid.within(patch, work)).collect()
    }
}
