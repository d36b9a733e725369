//! The numbers on the stage's floor, each of which opens Why.

use egui::{Rect, Response, Sense, Ui, WidgetInfo, WidgetType};
use gasworks_runtime::{AbilityId, ActorId, AttributeId, CueId, Event, EventId, EventKind};
use gasworks_schemas::assets::NameKind;

use super::stage::Scene;
use super::why;
use crate::analysis::why::Question;
use crate::describe::words::number;
use crate::ui::command::PreviewCommand;

/// Something that was painted, and whose it is.
pub(super) struct Figure {
    pub rect: Rect,
    pub actor: ActorId,
    pub shows: Shows,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(super) enum Shows {
    Health(AttributeId),
    /// A cue that looks like a number. A looping one has no event of its own.
    Number(CueId, Option<EventId>),
    /// The note that tells why an ability did not start.
    Denial(AbilityId),
}

/// Call it after the bodies have their widgets, since the figures lie on top. Gives their responses.
pub(super) fn offer(ui: &Ui, scene: &mut Scene<'_>, figures: &[Figure]) -> Vec<Response> {
    let pointed = scene.pointing.and_then(|pointing| pointing.member).map(|member| member.actor);
    let is_live = scene.preview.is_playing && scene.preview.hand.is_playing;
    let mut responses = Vec::new();
    for figure in figures {
        // In the thick of play a click on a body picks a target, and a neighbour's bar never takes one.
        let is_neighbours = matches!(figure.shows, Shows::Health(_)) && pointed != Some(figure.actor);
        let gives_way = pointed.is_some() && (is_live || is_neighbours);
        let sense = if gives_way { Sense::hover() } else { Sense::CLICK };
        let response = ui.interact(figure.rect, ui.id().with((figure.actor, figure.shows)), sense);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, figure.words(scene)));
        if !gives_way && why::is_asked(response.clone()) {
            figure.ask(scene);
        }
        responses.push(response);
    }
    responses
}

impl Figure {
    fn event<'a>(&self, scene: &Scene<'a>) -> Option<&'a Event> {
        let Shows::Number(cue, id) = self.shows else { return None };
        scene.preview.recent(f64::INFINITY).find(|event| {
            event.actor == self.actor
                && id.is_none_or(|id| event.id == id)
                && matches!(event.kind, EventKind::CuePlayed { cue: own, .. } if own == cue)
        })
    }

    fn words(&self, scene: &Scene<'_>) -> String {
        let trace = &scene.preview.run.trace;
        let actor = trace.actor_name(self.actor);
        match (self.shows, self.event(scene).map(|event| &event.kind)) {
            (Shows::Health(_), _) => format!("Health bar of {actor}"),
            (Shows::Denial(ability), _) => format!("Explain the denial of {}", trace.library.name(ability)),
            (_, Some(EventKind::CuePlayed { parameters, .. })) => {
                format!("Number {} on {actor}", number(parameters.magnitude))
            }
            _ => format!("Number on {actor}"),
        }
    }

    fn ask(&self, scene: &mut Scene<'_>) {
        let trace = &scene.preview.run.trace;
        let actor = trace.actor_name(self.actor);
        let question = match self.shows {
            Shows::Health(attribute) => {
                Question::new(actor, NameKind::Attribute, trace.library.name(attribute))
            }
            Shows::Denial(ability) => Question::new(actor, NameKind::Ability, trace.library.name(ability)),
            Shows::Number(..) => {
                let asked = self.event(scene).and_then(|event| Question::about_number(trace, event));
                let Some((question, at)) = asked else { return };
                scene.ask(PreviewCommand::Seek(at.seconds()));
                question
            }
        };
        scene.commands.extend(why::ask(question));
    }
}
