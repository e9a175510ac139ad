//! Kernel signatures.

use grader_checkers::signature::check;
use grader_protocol::{
    Class::{Float, Integer, Pointer},
    Parameter, Problem, Signature,
};

fn blur() -> [Signature; 1] {
    let parameter = |class, size, read_only| Parameter { name: String::new(), class, size, read_only };
    [Signature { name: "blur".into(), parameters: vec![parameter(Pointer, 8, true), parameter(Integer, 4, false)] }]
}

#[test]
fn a_matching_kernel_learns_which_parameters_are_read_only() {
    assert_eq!(check(&blur(), "blur", &[(Pointer, 8), (Integer, 4)]), Ok(vec![true, false]));
}

#[test]
fn another_class_size_order_or_count_is_a_mismatch() {
    for found in [
        vec![(Pointer, 8), (Float, 4)],
        vec![(Pointer, 8), (Integer, 8)],
        vec![(Integer, 4), (Pointer, 8)],
        vec![(Pointer, 8)],
        vec![(Pointer, 8), (Integer, 4), (Integer, 4)],
    ] {
        assert_eq!(check(&blur(), "blur", &found), Err(Box::new(Problem::Signature { kernel: "blur".into(), found })));
    }
}

#[test]
fn an_unlisted_kernel_may_have_any_parameters() {
    assert_eq!(check(&blur(), "helper", &[(Float, 8)]), Ok(Vec::new()));
}
