//! Tells a CUDA feature that the CPU device lacks from a student's typo, where no nvcc can.

use super::{libraries, own_names};
use grader_model::{Feature, Refusal};
use grader_sys::pattern;

const TOOLKIT_NAMES: &str = include_str!("../../../cuda/toolkit-names.txt");
const LIBRARIES: &str =
    "cublas|cufft|curand|cusparse|cusolver|cudnn|cutensor|cupti|nccl|npp|nvjpeg|nvrtc|nvml|nvidia-ml|nvToolsExt";

/// The names of the libraries that the CPU device has only in part. A typo in one is taken for a lacking feature.
const OF_LIBRARIES: &str = r"^(cublas|cufft|curand|CUBLAS_|CUFFT_|CURAND_|CUDA_[RC]_|CUDART_\w+16$|__\w*(half|bfloat)|__h(?:cmadd|max|min|is|eq|ne|[lg][te]))";

fn in_toolkit(name: &str) -> bool {
    TOOLKIT_NAMES.lines().any(|known| known == name)
}

pub fn is_toolkit_library(name: &str) -> bool {
    pattern(&format!("^({LIBRARIES})")).is_match(name) && !libraries::is_built_in(name)
}

/// The feature, if the C++ compiler stopped at a header or a name that a real toolkit has.
pub fn feature(Refusal { message, file, line, log, .. }: &Refusal) -> Option<Feature> {
    // An unknown type can set off another error on its line before it is named.
    let place = format!("{}:{}:", file.as_deref().unwrap_or_default(), line.unwrap_or(0));
    let beside =
        log.lines().filter(|text| text.starts_with(&place)).filter_map(|text| Some(text.split_once("error: ")?.1));
    // The CPU device has only a part of CUB, and cannot tell a mistake from a use of the rest.
    let in_cub = || {
        let name = pattern(r"\bcub::\w+(?:::\w+)?|'cub'|/cub/").find(log.lines().find(|it| it.contains("error: "))?)?;
        Some(Feature::Cub { name: name.as_str().trim_matches(['\'', '/']).into() })
    };
    [message.as_str()].into_iter().chain(beside).find_map(named_in).or_else(in_cub)
}

fn named_in(message: &str) -> Option<Feature> {
    let capture =
        |text: &str| Some(pattern(text).captures(message)?.iter().skip(1).flatten().next()?.as_str().to_owned());
    if let Some(header) = capture(r"^(?:#error )?(\S+): No such file or directory|^'(\S+)' file not found") {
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
    // A name that one of the device's headers has is unknown only because that header is not included.
    let is_of_a_library = pattern(OF_LIBRARIES).is_match(&name) && !own_names::is_in_use(&name);
    (in_toolkit(&name) || is_of_a_library || pattern("^(CUDA_SUCCESS$|CUDA_ERROR_|CU_)").is_match(&name))
        .then_some(Feature::Identifier { name })
}
