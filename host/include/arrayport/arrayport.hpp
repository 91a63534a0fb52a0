// The whole C++ API.
#pragma once

#include "arrayport/array.hpp"
#include "arrayport/create.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/index.hpp"
#include "arrayport/reduce.hpp"
#include "arrayport/runtime.hpp"
#include "arrayport/view.hpp"
