use std::collections::HashSet;

use super::Report;
use crate::assets::{NameKind, Settings};
use crate::path::FieldPath;

impl Report<'_> {
    pub(super) fn settings(&mut self, settings: &Settings) {
        if settings.format == 0 {
            self.error(
                &FieldPath::of("format"),
                "there is no format 0",
                format!("write {}", crate::FORMAT_VERSION),
            );
        }
        self.unique("context field", &settings.context, |index| FieldPath::of("context").join(index));
        let function = |index: usize| FieldPath::of("functions").join(index);
        self.unique("function", settings.functions.iter().map(|function| &function.name), |index| {
            function(index).join("name")
        });
        for (index, declared) in settings.functions.iter().enumerate() {
            self.unique("parameter", &declared.parameters, |parameter| {
                function(index).join("parameters").join(parameter)
            });
        }
        if settings.team.as_ref().and_then(|team| self.definition(team)).is_some_and(|team| team.meta) {
            self.error(
                &FieldPath::of("team"),
                "a meta attribute is always 0, so it cannot tell sides",
                "choose another attribute",
            );
        }
        self.clocks(settings);
        self.host_tasks(&settings.tasks);
        self.tag_responses(settings);
        for (index, redirect) in settings.redirects.iter().enumerate() {
            if self.names.is_spent(redirect) {
                let message = format!("`{}` is still declared, so this redirect does nothing", redirect.from);
                self.warning(
                    &FieldPath::of("redirects").join(index).join("from"),
                    message,
                    "remove one of the two",
                );
            }
        }
    }

    fn tag_responses(&mut self, settings: &Settings) {
        let mut used = HashSet::new();
        for (index, response) in settings.tag_responses.iter().enumerate() {
            for (side_name, side) in [("positive", &response.positive), ("negative", &response.negative)] {
                let Some(name) = side.as_ref().and_then(|side| side.effect.as_ref()) else { continue };
                let Ok(effect) = self.names.find(NameKind::Effect, name) else { continue };
                let field = FieldPath::of("tag_responses").join(index).join(side_name).join("effect");
                if self.known_effect(effect).is_some_and(|effect| effect.is_instant()) {
                    self.error(
                        &field,
                        format!("`{name}` is instant, so it cannot follow a count"),
                        "make it Infinite",
                    );
                }
                if !used.insert(effect) {
                    self.error(
                        &field,
                        format!("`{name}` already answers another tag"),
                        "give each side an effect of its own",
                    );
                }
            }
        }
    }
}
