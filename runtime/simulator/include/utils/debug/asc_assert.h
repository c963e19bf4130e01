/// The vendor keeps its debugging calls apart; here they are part of the one header.
#pragma once

#include "kernel_operator.h"
