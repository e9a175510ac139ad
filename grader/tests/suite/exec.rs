pub fn tests(_: &mut crate::Suite) {}
