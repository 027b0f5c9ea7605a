package hotcore;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jdk.vm.ci.meta.JavaType;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;

/** Reads the runtime's {@link Substitute} and {@link Alias} marks, and says what a name really stands for. */
final class Bindings {
    /** By the name of the class that they change. */
    private static final Map<String, List<Method>> SUBSTITUTES = new HashMap<>();
    private static final Map<String, Field> FIELDS = new HashMap<>();
    private static final Map<Class<?>, Map<ResolvedJavaMethod, List<Method>>> BOUND = new HashMap<>();
    private static final Map<ResolvedJavaMethod, Link> ALIASES = new HashMap<>();
    /** The JDK's classes call these natives from their initialisers, to set JNI up. */
    private static final List<String> JNI_SET_UP = List.of("registerNatives", "initIDs");

    static {
        for (Class<?> table : tables()) {
            for (Method entry : table.getDeclaredMethods()) {
                holders(entry.getAnnotation(Substitute.class))
                        .forEach(holder -> SUBSTITUTES.computeIfAbsent(holder, key -> new ArrayList<>()).add(entry));
            }
            Stream.concat(Stream.of(table), Stream.of(table.getDeclaredClasses()))
                    .flatMap(type -> Stream.of(type.getDeclaredFields()))
                    .forEach(entry -> holders(entry.getAnnotation(Substitute.class))
                            .forEach(holder -> FIELDS.put(holder + "." + entry.getName(), entry)));
        }
    }

    private Bindings() {}

    /** The method's substitute if that has a body, or else itself. */
    static ResolvedJavaMethod resolve(ResolvedJavaMethod method) {
        if (method.isNative() && JNI_SET_UP.contains(method.getName()) && Graal.isJdk(method)) {
            return Graal.method(Instructions.class, "nothing");
        }
        return entry(method, null).filter(entry -> !isNative(entry)).map(Graal.META::lookupJavaMethod).orElse(method);
    }

    /** The static field that stands in for one of the JDK's, or else the field itself. */
    static ImageField resolve(ImageField field) {
        Field entry = field.isStatic() ? FIELDS.get(field.holder.getName() + "." + field.getName()) : null;
        return entry == null ? field : ImageField.named(entry.getDeclaringClass(), entry.getName());
    }

    /** Whether the machine has this method as a native of its own. */
    static boolean isSupplied(ResolvedJavaMethod method) {
        return entry(method, null).filter(Bindings::isNative).isPresent();
    }

    /** What a call does if it is of an alias, or has a substitute for this caller alone. Otherwise null. */
    static Link linkOf(ResolvedJavaMethod method, Class<?> caller) {
        if (method.isNative() && Graal.isOurs(method)) {
            return ALIASES.computeIfAbsent(method, Bindings::alias);
        }
        return entry(method, Generated.hostOf(caller).getName())
                .map(entry -> new Link.Call(Graal.META.lookupJavaMethod(entry), false, !method.isStatic()))
                .orElse(null);
    }

    static void addAlias(ResolvedJavaMethod method, Link target) {
        ALIASES.put(method, target);
    }

    /** The entry for calls from {@code caller} alone or, if that is null, for all calls. */
    private static Optional<Method> entry(ResolvedJavaMethod method, String caller) {
        for (Method entry : BOUND.computeIfAbsent(Graal.holder(method), Bindings::bind)
                .getOrDefault(method, List.of())) {
            List<String> callers = List.of(entry.getAnnotation(Substitute.class).within());
            if (caller == null ? callers.isEmpty() : callers.contains(caller)) {
                return Optional.of(entry);
            }
        }
        return Optional.empty();
    }

    private static Map<ResolvedJavaMethod, List<Method>> bind(Class<?> holder) {
        Map<ResolvedJavaMethod, List<Method>> entries = new HashMap<>();
        for (Method entry : SUBSTITUTES.getOrDefault(holder.getName(), List.of())) {
            String[] names = entry.getAnnotation(Substitute.class).method();
            for (String name : names.length == 0 ? new String[] {entry.getName()} : names) {
                ResolvedJavaMethod original = original(holder, name, Graal.META.lookupJavaMethod(entry))
                        .orElseThrow(() -> new IllegalStateException(holder + " has no " + name + " for " + entry));
                entries.computeIfAbsent(original, key -> new ArrayList<>()).add(entry);
            }
        }
        return entries;
    }

    private static Link alias(ResolvedJavaMethod entry) {
        if (Graal.holder(entry) == ClassFacts.class) {
            return new Link.Access(ImageField.named(Class.class, entry.getName()), false);
        }
        Alias alias = entry.getAnnotation(Alias.class);
        if (alias == null) {
            return null;
        }
        String name = alias.member().isEmpty() ? entry.getName() : alias.member();
        Class<?> holder;
        try {
            holder = Class.forName(alias.value(), false, Bindings.class.getClassLoader());
        } catch (ClassNotFoundException missing) {
            throw new IllegalStateException(missing);
        }
        Optional<ResolvedJavaMethod> method = original(holder, name, entry);
        if (method.isEmpty()) {
            boolean isStore = entry.getSignature().getReturnKind().getSlotCount() == 0;
            return new Link.Access(ImageField.named(holder, name), isStore);
        }
        boolean isVirtual = !method.get().canBeStaticallyBound();
        return new Link.Call(method.get(), isVirtual, !method.get().isStatic());
    }

    /** The method of this name that takes the entry's parameters. */
    private static Optional<ResolvedJavaMethod> original(Class<?> holder, String name, ResolvedJavaMethod entry) {
        ResolvedJavaType type = Hierarchy.link(holder);
        if (name.equals("<clinit>")) {
            return Optional.ofNullable(type.getClassInitializer());
        }
        return Arrays.stream(name.equals("<init>") ? type.getDeclaredConstructors() : type.getDeclaredMethods())
                .filter(method -> method.getName().equals(name) && !method.isBridge() && accepts(entry, method))
                .findAny();
    }

    /** The receiver may be of a subtype, so that one entry can serve several classes. */
    private static boolean accepts(ResolvedJavaMethod entry, ResolvedJavaMethod method) {
        JavaType[] taken = entry.toParameterTypes();
        JavaType[] given =
                method.getSignature().toParameterTypes(method.isStatic() ? null : method.getDeclaringClass());
        for (int at = 0; at < taken.length && taken.length == given.length; at++) {
            ResolvedJavaType ours = taken[at].resolve(entry.getDeclaringClass());
            ResolvedJavaType theirs = given[at].resolve(method.getDeclaringClass());
            boolean isLoose = at == 0 && !method.isStatic() || !Modifier.isPublic(Graal.mirror(theirs).getModifiers());
            if (isLoose ? !ours.isAssignableFrom(theirs) : !ours.equals(theirs)) {
                return false;
            }
        }
        return taken.length == given.length;
    }

    private static boolean isNative(Method entry) {
        return Modifier.isNative(entry.getModifiers());
    }

    private static Stream<String> holders(Substitute mark) {
        return mark == null ? Stream.empty() : Stream.of(mark.value());
    }

    /** The runtime's classes whose names end in {@code Substitutions}. */
    private static List<Class<?>> tables() {
        List<Class<?>> tables = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(
                Path.of(Alias.class.getResource("Alias.class").toURI()).getParent(), "*Substitutions.class")) {
            for (Path file : files) {
                String name = "hotcore." + file.getFileName().toString().replace(".class", "");
                tables.add(Class.forName(name, false, Bindings.class.getClassLoader()));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (URISyntaxException | ClassNotFoundException failure) {
            throw new IllegalStateException(failure);
        }
        return tables;
    }
}
