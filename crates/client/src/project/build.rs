//! Where in a repository its engine is likely to be built.

/// The files by which a worker builds a folder.
const RECIPES: [&str; 4] = ["GNUmakefile", "makefile", "Makefile", "Cargo.toml"];
/// Folders that hold an engine, the likeliest first.
const USUAL: [&str; 4] = ["", "src", "source", "engine"];
/// Words in the path of a build that is something else's.
const OTHERS: [&str; 9] =
    ["doc", "test", "tool", "script", "vendor", "third", "extern", "fathom", "train"];
/// Each is tried in turn, and a build may take minutes.
const MOST: usize = 3;

/// The folders with a Makefile or a `Cargo.toml` among these paths, the likeliest first. The top is
/// the empty one.
pub fn build_folders(files: &[String]) -> Vec<String> {
    let folder = |path: &String| {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        RECIPES.contains(&name).then(|| folder.to_owned())
    };
    let mut folders: Vec<_> = files.iter().filter_map(folder).collect();
    folders.sort_by_cached_key(|folder| {
        let lower = folder.to_lowercase();
        let usual = USUAL.iter().position(|name| *name == lower).unwrap_or(USUAL.len());
        let is_other = OTHERS.iter().any(|word| lower.contains(word));
        (usual, is_other, folder.matches('/').count(), folder.clone())
    });
    folders.dedup();
    folders.truncate(MOST);
    folders
}
