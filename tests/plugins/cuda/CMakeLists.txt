add_subdirectory(double)

set(check arrayport_cli check cuda)
arrayport_add_test(cuda_kit COMMAND ${check} ENVIRONMENT ${ON_THE_CUDA_DOUBLE} CUDA_DOUBLE_NVRTC=1 KIT)
arrayport_add_test(cuda_kit_full COMMAND ${check} --full
                   ENVIRONMENT ${ON_THE_CUDA_DOUBLE} CUDA_DOUBLE_NVRTC=1 KIT FULL)
# NVRTC does not know this one, so the driver gets PTX.
arrayport_add_test(cuda_kit_on_a_later_gpu_without_pools COMMAND ${check} --case rule/*
                   ENVIRONMENT ${ON_THE_CUDA_DOUBLE} CUDA_DOUBLE_CAPABILITY=130 CUDA_DOUBLE_NO_POOLS=1 KIT)

arrayport_add_gtest(cuda SOURCES cuda_test.cpp LIBRARIES arrayport::host cuda_double
                    ENVIRONMENT ${ON_THE_CUDA_DOUBLE} CUDA_DOUBLE_DEVICES=2)
