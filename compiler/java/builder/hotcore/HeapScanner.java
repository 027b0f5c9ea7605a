package hotcore;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The objects that a program can reach through the fields that its code uses.
 *
 * <p>Each {@code add} method follows all that it makes reachable before it returns.
 */
final class HeapScanner {
    /** Every image has these, since the layout defines them. */
    private static final List<Class<?>> BUILT_IN = List.of(Object.class, Serializable.class, Class.class,
            Cloneable.class, String.class, String[].class, byte[].class, boolean.class, char.class, short.class,
            int.class, long.class, float.class, double.class, void.class);

    private final Consumer<Class<?>> onInstantiated;
    private final Set<Class<?>> classes = new LinkedHashSet<>();
    /** The objects of each class and of its subclasses. */
    private final Map<Class<?>, List<ImageObject>> instances = new HashMap<>();
    private final Set<Class<?>> instantiated = new HashSet<>();
    private final Map<Class<?>, List<ImageField>> instanceFields = new HashMap<>();
    private final Map<Class<?>, List<ImageField>> staticFields = new LinkedHashMap<>();
    private final Set<ImageObject> objects = new LinkedHashSet<>();
    private final Deque<ImageObject> unvisited = new ArrayDeque<>();
    private final Deque<Class<?>> unreported = new ArrayDeque<>();

    /** {@code onInstantiated} hears once of each class that has an object, and may add more. */
    HeapScanner(Consumer<Class<?>> onInstantiated) {
        this.onInstantiated = onInstantiated;
        BUILT_IN.forEach(this::note);
        List.of("value", "coder", "hash").forEach(name -> note(ImageField.named(String.class, name)));
        List.of("detailMessage", "cause", "backtrace").forEach(name -> note(ImageField.named(Throwable.class, name)));
    }

    /** Does nothing for null. */
    void addRoot(ImageObject object) {
        reach(object);
        drain();
    }

    /** Adds a class, array class or primitive type, with its supertypes and its element type. */
    void addClass(Class<?> type) {
        note(type);
        drain();
    }

    /** Notes that code uses an instance or static field. */
    void addField(ImageField field) {
        if (note(field) && field.isStatic()) {
            follow(null, field);
        }
        drain();
    }

    /**
     * Looks at everything again, since a later class initialiser may have added to a cache. Returns
     * whether that found an object of a new class, so that the analysis must go on.
     */
    boolean rescan() {
        int known = instantiated.size();
        unvisited.addAll(objects);
        List.copyOf(staticFields.values()).forEach(fields -> fields.forEach(field -> follow(null, field)));
        drain();
        return instantiated.size() > known;
    }

    /** If code can intern strings, tells it which are interned already. Call it last. */
    void listLiterals() {
        ImageField list = ImageField.named(StringSubstitutions.Interned.class, "literals");
        if (fieldsOf(list.holder, true).contains(list)) {
            ImageObject[] strings = objects.stream().filter(it -> it.type == String.class && Literals.isInterned(it))
                    .map(Literals::text).sorted(Comparator.naturalOrder()).map(Literals::string)
                    .toArray(ImageObject[]::new);
            ImageObject array = ImageObject.array(String[].class, strings.length, null);
            System.arraycopy(strings, 0, array.references, 0, strings.length);
            list.cell().set(0, array);
            addRoot(array);
        }
    }

    /** Every class, each after those that it extends or holds as elements. */
    Set<Class<?>> classes() {
        return Collections.unmodifiableSet(classes);
    }

    /** Every object but the mirrors, in the order found. */
    List<ImageObject> objects() {
        return objects.stream().filter(object -> object.mirrored == null).collect(Collectors.toList());
    }

    /** The static or instance fields that {@code holder} itself declares and code uses. */
    List<ImageField> fieldsOf(Class<?> holder, boolean statics) {
        return (statics ? staticFields : instanceFields).getOrDefault(holder, List.of());
    }

    private void note(Class<?> type) {
        if (type == null || classes.contains(type)) {
            return;
        }
        note(type.getComponentType());
        note(type.getSuperclass());
        for (Class<?> parent : type.getInterfaces()) {
            note(parent);
        }
        if (classes.add(type)) {
            reach(Literals.mirror(type));
        }
    }

    /** Returns whether the field is new. */
    private boolean note(ImageField field) {
        if (fieldsOf(field.holder, field.isStatic()).contains(field)) {
            return false;
        }
        note(field.holder);
        (field.isStatic() ? staticFields : instanceFields).computeIfAbsent(field.holder, key -> new ArrayList<>())
                .add(field);
        if (!field.isStatic() && field.kind.isObject()) {
            unvisited.addAll(instances.getOrDefault(field.holder, List.of()));
        }
        return true;
    }

    private void follow(ImageObject from, ImageField field) {
        if (field.kind.isObject()) {
            reach(ImageObject.of(field.read(from)));
        }
    }

    private void reach(ImageObject object) {
        if (object == null || !objects.add(object)) {
            return;
        }
        for (Class<?> type = object.type; type != Object.class; type = type.getSuperclass()) {
            instances.computeIfAbsent(type, key -> new ArrayList<>()).add(object);
        }
        if (instantiated.add(object.type)) {
            unreported.add(object.type);
        }
        unvisited.add(object);
    }

    private void drain() {
        for (ImageObject object = unvisited.poll(); object != null; object = unvisited.poll()) {
            note(object.type);
            note(object.mirrored);
            if (object.elementKind != null && object.elementKind.isObject()) {
                for (ImageObject element : object.references) {
                    reach(element);
                }
            }
            for (Class<?> type = object.type; type != null; type = type.getSuperclass()) {
                for (ImageField field : fieldsOf(type, false)) {
                    follow(object, field);
                }
            }
        }
        for (Class<?> type = unreported.poll(); type != null; type = unreported.poll()) {
            onInstantiated.accept(type);
        }
    }
}
