package hotcore;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/**
 * Decides which classes are initialised during the build: those whose initialiser an {@link Evaluator}
 * can finish within its {@link Isolation}. The rest are initialised on the target, at first use.
 */
final class Initialisers {
    private enum Status { PENDING, DONE, LEFT }

    /** An initialiser needs another class that is still undecided. */
    private static final class Undecided extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final Class<?> type;

        Undecided(Class<?> type) {
            super(null, null, false, false);
            this.type = type;
        }
    }

    private static final Map<Class<?>, Status> STATUS = new HashMap<>();
    private static final Map<Class<?>, ImageObject> STATES = new HashMap<>();

    private Initialisers() {}

    /** Whether the class is initialised in the image. It is now, if it can be. */
    static boolean isDone(Class<?> type) {
        if (STATUS.putIfAbsent(type, Status.PENDING) == null) {
            String obstacle = obstacle(type);
            STATUS.put(type, obstacle == null ? Status.DONE : Status.LEFT);
            if (obstacle != null && Report.EXPLAINS) {
                System.err.println(Generated.nameOf(type) + " is initialised at run time: " + obstacle);
            }
        }
        return STATUS.get(type) == Status.DONE;
    }

    /**
     * Lets the initialiser of {@code subject} go on only if {@code type} is initialised. In a cycle the
     * outcome could depend on which class is used first, so a class that is pending counts as left.
     */
    static void require(Class<?> type, Class<?> subject) {
        Status status = STATUS.get(type);
        if (status == Status.DONE || type == subject) {
            return;
        } else if (initialiser(type) == null) {
            parents(type).forEach(parent -> require(parent, subject));
        } else {
            throw status == null ? new Undecided(type) : new Isolation.Abandoned("it needs " + Generated.nameOf(type));
        }
    }

    /** The {@link ClassState} of a class that is left for the target. */
    static ImageObject stateOf(Class<?> type) {
        if (!STATES.containsKey(type)) {
            ResolvedJavaMethod initialiser = initialiser(type);
            ImageObject state = ImageObject.instance(initialiser == null ? ClassState.class
                    : Generated.copy(Initialiser.class, type, Link.Call.direct(initialiser)), null);
            ImageObject[] left = parents(type).stream().filter(parent -> !isDone(parent)).map(Initialisers::stateOf)
                    .toArray(ImageObject[]::new);
            ImageObject parents = ImageObject.array(ClassState[].class, left.length, null);
            System.arraycopy(left, 0, parents.references, 0, left.length);
            state.set(ImageField.named(ClassState.class, "parents").index, parents);
            state.set(ImageField.named(ClassState.class, "name").index, Literals.string(Generated.nameOf(type)));
            STATES.put(type, state);
        }
        return STATES.get(type);
    }

    /** Null if the class has now been initialised. */
    private static String obstacle(Class<?> type) {
        for (Class<?> parent : parents(type)) {
            if (!isDone(parent)) {
                return "it inherits from " + parent.getName();
            }
        }
        return attempt(type, initialiser(type));
    }

    /** Runs a method as if it were the class's initialiser. Null if that has worked, or there is no method. */
    static String attempt(Class<?> type, ResolvedJavaMethod initialiser) {
        while (initialiser != null) {
            Isolation isolation = new Isolation(type);
            try {
                new Evaluator(isolation).run(initialiser);
                return null;
            } catch (Undecided undecided) {
                // The other class must not see what this attempt has left half done.
                isolation.undo();
                isDone(undecided.type);
            } catch (Isolation.Abandoned abandoned) {
                isolation.undo();
                return abandoned.getMessage();
            }
        }
        return null;
    }

    private static ResolvedJavaMethod initialiser(Class<?> type) {
        ResolvedJavaMethod declared = Hierarchy.link(type).getClassInitializer();
        return declared == null ? null : Hierarchy.runnable(declared);
    }

    /** What is initialised before a class, in the order of JVMS 5.5. */
    private static Set<Class<?>> parents(Class<?> type) {
        Set<Class<?>> parents = new LinkedHashSet<>();
        if (type.getSuperclass() != null) {
            parents.add(type.getSuperclass());
            addInterfaces(type, parents);
        }
        return parents;
    }

    private static void addInterfaces(Class<?> type, Set<Class<?>> parents) {
        for (Class<?> parent : type.getInterfaces()) {
            addInterfaces(parent, parents);
            if (Graal.type(parent).declaresDefaultMethods()) {
                parents.add(parent);
            }
        }
    }
}
