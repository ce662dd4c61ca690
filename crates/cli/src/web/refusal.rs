//! The page that says why there is no page.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use maud::html;
use rokade_proto::explain;
use tonic::{Code, Status};

use super::layout;

pub(super) struct Refusal {
    status: StatusCode,
    cause: String,
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl ToString) -> Self {
        Self { status, cause: cause.to_string() }
    }
}

impl From<Status> for Refusal {
    fn from(status: Status) -> Self {
        let code = match status.code() {
            // A browser asks for another token only after this one.
            Code::Unauthenticated | Code::PermissionDenied => StatusCode::UNAUTHORIZED,
            Code::NotFound => StatusCode::NOT_FOUND,
            Code::InvalidArgument => StatusCode::BAD_REQUEST,
            Code::ResourceExhausted => StatusCode::TOO_MANY_REQUESTS,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self::new(code, explain(&status))
    }
}

impl IntoResponse for Refusal {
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
