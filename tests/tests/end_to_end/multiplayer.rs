//! The example with a server and two clients, as processes over UDP on loopback.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use crate::sandbox::{Sandbox, built, repository};

static EXAMPLE: LazyLock<PathBuf> = LazyLock::new(|| built("--example", "multiplayer"));

fn example(project: &Path, role: &[&str]) -> Command {
    let mut command = Command::new(&*EXAMPLE);
    command.arg(project).args(role);
    command
}

/// Its exit code, and all that it said. The example gives up by itself, so this cannot hang.
fn run(mut command: Command) -> (Option<i32>, String) {
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// Ended when the test ends, however that is.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _may_have_ended = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn each_client_predicts_its_cast_has_it_confirmed_and_ends_with_the_servers_values() {
    let (code, output) = run(example(&repository("sample-project"), &[]));
    assert_eq!(code, Some(0), "{output}");
    let place = |who: &str, words: &str| {
        let place = output.lines().position(|line| line.starts_with(who) && line.ends_with(words));
        place.unwrap_or_else(|| panic!("{who} never said `{words}` in\n{output}"))
    };
    let score = output.lines().find_map(|line| Some(line.split_once("ends with ")?.1)).expect(&output);
    for (player, mage) in [("player 1", "actor 2"), ("player 2", "actor 3")] {
        // A fireball costs 20, and the player pays before the server has answered.
        let paid = place(player, &format!("{mage} Mana 100 -> 80"));
        assert!(place(player, "predicted") < paid && paid < place(player, "confirmed"), "{output}");
        assert!(score.contains(&format!("{mage} Mana 80")), "{output}");
        place(player, &format!("agrees on {score}"));
    }
    // Two hits of 60. How often the burn ticks for 5 depends on how far apart they were: from one burn's worth to two.
    let is_dummys = |ticks: u32| score.starts_with(&format!("actor 1 Health {},", 1000 - 2 * 60 - 5 * ticks));
    assert!((3..=6).any(is_dummys), "{output}");
}

#[test]
fn a_client_with_other_content_is_refused_and_both_sides_say_why() {
    let cheaper = Sandbox::copy_of("sample-project");
    cheaper.replace("fireball/Fireball.ability.ron", "amount: [20,", "amount: [1,");
    let mut server = example(&repository("sample-project"), &["server"]);
    let mut server = Running(server.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let greeting = lines.next().unwrap();
    let (_, port) = greeting.split_once("127.0.0.1 port ").unwrap();

    let (code, output) = run(example(cheaper.folder(), &["client", port, "1"]));
    assert_eq!(code, Some(1), "{output}");
    let reason = output.trim_end().strip_prefix("error: ").expect(&output);
    assert!(reason.starts_with("player 1 is refused: the server has other content"), "{output}");
    assert!(reason.ends_with("give both the same bundle"), "{output}");
    assert!(lines.next().unwrap().ends_with(reason));
}
