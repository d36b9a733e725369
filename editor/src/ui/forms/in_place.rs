//! An effect's form inside the panel of something that applies it.

use egui::Ui;
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::Asset;

use super::effect;
use crate::ui::widgets::Form;

pub(in crate::ui) fn effect_in_place(outer: &mut Form<'_>, ui: &mut Ui, file: &AssetFile) {
    let Some(asset @ Asset::Effect(written)) = file.asset().filter(|_| !file.is_broken()) else {
        ui.weak("Its file cannot be read whole. Open it to fix it.");
        return;
    };
    let (mut form, mut draft) = (Form::new(outer.document, outer.preview, file, None), written.clone());
    form.salt = "in place";
    effect::show(&mut form, ui, &mut draft);
    form.tell_problems(ui);
    super::hand_in(form, asset, Asset::Effect(draft), &mut outer.commands);
}
