NVCC = nvcc
FLAGS = -O2 -Iinclude -DWEIGHT_OF_GREEN=0.587f

grey: main.o picture.o student.o
	$(NVCC) -o $@ $^

%.o: src/%.cpp include/picture.h
	$(NVCC) $(FLAGS) -c $<

student.o: student.cu include/picture.h
	$(NVCC) $(FLAGS) -c $<

clean:
	rm -f *.o grey
