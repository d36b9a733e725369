//! A freshly spawned actor, alone in a world, for whom an ability's numbers are worked out.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use gasworks_runtime::{AbilityId, ActorId, EffectId, Error, Library, NoHost, TemplateId, Tooltip, World};
use gasworks_schemas::assets::{ActorTemplate, Asset, NameKind, StartingAbility};

/// The templates of an ability's owner, and of the item that lends it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pairing {
    /// `None` in a project that has no template to choose.
    pub actor: Option<TemplateId>,
    pub item: Option<TemplateId>,
}

/// Which templates have or lend which abilities.
pub struct Owners<'a> {
    library: &'a Library,
    /// By ability, in order of name, each with whether it only lends it.
    givers: HashMap<AbilityId, Vec<(TemplateId, bool)>>,
    /// The templates that are not items, with their attributes.
    wielders: Vec<(TemplateId, HashSet<u32>)>,
}

impl<'a> Owners<'a> {
    pub fn new(library: &'a Library) -> Self {
        let (names, project) = (library.checked().names(), library.checked().project());
        let mut owners = Self { library, givers: HashMap::new(), wielders: Vec::new() };
        for (index, id) in (0..).zip(library.ids::<TemplateId>()) {
            let Some(Asset::Actor(template)) = names.asset(project, NameKind::Actor, index) else { continue };
            let ActorTemplate { abilities, lends, wears, sets, .. } = template;
            for (list, is_lent) in [(abilities, false), (lends, true)] {
                let id_of = |grant: &StartingAbility| library.id::<AbilityId>(&grant.ability).ok();
                for ability in list.iter().filter_map(id_of) {
                    owners.givers.entry(ability).or_default().push((id, is_lent));
                }
            }
            if !abilities.is_empty() || (lends.is_empty() && wears.is_empty()) {
                let sets = sets.iter().filter_map(|set| names.find(NameKind::Set, set).ok());
                owners.wielders.push((id, sets.flat_map(|set| names.members(set)).copied().collect()));
            }
        }
        owners
    }

    /// With none `chosen`, it is the first template that has or lends the ability.
    pub fn pairing(&self, ability: AbilityId, chosen: Option<TemplateId>) -> Pairing {
        let mut givers = self.givers.get(&ability).into_iter().flatten();
        match givers.find(|(template, _)| chosen.is_none_or(|chosen| chosen == *template)) {
            Some(&(item, true)) => Pairing { actor: self.wielder(ability), item: Some(item) },
            Some(&(actor, false)) => Pairing { actor: Some(actor), item: None },
            None => Pairing { actor: chosen.or_else(|| self.wielder(ability)), item: None },
        }
    }

    /// The first of the templates that have the most of the attributes that the ability names.
    fn wielder(&self, ability: AbilityId) -> Option<TemplateId> {
        let (names, project) = (self.library.checked().names(), self.library.checked().project());
        let index = names.find(NameKind::Ability, self.library.name(ability)).ok()?;
        let (lineage, _) = names.lineage(project, NameKind::Ability, index);
        let file = |index: u32| project.file(&names.declared(NameKind::Ability)[index as usize].file);
        let usages = lineage.into_iter().filter_map(file).flat_map(|file| file.usages());
        let named: HashSet<u32> = usages
            .filter(|usage| usage.kind == NameKind::Attribute)
            .filter_map(|usage| names.find(NameKind::Attribute, &usage.name).ok())
            .collect();
        let best = self.wielders.iter().min_by_key(|(_, own)| Reverse(named.intersection(own).count()));
        best.map(|(template, _)| *template)
    }
}

pub struct Holder {
    world: World,
    actor: ActorId,
    item: Option<ActorId>,
}

impl Holder {
    pub fn new(library: &Library, pairing: Pairing) -> Result<Self, Error> {
        let (mut world, mut host) = (World::new(library, 0), NoHost);
        let mut driver = world.drive(&mut host);
        let actor = match pairing.actor {
            Some(template) => driver.spawn(template)?,
            None => driver.spawn_empty()?,
        };
        let item = pairing.item.map(|template| driver.spawn(template)).transpose()?;
        if let Some(item) = item {
            driver.equip(actor, item)?;
        }
        Ok(Self { world, actor, item })
    }

    /// The actor applies an effect to itself.
    pub fn take(&mut self, effect: EffectId) -> Result<(), Error> {
        let spec = self.world.spec(effect, self.actor)?;
        self.world.drive(&mut NoHost).apply(&spec, self.actor).map(drop)
    }

    /// The ability as the actor's grant has it, or else as one at level 1 would; and that level, before tunes.
    pub fn tooltip(&self, ability: AbilityId) -> Result<(Tooltip<'_>, f64), Error> {
        let mut grants = self.world.grants(self.actor)?;
        match grants.find(|grant| grant.ability() == ability && grant.item() == self.item) {
            Some(grant) => Ok((grant.tooltip(), grant.level())),
            None => Ok((self.world.ability_tooltip(self.actor, ability, 1.0)?, 1.0)),
        }
    }
}
