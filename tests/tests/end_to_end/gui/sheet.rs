//! An ability's sheet: the grid of ranks, the tooltip, talents and parents.

use egui::{Event, Key, PointerButton};
use gasworks::ui::show_graphs;

use super::driver::Editor;
use crate::sandbox::Sandbox;

const BOLT: &str = "Bolt.ability.ron";
const CHILD: &str = "Lance.ability.ron";

fn project() -> Sandbox {
    Sandbox::empty()
        .with("gasworks.ron", r#"(format: 1, name: "Kit")"#)
        .with("Core.tags.ron", r#"(tags: {"Ability.Frost": "", "Data.Damage": ""})"#)
        .with(
            "Vitals.attributes.ron",
            r#"(attributes: [(name: "Health", base: 1000), (name: "Mana", base: 200), (name: "Power", base: 10)])"#,
        )
        .with("Hero.actor.ron", r#"(sets: ["Vitals"], abilities: [(ability: "Bolt")])"#)
        .with("Mage.actor.ron", r#"(sets: ["Vitals"], values: {"Power": 100})"#)
        .with(
            "MagicHit.effect.ron",
            r#"(modifiers: [(attribute: "Health", op: Add, magnitude: "-caller('Data.Damage')")])"#,
        )
        .with(
            BOLT,
            r#"(display: (text: "Deals {damage}."), tags: ["Ability.Frost"], max_level: 3,
                params: {"damage": "[80, 120, 160] + 0.5 * self.Power"},
                cost: [(attribute: "Mana", amount: 50)], cooldown: (seconds: 9),
                graph: (nodes: {"pay": Commit}, wires: [("activated", "pay")]))"#,
        )
        .with(CHILD, r#"(parent: "Bolt")"#)
}

/// The editor as a user first has it, where an ability opens on its sheet.
fn editor(project: &Sandbox) -> Editor {
    let mut editor = Editor::on(project);
    show_graphs(&editor.harness().ctx, false);
    editor
}

fn open(project: &Sandbox, ability: &str) -> Editor {
    let mut editor = editor(project);
    editor.go_to(ability).shows("Numbers by rank");
    editor
}

#[test]
fn a_skill_of_five_ranks_with_a_tooltip_and_a_talent_takes_few_clicks_and_two_files() {
    let project = project();
    let (before, mut editor) = (project.files(), editor(&project));
    editor.click("New asset").click("New ability").type_text("Spark").click("Empty").click("Create");
    editor.click("Add a parameter").type_text("damage").press(Key::Tab);
    editor.type_slowly("80/120/160/200/240 + 0.5 * self.Power").press(Key::Escape);
    editor.pick("Add to costs", "Mana").fill("cost 1 amount rank 1", "50/55/60/65/70");
    editor.click("Add a cooldown").fill("cooldown seconds rank 1", "9/8/7/6/5");
    editor.shows("Costs 50/55/60/65/70 Mana. 9/8/7/6/5 s cooldown.");
    editor.click("display text").type_text("Deals {damage} damage.").shows("Deals 85 damage.");
    editor.click("Add a talent").click("Tune damage").shows("Deals 102 damage.");
    editor.fill("tooltip rank", "5").shows("Deals 294 damage.").shows("Rank 5 of 5 · 70 Mana · 5 s cooldown");

    editor.click("Show the graph").add_node_after("activated.then", "commit");
    editor.add_node_after("commit.committed", "apply effect").pick("graph nodes 1 effect", "MagicHit");
    editor.click("Give Data.Damage").fill("graph nodes 1 caller 1", "damage").save();
    editor.health_ends_at(1000.0 - 85.0);

    assert!(editor.clicks() < 25, "{} clicks", editor.clicks());
    let after = project.files();
    let changed: Vec<_> = after.iter().filter(|(path, bytes)| before.get(*path) != Some(bytes)).collect();
    let changed: Vec<_> = changed.into_iter().map(|(path, _)| path.as_str()).collect();
    assert_eq!(changed, ["Spark.ability.ron", "SparkDamageTalent.effect.ron"]);
    assert_eq!(editor.document().checked().errors().count(), 0);
}

#[test]
fn a_cell_changes_one_entry_and_the_values_follow_the_actor_and_the_talents() {
    let project = project();
    let mut editor = open(&project, "Bolt");
    editor.shows("Deals 85.").shows("damage at rank 3 is 165").is_untouched();
    editor.fill("params 1 rank 2", "130").wrote(BOLT, "[80, 130, 160] + 0.5 * self.Power");
    editor.fill("cost 1 amount rank 3", "62,5").wrote(BOLT, "amount: [50, 50, 62.5]");
    editor.fill("cost 1 amount rank 2", "1,500").shows("can be read two ways").wrote(BOLT, "[50, 50, 62.5]");
    editor.click("tooltip actor").click("Choose Mage").shows("Deals 130.").shows("damage at rank 2 is 180");

    editor.click("Options of cooldown").click("Add a talent for this").shows("7.2 s cooldown");
    editor.wrote("BoltCooldownTalent.effect.ron", "duration: Infinite").shows("cooldown at rank 3 is 7.2");
    editor.click("With BoltCooldownTalent").lacks("7.2");

    editor.fill("params 1 name", "harm").wrote(BOLT, "Deals {harm}.").shows("Deals 130.");
    editor.click("Options of harm").click("Remove");
    assert!(!editor.text(BOLT).contains("params"), "{}", editor.text(BOLT));
    editor.click("Show the graph").lacks("Numbers by rank").click("Show the sheet").shows("Numbers by rank");
}

#[test]
fn the_grid_goes_to_a_spreadsheet_and_back() {
    let project = project();
    let mut editor = open(&project, "Bolt");
    let pos = editor.rect("Copy the grid for a spreadsheet").center();
    let button = |pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Default::default(),
    };
    let copied = editor.point_at(pos).send([button(true)]).send([button(false)]).copied().unwrap();
    assert_eq!(
        copied,
        "rank\t1\t2\t3\ndamage\t80\t120\t160\ncost.Mana\t50\t50\t50\ncooldown\t9\t9\t9\ncharges\t1\t1\t1\n"
    );
    editor.paste(&copied).lacks("othing was pasted").is_untouched();

    editor.click("params 1 rank 1").paste("10\t20\t30\t40\r\n1\t2\t3\t4\r\n").wrote(BOLT, "max_level: 4");
    editor.wrote(BOLT, "[10, 20, 30, 40] + 0.5 * self.Power").wrote(BOLT, "amount: [1, 2, 3, 4]");
    editor.paste("\tRank 1\tRank 2\tRank 3\tRank 4\nslow by\t20%\t25%\t30%\t1,1%\n");
    editor.wrote(BOLT, r#""slow_by": [0.2, 0.25, 0.3, 0.011]"#);

    let before = editor.text(BOLT).to_owned();
    editor.paste("damage\t1\t2\t3\ncooldown\t1\t\t3\n").shows("line 2: a rank cannot be blank");
    editor.paste("damage\t1,500\t2\t3\n").shows("can be read two ways");
    assert_eq!(editor.text(BOLT), before);
}

#[test]
fn slashes_and_pasted_rows_make_rank_lists_in_any_formula() {
    let project =
        project().with("Heal.effect.ron", r#"(modifiers: [(attribute: "Health", op: Add, magnitude: 5)])"#);
    let (mut editor, field) = (editor(&project), "modifiers 1 magnitude");
    editor.go_to("Heal");
    for (typed, written) in [
        ("50/55/60", "[50, 55, 60]"),
        ("0,5/0,6/0,7", "[0.5, 0.6, 0.7]"),
        ("level * 1/2/3 + 4", r#""level * [1, 2, 3] + 4""#),
        ("1/2", r#""1/2""#),
    ] {
        editor.fill(field, typed).wrote("Heal.effect.ron", &format!("magnitude: {written}"));
    }
    editor.click(field).ctrl(Key::A).paste("80\t120\t160\r\n").wrote("Heal.effect.ron", "[80, 120, 160]");
    editor.ctrl(Key::A).paste("80\n120\n").wrote("Heal.effect.ron", "[80, 120]");

    editor.go_to("Bolt").click("Show the graph").add_node_after("pay.committed", "wait delay");
    editor.fill("wait_delay.seconds value", "3/2/1").wrote(BOLT, "seconds: [3, 2, 1]");
}

#[test]
fn a_child_shows_what_it_inherits_and_overrides_and_reverts_it() {
    let project = project();
    let mut editor = open(&project, "Lance");
    editor.unfold_everything().shows("Deals 85.").shows("9 s cooldown").is_untouched();
    editor.fill("inherited 1 rank 1", "20").shows("Deals 25.").wrote(CHILD, "[20, 120, 160]");
    editor.click("Use cooldown").wrote(CHILD, "cooldown: None").lacks("9 s cooldown");
    editor.click("Use max level").wrote(CHILD, "max_level: None");
    editor.click("Leave out Ability.Frost").wrote(CHILD, "without");
    assert!(!editor.text(CHILD).contains("cost"), "{}", editor.text(CHILD));

    editor.click("Inherit cooldown").click("Inherit max_level").click("Inherit parameter damage");
    editor.click("Remove Ability.Frost from without tags").shows("Deals 85.").shows("9 s cooldown");
    assert_eq!(
        editor.text(CHILD).split_whitespace().collect::<String>().replace(",)", ")"),
        r#"(parent:"Bolt")"#
    );
    assert_eq!(editor.text(BOLT), project.read(BOLT));
}

#[test]
fn a_parameter_that_only_the_text_reads_is_pointed_out() {
    let project = project().with(CHILD, r#"(parent: "Bolt", params: {"damage": 5}, display: (text: "{damage}"), cooldown: (seconds: "damage"))"#);
    let mut editor = Editor::on(&project);
    show_graphs(&editor.harness().ctx, false);
    editor.go_to("Bolt").shows("Only the text reads `damage`");
    editor.go_to("Lance").lacks("Only the text reads");
}
