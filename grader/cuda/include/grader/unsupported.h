// The CUDA features that the CPU device finds, while it runs, that it lacks.
#pragma once

namespace __grader {

// The order is that of `FEATURES` in the device's hooks.rs.
enum class Feature : unsigned { DynamicParallelism, LargeTile, UntypedLaunch, CapturedLibrary };

// Reports that the caller needs this feature. In a kernel it also ends the launch.
void unsupported(Feature);

}  // namespace __grader
