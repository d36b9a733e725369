//! The checks of abilities, sub-graphs and host tasks, besides those that every graph gets.

use std::borrow::Cow;

use super::Report;
use super::calls::{Calls, Summary};
use super::flow::Flow;
use super::graphs::{in_graph, node_field};
use crate::assets::{Ability, Asset, Cooldown, HostTask, Instancing, NameKind, SubGraph};
use crate::graph::Setting;
use crate::names::{did_you_mean, same_name};
use crate::path::{FieldPath, Segment};

impl Report<'_> {
    pub(super) fn ability(&mut self, written: &Ability) {
        if written.parent.is_some() {
            self.lineage(NameKind::Ability, "parent");
        }
        self.own_numbers(written);
        self.ability_clocks(written);
        let Some(ability) = self.known_ability(written) else {
            self.graph(&Setting::of_ability(self.project, self.names, written));
            return;
        };
        self.kit(written, &ability);
        let setting = Setting::of_ability(self.project, self.names, &ability);
        // A child answers for what it inherits only where it changes how that works.
        let answers_for = |field: &str| written.has_own_graph() || written.writes(field);
        let flow =
            if written.has_own_graph() { self.graph(&setting) } else { Calls::default().flow(&setting).0 };
        if ability.instancing == Instancing::NonInstanced && answers_for("instancing") {
            self.stateless(&setting, &flow);
        } else if self.found.wants_warnings() && written.has_own_graph() {
            self.late_tasks(&setting, &flow);
        }
        if written.retrigger && ability.instancing != Instancing::PerActor {
            let message = "`retrigger` does nothing unless the instancing is PerActor";
            self.warning(&FieldPath::of("retrigger"), message, "remove it, or change the instancing");
        }
        self.unpaid(&ability, Summary::of_all(&flow.summaries), &answers_for);
    }

    /// An ability with what it inherits, unless a parent is broken or missing, which is reported there.
    pub(super) fn known_ability<'w>(&self, written: &'w Ability) -> Option<Cow<'w, Ability>> {
        let Some(parent) = &written.parent else { return Some(Cow::Borrowed(written)) };
        let parent = self.names.find(NameKind::Ability, parent).ok()?;
        let (lineage, _) = self.names.lineage(self.project, NameKind::Ability, parent);
        let assets = lineage.iter().map(|index| self.whole_asset(NameKind::Ability, *index));
        match assets.collect::<Option<Vec<_>>>()?.last()? {
            Asset::Ability(Ability { parent: None, .. }) => {
                Some(Cow::Owned(written.inheriting(&*self.names.ability(self.project, parent)?)))
            }
            _ => None,
        }
    }

    fn own_numbers(&mut self, ability: &Ability) {
        for (index, cost) in ability.cost.iter().enumerate() {
            let field = FieldPath::of("cost").join(index);
            self.writable(&field.join("attribute"), &cost.attribute);
            self.not_negative(&field.join("amount"), "a cost", cost.amount.as_number());
        }
        if let Some(cooldown) = &ability.cooldown {
            self.cooldown(cooldown);
        }
        self.not_negative(&FieldPath::of("buffer"), "a buffer", ability.buffer);
        let global = ability.global_cooldown.as_ref().and_then(|global| global.seconds.as_number());
        self.not_negative(&FieldPath::of("global_cooldown").join("seconds"), "a cooldown", global);
    }

    fn cooldown(&mut self, cooldown: &Cooldown) {
        let field = FieldPath::of("cooldown");
        let (unit, length) = cooldown.length();
        self.not_negative(&field.join(unit), "a cooldown", length.as_number());
        self.at_least_one(&field.join("charges"), Some(&cooldown.charges));
        if let Some(name) = &cooldown.effect
            && let Some(effect) =
                self.names.find(NameKind::Effect, name).ok().and_then(|index| self.known_effect(index))
            && (effect.grants.is_empty() || effect.is_instant())
        {
            let message = format!("`{name}` grants no tag, so the ability does not wait for it");
            self.warning(&field.join("effect"), message, "give the effect a duration and a tag in `grants`");
        }
    }

    fn unpaid(&mut self, ability: &Ability, graph: Summary, answers_for: &dyn Fn(&str) -> bool) {
        let pauses =
            ability.global_cooldown.as_ref().is_some_and(|global| global.seconds.as_number() != Some(0.0));
        let unpaid = [
            ("global_cooldown", pauses && !graph.starts_cooldown, "no node starts this cooldown"),
            ("cost", !ability.cost.is_empty() && !graph.pays_cost, "no node pays this cost"),
            ("cost_effect", ability.cost_effect.is_some() && !graph.pays_cost, "no node pays this cost"),
            (
                "cooldown",
                ability.cooldown.is_some() && !graph.starts_cooldown,
                "no node starts this cooldown",
            ),
        ];
        for (field, _, message) in unpaid
            .into_iter()
            .filter(|(field, is_unpaid, _)| *is_unpaid && !graph.is_partial && answers_for(field))
        {
            self.warning(&FieldPath::of(field), message, "add a `Commit` node to the graph");
        }
    }

    fn stateless(&mut self, setting: &Setting<'_>, flow: &Flow<'_>) {
        const HINT: &str = "make it PerActor or PerExecution";
        if !setting.graph.variables.is_empty() {
            self.error(&in_graph("variables"), "a NonInstanced ability cannot have variables", HINT);
        }
        for (place, summary) in flow.summaries.iter().enumerate() {
            let message = match (summary.has_tasks, summary.has_variables, summary.depth) {
                (true, _, 0) => "a NonInstanced ability cannot wait",
                (true, ..) => "a NonInstanced ability cannot call a sub-graph that waits",
                (_, true, _) => "a NonInstanced ability cannot call a sub-graph that has variables",
                _ => continue,
            };
            self.error(&node_field(setting, place), message, HINT);
        }
    }

    fn late_tasks(&mut self, setting: &Setting<'_>, flow: &Flow<'_>) {
        let arrows = flow.sooner_or_later();
        let [from_activated, from_ended] = [0, 1].map(|entry| arrows.reached_from(entry));
        for (place, summary) in flow.summaries.iter().enumerate() {
            if summary.has_tasks && from_ended[place] && !from_activated[place] {
                let message = "only `Ended` leads here, and no task can start once the ability is ending";
                self.warning(
                    &node_field(setting, place),
                    message,
                    "wait before the ability ends, or apply an effect that lasts",
                );
            }
        }
    }

    pub(super) fn sub_graph(&mut self, sub: &SubGraph) {
        self.graph(&Setting::of_sub_graph(self.project, self.names, sub));
        for (index, (name, _)) in sub.inputs.iter().enumerate() {
            self.not_built_in(&FieldPath::of("inputs").join(Segment::Key(index)), name, &["in", "then"]);
        }
        self.unique_keys(&FieldPath::of("outputs"), "output", &sub.outputs);
        for (index, (name, _)) in sub.outputs.iter().enumerate() {
            let field = FieldPath::of("outputs").join(Segment::Key(index));
            self.plain_name(&field, name);
            self.not_built_in(&field, name, &["in", "returned"]);
        }
    }

    pub(super) fn host_tasks(&mut self, tasks: &[HostTask]) {
        let field = |index: usize| FieldPath::of("tasks").join(index);
        self.unique("host task", tasks.iter().map(|task| &task.name), |index| field(index).join("name"));
        for (index, task) in tasks.iter().enumerate() {
            self.task_pins(&field(index), task);
            self.stand_in(&field(index).join("stand_in"), task);
        }
    }

    fn task_pins(&mut self, field: &FieldPath, task: &HostTask) {
        self.unique_keys(&field.join("inputs"), "input", &task.inputs);
        for (index, (name, _)) in task.inputs.iter().enumerate() {
            self.not_built_in(&field.join("inputs").join(Segment::Key(index)), name, &["in", "stop"]);
        }
        // Exits and outputs are on the same side of the node.
        let outward = || task.exits.iter().chain(task.outputs.iter().map(|(name, _)| name));
        let place = |index: usize| match index.checked_sub(task.exits.len()) {
            Some(index) => field.join("outputs").join(Segment::Key(index)),
            None => field.join("exits").join(index),
        };
        self.unique("pin", outward(), place);
        for (index, name) in outward().enumerate() {
            self.plain_name(&place(index), name);
            if task.exits.is_empty() {
                self.not_built_in(&place(index), name, &task.exit_names());
            }
        }
    }

    fn stand_in(&mut self, field: &FieldPath, task: &HostTask) {
        self.not_negative(&field.join("seconds"), "`seconds`", task.stand_in.seconds.as_number());
        if let Some(exit) = &task.stand_in.exit
            && !task.exit_names().iter().any(|name| same_name(name, exit))
        {
            self.lack(
                &field.join("exit"),
                format!("no exit `{exit}`"),
                did_you_mean(exit, task.exit_names(), ""),
            );
        }
        let outputs: Vec<_> = task.outputs.iter().map(|(name, kind)| (name.as_str(), *kind)).collect();
        self.arguments(&field.join("values"), &task.stand_in.values, "output", &outputs);
    }
}
