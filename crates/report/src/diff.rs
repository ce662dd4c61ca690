//! A run's diff, and the link to its commit at the code host.

use rokade_runs::{Diff, FileDiff, MAX_DIFF_BYTES, Source, Spec};
use serde_json::{Value, json};

use crate::text::{counted, join, plain};

/// As a unified diff, with whatever could steer a terminal spelt out.
pub fn text(diff: &Diff) -> String {
    let mut text = String::new();
    for FileDiff { path, note, hunks } in &diff.files {
        let note = if note.is_empty() { String::new() } else { format!("\t({note})") };
        text += &format!("--- a/{0}\n+++ b/{0}{note}\n", plain(path));
        lines(hunks).for_each(|line| text += &(line + "\n"));
    }
    text + &cut_notice(diff).map(|notice| notice + "\n").unwrap_or_default()
}

/// The lines of some hunks, safe to show. Only a tab stays as it is, and the CR of a CRLF goes.
pub fn lines(hunks: &str) -> impl Iterator<Item = String> {
    hunks.lines().map(|line| line.split('\t').map(plain).collect::<Vec<_>>().join("\t"))
}

/// What it does not show.
pub fn cut_notice(diff: &Diff) -> Option<String> {
    let more = u64::from(diff.changed_files).saturating_sub(diff.files.len() as u64);
    let more = (more > 0).then(|| format!(", and {} more differ", counted(more, "file")));
    let size = MAX_DIFF_BYTES >> 10;
    let cut = diff.is_cut.then(|| {
        format!(
            "The diff is cut, as at most {size} KiB of it are shown{}.",
            more.unwrap_or_default()
        )
    });
    // A compiler takes a file with a zero byte in a comment.
    let unshown = Some(unshown(diff)).filter(|&count| count > 0).map(|count| {
        format!("It leaves out the changes in {}, which may be code too.", counted(count, "file"))
    });
    Some(join(cut.into_iter().chain(unshown), " ")).filter(|notice| !notice.is_empty())
}

fn unshown(diff: &Diff) -> u64 {
    let is_unshown = |file: &&FileDiff| {
        ["binary", "too large"].iter().any(|why| file.note.contains(why))
            && !file.note.contains("deleted")
    };
    diff.files.iter().filter(is_unshown).count() as u64
}

/// Such as `2 files, +10 −3`.
pub fn summary(diff: &Diff) -> String {
    let count = |sign| {
        diff.files.iter().flat_map(|it| it.hunks.lines()).filter(|it| it.starts_with(sign)).count()
    };
    let more = if diff.is_cut || unshown(diff) > 0 { " and more" } else { "" };
    format!("{}, +{} −{}{more}", counted(diff.changed_files.into(), "file"), count('+'), count('-'))
}

pub fn json(diff: &Diff) -> Value {
    let file = |FileDiff { path, note, hunks }: &FileDiff| json!({"path": path, "note": Some(note).filter(|it| !it.is_empty()), "hunks": hunks});
    let files: Value = diff.files.iter().map(file).collect();
    json!({"files": files, "changed_files": diff.changed_files, "cut": diff.is_cut})
}

/// The page on which the code host compares dev with base, or else shows dev's commit.
pub fn code_url(spec: &Spec) -> Option<String> {
    let is_id =
        |it: &&Source| !it.commit.is_empty() && it.commit.bytes().all(|it| it.is_ascii_hexdigit());
    let dev = spec.players.first()?.source().filter(is_id)?;
    let (home, id) = (home(dev)?, &dev.commit);
    let base = spec.compared_sources().map(|[_, base]| base).filter(is_id);
    let host = home.split('/').nth(2).unwrap_or_default();
    let compare = match host {
        "github.com" | "codeberg.org" => Some("compare"),
        _ => host.starts_with("gitlab.").then_some("-/compare"),
    };
    Some(match compare.zip(base) {
        Some((compare, base)) => format!("{home}/{compare}/{}...{id}", base.commit),
        None if host == "bitbucket.org" => format!("{home}/commits/{id}"),
        None => format!("{home}/commit/{id}"),
    })
}

/// The web address of a repository. A user chose its text, so only the plainest makes a link.
fn home(source: &Source) -> Option<String> {
    let address = if source.origin.is_empty() { &source.url } else { &source.origin };
    let (scheme, authority, path) = match address.split_once("://") {
        Some((scheme, rest)) => rest.split_once('/').map(|(host, path)| (scheme, host, path))?,
        None => address.split_once(':').map(|(host, path)| ("ssh", host, path))?,
    };
    let host = authority.rsplit('@').next()?;
    let (scheme, host) = match scheme {
        "http" | "https" => (scheme, host),
        "ssh" | "git" => ("https", host.split(':').next()?),
        _ => return None,
    };
    let path = path.trim_matches('/').trim_end_matches(".git");
    let is_plain = |text: &str, more: &str| {
        text.chars().all(|c| c.is_ascii_alphanumeric() || more.contains(c))
    };
    (host.contains('.') && is_plain(host, "-.:") && !path.is_empty() && is_plain(path, "-._~/"))
        .then(|| format!("{scheme}://{host}/{path}"))
}

#[cfg(test)]
mod tests {
    use rokade_arena::Digest;
    use rokade_runs::kinds::DatagenGoal;
    use rokade_runs::{Engine, ExternalEngine, File, Goal, Program, examples};

    use super::*;

    #[test]
    fn only_a_plain_address_of_a_host_makes_a_link() {
        for (origin, link) in [
            ("git@github.com:me/pawn.git", Some("https://github.com/me/pawn/compare/b2...a1")),
            (
                "ssh://git@gitlab.example.org:22/a/b/",
                Some("https://gitlab.example.org/a/b/-/compare/b2...a1"),
            ),
            ("http://git.lab:3000/me/pawn", Some("http://git.lab:3000/me/pawn/commit/a1")),
            ("/src/pawn", None),
            (r"C:\src\pawn", None),
            ("file:///src/pawn", None),
            ("javascript://a.b/%0aalert(1)", None),
            ("https://a.b/\"><script>", None),
        ] {
            let mut spec = examples::run(1, "", Goal::Datagen(DatagenGoal::new(1))).spec;
            for (player, commit) in spec.players.iter_mut().zip(["a1", "b2"]) {
                let archive = File::new(Digest::of(commit.as_bytes()), "source".into()).unwrap();
                let source =
                    Source { origin: origin.into(), commit: commit.into(), ..Source::new(archive) };
                player.engine =
                    Engine::External(ExternalEngine::new(Program::Source(source.into())));
            }
            assert_eq!(code_url(&spec).as_deref(), link, "{origin}");
        }
    }
}
