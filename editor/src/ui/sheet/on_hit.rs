//! The lines at the top of a sheet: what a hit also does, when the cooldown resets, and who has the ability.

use egui::{Button, Label, Popup, RichText, Ui};
use gasworks_schemas::assets::{Ability, NameKind};
use gasworks_schemas::names::same_name;

use crate::document::Edit;
use crate::document::skills::hero::KEYS;
use crate::document::skills::on_hit::{Change, Hit, Reset, is_any_mark};
use crate::document::skills::{Mechanic, hero, motion};
use crate::ui::Command;
use crate::ui::theme::{GAP, ROW, bold, icon, icons, palette};
use crate::ui::widgets::{Form, Named, add_button, banner, chip, dropdown, problem_line};

/// What the lines show, which takes a look through other files to find.
pub(super) struct Facts {
    revision: u64,
    hit: Option<Hit>,
    /// Whether it resets on a mark that nothing leaves.
    lacks_a_mark: bool,
    /// The hero's name, and whether it has the ability.
    hero: (String, bool),
    key: Option<usize>,
    /// Its own, or its parent's.
    has_cooldown: bool,
    /// A node and its effect, which moves nobody.
    idle_motion: Option<(String, String)>,
}

impl Facts {
    pub(super) fn is_current(&self, form: &Form<'_>) -> bool {
        self.revision == form.document.revision()
    }

    pub(super) fn new(form: &Form<'_>, ability: &Ability) -> Self {
        let (project, names) = (form.document.project(), form.names());
        let is_it = |name: &str| same_name(name, form.file.name());
        let hero = hero::hero(project).map_or(hero::HERO, |(file, _)| file.name());
        let hero = (hero.to_owned(), hero::has(project, form.file.name()));
        let hit = Hit::of(project, names, ability);
        let lacks_a_mark =
            hit.as_ref().is_some_and(|hit| hit.reset() == Reset::OnMark) && !is_any_mark(project, names);
        let index = names.find_declared(NameKind::Ability, form.file.name());
        let whole = index.and_then(|index| names.ability(project, index));
        let idle = motion::idle(project, names, &ability.graph);
        Self {
            revision: form.document.revision(),
            hit,
            lacks_a_mark,
            hero,
            has_cooldown: whole.is_some_and(|whole| whole.cooldown.is_some()),
            key: hero::keyed(project, names).into_iter().take(KEYS).position(is_it),
            idle_motion: idle.map(|(node, effect)| (node.to_owned(), effect.to_owned())),
        }
    }

    pub(super) fn show(&self, ui: &mut Ui, form: &mut Form<'_>, ability: &mut Ability) {
        if let Some((node, effect)) = &self.idle_motion {
            let words = format!(
                "{effect} moves nobody: it sends the target to the aim, where that stands already. It can move the caster."
            );
            if banner(ui, palette(ui).of_problem(false), &words, Some("Do that")) {
                motion::move_the_owner(&mut ability.graph, node);
            }
        }
        let mut change = None;
        ui.horizontal_wrapped(|ui| {
            if let Some(hit) = &self.hit {
                change = extras(ui, form, hit);
                if self.has_cooldown {
                    ui.add_space(GAP);
                    change = reset(ui, hit, has(form, hit, Mechanic::Mark)).or(change.take());
                }
                ui.add_space(GAP);
            }
            self.holder(ui, form);
        });
        if self.lacks_a_mark {
            problem_line(ui, false, "nothing leaves a mark yet; add Mark to another skill's hit");
        }
        let Some(change) = change else { return };
        let is_removal = matches!(change, Change::Remove(_));
        let edit = Edit::OnHit { ability: form.file.path().to_owned(), change };
        // A talent may tune the parameters that go with it.
        if is_removal { form.commands.push(Command::Delete(edit)) } else { form.edits.push(edit) }
    }

    fn holder(&self, ui: &mut Ui, form: &mut Form<'_>) {
        let (hero, has_it) = &self.hero;
        if *has_it {
            let words = match self.key {
                Some(place) => format!("{hero} has it, on key {}", (place + 1) % KEYS),
                None => format!("{hero} has it"),
            };
            ui.add(Label::new(RichText::new(words).weak()).extend());
        } else if add_button(ui, &format!("Give to {hero}")).named(format!("Give this to {hero}")).clicked() {
            form.edits.push(Edit::Give { ability: form.file.name().to_owned() });
        }
    }
}

const OWN_MARK: &str = "It would reset on its own mark, with every hit. Let another skill leave the mark";

fn has(form: &Form<'_>, hit: &Hit, mechanic: Mechanic) -> bool {
    hit.extras().any(|effect| Mechanic::of_extra(form.file.name(), effect) == Some(mechanic))
}

fn extras(ui: &mut Ui, form: &mut Form<'_>, hit: &Hit) -> Option<Change> {
    let mut change = None;
    ui.add(Label::new(bold("On hit")).extend())
        .on_hover_text("What else happens to whoever this ability hits");
    for effect in hit.extras() {
        let short = effect.strip_prefix(form.file.name()).filter(|rest| !rest.is_empty()).unwrap_or(effect);
        let mechanic = Mechanic::of_extra(form.file.name(), effect);
        let chip = chip(
            ui,
            mechanic.map_or(short, |mechanic| mechanic.title()),
            palette(ui).of_name(NameKind::Effect).1,
            true,
        )
        .named(format!("Remove {effect} from the hit"))
        .on_hover_text(format!("{effect}\nClick to remove it, or right-click to open it"));
        if chip.clicked() {
            change = Some(Change::Remove(effect.to_owned()));
        } else if chip.secondary_clicked()
            && let Ok(index) = form.names().find(NameKind::Effect, effect)
        {
            form.commands.push(Command::show(&form.names().declared(NameKind::Effect)[index as usize].file));
        }
    }
    Popup::menu(&add_button(ui, "Add").named("Add to the hit")).show(|ui| {
        for mechanic in Mechanic::ON_HIT {
            let would_reset = mechanic == Mechanic::Mark && hit.reset() == Reset::OnMark;
            let button = ui
                .add_enabled(!would_reset && !has(form, hit, mechanic), Button::new(mechanic.title()))
                .on_disabled_hover_text(if would_reset { OWN_MARK } else { "It does that already" });
            if button.on_hover_text(mechanic.description()).clicked() {
                change = Some(Change::Add(mechanic));
            }
        }
        ui.separator();
        if ui.button((icon(icons::ARROW_SQUARE_OUT), "Open the hit's effect")).clicked() {
            form.commands.push(Command::show(&hit.path));
        }
    });
    change
}

fn reset(ui: &mut Ui, hit: &Hit, marks: bool) -> Option<Change> {
    // The label must not be left alone at the end of a line.
    if ui.available_size_before_wrap().x < 260.0 {
        ui.end_row();
        ui.set_row_height(ROW);
    }
    ui.add(Label::new(bold("Resets when")).extend()).on_hover_text("When a hit gives the cooldown back");
    let (present, mut change) = (hit.reset(), None);
    Popup::menu(&dropdown(ui, None, present.title(), 0.0).named("Choose when it resets")).show(|ui| {
        for reset in Reset::ALL {
            let button = ui.add_enabled(
                !marks || reset != Reset::OnMark,
                Button::selectable(reset == present, reset.title()),
            );
            if button.on_disabled_hover_text(OWN_MARK).clicked() && reset != present {
                change = Some(Change::Reset(reset));
            }
        }
    });
    change
}
