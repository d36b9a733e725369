//! What a game can read of a world's actors.

use crate::eval::{Evaluator, Memory, make_spec};
use crate::events::rounded;
use crate::{
    ActorId, AttributeId, EffectFilter, EffectHandle, EffectId, EffectInfo, Error, Explanation, Key, Spec,
    TagId, View,
};

impl View {
    /// The attributes that an actor has.
    pub fn attributes(&self, actor: ActorId) -> Result<impl Iterator<Item = AttributeId>, Error> {
        Ok(self.actor(actor)?.attributes.ids().iter().copied())
    }

    /// An attribute's value with its lasting modifiers.
    #[inline]
    pub fn current(&self, actor: ActorId, attribute: impl Key<AttributeId>) -> Result<f64, Error> {
        self.actor(actor)?
            .attributes
            .current(attribute.resolve(self.library())?)
            .ok_or(Error::MissingAttribute)
    }

    /// An attribute's value without its lasting modifiers.
    #[inline]
    pub fn base(&self, actor: ActorId, attribute: impl Key<AttributeId>) -> Result<f64, Error> {
        self.actor(actor)?.attributes.base(attribute.resolve(self.library())?).ok_or(Error::MissingAttribute)
    }

    /// An attribute's present `min` and `max`, where it has them.
    pub fn bounds(
        &self,
        actor: ActorId,
        attribute: impl Key<AttributeId>,
    ) -> Result<(Option<f64>, Option<f64>), Error> {
        let limits = self
            .actor(actor)?
            .attributes
            .get(attribute.resolve(self.library())?)
            .ok_or(Error::MissingAttribute)?
            .value
            .limits;
        Ok([limits.min, limits.max].map(|bound| bound.is_finite().then_some(bound)).into())
    }

    /// The tags that an actor holds, each with its own count. Their parents are not listed.
    pub fn tags(&self, actor: ActorId) -> Result<impl Iterator<Item = (TagId, u32)>, Error> {
        Ok(self.actor(actor)?.tags.iter())
    }

    /// How many times an actor holds a tag and those below it.
    pub fn tag_count(&self, actor: ActorId, tag: impl Key<TagId>) -> Result<u32, Error> {
        Ok(self.actor(actor)?.tags.within(tag.resolve(self.library())?, self.library()))
    }

    /// Whether an actor holds a tag or one below it.
    pub fn has_tag(&self, actor: ActorId, tag: impl Key<TagId>) -> Result<bool, Error> {
        self.tag_count(actor, tag).map(|count| count > 0)
    }

    /// An actor's active effects, oldest first.
    pub fn effects(&self, actor: ActorId) -> Result<impl Iterator<Item = EffectInfo<'_>>, Error> {
        Ok(self.actor(actor)?.effects.iter().map(move |active| EffectInfo {
            holder: actor,
            view: self,
            active,
        }))
    }

    /// Those of an actor's active effects that match, oldest first.
    pub fn effects_matching<'a>(
        &'a self,
        actor: ActorId,
        filter: &'a EffectFilter,
    ) -> Result<impl Iterator<Item = EffectInfo<'a>>, Error> {
        let selector = filter.selector(self.library())?;
        Ok(self.effects(actor)?.filter(move |effect| selector.matches(effect.active, self.library())))
    }

    /// One active effect.
    pub fn effect(&self, handle: EffectHandle) -> Result<EffectInfo<'_>, Error> {
        let active = self.actor(handle.actor)?.effects.get(handle.serial).ok_or(Error::NoSuchEffect)?;
        Ok(EffectInfo { holder: handle.actor, view: self, active })
    }

    /// The stacks of all copies of an effect on an actor.
    pub fn stacks(&self, actor: ActorId, effect: impl Key<EffectId>) -> Result<u32, Error> {
        let copies = self.actor(actor)?.effects.copies_of(effect.resolve(self.library())?);
        Ok(copies.map(|copy| copy.stacks).fold(0, u32::saturating_add))
    }

    /// Makes a spec at level 1, taking its snapshots of the source now.
    #[inline]
    pub fn spec(&self, effect: impl Key<EffectId>, source: ActorId) -> Result<Spec, Error> {
        self.actors.prefetch(source);
        self.actor(source)?.attributes.prefetch();
        Ok(make_spec(self, effect.resolve(self.library())?, source, None))
    }

    /// What [`World::set_user_data`] has set, or else 0. It can still be read for at least 60 s of the world's time
    /// after the actor is despawned, as on its `Despawned` event.
    #[inline]
    pub fn user_data(&self, actor: ActorId) -> Result<u64, Error> {
        self.actors.last_known(actor).ok_or(Error::NoSuchActor)?;
        Ok(self.user_data.get(actor))
    }

    /// Accounts for an attribute's present value. It changes nothing, and is too slow for every actor in every frame.
    pub fn explain(&self, actor: ActorId, attribute: impl Key<AttributeId>) -> Result<Explanation, Error> {
        let attribute = attribute.resolve(self.library())?;
        self.actor(actor)?;
        Evaluator::new(self, &mut Memory::default(), None)
            .explain(actor, attribute)
            .ok_or(Error::MissingAttribute)
    }

    /// All about an actor as lines of text: attributes with their explanations, tags, effects and abilities. It is for
    /// people to read, so its wording may change.
    pub fn dump(&self, actor: ActorId) -> Result<String, Error> {
        let library = self.library();
        let template = self.actor(actor)?.template;
        let kind = template.map(|template| format!(" ({})", library.name(template))).unwrap_or_default();
        let mut lines = vec![format!("{actor}{kind} at {}", self.now())];
        let times = |count: u32| if count > 1 { format!(" ×{count}") } else { String::new() };
        for attribute in self.attributes(actor)?.filter(|attribute| !library.attribute(*attribute).meta) {
            lines.push(self.explain(actor, attribute)?.describe(library));
        }
        lines.extend(
            self.tags(actor)?.map(|(tag, count)| format!("tag {}{}", library.name(tag), times(count))),
        );
        for effect in self.effects(actor)? {
            let spec = effect.spec();
            let mut line = format!(
                "effect {}{} from {}",
                library.name(spec.effect),
                times(effect.stacks()),
                spec.source
            );
            if spec.level != 1.0 {
                line += &format!(", level {}", rounded(spec.level));
            }
            if let Some(left) = effect.remaining() {
                line += &format!(", {left} left");
            }
            for (name, value) in effect.vars() {
                line += &format!(", {name} {}", rounded(value));
            }
            if effect.is_inhibited() {
                line += ", inhibited";
            }
            lines.push(line);
        }
        for grant in self.grants(actor)? {
            let mut line = format!("ability {}", library.name(grant.ability()));
            let running = self.abilities(actor)?.filter(|running| running.ability() == grant.ability());
            let nodes =
                running.flat_map(|running| running.tasks()).filter_map(|task| library.node(task.node()));
            for node in nodes {
                line += &format!(", waiting at {}", node.name());
            }
            if let Some((left, _)) = grant.recharge() {
                line += &format!(", next charge in {left}");
            }
            lines.push(line);
        }
        Ok(lines.join("\n"))
    }
}
