//! The searchable menu of nodes to add.

use egui::{Area, Frame, Id, Key, Label, Order, Pos2, RichText, ScrollArea, Ui};
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{NameKind, Node, Pairs, Whom};
use gasworks_schemas::graph::{Field, Group, Setting, kind_title};
use gasworks_schemas::names::fold;

use super::action::{Action, Joint, partners};
use super::do_node::{self, node_help};
use super::look::of_group;
use super::picture::{Picture, Port};
use crate::document::Edit;
use crate::document::graph::passage;
use crate::document::skills::Mechanic;
use crate::ui::theme::{ROW, palette};
use crate::ui::widgets::{Form, ListKeys, TreeRow, filter_box};

const WIDTH: f32 = 300.0;
const VISIBLE_ROWS: f32 = 9.0;

struct Offer {
    title: String,
    help: String,
    unreal: String,
    node: Node,
    /// Makes the effect that a ready-made node applies.
    effect: Option<Edit>,
}

impl Offer {
    /// Lower is better: the very title, its start, its words, Unreal's name, and last the help.
    fn rank(&self, query: &str) -> Option<usize> {
        let title = fold(&self.title);
        let named = format!("{title} {} {}", title.replace(' ', ""), fold(&self.unreal));
        let holds_all = |text: &str| query.split_whitespace().all(|word| text.contains(word));
        let described = format!("{named} {}", fold(&self.help));
        let tests = [
            title == query,
            title.starts_with(query),
            holds_all(&title),
            holds_all(&named),
            holds_all(&described),
        ];
        tests.into_iter().position(|passes| passes)
    }
}

/// Every kind of node and step, then one for each variable, sub-graph and host task.
fn offers(form: &Form<'_>, setting: &Setting<'_>) -> Vec<Offer> {
    let (mut plain, mut named) = (Vec::new(), Vec::new());
    for node in Node::blanks().into_iter().chain(do_node::offers(form, setting)) {
        if matches!(node, Node::Return { .. }) && setting.sub_graph.is_none() {
            continue;
        }
        let (help, title) = (node_help(&node), kind_title(&node));
        let offer = |title: String, description: &str, node: Node| Offer {
            title,
            help: help
                .filter(|_| description.is_empty())
                .map_or_else(|| description.to_owned(), |help| crate::describe::caster::reworded(&help.text)),
            unreal: help.and_then(|help| help.unreal.clone()).unwrap_or_default(),
            node,
            effect: None,
        };
        let subjects: Vec<(&str, &str)> = match node.clone().fields().first() {
            Some((_, Field::Variable(_))) => setting.variables().map(|(name, _)| (name, "")).collect(),
            Some((_, Field::Name(NameKind::Graph, _))) => {
                let described = |name| Some((name, setting.callee(name)?.sub_graph?.description.as_str()));
                setting.names.written_names(NameKind::Graph).filter_map(described).collect()
            }
            Some((_, Field::Name(NameKind::Task, _))) => {
                let described = |name| Some((name, setting.host_task(name)?.description.as_str()));
                setting.names.written_names(NameKind::Task).filter_map(described).collect()
            }
            _ => Vec::new(),
        };
        for (subject, description) in subjects {
            let mut node = node.clone();
            if let Some((_, Field::Variable(name) | Field::Name(_, name))) = node.fields().into_iter().next()
            {
                subject.clone_into(name);
            }
            named.push(offer(
                format!("{} {subject}", title.trim_end_matches(" variable")),
                description,
                node,
            ));
        }
        plain.push(offer(title, "", node));
    }
    // Most graphs are mostly actions and tasks.
    plain.sort_by_key(|offer| [Group::Action, Group::Task].iter().all(|group| *group != offer.node.group()));
    plain.into_iter().chain(named).chain(Mechanic::ALL.map(|mechanic| ready_made(form, mechanic))).collect()
}

fn ready_made(form: &Form<'_>, mechanic: Mechanic) -> Offer {
    let name = mechanic.name_for(form.names(), form.file.name());
    Offer {
        title: mechanic.title().to_owned(),
        help: format!(
            "{} It applies a new effect, {name}. Also known as: {}.",
            mechanic.description(),
            mechanic.synonyms()
        ),
        unreal: String::new(),
        node: Node::ApplyEffect {
            effect: name.clone(),
            to: if mechanic.is_for_caster() { Whom::Owner } else { Whom::Target },
            level: None,
            stacks: 1.0.into(),
            caller: Pairs::default(),
            until_ended: false,
        },
        effect: Some(Edit::CreateMechanic { folder: form.file.folder().to_owned(), name, mechanic }),
    }
}

pub struct AddMenu {
    /// On the screen.
    corner: Pos2,
    /// Where the node goes in the graph.
    at: Pos2,
    pub joint: Joint,
    heading: String,
    offers: Vec<Offer>,
    query: String,
    highlighted: usize,
    is_new: bool,
}

pub enum Outcome {
    Open,
    Closed(Option<Action>),
}

