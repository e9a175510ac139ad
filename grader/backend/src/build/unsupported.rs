//! Tells a CUDA feature that the CPU device lacks from a student's typo, where no nvcc can.

use grader_model::{Feature, Refusal};
use grader_sys::pattern;

const TOOLKIT_NAMES: &str = include_str!("../../../cuda/toolkit-names.txt");
const LIBRARIES: &str =
    "cublas|cufft|curand|cusparse|cusolver|cudnn|cutensor|cupti|nccl|npp|nvjpeg|nvrtc|nvml|nvidia-ml|nvToolsExt";

fn in_toolkit(name: &str) -> bool {
    TOOLKIT_NAMES.lines().any(|known| known == name)
}

pub fn is_toolkit_library(name: &str) -> bool {
    pattern(&format!("^({LIBRARIES})")).is_match(name)
}

/// The feature, if the C++ compiler stopped at a header or a name that a real toolkit has.
pub fn feature(Refusal { message, file, line, log, .. }: &Refusal) -> Option<Feature> {
    // An unknown type can set off another error on its line before it is named.
    let place = format!("{}:{}:", file.as_deref().unwrap_or_default(), line.unwrap_or(0));
    let beside =
        log.lines().filter(|text| text.starts_with(&place)).filter_map(|text| Some(text.split_once("error: ")?.1));
    [message.as_str()].into_iter().chain(beside).find_map(named_in)
}

fn named_in(message: &str) -> Option<Feature> {
    let capture =
        |text: &str| Some(pattern(text).captures(message)?.iter().skip(1).flatten().next()?.as_str().to_owned());
    if let Some(header) = capture(r"^(\S+): No such file or directory|^'(\S+)' file not found") {
        let in_folder = pattern(r"^(cub|thrust|cuda|nv|nvtx3|crt|cooperative_groups)/").is_match(&header);
        return (in_folder || in_toolkit(&header) || is_toolkit_library(&header))
            .then_some(Feature::Header { name: header });
    }
    if let Some(field) =
        capture(r"cudaDeviceProp'.* has no member named '(\w+)'|no member named '(\w+)' in 'cudaDeviceProp'")
    {
        let name = format!("cudaDeviceProp::{field}");
        return in_toolkit(&format!("cudaDeviceProp.{field}")).then_some(Feature::Identifier { name });
    }
    let name = capture(concat!(
        r"'(?:\w+::)*(\w+)' (?:was not declared|has not been declared|does not name a|is not a member of|in namespace)",
        r"|(?:undeclared identifier|unknown type name|no (?:member|template|type) named|arguments to) '(\w+)'",
        r"|(cuda\w+) \w+' has incomplete type|incomplete type '(?:struct )?(cuda\w+)'",
    ))?;
    (in_toolkit(&name) || pattern("^(CUDA_SUCCESS$|CUDA_ERROR_|CU_)").is_match(&name))
        .then_some(Feature::Identifier { name })
}
