arrayport_add_gtest(kernels SOURCES engine_test.cpp LIBRARIES arrayport::kernels)
