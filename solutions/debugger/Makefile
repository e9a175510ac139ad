# Builds the kernel.
include ../nvcc.mk

NVCCFLAGS = -g -G -arch=sm_75

kernel.cubin: kernel.cu
	$(NVCC) $(NVCCFLAGS) -cubin -o $@ $<

clean:
	rm -f kernel.cubin

.PHONY: clean
