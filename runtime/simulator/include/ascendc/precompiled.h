/// What nearly every program includes, parsed once when the simulator is built.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "kernel_operator.h"
