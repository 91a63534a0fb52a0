// The whole C++ API.
#pragma once

#include "arrayport/array.hpp"
#include "arrayport/create.hpp"
#include "arrayport/elementwise.hpp"
#include "arrayport/index.hpp"
#include "arrayport/matrix.hpp"
#include "arrayport/order.hpp"
#include "arrayport/reduce.hpp"
#include "arrayport/runtime.hpp"
#include "arrayport/scan.hpp"
#include "arrayport/search.hpp"
#include "arrayport/signal.hpp"
#include "arrayport/trace.hpp"
#include "arrayport/view.hpp"
