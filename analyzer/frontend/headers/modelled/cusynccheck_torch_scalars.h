// PyTorch's element types, their codes, and the types that sums of them are kept in.
#pragma once
#pragma clang system_header

namespace c10 {

__CSC_ANY unsigned short __to_bits(float);
__CSC_ANY float __from_bits(unsigned short);

// These convert to and from float, in which their arithmetic is done.
#define __CSC_TORCH_ASSIGN(T, sign)                                                                                    \
    template <class Other> __CSC_ANY T &operator sign##=(const Other &other) { return *this = float(*this) sign other; }
#define __CSC_TORCH_FLOAT(T, Bits, ...)                                                                                \
    struct alignas(Bits) T {                                                                                           \
        struct from_bits_t {};                                                                                         \
        static __CSC_ANY constexpr from_bits_t from_bits() { return {}; }                                              \
        T() = default;                                                                                                 \
        __CSC_ANY constexpr T(Bits bits, from_bits_t) : x(bits) {}                                                     \
        __CSC_ANY T(float value) : x(__to_bits(value)) {}                                                              \
        __CSC_ANY operator float() const { return __from_bits(x); }                                                    \
        __CSC_TORCH_ASSIGN(T, +) __CSC_TORCH_ASSIGN(T, -) __CSC_TORCH_ASSIGN(T, *) __CSC_TORCH_ASSIGN(T, /)            \
        __VA_ARGS__                                                                                                    \
        Bits x;                                                                                                        \
    };
__CSC_TORCH_FLOAT(Half, unsigned short,
                  __CSC_ANY Half(const __half &value) : x(__to_bits(__half2float(value))) {}
                  __CSC_ANY operator __half() const { return __float2half(__from_bits(x)); })
__CSC_TORCH_FLOAT(BFloat16, unsigned short,
                  __CSC_ANY BFloat16(const __nv_bfloat16 &value) : x(__to_bits(__bfloat162float(value))) {}
                  __CSC_ANY explicit operator __nv_bfloat16() const { return __float2bfloat16(__from_bits(x)); })
#define __CSC_TORCH_FLOAT8(T) __CSC_TORCH_FLOAT(T, unsigned char)
__CSC_EACH(__CSC_TORCH_FLOAT8, Float8_e4m3fn, Float8_e4m3fnuz, Float8_e5m2, Float8_e5m2fnuz)

// Exact matches, so that mixed arithmetic need not choose between the conversion to float and that to CUDA's type.
#define __CSC_TORCH_MIXED(T, sign, Other, Result)                                                                      \
    inline __CSC_ANY Result operator sign(T a, Other b) { return float(a) sign b; }                                    \
    inline __CSC_ANY Result operator sign(Other a, T b) { return a sign float(b); }
#define __CSC_TORCH_OPERATOR(T, sign, Same, Float, Double)                                                             \
    inline __CSC_ANY Same operator sign(T a, T b) { return float(a) sign float(b); }                                   \
    __CSC_TORCH_MIXED(T, sign, float, Float) __CSC_TORCH_MIXED(T, sign, double, Double)                                \
    __CSC_TORCH_MIXED(T, sign, int, Same) __CSC_TORCH_MIXED(T, sign, int64_t, Same)
#define __CSC_TORCH_ARITHMETIC(sign)                                                                                   \
    __CSC_TORCH_OPERATOR(Half, sign, Half, float, double) __CSC_TORCH_OPERATOR(BFloat16, sign, BFloat16, float, double)
#define __CSC_TORCH_COMPARISON(sign) __CSC_TORCH_OPERATOR(Half, sign, bool, bool, bool)
__CSC_EACH(__CSC_TORCH_ARITHMETIC, +, -, *, /)
__CSC_EACH(__CSC_TORCH_COMPARISON, ==, !=, <, <=, >, >=)
inline __CSC_ANY Half operator-(Half a) { return -float(a); }
inline __CSC_ANY BFloat16 operator-(BFloat16 a) { return -float(a); }

template <class T> struct alignas(2 * sizeof(T)) complex {
    typedef T value_type;
    __CSC_ANY constexpr complex(T real = T(), T imaginary = T()) : real_(real), imag_(imaginary) {}
    __CSC_ANY constexpr T real() const { return real_; }
    __CSC_ANY constexpr T imag() const { return imag_; }
#define __CSC_TORCH_COMPLEX(sign)                                                                                      \
    friend __CSC_ANY complex operator sign(complex a, complex b) { return __combine(a, b, (#sign)[0]); }               \
    __CSC_ANY complex &operator sign##=(complex other) { return *this = *this sign other; }
    static __CSC_ANY complex __combine(complex, complex, char operation);
    __CSC_EACH(__CSC_TORCH_COMPLEX, +, -, *, /)
    T real_, imag_;
};

#define __CSC_TORCH_TYPES(F)                                                                                           \
    F(Byte, uint8_t) F(Char, int8_t) F(Short, int16_t) F(Int, int) F(Long, int64_t) F(Half, c10::Half) F(Float, float) \
    F(Double, double) F(ComplexFloat, c10::complex<float>) F(ComplexDouble, c10::complex<double>) F(Bool, bool)        \
    F(BFloat16, c10::BFloat16) F(Float8_e4m3fn, c10::Float8_e4m3fn) F(Float8_e4m3fnuz, c10::Float8_e4m3fnuz)           \
    F(Float8_e5m2, c10::Float8_e5m2) F(Float8_e5m2fnuz, c10::Float8_e5m2fnuz) F(UInt16, uint16_t) F(UInt32, uint32_t)  \
    F(UInt64, uint64_t)
#define __CSC_TORCH_CODE(name, T) name,
enum class ScalarType : int8_t { __CSC_TORCH_TYPES(__CSC_TORCH_CODE) Undefined };

template <class T> struct CppTypeToScalarType;
namespace impl { template <ScalarType Code> struct ScalarTypeToCPPType; }
#define __CSC_TORCH_TYPE(name, T)                                                                                      \
    constexpr ScalarType k##name = ScalarType::name;                                                                   \
    template <> struct CppTypeToScalarType<T> { static constexpr ScalarType value = k##name; };                        \
    template <> struct impl::ScalarTypeToCPPType<k##name> { typedef T type; };
__CSC_TORCH_TYPES(__CSC_TORCH_TYPE)
constexpr ScalarType kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong, kFloat16 = kHalf,
                     kFloat32 = kFloat, kFloat64 = kDouble, kF16 = kHalf, kF32 = kFloat, kF64 = kDouble, kI32 = kInt,
                     kI64 = kLong, kU8 = kByte;
const char *toString(ScalarType);
size_t elementSize(ScalarType);
bool isFloatingType(ScalarType);
::std::ostream &operator<<(::std::ostream &, ScalarType);

} // namespace c10

namespace at {
using namespace c10;

template <class T> struct OpMathType { typedef T type; };
template <> struct OpMathType<Half> { typedef float type; };
template <> struct OpMathType<BFloat16> { typedef float type; };
template <> struct OpMathType<__half> { typedef float type; };
template <class T> using opmath_type = typename OpMathType<T>::type;
template <class T, bool OnDevice> struct AccumulateType {
    typedef typename ::std::conditional<::std::is_integral<T>::value && !::std::is_same<T, bool>::value, int64_t,
                                        opmath_type<T>>::type type;
};
template <> struct AccumulateType<float, false> { typedef double type; };
template <class T, bool OnDevice> using acc_type = typename AccumulateType<T, OnDevice>::type;

template <class T> struct numeric_limits { static __CSC_ANY T lowest(), max(), lower_bound(), upper_bound(); };
} // namespace at

namespace std {
#define __CSC_TORCH_LIMITS(T)                                                                                          \
    template <> struct numeric_limits<c10::T> {                                                                        \
        static __CSC_ANY c10::T min(), max(), lowest(), epsilon(), infinity(), quiet_NaN();                            \
        static constexpr bool is_specialized = true, is_signed = true, is_integer = false, has_infinity = true;        \
    };
__CSC_EACH(__CSC_TORCH_LIMITS, Half, BFloat16, Float8_e4m3fn, Float8_e4m3fnuz, Float8_e5m2, Float8_e5m2fnuz)
}
