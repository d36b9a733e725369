//! What an asset needs play to keep for it. Play keeps neither aims nor casts for content that never asks.

use super::{Role, Site, Visitor, walk};
use crate::Formula;
use crate::assets::{Asset, LinkPlace, NameKind, Step};
use crate::formula::Mentioned;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Needs {
    pub aims: bool,
    /// The effects of which a cast must remember whom they reached.
    pub reached: Vec<String>,
    /// The links that it adds to at random, whose order no client may know.
    pub shuffles: Vec<String>,
    /// The templates that it spawns, which its check reads.
    pub(crate) spawns: Vec<String>,
}

impl Needs {
    /// `text` is the asset's file, or empty. Most files can be ruled out by it.
    pub(crate) fn of(asset: &Asset, text: &str) -> Self {
        let mut needs = Self::default();
        // An escape could spell a formula's word.
        if text.is_empty()
            || ["Aim", "Spawn", "Random", "\\"].iter().any(|word| text.contains(word))
            || says_reached(text)
        {
            walk(&mut asset.clone(), &mut needs);
        }
        needs
    }

    pub fn is_empty(&self) -> bool {
        !self.aims && self.reached.is_empty() && self.shuffles.is_empty()
    }
}

fn says_reached(text: &str) -> bool {
    // A copy and a search both go many bytes at a time, which a caseless search would not.
    text.to_ascii_lowercase().contains("reached")
}

impl Visitor for Needs {
    fn name(&mut self, _: &Site, _: &Mentioned, _: Role, _: &mut String) {}

    /// Any effect that such a formula names will do: to remember one too many changes no result.
    fn formula(&mut self, site: &Site, formula: &mut Formula) {
        if says_reached(formula.text()) {
            let mentions = formula.mentions(&site.scope).into_iter();
            let effects = mentions.filter(|mention| mention.what == Mentioned::Project(NameKind::Effect));
            self.reached.extend(effects.map(|mention| mention.name));
        }
    }

    fn step(&mut self, _: &Site, step: &mut Step) {
        match step {
            Step::Spawn { template, .. } => self.spawns.push(template.clone()),
            Step::Link { name, place: LinkPlace::Random, .. } => self.shuffles.push(name.clone()),
            _ => {}
        }
    }

    fn aim(&mut self) {
        self.aims = true;
    }

    fn reached(&mut self, effect: &str) {
        self.reached.push(effect.to_owned());
    }
}
