//! Names the library as the driver is named, so that kernels link to the copy that is already loaded.

fn main() {
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libcuda.so");
}
