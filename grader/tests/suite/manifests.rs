//! A mistake in a manifest is reported with its file, its line and the nearest valid spelling.

use crate::{Suite, add, support::*};

pub fn tests(suite: &mut Suite) {
    add!(suite, []; mistakes_are_placed_and_explained, the_published_schemas_are_current, completions_name_the_commands);
}

const BUGS: &str = "solutions/tp0/bugs.toml";

fn mistakes_are_placed_and_explained() {
    let lab = Lab::starter(Device::Cpu);
    for (file, old, new, cause, remedy) in [
        (MANIFEST, "editable =", "editible =", "unknown key `editible`", "did you mean `editable`?"),
        (MANIFEST, "read_only", "readonly", "unknown key", "did you mean `read_only`?"),
        (MANIFEST, "\"partial-coverage\"", "\"partial_coverage\"", "unknown value", "`partial-coverage`?"),
        (MANIFEST, "width = 83", "width = \"83\"", "wrong type", "a whole number"),
        (MANIFEST, "require_debug_info = true", "require_debug_info = 1", "wrong type", "true or false"),
        (MANIFEST, "id = \"half\"", "id = \"third\"", "already a stage `third`", "rename"),
        (MANIFEST, "\"portrait\"", "\"landscape\"", "already a case", "rename"),
        (MANIFEST, "\"coffee.png\"", "\"cofee.png\"", "is missing", "`coffee.png`?"),
        (MANIFEST, "\"kernel.cu\"]", "\"Kernel.cu\"]", "is missing", "`kernel.cu`?"),
        (MANIFEST, "\"coffee.png\"", "\"../../coffee.png\"", "leaves inputs/", "put the file there"),
        (MANIFEST, "\"kernel.cu\"]", "\"/etc/passwd\"]", "leaves the exercise's folder", "inside it"),
        (MANIFEST, "level = 1, radius = 3", "level = 1, raduis = 3", "no [[parameter]]", "`radius`?"),
        (MANIFEST, "case = \"cat-1\"", "case = \"cat1\"", "no case", "`cat-1`?"),
        (MANIFEST, "file = \"Makefile\"", "file = \"makefile\"", "no file", "`Makefile`?"),
        (MANIFEST, "\"box blur\"", "“box blur”", "curly quote", "a plain one"),
        (MANIFEST, "title.en = ", "title.en =\u{a0}", "no-break space", "a plain one"),
        (MANIFEST, "format = 1", "format = 2", "needs a newer grader", "reads format 1"),
        (BUGS, "\"runtime\"", "\"run-time\"", "no stage", "`runtime`?"),
        (BUGS, "\"host.rs\"", "\"hosts.rs\"", "not an editable file", "`host.rs`?"),
        (
            BUGS,
            "\"offset >= size\"",
            "\"offset>=size\"",
            "not in the solved kernel.cu",
            "`if (offset >= size) return;`",
        ),
        (BUGS, "\"offset >= size\"", "\"int c = 0\"", "on lines 20 and 24", "quote more"),
        (BUGS, "\"offset >= size\"", "\"blockDim.x\"", "overlaps a bug of the stage `one-row`", "quote less"),
        ("exercises/course.toml", "\"tp0\"", "\"tp-0\"", "no exercise", "`tp0`?"),
    ] {
        let original = lab.read(file);
        let line = lab.edit(file, old, new);
        lab.write(file, format!("\u{feff}{}", lab.read(file).replace('\n', "\r\n")));
        lab.grader("verify").says(&format!("{file}:{line}: ")).cannot_judge(cause, remedy);
        lab.write(file, original);
    }
}

fn the_published_schemas_are_current() {
    let lab = Lab::starter(Device::Cpu);
    let reference = ["docs/exercises.md", "docs/programs.md"].map(|page| read(repository().join(page))).concat();
    for name in ["exercise", "bugs", "course"] {
        let schema = lab.read(&format!(".grader/schema/{name}.json"));
        let published = read(repository().join(format!("docs/schema/{name}.json")));
        assert!(schema == published, "copy .grader/schema/ from a new instructor's lab to docs/");
        let schema: serde_json::Value = serde_json::from_str(&schema).unwrap();
        let parts =
            schema["definitions"].as_object().unwrap_or(&Default::default()).values().cloned().collect::<Vec<_>>();
        for key in
            parts.iter().chain([&schema]).filter_map(|part| part["properties"].as_object()).flat_map(|keys| keys.keys())
        {
            let listed = [format!("`{key}`"), format!("`[{key}]`"), format!("`[[{key}]]`")]
                .iter()
                .any(|form| reference.contains(form));
            assert!(listed, "the reference lacks `{key}`");
        }
    }
}

fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        Lab::empty(Device::Cpu).grader(&format!("completions {shell}")).exits(0).says("handout").says("roster");
    }
}
