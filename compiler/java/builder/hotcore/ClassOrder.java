package hotcore;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The order of an image's klasses. Machine code tests a type as ranges of klasses, so subtypes stand together. */
final class ClassOrder {
    private final List<Class<?>> ordered = new ArrayList<>();
    private final Map<Class<?>, List<Class<?>>> subclasses = new HashMap<>();
    private final Map<Class<?>, Class<?>> arraysByElement = new HashMap<>();

    private ClassOrder() {}

    /**
     * Primitive types and interfaces, then classes depth first, then arrays in the order of their elements.
     * An interface must come after those that it extends, and does so in the result too.
     */
    static List<Class<?>> of(Collection<Class<?>> classes) {
        ClassOrder order = new ClassOrder();
        for (Class<?> type : classes) {
            if (type.isArray()) {
                order.arraysByElement.put(type.getComponentType(), type);
            } else if (type.getSuperclass() != null) {
                order.subclasses.computeIfAbsent(type.getSuperclass(), key -> new ArrayList<>()).add(type);
            } else if (type != Object.class) {
                order.ordered.add(type);
            }
        }
        order.addTree(Object.class);
        order.addArrays();
        return order.ordered;
    }

    private void addTree(Class<?> root) {
        ordered.add(root);
        subclasses.getOrDefault(root, List.of()).stream().sorted(Comparator.comparing(ClassOrder::mainInterface))
                .forEach(this::addTree);
    }

    /** The list grows meanwhile, which brings in the arrays of arrays. */
    private void addArrays() {
        for (int at = 0; at < ordered.size(); at++) {
            Class<?> array = arraysByElement.get(ordered.get(at));
            if (array != null) {
                ordered.add(array);
            }
        }
    }

    /** The name of the first interface that the class lists, which brings its implementers together. */
    private static String mainInterface(Class<?> type) {
        return Arrays.stream(type.getInterfaces()).findFirst().map(Class::getName).orElse("");
    }
}