impl AddMenu {
    /// It offers only the nodes that could be joined as asked.
    pub fn new(
        form: &Form<'_>,
        setting: &Setting<'_>,
        picture: &Picture,
        corner: Pos2,
        at: Pos2,
        joint: Joint,
    ) -> Self {
        let mut offers = offers(form, setting);
        let mut heading = "Add a node".to_owned();
        if let Joint::Pin(port) = joint
            && let Some(socket) = picture.socket(port)
        {
            let (kind, is_input) = (socket.pin.kind, matches!(port, Port::Input(_)));
            offers.retain(|offer| !partners(&setting.pins(&offer.node), port, kind).is_empty());
            offers.sort_by_key(|offer| is_input && offer.node.group() != Group::Value);
            heading = format!("Nodes that {} {}", if is_input { "give" } else { "take" }, kind.noun());
        }
        if let Joint::Wire(wire) = joint
            && let Some((gives, takes)) = picture.kinds(wire)
        {
            for offer in &mut offers {
                // A blank formula has no input, and this one changes nothing yet.
                if let Node::Formula { inputs, value, .. } = &mut offer.node {
                    *inputs = vec!["a".to_owned()];
                    *value = Formula::new("a");
                }
            }
            offers.retain(|offer| passage(&offer.node, &setting.pins(&offer.node), gives, takes).is_some());
            let [from, to] = [wire.from, wire.to].map(|end| &picture.cards[end.node].title);
            heading = format!("Insert between {from} and {to}");
        }
        Self { corner, at, joint, heading, offers, query: String::new(), highlighted: 0, is_new: true }
    }

    pub fn at(&self) -> Pos2 {
        self.at
    }

    pub fn show(&mut self, ui: &Ui) -> Outcome {
        let area = Area::new(Id::new("add node")).order(Order::Foreground).fixed_pos(self.corner);
        let shown = area.show(ui.ctx(), |ui| Frame::menu(ui.style()).show(ui, |ui| self.contents(ui)).inner);
        let is_dismissed = ui.input(|input| {
            let is_outside = input.pointer.interact_pos().is_some_and(|at| !shown.response.rect.contains(at));
            input.key_pressed(Key::Escape) || (input.pointer.any_pressed() && is_outside)
        });
        match shown.inner {
            Some(index) => {
                let node = self.offers[index].node.clone();
                let add = Action::Add(node.into(), self.at, self.joint);
                Outcome::Closed(Some(match self.offers[index].effect.take() {
                    Some(effect) => Action::With(effect.into(), add.into()),
                    None => add,
                }))
            }
            None if is_dismissed => Outcome::Closed(None),
            None => Outcome::Open,
        }
    }

    fn contents(&mut self, ui: &mut Ui) -> Option<usize> {
        ui.set_width(WIDTH);
        ui.weak(&self.heading);
        let keys = ListKeys::take(ui);
        let field = filter_box(ui, &mut self.query, "Search nodes", WIDTH);
        if !field.has_focus() {
            field.request_focus();
        }
        let query = fold(self.query.trim());
        let mut matches: Vec<(usize, usize)> = self
            .offers
            .iter()
            .enumerate()
            .filter_map(|(index, offer)| Some((offer.rank(&query)?, index)))
            .collect();
        matches.sort_unstable();
        self.highlighted = if field.changed() { 0 } else { keys.moved(self.highlighted, matches.len()) };

        let (mut chosen, mut described) = (keys.enter.then_some(self.highlighted), self.highlighted);
        let height = ROW * VISIBLE_ROWS;
        let mut area =
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
        if keys.has_arrow() || field.changed() || std::mem::take(&mut self.is_new) {
            area = area.vertical_scroll_offset((self.highlighted as f32 - VISIBLE_ROWS / 2.0).max(0.0) * ROW);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, ROW, matches.len(), |ui, rows| {
            for row in rows {
                let Offer { title, node, .. } = &self.offers[matches[row].1];
                let line = TreeRow {
                    text: title,
                    name: Some(&format!("Choose {title}")),
                    note: &format!("{:?}", node.group()).to_lowercase(),
                    icon: Some(of_group(palette(ui), Some(node.group()))),
                    selected: row == self.highlighted,
                    ..TreeRow::default()
                }
                .show(ui);
                described = if line.hovered() { row } else { described };
                chosen = line.clicked().then_some(row).or(chosen);
            }
        });
        ui.separator();
        let words = matches.get(described).map_or("Nothing matches".to_owned(), |(_, index)| {
            match &self.offers[*index] {
                Offer { help, unreal, .. } if unreal.is_empty() => help.clone(),
                Offer { help, unreal, .. } => format!("{help} In Unreal: {unreal}."),
            }
        });
        // A fixed height, so that the list does not move under the pointer.
        let foot = ScrollArea::vertical().id_salt("help").max_height(58.0).min_scrolled_height(58.0);
        foot.auto_shrink(false)
            .show(ui, |ui| ui.add(Label::new(RichText::new(words).size(11.5).weak()).wrap()));
        Some(matches.get(chosen?)?.1)
    }
}
