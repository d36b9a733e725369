//! A magnitude: a constant, a curve, an attribute, a caller's value, or any formula.

use egui::{Button, Id, Key, Popup, Ui};
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{NameKind, Op};
use gasworks_schemas::formula::Place;

use super::fields::NUMBER_WIDTH;
use super::number::forget_typing;
use super::{Form, Named, icon_button, number_box};
use crate::analysis::magnitude::Magnitude;
use crate::describe::typed;
use crate::ui::theme::{ROW, icon, icons};

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Constant,
    Curve,
    Attribute,
    Caller,
    Formula,
}

/// In the order of `Shape`.
const SHAPES: [(Shape, &str, &str, &str); 5] = [
    (Shape::Constant, icons::HASH, "Constant", "A plain number."),
    (Shape::Curve, icons::CHART_LINE_UP, "Curve", "A curve's value at the level. In Unreal: Scalable Float."),
    (
        Shape::Attribute,
        icons::SLIDERS_HORIZONTAL,
        "Attribute",
        "Worked out from one attribute. In Unreal: Attribute Based.",
    ),
    (
        Shape::Caller,
        icons::ARROW_SQUARE_IN,
        "Set by caller",
        "A number given with each application. In Unreal: Set by Caller.",
    ),
    (Shape::Formula, icons::FUNCTION, "Formula", "Anything else, typed as in a spreadsheet."),
];

/// A formula that is being typed over a number, and replaces it when the typing ends.
#[derive(Clone)]
struct TypedOver {
    /// The number box's, so that the focus, the cursor and the undo step carry on.
    id: Id,
    text: String,
    original: f64,
    last_pass: u64,
}

const OPS: [(Op, &str); 6] = [
    (Op::Add, "Add"),
    (Op::Multiply, "Multiply"),
    (Op::Divide, "Divide"),
    (Op::Compound, "Compound"),
    (Op::AddFinal, "Add final"),
    (Op::Override, "Override"),
];

