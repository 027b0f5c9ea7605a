package hotcore;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;

/** What the JDK learns of a class by reflection, worked out during the build and kept in the image. */
final class ClassFacts {
    /** Several lists, so that a program holds only the one that it asks about. */
    private static ClassFacts enums;
    private static ClassFacts comparables;
    /** The classes with a $ of their own in their name. The one constant is the simple name. */
    private static ClassFacts oddlyNamed;

    private final Class<?> type;
    private final Object[] constants;
    private final ClassFacts next;

    private ClassFacts(Class<?> type, Object[] constants, ClassFacts next) {
        this.type = type;
        this.constants = constants;
        this.next = next;
    }

    /** Records a class. This runs only during the build. */
    static void learn(Class<?> type) {
        if (type.isEnum() && find(enums, type) == null) {
            enums = new ClassFacts(type, type.getEnumConstants(), enums);
        }
        if (!type.isArray() && !ClassNames.simple(type).equals(type.getSimpleName())
                && find(oddlyNamed, type) == null) {
            oddlyNamed = new ClassFacts(type, new Object[] {type.getSimpleName()}, oddlyNamed);
        }
        for (Type parent : type.getGenericInterfaces()) {
            if (parent instanceof ParameterizedType && ((ParameterizedType) parent).getRawType() == Comparable.class
                    && ((ParameterizedType) parent).getActualTypeArguments()[0] == type && !isSelfComparable(type)) {
                comparables = new ClassFacts(type, null, comparables);
            }
        }
    }

    /** An enum's constants, or null for any other class. */
    static Object[] enumConstants(Class<?> type) {
        ClassFacts facts = find(enums, type);
        return facts == null ? null : facts.constants;
    }

    static String simpleName(Class<?> type) {
        if (type.isArray()) {
            return simpleName(type.getComponentType()).concat("[]");
        }
        ClassFacts facts = find(oddlyNamed, type);
        return facts == null ? ClassNames.simple(type) : (String) facts.constants[0];
    }

    /** Whether a class C itself says {@code implements Comparable<C>}. */
    static boolean isSelfComparable(Class<?> type) {
        return find(comparables, type) != null;
    }

    private static ClassFacts find(ClassFacts list, Class<?> type) {
        ClassFacts facts = list;
        while (facts != null && facts.type != type) {
            facts = facts.next;
        }
        return facts;
    }
}
