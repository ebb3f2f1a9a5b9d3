// The words that an identifier is made of, for the guesses that rest on a name.
#pragma once

#include <stdbool.h>

// Words end at anything but a letter, and where a capital begins one: blockReduce_SUM4 has block, reduce and sum.
// `words` lists some, in lower case and with spaces between. "*check" is any that ends so, "sync*" any that starts so.
bool name_has_word(const char *name, const char *words);

// Words with which a name says that it makes threads wait or orders memory.
#define SYNCHRONIZING_WORDS "*sync sync* *barrier bar membar *fence wait* arrive lock unlock spinlock mutex acquire"
