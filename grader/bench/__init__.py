"""The benchmarks. Run them with `make bench`."""
