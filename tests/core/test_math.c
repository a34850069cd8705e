/* The portable functions: right to the last bit, and the same on every processor. */
#include "base/random.h"
#include "support/scene.h"

#include <float.h>

#define PINNED_SUM UINT64_C(0x812c94d8b2a88ced)

static uint64_t bits_of(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

#define assert_bits(actual, expected) assert_int_equal(bits_of(actual), bits_of(expected))

static const struct {
    double (*own)(double), (*of_c)(double);
} OF_ONE[] = {{gk_exp, exp},   {gk_log, log},   {gk_sin, sin},   {gk_cos, cos},   {gk_tan, tan},
              {gk_asin, asin}, {gk_acos, acos}, {gk_sinh, sinh}, {gk_cosh, cosh}, {gk_tanh, tanh}};
enum {
    OF_ONE_COUNT = sizeof OF_ONE / sizeof *OF_ONE
};

/* The nearest doubles to results that mpmath worked out to 2,500 bits. */
TEST(results_are_the_nearest_doubles) {
    assert_bits(gk_exp(1.0), 2.718281828459045);
    assert_bits(gk_exp(-700.25), 7.678723813110872e-305);
    assert_bits(gk_exp(709.78), 1.7928227943945155e+308);
    assert_bits(gk_exp(1e-10), 1.0000000001);
    assert_bits(gk_log(10.0), 2.302585092994046);
    assert_bits(gk_log(5e-324), -744.4400719213812);
    assert_bits(gk_log(1.0000000000000002), 2.2204460492503128e-16);
    assert_bits(gk_log_base(7.0, 3.0), 1.7712437491614224);
    assert_bits(gk_pow(1.07, 60.0), 57.946426834533696);
    assert_bits(gk_pow(1.0000000001, 5000000000000.0), 1.4036502508331283e+217);
    assert_bits(gk_pow(-1.5, -7.0), -0.05852766346593507);
    assert_bits(gk_sin(1.0), 0.8414709848078965);
    assert_bits(gk_sin(3.141592653589793), 1.2246467991473532e-16);
    assert_bits(gk_sin(1e+22), -0.8522008497671888);
    assert_bits(gk_cos(1.5707963267948966), 6.123233995736766e-17);
    assert_bits(gk_cos(5.319372648326541e+255), -4.687165924254628e-19);
    assert_bits(gk_tan(-2.0), 2.185039863261519);
    assert_bits(gk_tan(5.319372648326541e+255), -2.133485385753704e+18);
    assert_bits(gk_asin(0.3), 0.3046926540153975);
    assert_bits(gk_acos(0.9999999999), 1.4142136208911564e-05);
    assert_bits(gk_atan2(3.0, -4.0), 2.498091544796509);
    assert_bits(gk_atan2(1e-310, 3e-310), 0.3217505543966422);
    assert_bits(gk_sinh(2.0), 3.6268604078470186);
    assert_bits(gk_sinh(-1e-05), -1.0000000000166668e-05);
    assert_bits(gk_cosh(710.4), 1.6663642832806496e+308);
    assert_bits(gk_tanh(0.8), 0.664036770267849);
}

TEST(whole_powers_and_their_logarithms_are_exact) {
    for (int64_t base = 2; base < 40; base++) {
        int64_t power = 1;
        for (int exponent = 0; power < INT64_C(1) << 53; exponent++, power *= base) {
            assert_bits(gk_pow((double)base, exponent), (double)power);
            assert_bits(gk_log_base((double)power, (double)base), exponent);
        }
    }
}

/* NaN, infinities and zeros must agree with their signs. Other results of C's are less exact. */
static void assert_agrees(double own, double of_c) {
    if (isnan(of_c))
        assert_bits(own, NAN);
    else if (isinf(of_c) || of_c == 0)
        assert_bits(own, of_c);
    else
        assert_true(fabs(own - of_c) <= fabs(of_c) * 4 * DBL_EPSILON + DBL_TRUE_MIN);
}

/* MinGW's sine and cosine are the x87's, which knows too few digits of pi for a large angle. */
static bool c_is_wrong(double (*own)(double), double x) {
#ifdef __MINGW32__
    const bool has_short_pi = true;
#else
    const bool has_short_pi = false;
#endif
    return has_short_pi && (own == gk_sin || own == gk_cos) && isfinite(x) && fabs(x) > 100;
}

TEST(special_cases_are_those_of_c) {
    static const double sizes[] = {0, DBL_TRUE_MIN, 0.5, 1, 2, 3, 710, 750, DBL_MAX, INFINITY, NAN};
    enum {
        COUNT = 2 * sizeof sizes / sizeof *sizes
    };
    for (int i = 0; i < COUNT; i++) {
        double x = i % 2 ? -sizes[i / 2] : sizes[i / 2];
        for (int at = 0; at < OF_ONE_COUNT; at++)
            if (!c_is_wrong(OF_ONE[at].own, x))
                assert_agrees(OF_ONE[at].own(x), OF_ONE[at].of_c(x));
        for (int j = 0; j < COUNT; j++) {
            double y = j % 2 ? -sizes[j / 2] : sizes[j / 2];
            assert_agrees(gk_pow(x, y), pow(x, y));
            assert_agrees(gk_atan2(x, y), atan2(x, y));
            assert_agrees(gk_log_base(x, y), log(x) / log(y));
        }
    }
}

/* Mostly of the sizes that games use, and sometimes of any. */
static double draw_number(uint64_t *dice) {
    int widest = gk_next_up_to(dice, 7) ? 6 : 1020;
    int exponent = (int)gk_next_up_to(dice, 2 * (uint64_t)widest) - widest;
    return ldexp(gk_next_fraction(dice) * 2 - 1, exponent);
}

TEST(every_platform_gives_the_same_bits) {
    uint64_t dice = 1, sum = 0;
    for (int round = 0; round < 5000; round++) {
        double x = draw_number(&dice);
        double y = draw_number(&dice);
        for (int at = 0; at < OF_ONE_COUNT; at++)
            sum = gk_mix_bits(sum ^ bits_of(OF_ONE[at].own(x)));
        sum = gk_mix_bits(sum ^ bits_of(gk_pow(fabs(x), y)));
        sum = gk_mix_bits(sum ^ bits_of(gk_atan2(x, y)));
        sum = gk_mix_bits(sum ^ bits_of(gk_log_base(fabs(x), fabs(y))));
    }
    assert_int_equal(sum, PINNED_SUM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_the_nearest_doubles),
        cmocka_unit_test(whole_powers_and_their_logarithms_are_exact),
        cmocka_unit_test(special_cases_are_those_of_c),
        cmocka_unit_test(every_platform_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
