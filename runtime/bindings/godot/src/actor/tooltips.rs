//! What players read, in their language.

use gasworks_runtime::{AbilityId, AttributeId, DisplayInfo, EffectId, TemplateId, Tooltip};
use godot::prelude::*;

use super::GasworksActor;
use super::effects::matching;
use crate::problem::{Outcome, fail};
use crate::session::Session;

/// A PO file from `gasworks export --text` has the key as the context, and a CSV file has it as the message.
fn translated(session: &Session, display: &DisplayInfo<'_>, part: &str, text: &str) -> String {
    let Some(world) = session.node().filter(|_| !text.is_empty()) else { return text.to_owned() };
    let key = format!("{}.{part}", display.key());
    let by_context = world.tr_ex(text).context(key.as_str()).done().to_string();
    if by_context != text {
        return by_context;
    }
    Some(world.tr(key.as_str()).to_string()).filter(|by_key| *by_key != key).unwrap_or(by_context)
}

fn describe(
    session: &Session,
    display: &DisplayInfo<'_>,
    tooltip: Option<Tooltip<'_>>,
) -> Outcome<VarDictionary> {
    let mut text = translated(session, display, "text", display.text());
    let (mut values, mut data) = (VarDictionary::new(), VarDictionary::new());
    if let Some(tooltip) = tooltip {
        tooltip.fill(&std::mem::take(&mut text), &mut text)?;
        tooltip
            .values()
            .for_each(|(name, value)| values.set(&name.to_string().to_variant(), &value.to_variant()));
    }
    display.all_data().for_each(|(key, text)| data.set(&key.to_variant(), &text.to_variant()));
    Ok(record! {
        "name" => translated(session, display, "name", display.name()),
        "text" => text,
        "icon" => display.icon().zip(session.project()).and_then(|(icon, project)| project.bind().icon(icon)),
        "is_hidden" => display.is_hidden(),
        "values" => values,
        "data" => data,
    })
}

#[godot_api(secondary)]
impl GasworksActor {
    /// An ability as a cast would use it now, or at a `rank`, whether or not the actor has it. It has a translated `name`
    /// and `text` with the numbers filled in, an `icon`, `is_hidden`, `data`, and `values` such as `damage` and `cost.Mana`.
    #[func(gd_self)]
    fn get_ability_tooltip(this: Gd<Self>, which: Variant, #[opt(default = 0.0)] rank: f64) -> VarDictionary {
        Self::serve(&this, |session, actor| {
            let which = session.abilities(&which)?;
            let ability: AbilityId = which.one()?;
            session.read(|view| {
                let tooltip = match view.grants(actor)?.find(|grant| which.is_of(grant)) {
                    Some(grant) => grant.tooltip(),
                    None => view.ability_tooltip(actor, ability, 1.0)?,
                };
                let tooltip = if rank > 0.0 { tooltip.at_level(rank) } else { tooltip };
                describe(session, &tooltip.display(), Some(tooltip))
            })
        })
    }

    /// Like [method get_ability_tooltip], for the first active effect that matches. With a `level`, or if none is active,
    /// it is for the named effect as the actor would apply it to itself.
    #[func(gd_self)]
    fn get_effect_tooltip(this: Gd<Self>, which: Variant, #[opt(default = 0.0)] level: f64) -> VarDictionary {
        Self::serve(&this, |session, actor| {
            let filter = session.effects(&which)?;
            session.read(|view| {
                let tooltip = match (matching(view, actor, &filter)?.first(), which.get_type()) {
                    (Some(active), _) => active.tooltip(),
                    (None, VariantType::DICTIONARY) => return fail("no active effect matches"),
                    (None, _) => view.effect_tooltip(actor, session.id::<EffectId>(&which)?, 1.0)?,
                };
                let tooltip = if level > 0.0 { tooltip.at_level(level) } else { tooltip };
                describe(session, &tooltip.display(), Some(tooltip))
            })
        })
    }

    /// Like [method get_ability_tooltip], for an attribute.
    #[func(gd_self)]
    fn get_attribute_tooltip(this: Gd<Self>, attribute: GString) -> VarDictionary {
        Self::serve(&this, |session, _| {
            describe(session, &session.library()?.display(session.id::<AttributeId>(&attribute)?), None)
        })
    }

    /// Like [method get_ability_tooltip], for its template.
    #[func(gd_self)]
    fn get_template_tooltip(this: Gd<Self>) -> VarDictionary {
        let template = this.bind().template.clone();
        Self::serve(&this, |session, _| {
            describe(session, &session.library()?.display(session.id::<TemplateId>(&template)?), None)
        })
    }

    /// Why one of an ability's numbers, such as `damage` or `cooldown`, is what it is: its formula and its tunes, as text.
    #[func(gd_self)]
    fn explain_ability(this: Gd<Self>, which: Variant, number: GString) -> String {
        Self::serve(&this, |session, actor| {
            let which = session.abilities(&which)?;
            let ability = which.one()?;
            session.read(|view| {
                let tooltip = match view.grants(actor)?.find(|grant| which.is_of(grant)) {
                    Some(grant) => grant.tooltip(),
                    None => view.ability_tooltip(actor, ability, 1.0)?,
                };
                let Some(account) = tooltip.explain(&*number.to_string()) else {
                    return fail(format!("`{}` has no number `{number}`", view.library().name(ability)));
                };
                let mut lines = vec![format!("{number} {}", account.value)];
                lines.extend(account.written.iter().map(|formula| format!("  {formula}")));
                lines.extend(account.tunes.iter().map(|tune| {
                    format!("  {:?} {} from {}", tune.op, tune.magnitude, view.library().name(tune.effect))
                }));
                Ok(lines.join("\n"))
            })
        })
    }
}
