//! Keeps other sites from sending our forms in a visitor's name. `SameSite` is not enough for that:
//! to a cookie, another port or subdomain is the same site.

use axum::http::{HeaderMap, StatusCode, header};
use rokade_arena::Digest;

use super::Person;
use crate::error_page::ErrorPage;
use crate::fields::Fields;
use crate::site::Site;

/// The field in which a form repeats the key of its page.
pub(crate) const FORM_KEY: &str = "key";

/// A browser says where a form was, in headers that no page can set. Other clients say nothing.
pub(crate) fn refuse_other_origins(headers: &HeaderMap, site: &Site) -> Result<(), ErrorPage> {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let is_ours = match (text("sec-fetch-site"), text(header::ORIGIN.as_str())) {
        (Some(relation), _) => ["same-origin", "none"].contains(&relation),
        (None, Some(origin)) => {
            let public = site.url.as_ref().map(|url| url.authority());
            let mut ours = [text("host"), text("x-forwarded-host"), public].into_iter().flatten();
            origin
                .split_once("://")
                .is_some_and(|(_, it)| ours.any(|own| own.eq_ignore_ascii_case(it)))
        }
        (None, None) => true,
    };
    is_ours
        .then_some(())
        .ok_or_else(|| ErrorPage::new(StatusCode::FORBIDDEN, "that form is from another site"))
}

/// Digests are compared, so that the time it takes tells nothing of the key.
pub(super) fn check_form_key(person: &Person, fields: &Fields) -> Result<(), ErrorPage> {
    let [given, own] =
        [fields.get(FORM_KEY), &person.form_key].map(|key| Digest::of(key.as_bytes()));
    let cause = "that form is from another site, or from before you signed in; load its page again";
    (given == own).then_some(()).ok_or_else(|| ErrorPage::new(StatusCode::FORBIDDEN, cause))
}
