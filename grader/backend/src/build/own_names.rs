//! Finds the grader's own names in a student's code. CUDA has none of them, so code that runs on a GPU needs none.

use crate::bundle;
use grader_model::{Feature, Place, Sources, Unsupported, protocol::CPU_DEVICE_NAME};
use grader_sys::pattern;

/// An instructor may well have a macro such as `GRADER_BUILD`, so only the names that the grader does use count.
pub(super) fn is_in_use(name: &str) -> bool {
    let texts = bundle::CUDA.iter().chain(bundle::HOST_CRATE).filter_map(|(_, bytes)| str::from_utf8(bytes).ok());
    texts
        .flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
        .any(|word| word == name)
}

/// It reads the text before preprocessing, as only that shows which macros are tested.
pub fn first_in(sources: &Sources) -> Option<Unsupported> {
    let names = pattern(&format!(
        r"\b(?:(GRADER_\w+|grader[A-Z]\w+)|__grader\w*|__CUDACC_VER_BUILD__|{CPU_DEVICE_NAME})|<grader/\w+\.h>"
    ));
    let code = sources.iter().filter(|(name, _)| *name != grader_model::MAKEFILE && !name.ends_with(".mk"));
    let mut lines = code.flat_map(|(file, text)| (1..).zip(text.lines()).map(move |(line, text)| (file, line, text)));
    lines.find_map(|(file, line, text)| {
        let text = text
            .split("//")
            .next()
            .filter(|text| ["grader", "GRADER", "__CUDACC"].iter().any(|it| text.contains(it)))?;
        let found = names.captures_iter(text).find(|parts| parts.get(1).is_none_or(|name| is_in_use(name.as_str())))?;
        let place = Some(Place { file: file.into(), line });
        Some(Unsupported { feature: Feature::GradersName { name: found[0].into() }, place })
    })
}
