//! A game whose positions don't fit in memory is solved with its layers on disk.

use std::path::PathBuf;

use crate::support::{Run, Sandbox};

const SOLVE: &str =
    "solve connect-four cols=5 rows=4 --all --no-symmetry --memory 20MiB --format json";

/// John Tromp's count of the positions of this board, and his result.
#[track_caller]
fn assert_solved(run: &Run) {
    let result = run.object();
    assert_eq!(result["census"]["classes"], 3_945_711);
    assert_eq!(result["value"], "draw");
}

fn left_in(folder: &Sandbox) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder.path("disk").join("zug-layers"));
    entries
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .collect()
}

/// Kills a solve once it has layers on disk, and gives their folder.
fn killed(folder: &Sandbox) -> PathBuf {
    use std::process::Stdio;
    let mut command = folder.command(&format!("{SOLVE} --threads 1"));
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    loop {
        if let Some(left) = left_in(folder)
            .into_iter()
            .find(|left| left.join("notes").exists())
        {
            child.kill().unwrap();
            child.wait().unwrap();
            return left;
        }
        assert!(
            child.try_wait().unwrap().is_none(),
            "it never used the disk"
        );
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
}

#[test]
fn memory_bounds_a_layer_and_not_the_game() {
    let folder = Sandbox::new();
    assert_solved(&folder.run(SOLVE).exits(0).remarks("warning[disk]"));
    assert_eq!(left_in(&folder), [] as [PathBuf; 0]);
}

#[test]
fn a_solve_that_was_killed_takes_up_from_its_layers() {
    let folder = Sandbox::new();
    killed(&folder);
    assert_solved(
        &folder
            .run(SOLVE)
            .exits(0)
            .remarks("goes on from the layers"),
    );
    assert_eq!(left_in(&folder), [] as [PathBuf; 0]);
}

#[test]
fn damaged_layers_give_no_answer() {
    let folder = Sandbox::new();
    let data = killed(&folder).join("data");
    let mut bytes = std::fs::read(&data).unwrap();
    bytes[100] ^= 4;
    std::fs::write(data, bytes).unwrap();
    folder.run(SOLVE).exits(2).remarks("are damaged");
    assert_eq!(left_in(&folder), [] as [PathBuf; 0]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_a_clear_error() {
    let folder = Sandbox::new();
    // A limit on the size of a file stands in for it.
    let output = std::process::Command::new("sh")
        .args([
            "-c",
            &format!("ulimit -f 2000; exec \"$0\" {SOLVE}"),
            env!("CARGO_BIN_EXE_zug"),
        ])
        .env("ZUG_DISK", folder.path("disk"))
        .env("ZUG_LANG", "en")
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{errors}");
    assert!(
        errors.contains("the disk is full") && errors.contains("ZUG_DISK"),
        "{errors}"
    );
    assert_eq!(left_in(&folder), [] as [PathBuf; 0]);
}

#[test]
fn what_was_proved_before_the_layers_is_still_saved() {
    let folder = Sandbox::new();
    let line = "solve connect-four cols=5 rows=5 --all --no-symmetry --threads 1 --memory 30MiB --save part.table";
    folder
        .run(&format!("{line} --stats"))
        .exits(3)
        .remarks("layer by layer");
    // Each value takes eight bytes there, and hundreds of thousands fit in that memory.
    assert!(std::fs::metadata(folder.path("part.table")).unwrap().len() > 1 << 20);
}
