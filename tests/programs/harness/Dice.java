import java.util.List;
import java.util.Random;

/** The seeded choices of a generator. */
final class Dice {
    private final Random random;

    Dice(int seed) {
        random = new Random(0x9e3779b97f4a7c15L * (seed + 1));
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int count) {
        return below(count) == 0;
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[below(choices.length)];
    }

    <T> T among(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** A literal of any magnitude. */
    String literal(Primitive type) {
        double real = random.nextGaussian() * pick(1.0, 100.0, 1e10);
        switch (type) {
            case BOOLEAN: return String.valueOf(random.nextBoolean());
            case FLOAT: return Float.toHexString((float) real) + "f";
            case DOUBLE: return Double.toHexString(real);
            case LONG: return (random.nextLong() >> below(64)) + "L";
            case INT: return String.valueOf(random.nextInt() >> below(30));
            default: return "(" + type + ") " + (random.nextInt() >> below(30));
        }
    }
}
