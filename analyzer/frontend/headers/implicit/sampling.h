// Decides, as clang instantiates a kernel, whether its body is wanted. See parse/sampling.c.
#pragma once
#pragma clang system_header

#if __cplusplus >= 201703L
namespace __csc_sampling {
typedef unsigned long Key;
enum { ALWAYS_TAKEN = 8, MOST_ARGUMENTS = 16, LONGEST_NAME = 6000 };

// Hashes of an instantiation's name, of its template's, and of each argument with its parameter.
struct Keys {
    Key instance, kernel, arguments[MOST_ARGUMENTS];
};

// The name reads "void k(T *) [T = float, N = 4]". One that is too long to read counts as a new argument.
template <Key Length> constexpr Keys keys_of(const char (&name)[Length], Key place) {
    Keys keys = {place, place};
    if (Length > LONGEST_NAME)
        return {};
    int depth = 0, argument = -1;
    for (char sign : name) {
        keys.instance = keys.instance * 1000003 + sign;
        if ((sign == '[' && depth == 0) || (sign == ',' && depth == 1 && argument >= 0))
            if (argument + 1 < MOST_ARGUMENTS)
                keys.arguments[++argument] = keys.kernel;
        depth += (sign == '(' || sign == '[' || sign == '<') - (sign == ')' || sign == ']' || sign == '>');
        Key &key = argument < 0 ? keys.kernel : keys.arguments[argument];
        key = key * 1000003 + sign;
    }
    return keys.arguments[0] ? keys : Keys{};
}

// Instantiating Claim<K> defines a friend of Slot<K>, which is a state that later instantiations can see.
template <Key Id> struct Slot {
    friend constexpr auto is_claimed(Slot);
};
template <Key Id> struct Claim {
    friend constexpr auto is_claimed(Slot<Id>) { return true; }
};
template <Key Id, Key Instance, bool = is_claimed(Slot<Id>())> constexpr bool claims(int) { return false; }
template <Key Id, Key Instance> constexpr bool claims(long) { return sizeof(Claim<Id>); }

template <Key Kernel, Key Instance, int Turn = 0> constexpr bool is_early() {
    if constexpr (Turn == ALWAYS_TAKEN)
        return false;
    else if constexpr (claims<Kernel + Turn, Instance>(0))
        return true;
    else
        return is_early<Kernel, Instance, Turn + 1>();
}

template <Key Instance, Key Kernel, Key... Arguments>
constexpr bool is_taken = !Instance | is_early<Kernel, Instance>() | ((claims<Arguments, Instance>(0) && Arguments) | ...);
}

#define __CSC_FOUR_KEYS(i) __csc_keys.arguments[i], __csc_keys.arguments[i + 1], __csc_keys.arguments[i + 2], __csc_keys.arguments[i + 3]
#define __CSC_SAMPLE                                                                                                   \
    if constexpr (constexpr auto __csc_keys = ::__csc_sampling::keys_of(__PRETTY_FUNCTION__, __LINE__);                \
                  ::__csc_sampling::is_taken<__csc_keys.instance, __csc_keys.kernel, __CSC_FOUR_KEYS(0),               \
                                             __CSC_FOUR_KEYS(4), __CSC_FOUR_KEYS(8), __CSC_FOUR_KEYS(12)>) {;
#define __CSC_SAMPLE_END }
#else
#define __CSC_SAMPLE
#define __CSC_SAMPLE_END
#endif
