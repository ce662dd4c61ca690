//! What goes around every page: where the site's root is, and who is signed in.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{Extensions, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use maud::{Markup, html};

use crate::auth::{FORM_KEY, Person, refuse_other_origins};
use crate::error_page::ErrorPage;
use crate::layout::Page;
use crate::site::Site;

#[derive(Clone, Default)]
pub(crate) struct Frame {
    /// What leads from this page to the front page. It is relative unless `--http-url` has a path,
    /// so that a proxy can put the site anywhere.
    root: String,
    /// This page's path and query, from the root.
    pub here: String,
    pub person: Option<Person>,
    /// A token that is typed here does not cross a network in the clear, or may.
    pub may_sign_in: bool,
}

impl Frame {
    pub(crate) fn of(extensions: &Extensions) -> Self {
        extensions.get::<Self>().cloned().unwrap_or_default()
    }

    /// To a path from the root, such as `runs/12`.
    pub(crate) fn link(&self, path: impl std::fmt::Display) -> String {
        format!("{}{path}", self.root)
    }

    pub(crate) fn run_link(&self, run: rokade_runs::RunId, rest: &str) -> String {
        self.link(format_args!("runs/{run}{rest}"))
    }

    pub(crate) fn redirect(&self, path: &str) -> Redirect {
        Redirect::to(&self.link(path))
    }

    pub(crate) fn signed_in(&self) -> Result<&Person, ErrorPage> {
        self.person
            .as_ref()
            .ok_or_else(|| ErrorPage::new(StatusCode::UNAUTHORIZED, "sign in to do that"))
    }

    /// What each form that changes something must hold.
    pub(crate) fn form_key(&self) -> Markup {
        html! { @if let Some(person) = &self.person { input type="hidden" name=(FORM_KEY) value=(person.form_key); } }
    }

    /// A button that posts to a path.
    pub(crate) fn button(&self, path: &str, class: &str, label: &str) -> Markup {
        html! { form method="post" action=(self.link(path)) { (self.form_key()) button class=(class) { (label) } } }
    }
}

/// Takes the path of `--http-url` off a request, if the proxy has not.
pub(crate) async fn strip_prefix(State(site): State<Arc<Site>>, mut request: Request) -> Request {
    let whole = request.uri().path_and_query().map_or("", |it| it.as_str());
    let rest = site.prefix().and_then(|prefix| whole.strip_prefix(prefix));
    let rest = rest.filter(|rest| rest.is_empty() || rest.starts_with(['/', '?']));
    if let Some(Ok(uri)) =
        rest.map(|rest| format!("/{}", rest.strip_prefix('/').unwrap_or(rest)).parse::<Uri>())
    {
        *request.uri_mut() = uri;
    }
    request
}

/// Gives a request its frame, and puts the page that answers it into that.
pub(crate) async fn surround(
    State(site): State<Arc<Site>>,
    mut request: Request,
    next: Next,
) -> Response {
    let (uri, headers, is_reading) = (request.uri(), request.headers(), request.method().is_safe());
    let root = match (site.prefix(), uri.path().matches('/').count()) {
        (Some(prefix), _) => format!("{prefix}/"),
        (None, ..=1) => "./".to_owned(),
        (None, depth) => "../".repeat(depth.min(32) - 1),
    };
    // No link leads back to where a form was sent, but one can to the page of its run.
    let here = uri.path_and_query().map_or("", |it| it.as_str()).trim_start_matches('/');
    let here =
        if is_reading { here } else { here.rsplit_once('/').map_or("", |(run, _)| run) }.to_owned();
    let is_browser = headers
        .get(header::ACCEPT)
        .and_then(|it| it.to_str().ok())
        .is_some_and(|it| it.contains("text/html"));
    let mut frame = Frame { root, here, person: None, may_sign_in: site.may_sign_in(headers) };
    let admitted = if is_reading { Ok(()) } else { refuse_other_origins(headers, &site) };
    let mut response = match admitted.and(site.sessions.find(headers, &site).await) {
        Ok(person) => {
            frame.person = person;
            request.extensions_mut().insert(frame.clone());
            next.run(request).await
        }
        Err(error) => error.into_response(),
    };
    if let Some(error) = response.extensions_mut().remove::<ErrorPage>() {
        return error.render(&frame, is_browser);
    }
    match response.extensions_mut().remove::<Page>() {
        Some(page) => (response.status(), page.render(&frame)).into_response(),
        None => response,
    }
}
