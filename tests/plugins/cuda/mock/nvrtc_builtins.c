/* NVRTC loads this library by its name, and compiles nothing without it. */
const int nvrtc_mock_builtins = 1;
