//! The page that says why there is no page.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use maud::html;
use rokade_client::{Error, ErrorKind};

use crate::layout;

pub(crate) struct ErrorPage {
    status: StatusCode,
    cause: String,
}

impl ErrorPage {
    pub(crate) fn new(status: StatusCode, cause: impl ToString) -> Self {
        Self { status, cause: cause.to_string() }
    }
}

impl From<Error> for ErrorPage {
    fn from(error: Error) -> Self {
        let status = match error.kind {
            // A browser asks for another token only after this one.
            ErrorKind::Denied => StatusCode::UNAUTHORIZED,
            ErrorKind::NotFound => StatusCode::NOT_FOUND,
            ErrorKind::Usage => StatusCode::BAD_REQUEST,
            ErrorKind::Busy => StatusCode::TOO_MANY_REQUESTS,
            ErrorKind::Unreachable | ErrorKind::Other => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self::new(status, error)
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        let title = self.status.canonical_reason().unwrap_or("Refused");
        let needs_token = self.status == StatusCode::UNAUTHORIZED;
        let body = html! {
            h1 { (title) }
            p { (self.cause) }
            @if needs_token {
                p {
                    "Give a viewer's token as the password, with any user name. An admin makes one with "
                    code { "rokade token create NAME --role viewer" } "."
                }
            }
        };
        let mut response = (self.status, layout::page(title, false, body)).into_response();
        if needs_token {
            let challenge = HeaderValue::from_static("Basic realm=\"Rokade\"");
            response.headers_mut().insert(header::WWW_AUTHENTICATE, challenge);
        }
        response
    }
}
