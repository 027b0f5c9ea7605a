package hotcore;

import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/** The seeds of random numbers. */
final class RandomSubstitutions {
    private static final String SYSTEM = "java.lang.System";
    private static final String RANDOM = "java.util.Random";
    private static final String LOCAL = "java.util.concurrent.ThreadLocalRandom";

    private static int lastLevel = 1;

    private RandomSubstitutions() {}

    @Alias(value = RANDOM, member = "<init>") private static native void construct(Random self, long seed);

    /** The JDK seeds from the clock, which reads the same on every device just after it starts. */
    @Substitute(value = SYSTEM, method = {"nanoTime", "currentTimeMillis"},
            within = {RANDOM, "java.util.SplittableRandom"})
    static long seed() {
        return Machine.seed();
    }

    /** The order of a {@code Set.of} may as well be the same in every run. The other class is seeded below. */
    @Substitute(value = SYSTEM, method = {"nanoTime", "currentTimeMillis"},
            within = {"java.util.ImmutableCollections", LOCAL})
    static long noSeed() {
        return 0;
    }

    /** That class finds its fields in its initialiser, which must therefore run during the build. */
    @Substitute(value = RANDOM, method = "<init>", within = LOCAL)
    static void constructUnseeded(Random self) {
        construct(self, 0);
    }

    @Substitute(value = "java.util.concurrent.atomic.AtomicLong", method = "getAndAdd", within = LOCAL)
    static long threadSeed(AtomicLong seeder, long step) {
        return Machine.seed();
    }

    /** It picks the levels of a skip list, for which Marsaglia's xorshift needs no seed. */
    @Substitute(LOCAL)
    static int nextSecondarySeed() {
        lastLevel ^= lastLevel << 13;
        lastLevel ^= lastLevel >>> 17;
        lastLevel ^= lastLevel << 5;
        return lastLevel;
    }
}
