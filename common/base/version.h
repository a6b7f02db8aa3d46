#pragma once

#define TACTUS_VERSION "0.1.0"
