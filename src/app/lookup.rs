//! The program that a name stands for.

use std::path::PathBuf;

/// Elsewhere the system's own search is the one that people expect.
#[cfg(not(windows))]
pub fn locate(name: &str) -> PathBuf {
    name.into()
}

/// Looks on the path and then in the current folder, for `.cmd` files too. Any name of Python
/// stands for the Python that the machine has. What isn't found stays as it is.
#[cfg(windows)]
pub fn locate(name: &str) -> PathBuf {
    const PYTHONS: [&str; 3] = ["python", "python3", "py"];

    let here = std::env::current_dir().unwrap_or_default();
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::join_paths(std::env::split_paths(&path).chain([here.clone()])).ok();
    let mut names = vec![name];
    if PYTHONS.contains(&name) {
        names.extend(PYTHONS);
    }
    let found = names
        .into_iter()
        .flat_map(|name| which::which_in_all(name, folders.clone(), here.clone()))
        .flatten();
    // Windows keeps a `python3` there that only offers to install Python.
    let is_from_store = |path: &PathBuf| path.iter().any(|part| part == "WindowsApps");
    found.min_by_key(is_from_store).unwrap_or(name.into())
}
