package hotcore;

import java.util.List;
import java.util.Set;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** The exceptions that the machine raises, and how much of the JDK it takes to print one that is not caught. */
final class Exceptions {
    static final ResolvedJavaMethod TO_STRING = Graal.method(Throwable.class, "toString");
    static final ResolvedJavaMethod REPORTER = Graal.method(ThreadSubstitutions.class, "report");

    private static final List<ResolvedJavaMethod> WORDINGS = List.of(TO_STRING,
            Graal.method(Throwable.class, "getLocalizedMessage"), Graal.method(Throwable.class, "getMessage"));
    private static final List<ResolvedJavaMethod> REPORTS = List.of(Graal.method(Throwable.class, "getCause"),
            Graal.type(Throwable.class).findMethod("printStackTrace",
                    Graal.META.parseMethodDescriptor("(Ljava/io/PrintStream;)V")));
    /** The machine prints a chain of causes from their fields. These make a report differ from that. */
    private static final Set<String> CHANGES = Set.of("java.lang.Throwable.addSuppressed",
            "java.lang.Throwable.setStackTrace", "java.lang.Thread.setName",
            "java.lang.Thread.setUncaughtExceptionHandler", "java.lang.Thread.setDefaultUncaughtExceptionHandler",
            "hotcore.SystemSubstitutions.setErr");

    private Exceptions() {}

    /** The array of {@link Prototypes}. */
    static ImageObject prototypes() {
        if (!Initialisers.isDone(Prototypes.class)) {
            throw new IllegalStateException("the machine's exceptions cannot be made");
        }
        return ImageObject.of(ImageField.named(Prototypes.class, "ALL").read(null));
    }

    static boolean changesReport(ResolvedJavaMethod method) {
        return CHANGES.contains(Graal.nameOf(method));
    }

    static boolean hasOwnMessage(Class<?> type) {
        return overrides(type, WORDINGS);
    }

    /** {@link ClassState} keeps the cause of an {@code ExceptionInInitializerError} where the machine looks. */
    static boolean hasOwnReport(Class<?> type) {
        return type != ExceptionInInitializerError.class && overrides(type, REPORTS);
    }

    private static boolean overrides(Class<?> type, List<ResolvedJavaMethod> methods) {
        return Throwable.class.isAssignableFrom(type)
                && methods.stream().anyMatch(method -> !Hierarchy.target(type, method).equals(method));
    }
}
