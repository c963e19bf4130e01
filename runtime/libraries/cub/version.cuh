/// The version that came with the CUDA release which programs see.
#pragma once

#define CUB_VERSION 200001
