package hotcore;

import java.lang.reflect.Modifier;
import java.util.Objects;

/** The reflection whose answers are known when the image is built. */
final class ClassSubstitutions {
    private static final String CLASS = "java.lang.Class";

    private ClassSubstitutions() {}

    @Substitute(CLASS) static native boolean isInstance(Class<?> self, Object object);
    @Substitute(CLASS) static native boolean isAssignableFrom(Class<?> self, Class<?> other);

    @Alias(CLASS) private static native Object[] enumConstants(Class<?> self);
    @Alias(CLASS) private static native void enumConstants(Class<?> self, Object[] constants);

    @Substitute(value = {CLASS, "java.lang.reflect.Modifier"}, method = "<clinit>")
    static void initialise() {
        // Their static fields serve only reflection.
    }

    @Substitute(CLASS)
    static Class<?> getPrimitiveClass(String name) {
        return primitive(name);
    }

    @OnHost
    private static Class<?> primitive(String name) {
        Class<?>[] all = {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class,
            double.class};
        for (Class<?> type : all) {
            if (type.getName().equals(name)) {
                return type;
            }
        }
        return void.class;
    }

    @Substitute(CLASS)
    static String getName(Class<?> self) {
        return ClassFacts.binaryName(self);
    }

    @Substitute(CLASS)
    static String getSimpleName(Class<?> self) {
        return ClassFacts.simpleName(self);
    }

    @Substitute(CLASS)
    static String getCanonicalName(Class<?> self) {
        return ClassFacts.canonicalName(self);
    }

    @Substitute(CLASS)
    static int getModifiers(Class<?> self) {
        return ClassFacts.modifiers(self);
    }

    @Substitute(CLASS)
    static boolean isInterface(Class<?> self) {
        return Modifier.isInterface(self.getModifiers());
    }

    @Substitute(CLASS)
    static boolean isPrimitive(Class<?> self) {
        return ClassFacts.isPrimitive(self);
    }

    @Substitute(CLASS)
    static boolean isArray(Class<?> self) {
        return ClassFacts.element(self) != null;
    }

    @Substitute(CLASS)
    static boolean isAnonymousClass(Class<?> self) {
        return ClassFacts.isAnonymous(self);
    }

    @Substitute(CLASS)
    static boolean isLocalClass(Class<?> self) {
        return ClassFacts.isLocal(self);
    }

    @Substitute(CLASS)
    static boolean isMemberClass(Class<?> self) {
        return ClassFacts.declaringClass(self) != null;
    }

    @Substitute(CLASS)
    static Class<?> getComponentType(Class<?> self) {
        return ClassFacts.element(self);
    }

    @Substitute(CLASS)
    static Class<?> getSuperclass(Class<?> self) {
        return ClassFacts.superclass(self);
    }

    @Substitute(CLASS)
    static Class<?>[] getInterfaces(Class<?> self) {
        return ClassFacts.interfaces(self).clone();
    }

    @Substitute(CLASS)
    static Class<?> getDeclaringClass(Class<?> self) {
        return ClassFacts.declaringClass(self);
    }

    @Substitute(CLASS)
    static Class<?> getEnclosingClass(Class<?> self) {
        return ClassFacts.enclosingClass(self);
    }

    /** As for the JDK's own classes. Libraries ask mostly to pass the answer on. */
    @Substitute(value = CLASS, method = {"getClassLoader", "getClassLoader0"})
    static ClassLoader getClassLoader(Class<?> self) {
        return null;
    }

    @Substitute(CLASS)
    static boolean desiredAssertionStatus(Class<?> self) {
        return false;
    }

    @Substitute(CLASS)
    static Object[] getEnumConstantsShared(Class<?> self) {
        if (enumConstants(self) == null && ClassFacts.enumSource(self) != null) {
            enumConstants(self, ClassFacts.enumSource(self).constants());
        }
        return enumConstants(self);
    }

    /** The JDK's would bring a hash map into every program with an enum. */
    @Substitute("java.lang.Enum")
    static Object valueOf(Class<?> type, String name) {
        Object[] constants = getEnumConstantsShared(type);
        if (constants == null) {
            throw new IllegalArgumentException(type.getName().concat(" is not an enum type"));
        }
        Objects.requireNonNull(name, "Name is null");
        for (Object constant : constants) {
            if (((Enum<?>) constant).name().equals(name)) {
                return constant;
            }
        }
        throw new IllegalArgumentException("No enum constant " + type.getCanonicalName() + "." + name);
    }

    @Substitute({"java.util.HashMap", "java.util.concurrent.ConcurrentHashMap"})
    static Class<?> comparableClassFor(Object key) {
        return key != null && ClassFacts.isSelfComparable(key.getClass()) ? key.getClass() : null;
    }
}
