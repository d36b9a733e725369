//! What holds for every command.

use crate::sandbox::Sandbox;

const ON_A_PROJECT: [&str; 7] = [
    "check PROJECT",
    "test PROJECT",
    "run PROJECT Bite",
    "export PROJECT --out out.bundle",
    "fmt PROJECT",
    "rename PROJECT effect Poison Venom",
    "import tags Tags.ini --into PROJECT",
];

fn sandbox() -> Sandbox {
    Sandbox::poisoning().with("Tags.ini", "+GameplayTagList=(Tag=\"State.New\")")
}

#[test]
fn every_command_works_without_a_display() {
    for command in ON_A_PROJECT {
        assert_eq!(sandbox().gasworks(&command.replace("PROJECT", ".")).exits(0).stderr, "");
    }
}

#[test]
fn a_path_that_is_no_project_is_exit_2() {
    let sandbox = sandbox();
    for (path, why) in
        [("nowhere", "cannot read nowhere"), ("venom", "not a project"), ("Tags.ini", "cannot read")]
    {
        for command in ON_A_PROJECT {
            sandbox.gasworks_changing_nothing(&command.replace("PROJECT", path)).exits(2).complains(why);
        }
    }
}

#[test]
fn a_project_can_be_named_by_its_settings_file() {
    sandbox().gasworks("check gasworks.ron").exits(0);
}

#[test]
fn bad_usage_is_exit_2() {
    let sandbox = sandbox();
    let steps = ["0", "-1", "nan", "inf", "0.0000001", "fast"].map(|step| format!("test . --step={step}"));
    let others =
        ["check", "check . --jsn", "export .", "run . Bite --seed=-1", "rename . spell A B", "import tags"];
    for command in steps.iter().map(String::as_str).chain(others) {
        assert_eq!(sandbox.gasworks_changing_nothing(command).exits(2).stdout, "");
    }
}

#[test]
fn help_lists_every_command() {
    let help = Sandbox::empty().gasworks("--help").exits(0).says("\n  new ");
    for command in ON_A_PROJECT {
        assert!(help.stdout.contains(&format!("\n  {} ", command.split(' ').next().unwrap())), "{help}");
    }
}

#[test]
fn a_project_in_a_newer_format_is_refused_and_never_changed() {
    let sandbox = sandbox().with("gasworks.ron", "(format: 2, physics: true)");
    for command in ON_A_PROJECT {
        sandbox
            .gasworks_changing_nothing(&command.replace("PROJECT", "."))
            .exits(1)
            .complains("newer Gasworks");
    }
}

#[test]
fn a_slip_in_a_commands_name_suggests_the_command() {
    Sandbox::poisoning().gasworks("tset .").exits(2).complains("'test'");
}

/// A stand-in for `zenity`, which shows the dialog, leaves a mark.
#[test]
#[cfg(target_os = "linux")]
fn a_mistyped_command_opens_a_dialog_only_if_nothing_reads_its_errors() {
    use std::fs::{self, File, Permissions};
    use std::os::fd::OwnedFd;
    use std::os::unix::{fs::PermissionsExt, net::UnixStream};
    use std::process::{Command, Stdio};

    let sandbox = Sandbox::empty().with("zenity", "#!/bin/sh\n: >shown\n");
    fs::set_permissions(sandbox.path("zenity"), Permissions::from_mode(0o755)).unwrap();
    let shows_dialog = |stderr: Stdio| {
        let mut command = Command::new(&*crate::sandbox::BINARY);
        command.arg("chekc").current_dir(sandbox.folder()).env("PATH", sandbox.folder()).stderr(stderr);
        assert_eq!(command.output().unwrap().status.code(), Some(2));
        fs::remove_file(sandbox.path("shown")).is_ok()
    };
    let (socket, _reader) = UnixStream::pair().unwrap();
    let log = File::create(sandbox.path("log")).unwrap();
    let streams = [Stdio::piped(), OwnedFd::from(socket).into(), log.into(), Stdio::null()];
    assert_eq!(streams.map(shows_dialog), [false, false, false, true]);
    assert!(sandbox.read("log").contains("chekc"));
}
