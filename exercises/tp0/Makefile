# Builds the kernel with debug information for the host (-g) and for the device (-G).
include ../nvcc.mk

NVCCFLAGS = -g -G -arch=sm75

kernel.cubin: kernel.cu
	$(NVCC) $(NVCCFLAGS) -cubin -o $@ $<

clean:
	rm -f kernel.cubin

.PHONY: clean
