package hotcore;

import java.io.FileDescriptor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import jdk.internal.misc.Unsafe;

/**
 * The objects that a program can reach through the fields that its code uses.
 *
 * <p>Each {@code add} method follows all that it makes reachable before it returns, and may throw a
 * {@link Refusal}. Asking for an identity hash never changes one that an object has, so hash tables
 * in the heap stay valid.
 */
final class HeapScanner {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final Field BACKTRACE = field(Throwable.class, "backtrace");
    private static final List<Class<?>> HOST_ONLY = List.of(Thread.class, ThreadGroup.class,
            ClassLoader.class, Module.class, Member.class, Proxy.class, FileDescriptor.class);
    /** How many steps are shown at each end of a long path. */
    private static final int PATH_ENDS = 6;

    /** Something reachable cannot be in an image. The message has the path that leads to it. */
    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Refusal(String message) {
            super(message);
        }
    }

    /** An object, and how it was first reached: by a Field, an index or a root's description. */
    private static final class Found {
        final Object object;
        final Found parent;
        final Object step;

        Found(Object object, Found parent, Object step) {
            this.object = object;
            this.parent = parent;
            this.step = step;
        }
    }

    private final Consumer<Class<?>> onInstantiated;
    private final Set<Class<?>> classes = new LinkedHashSet<>();
    private final Map<Class<?>, List<Found>> instances = new LinkedHashMap<>();
    private final Map<Class<?>, Set<Field>> fields = new HashMap<>();
    private final Map<Field, Object> overrides = new HashMap<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Object> objects = new ArrayList<>();
    private final Deque<Found> unvisited = new ArrayDeque<>();
    private final Deque<Class<?>> unreported = new ArrayDeque<>();

    /** {@code onInstantiated} hears once of each class that has an object, and may add more. */
    HeapScanner(Consumer<Class<?>> onInstantiated) {
        this.onInstantiated = onInstantiated;
        List.of("value", "coder", "hash").forEach(name -> addField(String.class, name));
        List.of("detailMessage", "cause", "backtrace").forEach(name -> addField(Throwable.class, name));
    }

    /** Adds an object, or a Class as its mirror. {@code origin} starts the path in a refusal. */
    void addRoot(Object object, String origin) {
        reach(object, null, origin);
        drain();
    }

    /** Adds and returns a new object of {@code type} whose fields are all zero. */
    Object addPlaceholder(Class<?> type) {
        try {
            Object blank = UNSAFE.allocateInstance(type);
            addRoot(blank, "a blank " + type.getName());
            return blank;
        } catch (InstantiationException abstractType) {
            throw new IllegalArgumentException(abstractType);
        }
    }

    /** Adds a class, array class or primitive type, with its supertypes and its element type. */
    void addClass(Class<?> type) {
        if (type == null || classes.contains(type)) {
            return;
        }
        addClass(type.getComponentType());
        addClass(type.getSuperclass());
        for (Class<?> parent : type.getInterfaces()) {
            addClass(parent);
        }
        classes.add(type);
    }

    /** Notes that code uses an instance or static field, which {@code holder} declares. */
    void addField(Class<?> holder, String name) {
        if (holder == Class.class) {
            throw new Refusal("the field java.lang.Class." + name + " is reflection");
        }
        Field field = field(holder, name);
        if (holder == String.class && isStatic(field)) {
            throw new Refusal("the static field java.lang.String." + name + " cannot be in an image");
        }
        addClass(holder);
        if (!fields.computeIfAbsent(holder, key -> new LinkedHashSet<>()).add(field)) {
            return;
        }
        if (isStatic(field)) {
            follow(null, field);
        } else if (!field.getType().isPrimitive()) {
            for (Class<?> type : List.copyOf(instances.keySet())) {
                if (holder.isAssignableFrom(type)) {
                    List.copyOf(instances.get(type)).forEach(found -> follow(found, field));
                }
            }
        }
        drain();
    }

    /** Gives a static field another value in the image, should code use it. Call it first. */
    void overrideStatic(Class<?> holder, String name, Object value) {
        overrides.put(field(holder, name), value);
    }

    /**
     * Looks at everything again, since a later class initialiser may have changed it. Returns
     * whether that found an object of a new class, so that the analysis must go on.
     */
    boolean rescan() {
        int known = instances.size();
        instances.values().forEach(unvisited::addAll);
        for (Class<?> type : List.copyOf(classes)) {
            fieldsOf(type, true).forEach(field -> follow(null, field));
        }
        drain();
        return instances.size() > known;
    }

    /** Every class, each after those that it refers to. */
    Set<Class<?>> classes() {
        return Collections.unmodifiableSet(classes);
    }

    /** Every object but the mirrors, in the order found. */
    List<Object> objects() {
        return Collections.unmodifiableList(objects);
    }

    /** The static or instance fields that {@code holder} itself declares and code uses. */
    List<Field> fieldsOf(Class<?> holder, boolean statics) {
        List<Field> chosen = new ArrayList<>(fields.getOrDefault(holder, Set.of()));
        chosen.removeIf(field -> isStatic(field) != statics);
        return chosen;
    }

    /** The value that a field has in the image. {@code object} is null for a static one. */
    Object read(Object object, Field field) {
        if (field.equals(BACKTRACE)) {
            return null;
        } else if (!isStatic(field)) {
            return load(object, UNSAFE.objectFieldOffset(field), field.getType());
        } else if (overrides.containsKey(field)) {
            return overrides.get(field);
        }
        UNSAFE.ensureClassInitialized(field.getDeclaringClass());
        return load(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field), field.getType());
    }

    static Field field(Class<?> holder, String name) {
        try {
            return holder.getDeclaredField(name);
        } catch (NoSuchFieldException hidden) {
            throw new Refusal("the field " + holder.getName() + "." + name + " is the JVM's own");
        }
    }

    private static Object load(Object base, long offset, Class<?> type) {
        switch (type.isPrimitive() ? type.getName() : "") {
            case "boolean": return UNSAFE.getBoolean(base, offset);
            case "byte": return UNSAFE.getByte(base, offset);
            case "char": return UNSAFE.getChar(base, offset);
            case "short": return UNSAFE.getShort(base, offset);
            case "int": return UNSAFE.getInt(base, offset);
            case "long": return UNSAFE.getLong(base, offset);
            case "float": return UNSAFE.getFloat(base, offset);
            case "double": return UNSAFE.getDouble(base, offset);
            default: return UNSAFE.getObject(base, offset);
        }
    }

    private static boolean isStatic(Field field) {
        return Modifier.isStatic(field.getModifiers());
    }

    private void follow(Found from, Field field) {
        if (!field.getType().isPrimitive()) {
            reach(read(from == null ? null : from.object, field), from, field);
        }
    }

    private void reach(Object object, Found parent, Object step) {
        if (object == null || !seen.add(object)) {
            return;
        }
        Found found = new Found(object, parent, step);
        Class<?> type = object.getClass();
        if (!instances.containsKey(type)) {
            refuseIfHostOnly(found);
            addClass(type);
            instances.put(type, new ArrayList<>());
            unreported.add(type);
        }
        if (object instanceof Class<?>) {
            addClass((Class<?>) object);
        } else {
            instances.get(type).add(found);
            objects.add(object);
            unvisited.add(found);
        }
    }

    private void drain() {
        for (Found found = unvisited.poll(); found != null; found = unvisited.poll()) {
            if (found.object instanceof Object[]) {
                Object[] elements = (Object[]) found.object;
                for (int index = 0; index < elements.length; index++) {
                    reach(elements[index], found, index);
                }
            }
            for (Class<?> type = found.object.getClass(); type != null; type = type.getSuperclass()) {
                for (Field field : fieldsOf(type, false)) {
                    follow(found, field);
                }
            }
        }
        for (Class<?> type = unreported.poll(); type != null; type = unreported.poll()) {
            onInstantiated.accept(type);
        }
    }

    private static void refuseIfHostOnly(Found found) {
        Class<?> type = found.object.getClass();
        String what;
        if (type.isSynthetic() && type.getName().contains("$$Lambda$")) {
            what = "a lambda, which needs invokedynamic,";
        } else if (type.getName().startsWith("java.lang.invoke.")
                || HOST_ONLY.stream().anyMatch(parent -> parent.isAssignableFrom(type))) {
            what = "a " + type.getName();
        } else {
            return;
        }
        List<String> path = new ArrayList<>();
        for (Found at = found; at != null; at = at.parent) {
            path.add("\n    held by " + describe(at.step));
        }
        if (path.size() > 2 * PATH_ENDS) {
            path.subList(PATH_ENDS, path.size() - PATH_ENDS).clear();
            path.add(PATH_ENDS, "\n    ...");
        }
        throw new Refusal(what + " cannot be in an image" + String.join("", path));
    }

    private static String describe(Object step) {
        if (step instanceof Field) {
            Field field = (Field) step;
            return field.getDeclaringClass().getName() + "." + field.getName();
        }
        return step instanceof Integer ? "element " + step : step.toString();
    }
}
