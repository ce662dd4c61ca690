//! The page that says why there is no page.

use axum::Extension;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use maud::html;
use rokade_client::{Error, ErrorKind};
use rokade_report::text::plain;

use crate::auth::sign_in;
use crate::frame::Frame;
use crate::layout::Page;

#[derive(Clone)]
pub(crate) struct ErrorPage {
    pub status: StatusCode,
    pub cause: String,
    /// Where signing in leads, if not to the page that was asked for.
    next: Option<String>,
}

impl ErrorPage {
    pub(crate) fn new(status: StatusCode, cause: impl ToString) -> Self {
        Self { status, cause: plain(&cause.to_string()), next: None }
    }

    pub(crate) fn leading_to(self, next: &str) -> Self {
        Self { next: Some(next.to_owned()), ..self }
    }

    pub(crate) fn render(self, frame: &Frame, is_browser: bool) -> Response {
        let is_known = frame.person.is_some() && self.next.is_none();
        let needs_token = self.status == StatusCode::UNAUTHORIZED && !is_known;
        let status = if self.status == StatusCode::UNAUTHORIZED && is_known {
            StatusCode::FORBIDDEN
        } else {
            self.status
        };
        let title =
            if needs_token { "Sign in" } else { status.canonical_reason().unwrap_or("Refused") };
        let body = html! {
            h1 { (title) }
            p role="alert" { (self.cause) }
            @if needs_token { (sign_in::form(frame, self.next.as_deref().unwrap_or(&frame.here))) }
        };
        let mut response = (status, Page::new(title, body).render(frame)).into_response();
        if needs_token {
            // To a challenge for a password, a browser would show its own box in place of our form.
            let challenge =
                if is_browser { "Bearer realm=\"Rokade\"" } else { "Basic realm=\"Rokade\"" };
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static(challenge));
        }
        response
    }
}

impl From<Error> for ErrorPage {
    fn from(error: Error) -> Self {
        let status = match error.kind {
            ErrorKind::Denied => StatusCode::UNAUTHORIZED,
            ErrorKind::NotFound => StatusCode::NOT_FOUND,
            ErrorKind::Usage => StatusCode::BAD_REQUEST,
            ErrorKind::Conflict => StatusCode::CONFLICT,
            ErrorKind::Busy => StatusCode::TOO_MANY_REQUESTS,
            ErrorKind::Unreachable | ErrorKind::Other => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self::new(status, error)
    }
}

impl From<rokade_runs::Error> for ErrorPage {
    fn from(error: rokade_runs::Error) -> Self {
        Self::new(StatusCode::BAD_REQUEST, error)
    }
}

/// Its frame renders it.
impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        (self.status, Extension(self)).into_response()
    }
}
