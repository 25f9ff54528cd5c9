#pragma once

#include "operators/text/tokenizer.hpp"
