//! What an asset holds only for its designers.

use super::{Asset, Graph};

impl Asset {
    /// A copy without descriptions, tags' comments, frames and the places of nodes. It plays the same.
    #[doc(hidden)]
    #[must_use]
    pub fn without_notes(&self) -> Self {
        let mut asset = self.clone();
        let description = match &mut asset {
            Self::Settings(settings) => {
                settings.clocks.iter_mut().for_each(|clock| clock.description.clear());
                settings.functions.iter_mut().for_each(|function| function.description.clear());
                settings.tasks.iter_mut().for_each(|task| task.description.clear());
                &mut settings.description
            }
            Self::Tags(list) => {
                list.tags.iter_mut().for_each(|(_, comment)| comment.clear());
                &mut list.description
            }
            Self::Attributes(set) => {
                set.attributes.iter_mut().for_each(|attribute| attribute.description.clear());
                &mut set.description
            }
            Self::Ability(ability) => {
                clear_drawing(&mut ability.graph);
                &mut ability.description
            }
            Self::Graph(sub_graph) => {
                clear_drawing(&mut sub_graph.graph);
                &mut sub_graph.description
            }
            Self::Curve(curve) => &mut curve.description,
            Self::Effect(effect) => &mut effect.description,
            Self::Actor(template) => &mut template.description,
            Self::Scenario(scenario) => &mut scenario.description,
            Self::Montage(montage) => &mut montage.description,
            Self::Cue(cue) => &mut cue.description,
        };
        description.clear();
        asset
    }
}

fn clear_drawing(graph: &mut Graph) {
    graph.layout.clear();
    graph.frames.clear();
}
