import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lambdas, method references, streams, and strings joined by {@code invokedynamic}. */
public class Lambdas {
    interface Marker {}

    interface Named {
        default String greeting() {
            Supplier<String> late = () -> "hello " + name();
            return late.get();
        }

        String name();
    }

    /** Made during the build. */
    private static final Map<String, Function<Integer, Integer>> STEPS =
            new TreeMap<>(Map.of("twice", x -> 2 * x, "negate", Math::negateExact, "add", adder(40)));

    private final int base;

    Lambdas(int base) {
        this.base = base;
    }

    private static Function<Integer, Integer> adder(int amount) {
        return x -> x + amount;
    }

    private static Runnable constant() {
        return () -> {};
    }

    private long shifted(long by) {
        return (long) base << by;
    }

    private static void references() {
        IntFunction<Lambdas> maker = Lambdas::new;
        LongUnaryOperator bound = maker.apply(3)::shifted;
        BiFunction<Lambdas, Integer, Object> widening = Lambdas::shifted;
        ToDoubleFunction<Character> unboxing = Character::charValue;
        IntFunction<String[]> arrays = String[]::new;
        Object marked = (Runnable & Marker & Serializable) () -> {};
        System.out.println(bound.applyAsLong(40) + " " + widening.apply(new Lambdas(1), 33) + " "
                + unboxing.applyAsDouble('a') + " " + arrays.apply(2).length + " " + (marked instanceof Marker));
        System.out.println(((Named) () -> "you").greeting() + " " + (constant() == constant()));
        STEPS.forEach((name, step) -> System.out.println(name + " " + step.apply(2)));
        try {
            Supplier<Integer> none = Opaque.<String>ref(null)::length;
            System.out.println(none.get());
        } catch (NullPointerException expected) {
            System.out.println("no receiver");
        }
    }

    private static void streams() {
        List<String> words = new ArrayList<>(List.of("pear", "fig", "apple", "plum", "fig", "quince"));
        words.sort(Comparator.comparing(String::length).reversed().thenComparing(Comparator.naturalOrder()));
        System.out.println(words.stream().distinct().collect(Collectors.joining(", ", "<", ">")));
        System.out.println(words.stream().collect(Collectors.groupingBy(String::length,
                Collectors.mapping(word -> word.charAt(0), Collectors.toList()))));
        System.out.println(IntStream.rangeClosed(1, 100).parallel().filter(n -> n % 7 == 0).map(n -> n * n).sum());
        System.out.println(Stream.iterate(1L, n -> 3 * n).limit(9).skip(2).flatMap(n -> Stream.of(n, -n)).sorted()
                .mapToDouble(n -> n / 4.0).max());
        System.out.println(Optional.of(words).filter(list -> list.removeIf("fig"::equals)).map(List::size).orElse(0));
    }

    private static void joins() {
        Object nameless = new Object() {
            @Override
            public String toString() {
                return null;
            }
        };
        StringBuilder changing = new StringBuilder("a");
        System.out.println("\1" + Opaque.of(1) + "\2" + (byte) Opaque.of(-2) + (char) Opaque.of(0x20ac) + nameless
                + Opaque.of(1.5f) + Opaque.of(1e21) + Opaque.of(1L << 40) + Opaque.ref(null) + (Opaque.of(1) > 0));
        System.out.println("" + changing + changing.append('b').length());
    }

    public static void main(String[] args) {
        references();
        streams();
        joins();
    }
}
