//! The status code of each error.

use tonic::{Code, Status};

use crate::error::Error;

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::Invalid(_) => Code::InvalidArgument,
            Error::NotFound(_) => Code::NotFound,
            Error::AlreadyExists(_) => Code::AlreadyExists,
            Error::Conflict(_) => Code::FailedPrecondition,
            Error::Forbidden(_) => Code::PermissionDenied,
            Error::Unauthenticated(_) => Code::Unauthenticated,
            Error::TooManyCalls => Code::ResourceExhausted,
            Error::Unavailable(_) | Error::Storage(_) => Code::Unavailable,
            Error::Damaged(_) => Code::DataLoss,
            Error::Internal(_) => Code::Internal,
        };
        Self::new(code, error.to_string())
    }
}
