add_executable(driver-costs driver_costs.cpp)
target_link_libraries(driver-costs PRIVATE arrayport_cuda_driver)