impl Form<'_> {
    /// It says how to read what is typed into the magnitude that follows.
    pub fn op(&mut self, ui: &mut Ui, op: &mut Op) {
        self.choice(ui, "Op", op, &OPS, 0.0);
        self.is_factor = typed::takes_a_factor(*op);
    }

    /// What was typed, as a formula writes it.
    pub(super) fn as_written(&self, text: &str) -> String {
        if self.is_factor { typed::formula(&typed::factor(text)) } else { typed::formula(text) }
    }

    pub fn magnitude(&mut self, ui: &mut Ui, formula: &mut Formula) {
        let (typed_id, has_forms) = (self.id().with("as formula"), self.scope.place.has_spec());
        let is_typed = ui.data(|data| data.get_temp(typed_id)).unwrap_or(false);
        let form = Magnitude::of(formula)
            .filter(|form| !is_typed && (has_forms || matches!(form, Magnitude::Constant(_))));
        let shape = match form {
            Some(Magnitude::Constant(_)) => Shape::Constant,
            Some(Magnitude::Curve { .. }) => Shape::Curve,
            Some(Magnitude::Attribute { .. }) => Shape::Attribute,
            Some(Magnitude::Caller { .. }) => Shape::Caller,
            None => Shape::Formula,
        };
        let chosen = self.shape_menu(ui, shape, has_forms);
        match form {
            Some(Magnitude::Constant(constant)) => self.constant(ui, constant, formula),
            Some(before) => {
                let mut after = before.clone();
                self.form_fields(ui, &mut after);
                if after != before {
                    *formula = after.formula();
                }
                self.note_missing(formula);
                self.present_value(ui, formula);
            }
            None => {
                // It stays a text field even when what is typed so far happens to fit a form.
                let before = formula.clone();
                self.formula(ui, formula);
                ui.data_mut(|data| data.insert_temp(typed_id, is_typed || *formula != before));
            }
        }
        if let Some(chosen) = chosen.filter(|chosen| *chosen != shape) {
            ui.data_mut(|data| data.insert_temp(typed_id, chosen == Shape::Formula));
            self.reshape(ui, formula, shape, chosen);
        }
        self.is_factor = false;
    }

    fn shape_menu(&self, ui: &mut Ui, shape: Shape, has_forms: bool) -> Option<Shape> {
        let button = icon_button(ui, SHAPES[shape as usize].1, "Constant, curve, attribute or formula")
            .named(format!("Kind of {}", self.spoken()));
        let offered = SHAPES
            .iter()
            .filter(|(shape, ..)| has_forms || matches!(shape, Shape::Constant | Shape::Formula))
            // Nobody gives an ability's own steps caller values.
            .filter(|(shape, ..)| *shape != Shape::Caller || self.scope.place != Place::Do);
        let menu = Popup::menu(&button).show(|ui| {
            offered.fold(None, |chosen, (option, glyph, label, help)| {
                let item = ui.add(Button::selectable(*option == shape, (icon(glyph), *label)));
                item.named(*label).on_hover_text(*help).clicked().then_some(*option).or(chosen)
            })
        });
        menu?.inner
    }

    /// Going back to a shape brings back what it held.
    fn reshape(&self, ui: &Ui, formula: &mut Formula, from: Shape, to: Shape) {
        let shape_of = |formula: &Formula| Magnitude::of(formula).map(|form| std::mem::discriminant(&form));
        let kept_id = |shape: Shape| self.id().with(("kept", shape as u8));
        ui.data_mut(|data| data.insert_temp(kept_id(from), formula.clone()));
        let present = self
            .preview
            .probe(formula, &self.scope, self.file)
            .filter(|value| value.is_finite())
            .unwrap_or(1.0);
        let (first, factor) = (
            |kind: NameKind| self.names().written_names(kind).next().unwrap_or_default().to_owned(),
            1.0_f64.copysign(present),
        );
        let fresh = match to {
            Shape::Constant => Magnitude::Constant(present).formula(),
            Shape::Curve => Magnitude::Curve { factor, name: first(NameKind::Curve) }.formula(),
            Shape::Attribute => Magnitude::Attribute {
                actor: "source".to_owned(),
                name: first(NameKind::Attribute),
                snapshot: false,
                before: 0.0,
                factor,
                after: 0.0,
            }
            .formula(),
            Shape::Caller => Magnitude::Caller { factor, tag: String::new(), otherwise: None }.formula(),
            Shape::Formula => formula.clone(),
        };
        // Text that already has the wanted shape is only shown another way.
        if to == Shape::Formula || shape_of(formula) != shape_of(&fresh) {
            let kept = ui
                .data(|data| data.get_temp(kept_id(to)))
                .filter(|kept| to != Shape::Formula || shape_of(kept).is_none());
            *formula = kept.unwrap_or(fresh);
        }
    }

    /// As in a spreadsheet, typing a formula over a number makes it one.
    fn constant(&mut self, ui: &mut Ui, mut constant: f64, formula: &mut Formula) {
        let key = self.id().with("typed over");
        let pass = ui.ctx().cumulative_pass_nr();
        let kept = ui.data_mut(|data| data.remove_temp::<Option<TypedOver>>(key)).flatten();
        if let Some(over) = kept.filter(|over| over.last_pass + 1 >= pass) {
            let over = self.type_over(ui, over, formula);
            ui.data_mut(|data| data.insert_temp(key, over.map(|over| TypedOver { last_pass: pass, ..over })));
            return;
        }
        let (before, mut typed) = (constant, None);
        let response = ui.add_sized(
            [NUMBER_WIDTH, ROW],
            number_box(&mut constant).factor(self.is_factor).or_text(&mut typed),
        );
        self.offer_sweep(&response, None);
        let id = self.mark(ui, response).id;
        if constant != before {
            *formula = constant.into();
        }
        let Some(text) = typed else { return };
        if ui.memory(|memory| memory.has_focus(id)) {
            let over = TypedOver { id, text, original: constant, last_pass: pass };
            ui.data_mut(|data| data.insert_temp(key, Some(over)));
            ui.ctx().request_repaint();
        } else {
            *formula = Formula::new(self.as_written(&text));
        }
    }

    /// A formula's box in the place of the number's. Gives what to go on with, until the typing ends.
    fn type_over(&mut self, ui: &mut Ui, mut over: TypedOver, formula: &mut Formula) -> Option<TypedOver> {
        if let Some(text) = self.formula_typing(ui, over.id, &over.text, "", NUMBER_WIDTH) {
            *formula = typed::number(&self.as_written(&text)).unwrap_or(over.original).into();
            over.text = text;
        }
        if ui.memory(|memory| memory.has_focus(over.id)) {
            return Some(over);
        }
        forget_typing(ui, over.id);
        let is_dropped = over.text.trim().is_empty() || ui.input(|input| input.key_pressed(Key::Escape));
        *formula = if is_dropped { over.original.into() } else { Formula::new(self.as_written(&over.text)) };
        ui.ctx().request_repaint();
        None
    }

    fn part(&mut self, ui: &mut Ui, name: &'static str, help: &str, value: &mut f64) {
        let response = ui.add_sized([44.0, ROW], number_box(value));
        self.offer_sweep(&response, Some(*value));
        response.named(format!("{} {name}", self.spoken())).on_hover_text(help);
    }

    /// `actor` is `source` or `target`, as a formula spells it.
    fn whose(&mut self, ui: &mut Ui, actor: &mut String) {
        let source = if self.scope.place.is_in_ability() { "caster" } else { "source" };
        let mut shown = if actor == "source" { source } else { "target" }.to_owned();
        self.one_of(ui, &mut shown, &[source.to_owned(), "target".to_owned()]);
        *actor = if shown == source { "source" } else { "target" }.to_owned();
    }

    fn form_fields(&mut self, ui: &mut Ui, form: &mut Magnitude) {
        let sign = |ui: &mut Ui, text: &str| {
            drop(ui.add(egui::Label::new(egui::RichText::new(text).weak()).extend()))
        };
        match form {
            Magnitude::Constant(_) => {}
            Magnitude::Curve { factor, name } => {
                self.part(ui, "factor", "Multiplies the curve's value at the level", factor);
                sign(ui, "×");
                self.name_in(ui, 150.0, NameKind::Curve, name);
            }
            Magnitude::Caller { factor, tag, otherwise } => {
                self.part(ui, "factor", "Multiplies the caller's value", factor);
                sign(ui, "×");
                self.name_in(ui, 150.0, NameKind::Tag, tag);
                self.at("otherwise", |form| form.switch(ui, "or else", otherwise, || 0.0))
                    .on_hover_text("The value if the caller sets none");
                otherwise
                    .iter_mut()
                    .for_each(|value| self.part(ui, "otherwise", "The value if the caller sets none", value));
            }
            Magnitude::Attribute { actor, name, snapshot, before, factor, after } => {
                // This form is long, so it starts a line of its own where it would otherwise break in the middle.
                if ui.layout().main_wrap
                    && ui.available_size_before_wrap().x < 580.0
                    && ui.cursor().left() - ui.max_rect().left() > 60.0
                {
                    ui.end_row();
                }
                self.part(ui, "factor", "In Unreal: Coefficient", factor);
                sign(ui, "× (");
                self.at("actor", |form| form.whose(ui, actor));
                self.name_in(ui, 140.0, NameKind::Attribute, name);
                sign(ui, "+");
                self.part(ui, "before", "Added before multiplying", before);
                sign(ui, ") +");
                self.part(ui, "after", "Added after multiplying", after);
                if self.scope.place.is_in_effect() {
                    let help = "Reads the attribute once, as the effect is made or applied. Otherwise it is followed live.";
                    ui.checkbox(snapshot, "snapshot")
                        .named(format!("{} snapshot", self.spoken()))
                        .on_hover_text(help);
                }
            }
        }
    }
}
