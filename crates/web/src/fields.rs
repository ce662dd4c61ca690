//! The fields of a form, from a request's body or from its query.

use std::time::Duration;

use axum::extract::{Form, FromRequest, Request};
use axum::http::{Method, StatusCode};

use crate::error_page::ErrorPage;

pub(crate) const MAX_FORM_BYTES: usize = 256 << 10;
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Default)]
pub(crate) struct Fields(Vec<(String, String)>);

impl Fields {
    pub(crate) fn of<'a>(fields: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        Self(fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }

    /// A field that is absent is empty, as a form sends one that was not filled in.
    pub(crate) fn get(&self, name: &str) -> &str {
        self.0.iter().rfind(|(own, _)| own == name).map_or("", |(_, value)| value)
    }

    /// Without the spaces around it, unless nothing is left.
    pub(crate) fn given(&self, name: &str) -> Option<&str> {
        Some(self.get(name).trim()).filter(|text| !text.is_empty())
    }

    /// The same as a number.
    pub(crate) fn number<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>, ErrorPage> {
        let wrong = |text: &str| {
            ErrorPage::new(
                StatusCode::BAD_REQUEST,
                format!("`{text:.40}` will not do for {name}; expected a whole number"),
            )
        };
        self.given(name).map(|text| text.parse().map_err(|_| wrong(text))).transpose()
    }

    /// Each word of a list with commas between them.
    pub(crate) fn words(&self, name: &str) -> impl Iterator<Item = &str> {
        self.get(name).split(',').map(str::trim).filter(|word| !word.is_empty())
    }

    /// A query with those of these fields that are given, and then `more`.
    pub(crate) fn query(&self, names: &[&str], more: Option<(&str, u64)>) -> String {
        let given = names.iter().filter_map(|&name| Some((name, self.given(name)?.to_owned())));
        let all: Vec<_> =
            given.chain(more.map(|(name, value)| (name, value.to_string()))).collect();
        if all.is_empty() {
            String::new()
        } else {
            format!("?{}", serde_urlencoded::to_string(all).unwrap_or_default())
        }
    }
}

impl<S: Send + Sync> FromRequest<S> for Fields {
    type Rejection = ErrorPage;

    async fn from_request(mut request: Request, state: &S) -> Result<Self, ErrorPage> {
        // `Form` would look for a body after HEAD.
        if request.method() == Method::HEAD {
            *request.method_mut() = Method::GET;
        }
        let read = tokio::time::timeout(
            PATIENCE,
            Form::<Vec<(String, String)>>::from_request(request, state),
        );
        let read = read
            .await
            .map_err(|_| ErrorPage::new(StatusCode::REQUEST_TIMEOUT, "the form did not arrive"))?;
        let Form(mut fields) = read.map_err(|refusal| ErrorPage::new(refusal.status(), refusal))?;
        // A browser sends each line end of a text area as CRLF.
        fields.iter_mut().for_each(|(_, value)| *value = value.replace("\r\n", "\n"));
        Ok(Self(fields))
    }
}
