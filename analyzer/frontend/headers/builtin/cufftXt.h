// Of the extended interface, only what it shares with the basic one.
#include "cufft.h"
