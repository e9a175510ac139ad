//! Names the library as the driver is named, so that kernels link to the copy that is already loaded.

fn main() {
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libcuda.so");
    // cudarc opens and closes the library once before it uses it, which would upset a debugger's breakpoints.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
}
