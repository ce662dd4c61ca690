//! A message keeps the traits with which it was released, whatever fields it gains.

use std::collections::HashSet;

use rokade_proto::v1::{Compiler, Worker};

#[test]
fn workers_can_be_kept_in_a_set_as_released() {
    let with_a_compiler = Worker { compilers: vec![Compiler::default()], ..Worker::default() };
    assert_eq!(HashSet::from([Worker::default(), with_a_compiler, Worker::default()]).len(), 2);
}
