//! Why a parameter or a file of them was refused.

/// Why a parameter or a file of them was refused. Quoted text is shortened and has its control
/// characters escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParamError {
    /// No parameter has this name.
    #[error("there is no parameter `{name}`; did you mean `{nearest}`?")]
    Unknown {
        /// The name given.
        name: String,
        /// The most similar name that exists.
        nearest: &'static str,
    },
    /// The value is not within the parameter's range.
    #[error("`{name}` must be from {min} to {max}, not {value}")]
    OutOfRange {
        /// The parameter.
        name: &'static str,
        /// The value given.
        value: i64,
        /// The least value allowed.
        min: i32,
        /// The greatest value allowed.
        max: i32,
    },
    /// A file gives this name something other than a whole number.
    #[error("`{0}` must be a whole number, without quotes")]
    NotWhole(String),
    /// A file gives this name twice.
    #[error("`{0}` is set twice; remove one")]
    Duplicate(String),
    /// A file is not TOML.
    #[error("not valid TOML: {0}")]
    Syntax(String),
    /// A file's `format` is not one that this version reads.
    #[error(
        "the file has format {0}, and this version reads format 1; a newer one needs a newer Rokade"
    )]
    Format(i64),
    /// A file is larger than [`MAX_FILE_BYTES`](super::MAX_FILE_BYTES).
    #[error("a parameter file may have at most {} bytes", super::MAX_FILE_BYTES)]
    TooLarge,
    /// One of the other errors, on a line of a file.
    #[error("line {line}: {error}")]
    AtLine {
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        error: Box<ParamError>,
    },
}

impl ParamError {
    pub(super) fn unknown(name: &str) -> Self {
        let name = excerpt(name);
        let lowercase = name.to_ascii_lowercase();
        // A name that only lacks its start or its end beats one that is merely spelt alike.
        let nearest = super::all().iter().map(|info| info.name).min_by_key(|known| {
            (!known.contains(&lowercase), strsim::osa_distance(&lowercase, known))
        });
        Self::Unknown { name, nearest: nearest.unwrap_or_default() }
    }
}

/// A user's text, cut to a length that suits a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 80;
    let mut short: String = text.chars().take(LONGEST).flat_map(char::escape_debug).collect();
    if text.chars().nth(LONGEST).is_some() {
        short.push('…');
    }
    short
}
