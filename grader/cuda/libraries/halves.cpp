// Conversions of the floats of 16 bits. Of the 15 after the sign, `fraction` are the fraction, and the rest the exponent.
#include <math.h>

namespace __grader {

namespace {

double rounded(double value, int rounding) {
    return rounding == 0 ? nearbyint(value) : rounding == 1 ? trunc(value) : rounding == 2 ? floor(value) : ceil(value);
}

// That of the smallest normal number.
int least_exponent(int fraction) { return 2 - (1 << (14 - fraction)); }

int infinity(int fraction) { return 0x7fff >> fraction << fraction; }

}  // namespace

unsigned short half_bits(double value, int fraction, int rounding) {
    const int sign = signbit(value) ? 0x8000 : 0, least = least_exponent(fraction);
    if (isnan(value)) return 0x7fff;
    if (isinf(value) || value == 0) return sign | (value == 0 ? 0 : infinity(fraction));
    const int exponent = ilogb(value) > least ? ilogb(value) : least;
    // A carry out of the fraction raises the exponent, as it should.
    const int bits = ((exponent - least) << fraction) + int(fabs(rounded(ldexp(value, fraction - exponent), rounding)));
    const bool goes_towards_zero = rounding == 1 || rounding == (sign ? 3 : 2);
    return sign | (bits < infinity(fraction) ? bits : infinity(fraction) - goes_towards_zero);
}

float half_value(unsigned short bits, int fraction) {
    const int size = bits & 0x7fff, field = size >> fraction, steps = field ? field - 1 : 0;
    const float value = size > infinity(fraction)    ? NAN
                        : size == infinity(fraction) ? INFINITY
                                                     : ldexpf(size - (steps << fraction), least_exponent(fraction) + steps - fraction);
    return bits & 0x8000 ? -value : value;
}

double half_to_whole(float value, int rounding, double least, double most) {
    return isnan(value) ? 0 : fmin(fmax(rounded(value, rounding), least), most);
}

}  // namespace __grader
