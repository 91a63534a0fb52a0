arrayport_add_gtest(group SOURCES group_test.cpp LIBRARIES arrayport::host arrayport_internal cuda_mock
                    ENVIRONMENT ${ON_THE_CUDA_MOCK} CUDA_DOUBLE_DEVICES=3)
