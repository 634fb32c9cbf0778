//! The games are built into the binary, so a new or changed one must rebuild it.

fn main() {
    println!("cargo::rerun-if-changed=games");
}
