//! Repositories' addresses.

/// Without a password, a token or a query. The user of an SSH address stays, as it is no secret
/// and the address needs it.
pub(crate) fn without_credentials(url: &str) -> String {
    let Some((scheme, user, rest)) = parts(url) else { return url.to_owned() };
    let rest = rest.split('?').next().unwrap_or_default();
    match user.split(':').next() {
        Some(user) if scheme.contains("ssh") && !user.is_empty() => {
            format!("{scheme}://{user}@{rest}")
        }
        _ => format!("{scheme}://{rest}"),
    }
}

/// What git said about `url`, without that URL's secrets.
pub(crate) fn censor(text: &str, url: &str) -> String {
    let Some((scheme, user, rest)) = parts(url) else { return text.to_owned() };
    let password = user.split_once(':').map(|(_, password)| password);
    let user = Some(user).filter(|_| !scheme.contains("ssh"));
    let query = rest.split_once('?').map(|(_, query)| query);
    // Git decodes `%40` and the like before it names a user or a password.
    let parsed = gix_url::parse(url).ok();
    let decoded = parsed.iter().flat_map(|url| [user.and(url.user()), url.password()]);
    let secrets = [user, password, query].into_iter().chain(decoded).flatten();
    let secrets = secrets.filter(|secret| !secret.is_empty());
    secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "***"))
}

/// The scheme, what stands before the host, and the rest, each as it was typed. `gix_url::Url` would
/// respell them, and takes the password of `https://me:/secret@host` for a path.
fn parts(url: &str) -> Option<(&str, &str, &str)> {
    let (scheme, rest) = url.split_once("://")?;
    // A password with a bare slash makes no valid URL, but is still not to be shown.
    let authority = rest.split('/').next().unwrap_or_default();
    let ends_the_user = authority.is_empty() || authority.contains('@') || is_host(authority);
    let end = if ends_the_user { authority.len() } else { rest.len() };
    Some(match rest[..end].rfind('@') {
        Some(at) => (scheme, &rest[..at], &rest[at + 1..]),
        None => (scheme, "", rest),
    })
}

/// With or without a port.
fn is_host(text: &str) -> bool {
    let url = gix_url::parse(format!("https://{text}/").as_str());
    url.is_ok_and(|url| url.path == "/") && !text.ends_with(':')
}

/// A submodule's address, which may be relative to its parent's.
pub(crate) fn join(parent: &str, url: &str) -> String {
    if !url.starts_with("./") && !url.starts_with("../") {
        return url.to_owned();
    }
    let mut joined = format!("{}/", parent.trim_end_matches('/'));
    for part in url.split('/').filter(|part| !["", "."].contains(part)) {
        if part == ".." {
            joined.pop();
            joined.truncate(joined.rfind(['/', ':']).map_or(0, |at| at + 1));
        } else {
            joined = format!("{joined}{part}/");
        }
    }
    joined.trim_end_matches('/').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_secret_is_left_in_an_address_or_a_message() {
        for (url, shown) in [
            ("https://me:s3cret@host/a/b.git", "https://host/a/b.git"),
            ("https://s3cret@host:8443/a@b", "https://host:8443/a@b"),
            ("https://me:s3@cret@host/a", "https://host/a"),
            ("https://me:s3/cret@host/a", "https://host/a"),
            ("https://me:/s3cret@host/a", "https://host/a"),
            ("https://me:99999/s3cret@host/a", "https://host/a"),
            ("https://s3?cret@host/a", "https://host/a"),
            ("helper::https://me:s3cret@host/a", "helper::https://host/a"),
            ("https://[::1]/a@b", "https://[::1]/a@b"),
            ("file:///home/a@b/c", "file:///home/a@b/c"),
            ("https://host/a?token=s3cret", "https://host/a"),
            ("ssh://git:s3cret@host/a", "ssh://git@host/a"),
            ("git@host:a/b.git", "git@host:a/b.git"),
            ("/home/a@b/c", "/home/a@b/c"),
        ] {
            assert_eq!(without_credentials(url), shown);
            assert!(!censor(&format!("cannot reach {url}"), url).contains("s3"), "{url}");
        }
    }

    #[test]
    fn a_secret_that_git_has_decoded_is_hidden_too() {
        let said = "could not read Password for 'https://s3+cret@host'";
        let shown = "could not read Password for 'https://***@host'";
        assert_eq!(censor(said, "https://s3%2Bcret@host/a"), shown);
    }

    #[test]
    fn relative_submodules_are_beside_their_parent() {
        assert_eq!(join("https://host/me/engine.git", "../net.git"), "https://host/me/net.git");
        assert_eq!(join("git@host:me/engine/", "../../you/net"), "git@host:you/net");
        assert_eq!(join("/src/engine", "./net"), "/src/engine/net");
        assert_eq!(join("/src/engine", "https://host/net"), "https://host/net");
    }
}
