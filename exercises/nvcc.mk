# Sets NVCC for an exercise's Makefile. Without the CUDA toolkit, `grader nvcc` stands in: it
# refuses the options that nvcc refuses, and compiles the kernel for the CPU device.
ifneq ($(shell command -v nvcc),)
NVCC = nvcc
else ifneq ($(shell command -v grader),)
NVCC = grader nvcc
else ifneq ($(realpath ../../.grader/grader),)
NVCC = ../../.grader/grader nvcc
else ifneq ($(wildcard ../../grader/Cargo.toml),)
NVCC = cargo run --quiet --release --package grader -- nvcc
else
$(error neither nvcc nor grader is on PATH; add the folder of either one)
endif
