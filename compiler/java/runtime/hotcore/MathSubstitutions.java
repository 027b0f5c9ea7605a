package hotcore;

/** Floats. */
final class MathSubstitutions {
    private static final String MATH = "java.lang.Math";
    private static final String STRICT_MATH = "java.lang.StrictMath";

    private MathSubstitutions() {}

    @Substitute(STRICT_MATH) static native double sin(double x);
    @Substitute(STRICT_MATH) static native double cos(double x);
    @Substitute(STRICT_MATH) static native double tan(double x);
    @Substitute(STRICT_MATH) static native double asin(double x);
    @Substitute(STRICT_MATH) static native double acos(double x);
    @Substitute(STRICT_MATH) static native double atan(double x);
    @Substitute(STRICT_MATH) static native double log(double x);
    @Substitute(STRICT_MATH) static native double log10(double x);
    @Substitute(STRICT_MATH) static native double log1p(double x);
    @Substitute(STRICT_MATH) static native double expm1(double x);
    @Substitute(STRICT_MATH) static native double sinh(double x);
    @Substitute(STRICT_MATH) static native double cosh(double x);
    @Substitute(STRICT_MATH) static native double tanh(double x);
    @Substitute(STRICT_MATH) static native double atan2(double y, double x);
    @Substitute(STRICT_MATH) static native double IEEEremainder(double x, double y);
    @Substitute(MATH) static native double fma(double x, double y, double z);
    @Substitute(MATH) static native float fma(float x, float y, float z);

    @Substitute({MATH, STRICT_MATH})
    static double sqrt(double x) {
        return Intrinsics.sqrt(x);
    }

    @Substitute(MATH)
    static double abs(double x) {
        return Intrinsics.abs(x);
    }

    @Substitute(MATH)
    static float abs(float x) {
        return Intrinsics.abs(x);
    }

    @Substitute("java.lang.Double")
    static long doubleToRawLongBits(double x) {
        return Intrinsics.bits(x);
    }

    @Substitute("java.lang.Double")
    static double longBitsToDouble(long bits) {
        return Intrinsics.fromBits(bits);
    }

    @Substitute("java.lang.Float")
    static int floatToRawIntBits(float x) {
        return Intrinsics.bits(x);
    }

    @Substitute("java.lang.Float")
    static float intBitsToFloat(int bits) {
        return Intrinsics.fromBits(bits);
    }
}
