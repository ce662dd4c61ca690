//! Sets, baselines and tokens in JSON.

use rokade_runs::{Baseline, ParameterSet, Token};
use serde_json::{Value, json};

use crate::text::timestamp;

pub fn set(set: &ParameterSet) -> Value {
    json!({
        "name": set.name,
        "sha256": set.digest.to_string(),
        "user": set.user,
        "saved_at": set.saved_at.map(timestamp),
    })
}

pub fn baseline(baseline: &Baseline) -> Value {
    json!({
        "version": baseline.version,
        "sha256": baseline.digest.to_string(),
        "label": baseline.label,
        "run": baseline.run.map(|id| id.0),
        "flagged": baseline.flagged,
        "user": baseline.user,
        "promoted_at": timestamp(baseline.promoted_at),
    })
}

pub fn token(token: &Token) -> Value {
    json!({
        "name": token.name,
        "role": token.role.name(),
        "approver": token.is_approver,
        "user": token.user,
        "created_at": timestamp(token.created_at),
        "revoked_at": token.revoked_at.map(timestamp),
    })
}
